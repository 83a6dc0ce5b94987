//! Sets each filled-in field beside its label, since a field's box is seldom level with the words that name it.

use super::{
    bounds::Bounds,
    direction,
    fields::{Field, Kind},
    grids::{CellId, Grids},
    spans::Span,
};

/// Of a field's text, in points, as viewers commonly set it.
const SIZE: f64 = 10.0;
/// How far above or below its field a label's baseline may be, in points.
const REACH: f64 = 16.0;
/// Of the spans at a field's height.
const MOST_CANDIDATES: usize = 200;

/// A field as the text around it is measured.
struct Blank {
    place: Bounds,
    kind: Kind,
    turn: u8,
    /// Of the page's text. A smaller one would make headings of the labels.
    size: f64,
    cell: Option<CellId>,
}

pub fn attach(fields: Vec<Field>, spans: &mut Vec<Span>, grids: &Grids) {
    let turn = grids.turn;
    let mut by_height: Vec<usize> = (0..spans.len()).filter(|&index| spans[index].turn == turn).collect();
    by_height.sort_by(|&one, &other| spans[other].baseline.total_cmp(&spans[one].baseline));
    let size = Span::usual_size(spans).unwrap_or(SIZE);
    let mut captioned = Vec::new();
    for Field { text, place, kind } in fields {
        let blank = Blank { place: place.turned(turn), kind, turn, size, cell: grids.cell_at(place.middle()) };
        let start = by_height.partition_point(|&index| spans[index].baseline > blank.place.top + REACH);
        let near = by_height[start..].iter().take(MOST_CANDIDATES).map(|&index| (index, &spans[index]));
        let near: Vec<_> = near
            .take_while(|(_, span)| span.baseline > blank.place.bottom - REACH)
            .filter(|(_, span)| span.cell == blank.cell)
            .collect();
        let (beside, above) = (blank.label_beside(&near), blank.label_above(&near));
        let is_led_in = beside.is_some_and(|label| label.left < blank.place.left);
        let mut span = blank.span(direction::as_shown(&text), beside, spans.len());
        if let Some(label) = above.filter(|_| !is_led_in) {
            span.drawn = spans[label].drawn;
            captioned.push((label, span));
        } else {
            spans.push(span);
        }
    }
    // Words above several fields head a row or a list of them, and are the label of none.
    captioned.sort_by_key(|(label, _)| *label);
    let alone: Vec<_> =
        captioned.chunk_by(|one, other| one.0 == other.0).flat_map(|it| vec![it.len() == 1; it.len()]).collect();
    for ((label, value), is_alone) in captioned.into_iter().zip(alone) {
        if is_alone && !direction::has_right_to_left(&spans[label].text) {
            let joint = if spans[label].text.ends_with([':', '?', '.']) { " " } else { ": " };
            spans[label].text.extend([joint, &value.text]);
        } else {
            spans.push(value);
        }
    }
}

impl Blank {
    /// Where a viewer puts its first line.
    fn baseline(&self) -> f64 {
        self.place.middle().1.max(self.place.top - 2.0 * SIZE) - 0.35 * SIZE
    }

    fn label_beside<'s>(&self, near: &[(usize, &'s Span)]) -> Option<&'s Span> {
        let Bounds { left, bottom, right, top } = self.place;
        let distance = |span: &Span| {
            (left - span.right).max(span.left - right).max(0.0) + 10.0 * (span.baseline - self.baseline()).abs()
        };
        let is_beside = |span: &&Span| {
            let is_caption = (left - 2.0..right).contains(&span.left) && span.has_letters();
            (bottom..top).contains(&(span.baseline + 0.3 * span.size)) && !is_caption
        };
        near.iter()
            .map(|(_, span)| *span)
            .filter(is_beside)
            .min_by(|one, other| distance(one).total_cmp(&distance(other)))
    }

    /// `None` if words below the field are nearer, as under a line to sign on.
    fn label_above(&self, near: &[(usize, &Span)]) -> Option<usize> {
        let Bounds { left, bottom, right, top } = self.place;
        let distance = |span: &Span| (span.baseline - top).max(bottom - span.baseline - 0.7 * span.size);
        let in_line =
            near.iter().filter(|(_, span)| (span.left - left).abs() < span.size && span.right < right + span.size);
        let (index, nearest) = in_line.min_by(|one, other| distance(one.1).total_cmp(&distance(other.1)))?;
        let is_label = nearest.baseline > self.baseline() + 0.5 * SIZE && nearest.size < 1.3 * SIZE;
        (self.kind == Kind::Entry && is_label).then_some(*index)
    }

    /// It counts as drawn with its label, or else the fields would pass for a column of their own.
    fn span(&self, text: String, label: Option<&Span>, drawn_last: usize) -> Span {
        let (size, baseline, drawn) =
            label.map_or((self.size, self.baseline(), drawn_last), |label| (label.size, label.baseline, label.drawn));
        let Bounds { left, right, .. } = self.place;
        let right =
            if self.kind == Kind::Tick { right } else { right.min(left + 0.5 * size * text.chars().count() as f64) };
        Span { text, size, baseline, left, right, turn: self.turn, drawn, cell: self.cell, is_field: true, table: None }
    }
}
