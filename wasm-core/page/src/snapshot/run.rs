//! Gathers text that belongs on one line.

use super::{
    icons,
    line::{LABEL_LENGTH, Line, Marks, Place, Spare, TEXT},
    prune::Branch,
};
use crate::{
    aria::tidy,
    document::{Node, name},
    tokens,
};

/// Longer text goes on several lines, so that any line fits in a small part.
const LINE_TOKENS: usize = 200;

#[derive(Default)]
pub struct Run {
    text: String,
    /// Where the text of each element starts, and that element.
    pieces: Vec<(usize, usize)>,
    place: Option<Place>,
    /// It began right after a link, in the same line of the page.
    follows_link: bool,
}

impl Run {
    pub fn push(&mut self, node: Node<'_>, text: &str) {
        let words = text.trim();
        if words.is_empty() {
            return self.space();
        }
        let holder = node.ancestors().find(|element| !element.is(&name!("slot")));
        if let Some(holder) = holder.filter(|holder| self.pieces.last().is_none_or(|(_, last)| *last != holder.index()))
        {
            self.pieces.push((self.text.len(), holder.index()));
        }
        let place = Place::of(node.facts().flags);
        self.place = Some(self.place.map_or(place, |earlier| earlier.min(place)));
        // Or 10⁶ would read as 106.
        let is_power = holder.is_some_and(|holder| holder.is(&name!("sup"))) && text.starts_with(char::is_numeric);
        self.text.extend((is_power && self.text.ends_with(char::is_numeric)).then_some('^'));
        let is_alone = |holder: &Node| holder.end() - holder.index() == 2;
        let tooltip = holder.filter(|it| is_alone(it) && words.len() <= 12).and_then(icons::tooltip);
        let explains = |tooltip: &String| icons::is_glyph(&tidy(words)) || icons::are_initials_of(words, tooltip);
        match tooltip.filter(explains) {
            Some(tooltip) => self.text.extend([" ", &tooltip, " "]),
            None => self.text.push_str(text),
        }
    }

    pub fn space(&mut self) {
        self.text.push(' ');
    }

    /// Ends the line. `at_link` says that on the page the line goes on, into a link or out of one.
    pub fn flush(&mut self, at_link: bool, out: &mut Vec<Branch>) {
        let continues = |start: char| start.is_lowercase() || ".,;:)".contains(start);
        let follows_link = std::mem::replace(&mut self.follows_link, at_link);
        let flows = (at_link && self.text.contains(char::is_alphabetic))
            || (follows_link && self.text.trim_start().starts_with(continues));
        if let Some(place) = self.place.take() {
            let marks = if flows { Marks::FLOWS } else { Marks::empty() };
            let mut spares = self.spares();
            for chunk in chunks(&tidy(&self.text)) {
                let first = spares.first().map(|spare| Spare { text: String::new(), target: spare.target });
                let spares = std::mem::replace(&mut spares, Vec::from_iter(first));
                out.push(Branch::leaf(Line { text: chunk.to_owned(), spares, marks, ..Line::new(TEXT, place) }));
            }
        }
        self.text.clear();
        self.pieces.clear();
    }

    /// The first stands for the whole line. If there are several elements, each short one follows.
    fn spares(&self) -> Vec<Spare<usize>> {
        let whole = self.pieces.first().map(|&(_, target)| Spare { text: String::new(), target });
        let ends = self.pieces.iter().skip(1).map(|(start, _)| *start).chain([self.text.len()]);
        let pieces = self
            .pieces
            .iter()
            .zip(ends)
            .filter(|((start, _), end)| self.pieces.len() > 1 && end - start <= LABEL_LENGTH);
        let piece =
            |(&(start, target), end): (&(usize, usize), usize)| Spare { text: tidy(&self.text[start..end]), target };
        whole.into_iter().chain(pieces.map(piece).filter(|piece| !piece.text.is_empty())).collect()
    }
}

/// Splits text into lines, between words where there are any.
pub fn chunks(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let fitting = if text.len() <= LINE_TOKENS { text } else { tokens::clip(text, LINE_TOKENS) };
        let gap = fitting.rfind(' ').filter(|&gap| fitting.len() < text.len() && gap > fitting.len() / 2);
        let (chunk, rest) = text.split_at(gap.unwrap_or(fitting.len()));
        text = rest.trim_start();
        (!chunk.is_empty()).then_some(chunk)
    })
}
