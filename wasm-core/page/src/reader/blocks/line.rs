//! Writes the inline Markdown of one block. A page's text is escaped, so that it stays text.

use std::ops::Range;

use super::{Block, Tally};

#[derive(Default)]
pub struct Line {
    block: Block,
    gap: Gap,
    spans: Vec<Span>,
    /// The marks of emphasis that has just ended. Markdown cannot end it inside a word.
    just_closed: Vec<Range<usize>>,
}

/// What separates the next word from the last.
#[derive(Default, Clone, Copy, PartialEq, PartialOrd)]
pub enum Gap {
    #[default]
    None,
    /// One element ends where the next begins, and a style sheet may well part them.
    Seam,
    Space,
    Break,
}

#[derive(PartialEq)]
pub enum Mark {
    Strong,
    Emphasis,
    Struck,
    /// `target` is printed once, around the first text at or after the node `from`.
    Link {
        target: Option<String>,
        from: usize,
    },
}

struct Span {
    mark: Mark,
    /// Where its opening mark stands, once it has been written.
    opened: Option<usize>,
}

impl Line {
    pub fn gap(&mut self, gap: Gap) {
        if gap > self.gap {
            self.gap = gap;
        }
    }

    pub fn ends_with_break(&self) -> bool {
        self.gap == Gap::Break
    }

    /// Empty after a gap.
    pub fn last_word(&self) -> &str {
        const LONGEST: usize = 24;
        let text = &self.block.text;
        let end = &text[text.ceil_char_boundary(text.len().saturating_sub(LONGEST))..];
        end.rsplit(' ').next().filter(|_| self.gap <= Gap::Seam).unwrap_or_default()
    }

    pub fn tally(&mut self) -> &mut Tally {
        &mut self.block.tally
    }

    /// Says whether the mark was new, and so must be closed.
    pub fn open(&mut self, mark: Mark) -> bool {
        let is_new = self.spans.iter().all(|span| std::mem::discriminant(&span.mark) != std::mem::discriminant(&mark));
        if is_new {
            self.spans.push(Span { mark, opened: None });
        }
        is_new
    }

    pub fn close(&mut self) {
        if let Some(last) = self.spans.len().checked_sub(1) {
            self.write_closing(last);
            self.spans.pop();
        }
    }

    pub fn text(&mut self, text: &str, node: usize) {
        let trimmed = text.trim_ascii_start();
        if trimmed.len() < text.len() {
            self.gap(Gap::Space);
        }
        let (first, rest) = trimmed.split_at(trimmed.bytes().position(|byte| byte == b' ').unwrap_or(trimmed.len()));
        self.words(first, node);
        // Most text needs no more than copying, once its first word has opened the marks.
        let plain = if self.gap == Gap::None && !first.is_empty() && self.block.text.ends_with(first) {
            plain_start(rest)
        } else {
            ""
        };
        self.block.markdown.push_str(plain);
        self.block.text.push_str(plain);
        self.count(plain.bytes().filter(|byte| *byte != b' ').count());
        self.words(&rest[plain.len()..], node);
    }

    fn words(&mut self, text: &str, node: usize) {
        for (index, word) in text.split(char::is_whitespace).enumerate() {
            if index > 0 {
                self.gap(Gap::Space);
            }
            if word.bytes().all(|byte| byte.is_ascii_graphic()) {
                self.word(word, node);
            } else {
                self.word(&word.replace(is_invisible, ""), node);
            }
        }
    }

    /// Adds Markdown that is ready, and the words that it shows.
    pub fn markup(&mut self, markdown: &str, text: &str, node: usize) {
        self.begin(text, node);
        let would_link = markdown.starts_with('(') && self.block.markdown.ends_with(']');
        self.block.markdown.extend([if would_link { "\\" } else { "" }, markdown]);
    }

    /// Ends the block. Marks that are still open go on in the next.
    pub fn finish(&mut self) -> Option<Block> {
        self.gap = Gap::None;
        if self.block.markdown.is_empty() {
            self.block.tally = Tally::default();
            return None;
        }
        (0..self.spans.len()).rev().for_each(|index| self.write_closing(index));
        self.just_closed.clear();
        // Copying out of buffers that keep their room is cheaper than growing new ones word by word.
        let Block { markdown, text, anchor, tally, .. } = &mut self.block;
        let [markdown, text] = [markdown, text].map(|buffer| buffer.drain(..).as_str().to_owned());
        Some(Block { markdown, text, anchor: *anchor, tally: std::mem::take(tally), ..Block::default() })
    }

