//! A long page as numbered parts: the main content, then the boilerplate.

use super::{
    Reading,
    cut::{self, Piece},
};
use crate::tokens;

/// The size of a part, unless the model's context is small.
pub const PART_TOKENS: usize = 6000;

/// Below this, a part would hold little but its own heading.
const MIN_BUDGET: usize = 300;
/// Room for the lines that say which part this is and what follows.
const FRAME_TOKENS: usize = 50;
const ENTRY_TOKENS: usize = 24;

/// A reading, cut for one budget.
#[derive(Debug)]
pub struct Parts<'r> {
    reading: &'r Reading,
    pub(super) budget: usize,
    parts: Vec<Part>,
    outline: Vec<OutlineEntry>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    pub markdown: String,
    pub boilerplate: bool,
}

/// A heading of the main content, or the label of a region of boilerplate.
#[derive(Debug, Clone, PartialEq)]
pub struct OutlineEntry {
    /// From 1 to 6.
    pub level: usize,
    /// Plain text.
    pub title: String,
    pub part: usize,
    pub boilerplate: bool,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("there is no part {asked}. Ask for a part from 1 to {count}")]
pub struct NoSuchPart {
    pub asked: usize,
    pub count: usize,
}

impl<'r> Parts<'r> {
    pub(super) fn new(reading: &'r Reading, budget: usize) -> Self {
        let mut parts = Self { reading, budget: budget.max(MIN_BUDGET), parts: Vec::new(), outline: Vec::new() };
        parts.add_content();
        parts.add_boilerplate();
        parts
    }

    /// Never empty. Part 1 is at index 0.
    pub fn all(&self) -> &[Part] {
        &self.parts
    }

    pub fn outline(&self) -> &[OutlineEntry] {
        &self.outline
    }

    /// How many parts the main content takes.
    pub fn content_count(&self) -> usize {
        self.parts.iter().filter(|part| !part.boilerplate).count()
    }

    pub(super) fn print(&self, number: usize) -> Result<String, NoSuchPart> {
        let count = self.parts.len();
        let part = self.parts.get(number.wrapping_sub(1)).ok_or(NoSuchPart { asked: number, count })?;
        let content_count = self.content_count();
        let place = match content_count {
            _ if part.boilerplate => "left out of the main content".to_owned(),
            1 => "all of the main content".to_owned(),
            last if last == number => "the end of the main content".to_owned(),
            last => format!("the main content ends in part {last}"),
        };
        let (front_matter, outline) =
            if number == 1 { (self.front_matter(), self.print_outline()) } else { Default::default() };
        let more =
            if number < content_count { format!("\n[Continues in part {}]\n", number + 1) } else { String::new() };
        Ok(format!("{front_matter}[Part {number} of {count}: {place}]\n\n{outline}{}\n{more}", part.markdown))
    }

    fn add_content(&mut self) {
        let content = &self.reading.content;
        let room = self.budget - FRAME_TOKENS;
        let mut pieces = cut::cut(content, room, tokens::estimate(&self.front_matter()) + self.outline_budget());
        if pieces.is_empty() {
            pieces.push(Piece { reopening: "", text: super::NO_TEXT, closing: "", headings: Vec::new() });
        }
        for piece in pieces {
            self.parts.push(Part { markdown: piece.markdown(), boilerplate: false });
            let part = self.parts.len();
            self.outline.extend(piece.headings.iter().filter_map(|heading| {
                let title = cut::plain(heading.text).trim().to_owned();
                (!title.is_empty()).then_some(OutlineEntry { level: heading.level, title, part, boilerplate: false })
            }));
        }
    }

    /// Small regions share a part.
    fn add_boilerplate(&mut self) {
        let room = self.budget - FRAME_TOKENS;
        let mut left = 0;
        for region in &self.reading.boilerplate {
            let label = format!("[{}]\n\n", region.label);
            let pieces = cut::cut(&region.markdown, room.saturating_sub(tokens::estimate(&label) + 2), 0);
            for (index, piece) in pieces.iter().enumerate() {
                let markdown = label.clone() + &piece.markdown();
                let size = tokens::estimate(&markdown) + 2;
                match self.parts.last_mut() {
                    Some(last) if size <= left => last.markdown.extend(["\n\n", &markdown]),
                    _ => {
                        self.parts.push(Part { markdown, boilerplate: true });
                        left = room;
                    }
                }
                left = left.saturating_sub(size);
                if index == 0 {
                    let (title, part) = (region.label.clone(), self.parts.len());
                    self.outline.push(OutlineEntry { level: 1, title, part, boilerplate: true });
                }
            }
        }
    }

    /// A page can make its title or address as long as it likes.
    fn front_matter(&self) -> String {
        let whole = self.reading.front_matter();
        let mut left = self.budget / 5;
        let fitting = whole.split_inclusive('\n').filter(|line| {
            let size = if line.starts_with(char::is_alphabetic) { tokens::estimate(line) } else { 0 };
            left.checked_sub(size).inspect(|rest| left = *rest).is_some()
        });
        fitting.collect()
    }

    fn outline_budget(&self) -> usize {
        self.budget / 6
    }

    /// As much detail as fits: all headings, then fewer levels, then one heading for every few parts.
    fn print_outline(&self) -> String {
        let (regions, headings): (Vec<_>, Vec<_>) = self.outline.iter().partition(|entry| entry.boilerplate);
        let regions: Vec<_> = regions.iter().map(|region| format!("{} (part {})", region.title, region.part)).collect();
        let left_out = if regions.is_empty() { String::new() } else { format!("Left out: {}\n\n", regions.join(", ")) };
        let left_out = tokens::clip(&left_out, self.outline_budget());
        let room = self.outline_budget() - tokens::estimate(left_out);

        let opens_part = |index: usize| index == 0 || headings[index - 1].part != headings[index].part;
        let down_to = |level: usize| -> Vec<&OutlineEntry> {
            let wanted = (0..headings.len()).filter(|&index| headings[index].level <= level || opens_part(index));
            wanted.map(|index| headings[index]).collect()
        };
        let openers = down_to(0);
        let thinned = (1..usize::BITS).map(|power| openers.iter().copied().step_by(1 << power).collect());
        let mut candidates = (0..=6).rev().map(down_to).chain(thinned).map(|entries: Vec<_>| list(&entries));
        candidates.find(|list| tokens::estimate(list) <= room).unwrap_or_default() + left_out
    }
}

fn list(entries: &[&OutlineEntry]) -> String {
    let Some(top) = entries.iter().map(|entry| entry.level).min().filter(|_| entries.len() > 1) else {
        return String::new();
    };
    let line = |entry: &&OutlineEntry| {
        let indent = "  ".repeat(entry.level - top);
        format!("{indent}- {} (part {})\n", tokens::clip(&entry.title, ENTRY_TOKENS), entry.part)
    };
    format!("Outline:\n{}\n", entries.iter().map(line).collect::<String>())
}
