//! Cuts Markdown into pieces that fit a budget, at the strongest boundary in reach.

use std::ops::Range;

use crate::tokens;

/// A stretch of the source, with what it needs to stand alone.
#[derive(Debug)]
pub struct Piece<'m> {
    /// The header of a table, or the fence of a code block, that began in an earlier piece.
    pub reopening: &'m str,
    pub text: &'m str,
    /// The fence of a code block that goes on in the next piece.
    pub closing: &'m str,
    pub headings: Vec<Heading<'m>>,
}

#[derive(Debug, Clone, Copy)]
pub struct Heading<'m> {
    pub level: usize,
    pub text: &'m str,
}

impl Piece<'_> {
    pub fn markdown(&self) -> String {
        let mut markdown = format!("{}{}", self.reopening, self.text.trim_start_matches('\n').trim_end());
        if !self.closing.is_empty() {
            markdown.extend(["\n", self.closing]);
        }
        markdown
    }
}

/// The first piece leaves `reserved` tokens of its budget unused.
pub fn cut(markdown: &str, budget: usize, reserved: usize) -> Vec<Piece<'_>> {
    let atoms = atoms(markdown, budget);
    let mut pieces = Vec::new();
    let mut rest = atoms.as_slice();
    while let Some(first) = rest.first() {
        let room = budget.saturating_sub(if pieces.is_empty() { reserved } else { 0 });
        let taken;
        (taken, rest) = rest.split_at(best_cut(rest, room.saturating_sub(tokens::estimate(first.reopening))));
        pieces.push(Piece {
            reopening: first.reopening,
            text: &markdown[first.range.start..rest.first().map_or(markdown.len(), |next| next.range.start)],
            closing: rest.first().map_or("", |next| next.closing),
            headings: taken.iter().filter_map(|atom| atom.heading).collect(),
        });
    }
    pieces
}

/// A line, or a stretch of a long one. A cut may fall before any atom.
struct Atom<'m> {
    range: Range<usize>,
    tokens: usize,
    boundary: Boundary,
    heading: Option<Heading<'m>>,
    reopening: &'m str,
    closing: &'m str,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Boundary {
    /// Would part a heading, a table's header or a fence from what it belongs to.
    Poor,
    Sentence,
    Line,
    Block,
    Section,
}

/// How many atoms to take: at least one.
fn best_cut(atoms: &[Atom], room: usize) -> usize {
    let mut spent = 0;
    let mut best = (Boundary::Poor, 1);
    for (count, pair) in (1..).zip(atoms.windows(2)) {
        spent += pair[0].tokens;
        if spent + tokens::estimate(pair[1].closing) > room {
            return best.1;
        }
        // A cut that leaves the piece nearly empty is worse than a cut in a worse place.
        let enough = if pair[1].boundary == Boundary::Section { room / 4 } else { room / 2 };
        let boundary = if spent >= enough { pair[1].boundary } else { Boundary::Poor };
        if boundary >= best.0 {
            best = (boundary, count);
        }
    }
    if spent + atoms.last().map_or(0, |last| last.tokens) > room { best.1 } else { atoms.len() }
}

fn atoms(markdown: &str, budget: usize) -> Vec<Atom<'_>> {
    let mut atoms = Vec::new();
    let mut scanner = Scanner { markdown, budget, within: Within::Prose, next: Boundary::Block, previous: 0..0 };
    let mut start = 0;
    for line in markdown.split_inclusive('\n') {
        let mut atom = scanner.scan(start..start + line.len());
        start += line.len();
        while atom.tokens > budget / 2 {
            let head = sentences(&markdown[atom.range.clone()], budget / 4);
            let (middle, tokens) = (atom.range.start + head.len(), tokens::estimate(head));
            atoms.push(Atom { range: atom.range.start..middle, tokens, ..atom });
            // The running count drifts by rounding, so the last stretch is measured afresh.
            let rest = &markdown[middle..atom.range.end];
            let fits = tokens::clip(rest, budget / 2).len() == rest.len();
            let tokens = if fits { tokens::estimate(rest) } else { budget };
            atom = Atom { range: middle..atom.range.end, tokens, boundary: Boundary::Sentence, heading: None, ..atom };
        }
        atoms.push(atom);
    }
    atoms
}

