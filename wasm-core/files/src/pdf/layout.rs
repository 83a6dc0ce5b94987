//! Turns what is drawn on a page and filled into it into lines, in the order in which they are read.

use super::{
    accents, columns,
    direction::{self, Direction},
    fields::Field,
    glyphs::Glyph,
    grids::Grids,
    labels, ruled,
    rules::Rules,
    spans::{Line, Span},
};

pub fn lines(glyphs: Vec<Glyph>, rules: &Rules, fields: Vec<Field>) -> Vec<Line> {
    let direction = Direction::of(&glyphs);
    let turn = (0..4).rev().max_by_key(|turn| glyphs.iter().filter(|glyph| glyph.turn == *turn).count()).unwrap_or(0);
    let grids = Grids::of(rules, turn, direction);
    let mut spans = Span::gather(direction::line_up(accents::set_on_letters(glyphs)), &grids);
    spans.iter_mut().for_each(Span::shorten_leaders);
    labels::attach(fields, &mut spans, &grids);
    spans.iter_mut().for_each(|span| direction.face(span));
    let mut lines = columns::in_reading_order(ruled::gather(spans, &grids, direction));
    lines.iter_mut().flat_map(|line| &mut line.spans).for_each(|span| direction.read(&mut span.text));
    lines
}
