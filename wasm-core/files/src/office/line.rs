//! The text of a paragraph or a cell, with the marks that bear on its meaning.

use std::rc::Rc;

use crate::writer::Writer;

#[derive(Default, Clone)]
pub struct Line(Vec<Span>);

#[derive(Default, Clone, PartialEq)]
pub struct Look {
    pub link: Option<Rc<str>>,
    pub script: Option<Script>,
    pub is_struck: bool,
    pub is_bold: bool,
    pub is_italic: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Script {
    Raised,
    Lowered,
}

#[derive(Clone)]
struct Span {
    text: String,
    look: Look,
    is_tex: bool,
}

/// An address is repeated for each run under it.
const LONGEST_LINK: usize = 8192;

pub fn link_to(address: &str) -> Option<Rc<str>> {
    (address.len() <= LONGEST_LINK).then(|| address.into())
}

impl Script {
    /// Of a `vertAlign`.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "superscript" => Some(Self::Raised),
            "subscript" => Some(Self::Lowered),
            _ => None,
        }
    }
}

impl Line {
    pub fn of(text: String, look: Look) -> Self {
        Self(vec![Span { text, look, is_tex: false }])
    }

    /// Editors cut runs anywhere, and an exponent in two runs is still one exponent.
    pub fn push(&mut self, text: &str, look: &Look) {
        let look = if look.script.is_some() {
            Look { is_bold: false, is_italic: false, ..look.clone() }
        } else {
            look.clone()
        };
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if !last.is_tex && last.look == look => last.text.push_str(text),
            _ => self.0.push(Span { text: text.to_owned(), look, is_tex: false }),
        }
    }

    pub fn push_plain(&mut self, text: &str) {
        self.push(text, &Look::default());
    }

    pub fn push_tex(&mut self, tex: String) {
        // Two formulas that touch would read as the `$$` that opens a third.
        if self.0.last().is_some_and(|last| last.is_tex) {
            self.push_plain("\n");
        }
        self.0.push(Span { text: tex, look: Look::default(), is_tex: true });
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn is_blank(&self) -> bool {
        self.0.iter().all(|span| span.text.trim().is_empty())
    }

    /// Without its marks.
    pub fn characters(&self) -> impl Iterator<Item = char> {
        self.0.iter().flat_map(|span| span.text.chars())
    }

    pub fn write(&self, writer: &mut Writer) {
        for spans in self.0.chunk_by(|one, next| one.look.link == next.look.link) {
            let fill = |writer: &mut Writer| spans.iter().for_each(|span| span.write(writer));
            match &spans[0].look.link {
                Some(link) => writer.within("a", &[("href", link)], fill),
                None => fill(writer),
            }
        }
    }
}

impl Span {
    fn write(&self, writer: &mut Writer) {
        if self.is_tex {
            return writer.formula(&self.text);
        }
        let marks = [
            (self.look.is_struck, "s"),
            (self.look.is_bold, "b"),
            (self.look.is_italic, "i"),
            (self.look.script == Some(Script::Raised), "sup"),
            (self.look.script == Some(Script::Lowered), "sub"),
        ];
        write_within(marks.into_iter().filter_map(|(is_on, tag)| is_on.then_some(tag)), &self.text, writer);
    }
}

fn write_within(mut tags: impl Iterator<Item = &'static str>, text: &str, writer: &mut Writer) {
    match tags.next() {
        Some(tag) => writer.within(tag, &[], |writer| write_within(tags, text, writer)),
        None => writer.text(text),
    }
}