/// A start of `text` within `budget` that ends with a sentence if it can, or else with a word.
fn sentences(text: &str, budget: usize) -> &str {
    let head = tokens::clip(text, budget.max(1));
    let ends =
        [". ", "。", "! ", "? ", "; ", "，", " "].into_iter().filter_map(|end| Some(head.rfind(end)? + end.len()));
    ends.into_iter().find(|end| *end > head.len() / 3).map_or(head, |end| &head[..end])
}

struct Scanner<'m> {
    markdown: &'m str,
    budget: usize,
    within: Within<'m>,
    /// The boundary before the next line that has text.
    next: Boundary,
    previous: Range<usize>,
}

#[derive(Clone, Copy)]
enum Within<'m> {
    Prose,
    Code { opening: &'m str, fence: &'m str },
    Table { header: &'m str },
}

impl<'m> Scanner<'m> {
    fn scan(&mut self, range: Range<usize>) -> Atom<'m> {
        let line = &self.markdown[range.clone()];
        let bare = line.trim_start_matches([' ', '>']).trim_end();
        if matches!(self.within, Within::Table { .. }) && !bare.contains('|') {
            self.within = Within::Prose;
        }
        let (reopening, closing) = match self.within {
            Within::Code { opening, fence } if self.is_repeatable(opening) => (opening, fence),
            Within::Table { header } if self.is_repeatable(header) => (header, ""),
            _ => ("", ""),
        };
        let heading = heading(line).filter(|_| matches!(self.within, Within::Prose));
        let boundary = self.advance(range.clone(), bare, heading.is_some());
        self.previous = range.clone();
        Atom { range, tokens: tokens::estimate(line), boundary, heading, reopening, closing }
    }

    fn is_repeatable(&self, text: &str) -> bool {
        tokens::clip(text, self.budget / 3).len() == text.len()
    }

    /// Moves past a line, and gives the boundary before it.
    fn advance(&mut self, range: Range<usize>, bare: &str, is_heading: bool) -> Boundary {
        let line = &self.markdown[range.clone()];
        let before = std::mem::replace(&mut self.next, Boundary::Line);
        if let Within::Code { fence, .. } = self.within {
            let fence = fence.trim_start_matches([' ', '>']);
            if bare.starts_with(fence) && bare.bytes().all(|byte| byte == fence.as_bytes()[0]) {
                self.within = Within::Prose;
                return Boundary::Poor;
            }
        } else if bare.is_empty() {
            self.next = if before == Boundary::Poor { before } else { Boundary::Block };
            return Boundary::Poor;
        } else if let Some(fence) = fence(line) {
            (self.within, self.next) = (Within::Code { opening: line, fence }, Boundary::Poor);
        } else if is_heading {
            self.next = Boundary::Poor;
            return if before == Boundary::Poor { before } else { Boundary::Section };
        } else if bare.contains('|') && bare.contains('-') && bare.bytes().all(|byte| b"|-: ".contains(&byte)) {
            let header = &self.markdown[self.previous.start..range.end];
            (self.within, self.next) = (Within::Table { header }, Boundary::Poor);
            return Boundary::Poor;
        }
        before
    }
}

/// The fence that `line` opens, with its indentation.
fn fence(line: &str) -> Option<&str> {
    let bare = line.trim_start_matches([' ', '>']);
    let mark = bare.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let info = bare.trim_start_matches(mark);
    (bare.len() - info.len() >= 3 && !info.contains('`')).then(|| &line[..line.len() - info.len()])
}

fn heading(line: &str) -> Option<Heading<'_>> {
    let text = line.trim_start_matches('#');
    let level = line.len() - text.len();
    ((1..=6).contains(&level) && text.starts_with(' ')).then(|| Heading { level, text: text.trim() })
}

/// Markdown without its link targets and marks, for outlines and for matching.
pub fn plain(markdown: &str) -> String {
    let mut text = String::with_capacity(markdown.len());
    let mut characters = markdown.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\\' => text.extend(characters.next()),
            ']' if characters.peek() == Some(&'(') => drop(characters.find(|next| matches!(next, ')' | '\n'))),
            '!' if characters.peek() == Some(&'[') => {}
            '[' | ']' | '*' | '`' => {}
            _ => text.push(character),
        }
    }
    text
}
