//! Finds where one set of columns ends and the next begins, when nothing crosses the gutter to say so.

use super::spans::{Line, Span};

/// A heading's size, relative to the text above it.
const LARGER: f64 = 1.12;

/// The indexes of the lines with which a section or its heading starts, in order and without the first.
pub fn starts(lines: &[Line]) -> Vec<usize> {
    let mut strokes: Vec<(usize, &Span)> =
        lines.iter().enumerate().flat_map(|(index, line)| line.spans.iter().map(move |span| (index, span))).collect();
    strokes.sort_by_key(|(_, span)| span.drawn);
    let is_drawn_by_column = strokes.windows(2).any(|pair| starts_next_column(pair[0].1, pair[1].1));
    let mut starts = if is_drawn_by_column { as_drawn(&strokes) } else { around_headings(lines) };
    starts.sort_unstable();
    starts.dedup();
    starts
}

fn starts_next_column(last: &Span, next: &Span) -> bool {
    next.left > last.right && next.baseline > last.baseline + 0.9 * last.size
}

/// A section is over when the pen, having filled its columns, goes below them all and never comes back up.
fn as_drawn(strokes: &[(usize, &Span)]) -> Vec<usize> {
    let mut highest_to_come = vec![usize::MAX; strokes.len() + 1];
    for (index, (line, _)) in strokes.iter().enumerate().rev() {
        // The first line may be a running head, which is often drawn last.
        highest_to_come[index] = highest_to_come[index + 1].min(if *line == 0 { usize::MAX } else { *line });
    }
    // The lowest line of the section's finished columns, and the left edge of the one that is being drawn.
    let (mut starts, mut foot, mut margin) = (Vec::new(), None, f64::INFINITY);
    for index in 1..strokes.len() {
        let ((above, last), (line, next)) = (strokes[index - 1], strokes[index]);
        let is_below_all = line > above.max(foot.unwrap_or(0)) && highest_to_come[index] >= line;
        if starts_next_column(last, next) {
            // What stands above the top of every later column, such as a centred heading, leads into them all.
            let top = highest_to_come[index];
            if foot.is_none() && line > 0 && top > starts.last().copied().unwrap_or(0) {
                starts.push(top);
            }
            (foot, margin) = (foot.max(Some(above)), next.left);
        } else if is_below_all && foot.is_some() && next.left < margin - last.size {
            starts.push(line);
            foot = None;
        }
        margin = margin.min(next.left);
    }
    starts
}

/// Where the page was drawn row by row, only the space beside a heading shows that it stands over all the columns.
fn around_headings(lines: &[Line]) -> Vec<usize> {
    let is_heading = |index: &usize| {
        let (above, line, below) = (&lines[index - 1], &lines[*index], &lines[index + 1]);
        line.spans.len() == 1
            && line.size > LARGER * above.size
            && above.step_to(line) > 1.6
            && line.step_to(below) > 1.0
    };
    (1..lines.len().saturating_sub(1)).filter(is_heading).flat_map(|index| [index, index + 1]).collect()
}
