//! Gathers text that belongs on one line.

use super::{
    line::{LABEL_LENGTH, Line, PARAGRAPH, Place, Spare, TEXT},
    prune::Branch,
};
use crate::{
    aria::tidy,
    document::{Node, name},
    facts::Handle,
    tokens,
};

/// Longer text goes on several lines, so that any line fits in a small part.
const LINE_TOKENS: usize = 200;

#[derive(Default)]
pub struct Run {
    text: String,
    /// Where the text of each element starts.
    pieces: Vec<(usize, Handle)>,
    place: Option<Place>,
    is_prose: bool,
    /// Table cells that have ended since the last text.
    cells: usize,
}

impl Run {
    pub fn push(&mut self, node: Node<'_>, text: &str, is_prose: bool) {
        if text.trim().is_empty() {
            return self.space();
        }
        let cells = std::mem::take(&mut self.cells);
        if self.place.is_some() {
            self.text.extend(std::iter::repeat_n(" | ", cells));
        }
        let holder = node.ancestors().find(|element| !element.is(&name!("slot")));
        if let Some(handle) = holder.and_then(|element| element.facts().handle)
            && self.pieces.last().is_none_or(|(_, last)| *last != handle)
        {
            self.pieces.push((self.text.len(), handle));
        }
        let place = Place::of(node.facts().flags);
        self.place = Some(self.place.map_or(place, |earlier| earlier.min(place)));
        self.is_prose = is_prose || !holder.is_some_and(has_one_text);
        // Or 10⁶ would read as 106.
        let is_power = holder.is_some_and(|holder| holder.is(&name!("sup"))) && text.starts_with(char::is_numeric);
        self.text.extend((is_power && self.text.ends_with(char::is_numeric)).then_some('^'));
        self.text.push_str(text);
    }

    pub fn space(&mut self) {
        self.text.push(' ');
    }

    pub fn end_cell(&mut self) {
        self.cells += 1;
    }

    /// Ends the line.
    pub fn flush(&mut self, out: &mut Vec<Branch>) {
        if let Some(place) = self.place.take() {
            let role = if self.is_prose { PARAGRAPH } else { TEXT };
            let mut spares = self.spares();
            for chunk in chunks(&tidy(&self.text)) {
                let first = spares.first().map(|spare| Spare { text: String::new(), target: spare.target });
                let spares = std::mem::replace(&mut spares, Vec::from_iter(first));
                out.push(Branch::leaf(Line { text: chunk.to_owned(), spares, ..Line::new(role, place) }));
            }
        }
        self.text.clear();
        self.pieces.clear();
        self.cells = 0;
    }

    /// The first stands for the whole line. If there are several elements, each short one follows.
    fn spares(&self) -> Vec<Spare<Handle>> {
        let whole = self.pieces.first().map(|&(_, target)| Spare { text: String::new(), target });
        let ends = self.pieces.iter().skip(1).map(|(start, _)| *start).chain([self.text.len()]);
        let pieces = self
            .pieces
            .iter()
            .zip(ends)
            .filter(|((start, _), end)| self.pieces.len() > 1 && end - start <= LABEL_LENGTH);
        let piece = |(&(start, target), end): (&(usize, Handle), usize)| Spare {
            text: tidy(self.text[start..end].trim_end_matches([' ', '|'])),
            target,
        };
        whole.into_iter().chain(pieces.map(piece)).collect()
    }
}

/// Otherwise a click on the element could land on other words.
fn has_one_text(element: Node<'_>) -> bool {
    let texts = element.descendants().filter(|node| node.text().is_some_and(|text| !text.trim().is_empty()));
    element.end() - element.index() <= 16 && texts.count() == 1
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