    fn word(&mut self, word: &str, node: usize) {
        if word.is_empty() {
            return;
        }
        self.begin(word, node);
        let markdown = &mut self.block.markdown;
        let starts_line = markdown.is_empty() || markdown.ends_with('\n');
        let in_link = self.spans.iter().any(|span| matches!(span.mark, Mark::Link { .. }));
        match block_mark(word).filter(|_| starts_line) {
            Some(at) => {
                markdown.extend([&word[..at], "\\", &word[at..=at]]);
                push_escaped(markdown, &word[at + 1..], in_link);
            }
            None => push_escaped(markdown, word, in_link),
        }
    }

    fn begin(&mut self, text: &str, node: usize) {
        let first = text.chars().next().unwrap_or(' ');
        let separator = match std::mem::take(&mut self.gap) {
            _ if self.block.markdown.is_empty() => {
                self.block.anchor = node;
                ""
            }
            Gap::Seam if self.is_seam_between_words(first) => " ",
            Gap::None | Gap::Seam => "",
            Gap::Space => " ",
            Gap::Break => "  \n",
        };
        let joins_word = separator.is_empty() && first.is_alphanumeric();
        self.just_closed.sort_by_key(|range| range.start);
        for range in self.just_closed.drain(..).rev().filter(|_| joins_word) {
            self.block.markdown.replace_range(range.clone(), "");
            let later = self.spans.iter_mut().filter_map(|span| span.opened.as_mut()).filter(|at| **at > range.start);
            later.for_each(|at| *at -= range.len());
        }
        self.block.markdown.push_str(separator);
        self.block.text.extend([if separator.is_empty() { "" } else { " " }, text]);
        self.count(text.len());
        (0..self.spans.len()).for_each(|index| self.write_opening(index, text, node));
    }

    fn count(&mut self, bytes: usize) {
        let (tally, bytes) = (&mut self.block.tally, bytes as u32);
        tally.size += bytes;
        for span in &self.spans {
            match span.mark {
                Mark::Strong => tally.strong += bytes,
                Mark::Emphasis => tally.emphasised += bytes,
                Mark::Link { .. } => tally.linked += bytes,
                Mark::Struck => {}
            }
        }
    }

    fn is_seam_between_words(&self, next: char) -> bool {
        let mut last = self.block.text.chars().rev();
        let ends_word = last.next().is_some_and(|last| last.is_alphanumeric() || ":)%€!?".contains(last));
        let is_lone_letter =
            last.next().is_none_or(char::is_whitespace) && !self.block.text.ends_with(char::is_numeric);
        ends_word && !is_lone_letter && (next.is_alphanumeric() || "$€£¥(".contains(next))
    }

    fn write_opening(&mut self, index: usize, text: &str, node: usize) {
        let inner_is_open = self.spans[index..].iter().any(|span| span.opened.is_some());
        let (span, markdown) = (&mut self.spans[index], &mut self.block.markdown);
        let after_word = || {
            let is_closed_mark = markdown.ends_with('*') && !markdown.trim_end_matches('*').ends_with([' ', '[']);
            markdown.ends_with(char::is_alphanumeric) || (is_closed_mark && !markdown.trim_end_matches('*').is_empty())
        };
        let opens = match &span.mark {
            _ if inner_is_open => false,
            Mark::Link { target, from } => target.is_some() && node >= *from,
            _ => !text.is_empty() && !after_word(),
        };
        if opens {
            // "Wow!" before a link would make it an image.
            if markdown.ends_with('!') && matches!(span.mark, Mark::Link { .. }) {
                markdown.insert(markdown.len() - 1, '\\');
            }
            span.opened = Some(markdown.len());
            markdown.push_str(span.mark.sign());
        }
    }

    fn write_closing(&mut self, index: usize) {
        let (span, markdown) = (&mut self.spans[index], &mut self.block.markdown);
        let Some(opened) = span.opened.take() else { return };
        let sign = span.mark.sign();
        match &mut span.mark {
            Mark::Link { target, .. } => {
                markdown.extend(["](", &target.take().unwrap_or_default(), ")"]);
                self.just_closed.clear();
            }
            Mark::Struck => markdown.push_str(sign),
            Mark::Strong | Mark::Emphasis => {
                self.just_closed.extend([opened, markdown.len()].map(|start| start..start + sign.len()));
                markdown.push_str(sign);
            }
        }
    }
}

