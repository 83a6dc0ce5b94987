//! Finds the passages of a page that best match some words.

use super::{cut, parts::Parts};
use crate::{matching::Query, tokens};

const PASSAGE_TOKENS: usize = 240;
const MAX_HITS: usize = 10;

#[derive(Debug, Clone, PartialEq)]
pub struct Hit {
    pub part: usize,
    /// The heading above the passage, as plain text. It may be empty.
    pub section: String,
    /// Rows of a table come with its header.
    pub markdown: String,
    pub boilerplate: bool,
}

impl Parts<'_> {
    /// The best passages, boilerplate included, best first.
    pub fn find(&self, words: &str) -> Vec<Hit> {
        let passages = self.passages();
        let ranked = Query::new(words).rank(passages.iter().map(|passage| cut::plain(&passage.markdown)));
        ranked.into_iter().take(MAX_HITS).map(|position| passages[position].clone()).collect()
    }

    pub(super) fn print_hits(&self, words: &str) -> String {
        let count = self.all().len();
        let mut left = self.budget;
        let printed = self.find(words).into_iter().map(|hit| {
            let section = if hit.boilerplate { "left out of the main content" } else { tokens::clip(&hit.section, 24) };
            let separator = if section.is_empty() { "" } else { ": " };
            format!("[Part {} of {count}{separator}{section}]\n{}\n", hit.part, hit.markdown)
        });
        let fits = |hit: &String| left.checked_sub(tokens::estimate(hit) + 1).inspect(|rest| left = *rest).is_some();
        let hits: Vec<_> = printed.take_while(fits).collect();
        if hits.is_empty() {
            let words = tokens::clip(words, 50);
            return format!(
                "Nothing on the page matches \"{words}\". Try other words, or read a part from 1 to {count}.\n"
            );
        }
        hits.join("\n")
    }

    fn passages(&self) -> Vec<Hit> {
        let mut passages = Vec::new();
        let mut section = String::new();
        for (number, part) in (1..).zip(self.all()) {
            for piece in cut::cut(&part.markdown, PASSAGE_TOKENS, 0) {
                let title = |heading: &cut::Heading| cut::plain(tokens::clip(heading.text, PASSAGE_TOKENS));
                let opening = piece.headings.first().filter(|_| piece.text.starts_with('#')).map(title);
                passages.push(Hit {
                    part: number,
                    section: if part.boilerplate { String::new() } else { opening.unwrap_or_else(|| section.clone()) },
                    markdown: piece.markdown(),
                    boilerplate: part.boilerplate,
                });
                section = piece.headings.last().map_or(section, title);
            }
        }
        passages
    }
}
