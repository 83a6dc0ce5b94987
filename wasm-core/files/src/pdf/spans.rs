//! Gathers the glyphs of a page into spans, and those into lines.

use super::{
    glyphs::Glyph,
    grids::{CellId, Grids},
};

/// Gaps, as parts of the font's size.
const WORD_GAP: f64 = 0.15;
const LATE_WORD_GAP: f64 = 0.6;
const COLUMN_GAP: f64 = 1.1;
const MARKER_GAP: f64 = 3.0;
/// Of the size of its line: the largest superscript or subscript.
const SCRIPT_SIZE: f64 = 0.85;
/// Of a leader.
const FEWEST_DOTS: usize = 5;

/// A stretch of text between wide gaps.
#[derive(Clone)]
pub struct Span {
    pub text: String,
    /// Of its largest letters.
    pub size: f64,
    pub baseline: f64,
    pub left: f64,
    pub right: f64,
    /// In quarters of a circle.
    pub turn: u8,
    /// How many were drawn before it.
    pub drawn: usize,
    pub cell: Option<CellId>,
    pub is_field: bool,
    /// The rows of the ruled table that it stands for.
    pub table: Option<Vec<Vec<String>>>,
}

/// Spans that stand side by side, from left to right. It has at least one.
pub struct Line {
    pub spans: Vec<Span>,
    pub size: f64,
    pub baseline: f64,
}

impl Span {
    /// In the order in which they were drawn.
    pub fn gather(glyphs: Vec<Glyph>, grids: &Grids) -> Vec<Self> {
        let (mut spans, mut was_raised) = (Vec::<Self>::new(), false);
        for glyph in glyphs {
            let cell = if glyph.is_askew { None } else { grids.cell_at(glyph.middle) };
            // A word that is too long for its cell runs over the rule.
            let goes_on = |span: &&mut Self| span.goes_on_with(&glyph) && (span.cell == cell || span.abuts(&glyph));
            if let Some(span) = spans.last_mut().filter(goes_on) {
                let is_raised = span.has_as_script(&glyph) && glyph.baseline - span.baseline > 0.2 * span.size;
                let is_number = glyph.text.starts_with(|it: char| it.is_ascii_digit() || "-−".contains(it));
                if is_raised && !was_raised && is_number {
                    span.text.push('^');
                }
                was_raised = is_raised;
                span.push(&glyph);
            } else {
                let Glyph { text, left, baseline, size, width, turn, .. } = glyph;
                spans.push(Self {
                    text,
                    size,
                    baseline,
                    left,
                    right: left + width,
                    turn,
                    drawn: spans.len(),
                    cell,
                    is_field: false,
                    table: None,
                });
            }
        }
        spans
    }

    pub fn has_letters(&self) -> bool {
        self.text.contains(char::is_alphabetic)
    }

    /// The dots that lead the eye to a price or a page's number say nothing, and cost a token each.
    pub fn shorten_leaders(&mut self) {
        let is_leader = |letter: &char| matches!(letter, '.' | ' ' | '·' | '…');
        let letters: Vec<char> = self.text.chars().collect();
        let runs: Vec<_> = letters.chunk_by(|one, next| is_leader(one) == is_leader(next)).collect();
        let shortened = |(index, run): (usize, &&[char])| {
            // Its last dot may be a decimal point.
            let touches_figure = run.ends_with(&['.']) && runs.get(index + 1).is_some_and(|next| next[0].is_numeric());
            let is_long = is_leader(&run[0]) && run.iter().filter(|it| **it != ' ').count() >= FEWEST_DOTS;
            if is_long && !touches_figure { " … ".into() } else { String::from_iter(*run) }
        };
        let text: String = runs.iter().enumerate().map(shortened).collect();
        self.text = text.trim().into();
    }

    pub fn usual_size(spans: &[Self]) -> Option<f64> {
        let mut sizes: Vec<f64> = spans.iter().map(|span| span.size).collect();
        sizes.sort_by(f64::total_cmp);
        sizes.get(sizes.len().saturating_sub(1) / 2).copied()
    }

    fn goes_on_with(&self, glyph: &Glyph) -> bool {
        let Glyph { left, baseline, size, turn, .. } = *glyph;
        // The pen goes back over a letter for an accent, and further for a new line, a shadow or a word to the left.
        let starts_anew = (left < self.right - 2.0 * size
            && ((self.baseline - baseline).abs() > 0.3 * size || (left - self.left).abs() < 0.2 * size))
            || (glyph.width > 0.0 && left + glyph.width / 2.0 < self.left);
        let parts_figures = self.text.ends_with(|it: char| it.is_numeric() || ")%".contains(it))
            && glyph.text.starts_with(char::is_numeric)
            && !glyph.follows_space;
        let widest_gap = if parts_figures { LATE_WORD_GAP } else { COLUMN_GAP };
        self.turn == turn
            && !starts_anew
            && (self.is_level_with(baseline, size) || (self.has_as_script(glyph) && left > self.right - size))
            && (self.left - size..self.right + widest_gap * size).contains(&left)
    }

