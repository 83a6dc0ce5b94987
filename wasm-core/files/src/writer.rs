//! Writes a file's structure as a document, which the reader then prints as it would a page.

use gannet_page::{
    Document,
    document::Builder,
    facts::{Facts, Flags},
};

#[derive(Default)]
pub struct Writer {
    builder: Builder,
    /// The tags of the lists that are open, outermost first.
    lists: Vec<&'static str>,
}

const DEEPEST_LIST: usize = 9;

impl Writer {
    pub fn within(&mut self, tag: &str, attributes: &[(&str, &str)], fill: impl FnOnce(&mut Self)) {
        let outer_lists = std::mem::take(&mut self.lists);
        self.open(tag, attributes);
        fill(self);
        self.end_lists();
        self.builder.close();
        self.lists = outer_lists;
    }

    /// Something that ends any list before it.
    pub fn block(&mut self, tag: &str, fill: impl FnOnce(&mut Self)) {
        self.end_lists();
        self.within(tag, &[], fill);
    }

    pub fn line(&mut self, tag: &str, text: &str) {
        self.block(tag, |writer| writer.text(text));
    }

    /// `depth` counts from 0. An item with a `number` is in an ordered list.
    pub fn item(&mut self, depth: usize, number: Option<u32>, fill: impl FnOnce(&mut Self)) {
        let (depth, tag) = (depth.min(DEEPEST_LIST), if number.is_some() { "ol" } else { "ul" });
        self.close_lists(if self.lists.get(depth) == Some(&tag) { depth + 1 } else { depth });
        while self.lists.len() <= depth {
            self.open(tag, &[]);
            self.lists.push(tag);
        }
        self.within("li", &[("value", &number.unwrap_or_default().to_string())], fill);
    }

    /// The first row is the header.
    pub fn table<Row: IntoIterator>(
        &mut self,
        rows: impl IntoIterator<Item = Row>,
        write: impl Fn(Row::Item, &mut Self),
    ) {
        self.block("table", |writer| {
            for (index, row) in rows.into_iter().enumerate() {
                let tag = if index == 0 { "th" } else { "td" };
                let write_cell = |cell, writer: &mut Self| writer.block(tag, |writer| write(cell, writer));
                writer.block("tr", |writer| row.into_iter().for_each(|cell| write_cell(cell, writer)));
            }
        });
    }

    /// Its line breaks are kept.
    pub fn text(&mut self, text: &str) {
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.within("br", &[], |_| ());
            }
            self.builder.text(line);
        }
    }

    pub fn formula(&mut self, tex: &str) {
        self.builder.open("math".into(), [], Facts::default());
        self.builder.text(tex);
        self.builder.close();
    }

    /// Notes, comments and the like, which must not pass for the file's list of records.
    pub fn remarks<T>(&mut self, remarks: impl IntoIterator<Item = T>, mut write: impl FnMut(T, &mut Self)) {
        self.end_lists();
        self.within("aside", &[("role", "note")], |writer| {
            remarks.into_iter().for_each(|remark| writer.block("div", |writer| write(remark, writer)));
        });
    }

    /// Under the name that `<meta>` has for it.
    pub fn property(&mut self, name: &str, value: &str) {
        self.within("meta", &[("name", name), ("content", value)], |_| ());
    }

    pub fn finish(self) -> Document {
        self.builder.finish()
    }

    fn end_lists(&mut self) {
        self.close_lists(0);
    }

    fn close_lists(&mut self, kept: usize) {
        self.lists.drain(kept.min(self.lists.len())..).for_each(|_| self.builder.close());
    }

    fn open(&mut self, tag: &str, attributes: &[(&str, &str)]) {
        let is_inline = matches!(tag, "a" | "b" | "i" | "s" | "sub" | "sup" | "br");
        let facts = Facts { flags: if is_inline { Flags::empty() } else { Flags::BLOCK }, ..Facts::default() };
        self.builder.open(tag.into(), attributes.iter().map(|&(name, value)| (name.into(), value)), facts);
    }
}
