//! Turns a document into blocks of Markdown: everything that it shows, in order, judging nothing.

mod code;
mod control;
pub mod icon;
mod image;
mod line;
mod link;
mod math;
mod print;
mod survey;
pub mod table;
mod walk;

pub use self::{
    code::fence,
    control::entry,
    image::{Image, is_speck},
    line::{escaped, tidy},
    link::{Link, Purpose, is_next_page, is_next_word},
    math::CURRENCIES,
    print::print,
    survey::{Survey, is_unrendered, role, short_text, shown, shown_text},
};

/// The blocks of a page, and the lists and quotations that they stand in.
#[derive(Default)]
pub struct Blocks {
    pub all: Vec<Block>,
    nests: Vec<Nest>,
}

/// A paragraph, heading, table or listing: the unit that is kept or left out.
#[derive(Default)]
pub struct Block {
    pub kind: Kind,
    pub markdown: String,
    /// The words alone, without marks or addresses.
    pub text: String,
    /// The index of the node that it starts with.
    pub anchor: usize,
    pub tally: Tally,
    nest: Option<usize>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub enum Kind {
    #[default]
    Paragraph,
    Heading(u8),
    Term,
    Definition,
    Code,
    Table,
}

/// What a block is made of.
#[derive(Default, Clone, Copy)]
pub struct Tally {
    /// Bytes of text, without spaces. The next three count those among them that are so marked.
    pub size: u32,
    pub linked: u32,
    pub strong: u32,
    pub emphasised: u32,
    pub links: u32,
    /// Links within the page.
    pub jumps: u32,
    pub next_page_links: u32,
    pub buttons: u32,
    pub fields: u32,
    /// Bytes of text in buttons and fields.
    pub in_controls: u32,
    pub images: u32,
}

/// A list item or a quotation.
struct Nest {
    parent: Option<usize>,
    depth: usize,
    /// Such as `- `, `3. ` or `> `.
    marker: String,
}

impl Blocks {
    pub fn of(survey: &Survey) -> Self {
        walk::blocks(survey, survey.document.root(), walk::Room::Page)
    }
}

impl Block {
    pub fn is_heading(&self) -> bool {
        matches!(self.kind, Kind::Heading(_))
    }

    /// From 0 to 1.
    pub fn link_share(&self) -> f32 {
        self.tally.linked as f32 / self.tally.size.max(1) as f32
    }

    /// Bytes of text that are neither links nor controls.
    pub fn own_size(&self) -> u32 {
        self.tally.size.saturating_sub(self.tally.linked + self.tally.in_controls)
    }

    /// Its own size if it is long enough to be a sentence or two, and otherwise nothing.
    pub fn prose(&self) -> u32 {
        Some(self.own_size()).filter(|size| *size >= 60).unwrap_or(0)
    }
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, more: Self) {
        self.size += more.size;
        self.linked += more.linked;
        self.strong += more.strong;
        self.emphasised += more.emphasised;
        self.links += more.links;
        self.jumps += more.jumps;
        self.next_page_links += more.next_page_links;
        self.buttons += more.buttons;
        self.fields += more.fields;
        self.in_controls += more.in_controls;
        self.images += more.images;
    }
}