impl Mark {
    fn sign(&self) -> &'static str {
        match self {
            Self::Strong => "**",
            Self::Emphasis => "*",
            Self::Struck => "~~",
            Self::Link { .. } => "[",
        }
    }
}

/// Text on one line, with single spaces and nothing invisible.
pub fn tidy(text: &str) -> String {
    let trimmed = text.trim_ascii();
    if trimmed.bytes().all(|byte| matches!(byte, b' '..=b'~')) && !trimmed.contains("  ") {
        return trimmed.to_owned();
    }
    let visible = text.replace(|character: char| is_invisible(character) && !character.is_whitespace(), "");
    visible.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Text that is safe between brackets in Markdown.
pub fn escaped(text: &str) -> String {
    let mut markdown = String::with_capacity(text.len());
    push_escaped(&mut markdown, text, true);
    markdown
}

/// Joiners are spelling in Persian and in Indian scripts, so they stay.
pub fn is_invisible(character: char) -> bool {
    crate::aria::is_invisible(character) && !matches!(character, '\u{200c}' | '\u{200d}')
}

/// The whole words at the start of `text` that have single spaces between them and nothing to escape.
fn plain_start(text: &str) -> &str {
    let mut end = 0;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b' ' if at == 0 || at > end + 1 => end = at,
            b'*' | b'`' | b'[' | b']' | b'\\' | b'_' | b'<' | b'&' | b'~' => return &text[..end],
            b'!'..=b'}' => {}
            _ => return &text[..end],
        }
    }
    if text.ends_with(' ') { &text[..end] } else { text }
}

/// Escapes only what could be taken for a mark where it stands, so `snake_case`, `a[0]` and `a < b` stay as they are.
fn push_escaped(markdown: &mut String, text: &str, in_brackets: bool) {
    let bytes = text.as_bytes();
    let mut written = 0;
    for (at, byte) in bytes.iter().enumerate() {
        let next = || bytes.get(at + 1);
        let in_word = |byte: Option<&u8>| byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
        let is_mark = match byte {
            b'`' => true,
            b'*' => text != "*",
            b'[' | b']' => in_brackets,
            // Brackets alone make nothing; an address after them would make a link or an image.
            b'(' => {
                if at == 0 {
                    markdown.ends_with(']')
                } else {
                    bytes[at - 1] == b']'
                }
            }
            b'\\' => next().is_none_or(u8::is_ascii_punctuation),
            b'_' => !(in_word(bytes.get(at.wrapping_sub(1))) && in_word(next())),
            b'<' => next().is_some_and(|next| next.is_ascii_alphabetic() || b"/!?".contains(next)),
            b'&' => bytes[at..].iter().take(12).any(|byte| *byte == b';'),
            b'~' => next() == Some(&b'~'),
            _ => false,
        };
        if is_mark || (at == 0 && markdown.ends_with('<') && byte.is_ascii_alphabetic()) {
            markdown.push_str(&text[written..at]);
            markdown.insert(markdown.len() - usize::from(!is_mark), '\\');
            written = at;
        }
    }
    markdown.push_str(&text[written..]);
}

/// A block's Markdown for use after other marks, where its first word could not start a list or the like.
pub fn mid_line(markdown: &str) -> String {
    let digits = markdown.bytes().take_while(u8::is_ascii_digit).count();
    let rest =
        markdown[digits..].strip_prefix('\\').filter(|rest| rest.starts_with(['-', '+', '=', '>', '|', '.', ')']));
    [&markdown[..digits], rest.unwrap_or(&markdown[digits..])].concat()
}

/// Where a word at the start of a line needs a backslash, lest it start a heading, list or quotation.
fn block_mark(word: &str) -> Option<usize> {
    let digits = word.bytes().take_while(u8::is_ascii_digit).count();
    let is_rule = ['#', '-', '+', '=', '*'].into_iter().any(|mark| word.trim_start_matches(mark).is_empty());
    let is_number = digits > 0 && matches!(&word[digits..], "." | ")");
    (is_rule || is_number || word.starts_with(['>', '|', '['])).then_some(digits)
}