    fn abuts(&self, glyph: &Glyph) -> bool {
        !glyph.follows_space && (glyph.left - self.right).abs() < 0.05 * glyph.size
    }

    fn has_as_script(&self, glyph: &Glyph) -> bool {
        glyph.size < SCRIPT_SIZE * self.size && (self.baseline - glyph.baseline).abs() < 0.7 * self.size
    }

    fn push(&mut self, glyph: &Glyph) {
        let is_apart = glyph.follows_space || (glyph.left - self.right) / glyph.size > WORD_GAP;
        self.text.extend([if is_apart { " " } else { "" }, &glyph.text]);
        self.right = glyph.left + glyph.width;
        if glyph.text.starts_with(char::is_alphabetic) && glyph.size > self.size {
            (self.size, self.baseline) = (glyph.size, glyph.baseline);
        }
    }

    fn is_level_with(&self, baseline: f64, size: f64) -> bool {
        (self.baseline - baseline).abs() < 0.6 * self.size.min(size).max(0.8 * self.size.max(size))
    }

    /// Whether it is the bullet or the number of this item, however far off that is.
    fn marks(&self, item: &Self) -> bool {
        // A formula's number ends its line, just before the next column.
        let label = self.text.strip_prefix('(').filter(|_| item.drawn == self.drawn + 1).unwrap_or(&self.text);
        let label = label.strip_suffix(['.', ')']).filter(|label| !label.starts_with('('));
        label.is_some_and(|label| label.len() <= 2) || matches!(&*self.text, "•" | "◦" | "▪" | "●" | "\u{f0b7}")
    }
}

impl Line {
    /// From the top down.
    pub fn gather(mut spans: Vec<Span>) -> Vec<Self> {
        spans.sort_by(|one, other| other.baseline.total_cmp(&one.baseline));
        let mut lines: Vec<Self> = Vec::new();
        for span in spans {
            match lines.last_mut().filter(|line| span.is_level_with(line.baseline, line.size)) {
                Some(line) => {
                    if span.size > line.size {
                        (line.size, line.baseline) = (span.size, span.baseline);
                    }
                    line.spans.push(span);
                }
                None => lines.push(Self { size: span.size, baseline: span.baseline, spans: vec![span] }),
            }
        }
        lines.iter_mut().for_each(Self::close_up);
        lines
    }

    /// The rows of the ruled table that it is.
    pub fn table(&self) -> Option<&Vec<Vec<String>>> {
        self.spans[0].table.as_ref()
    }

    /// Gives each ruled table a line to itself, after any text beside it.
    pub fn with_tables_apart(mut self) -> impl Iterator<Item = Self> {
        let alone = |span: Span| Self { size: span.size, baseline: span.baseline, spans: vec![span] };
        let tables: Vec<_> = self.spans.extract_if(.., |span| span.table.is_some()).map(alone).collect();
        (!self.spans.is_empty()).then_some(self).into_iter().chain(tables)
    }

    pub fn left(&self) -> f64 {
        self.spans[0].left
    }

    pub fn right(&self) -> f64 {
        self.spans[self.spans.len() - 1].right
    }

    pub fn text(&self) -> String {
        self.spans.iter().map(|span| span.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// How far below this line the next is, in sizes of its text.
    pub fn step_to(&self, next: &Self) -> f64 {
        (self.baseline - next.baseline) / self.size
    }

    /// Joins the words of a sentence that were drawn at different times.
    fn close_up(&mut self) {
        self.spans.sort_by(|one, other| one.left.total_cmp(&other.left));
        self.spans.dedup_by(|next, last| {
            let gap = (next.left - last.right) / last.size;
            // Bold is imitated by drawing a text twice.
            let is_echo = next.text == last.text && gap < 0.0;
            let is_text = last.table.is_none() && next.table.is_none();
            let joins = is_text && (gap < LATE_WORD_GAP || (last.marks(next) && gap < MARKER_GAP));
            if joins && !is_echo {
                let is_apart = gap.abs() > WORD_GAP || last.is_field || next.is_field || last.cell != next.cell;
                last.text.extend([if is_apart { " " } else { "" }, &next.text]);
                (last.right, last.cell, last.is_field) = (last.right.max(next.right), next.cell, next.is_field);
            }
            joins
        });
    }
}
