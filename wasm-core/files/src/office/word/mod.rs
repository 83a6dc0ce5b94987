//! A Word document as it reads with all tracked changes accepted.

mod fields;
mod notes;
mod numbering;
mod styles;
mod tables;
mod walk;

use roxmltree::Node;

use self::{notes::Notes, numbering::Numbering, styles::Styles, walk::Walk};
use super::{Relations, drawings};
use crate::{
    FileError,
    package::{self, Package, Xml},
    writer::Writer,
};

/// The kinds of part that follow the text, with their titles.
const MARGINS: [(&str, &str); 5] = [
    ("footnotes", "Notes"),
    ("endnotes", "Endnotes"),
    ("comments", "Comments"),
    ("header", "Header"),
    ("footer", "Footer"),
];

pub fn write(root: Node, path: &str, package: &mut Package, writer: &mut Writer) -> Result<(), FileError> {
    let relations = Relations::of(package, path);
    let [styles, numbering, settings] = ["styles", "numbering", "settings"].map(|it| relations.text_of(it, package));
    let (styles, numbering, settings) = (styles?, numbering?, settings.unwrap_or_default());
    let (styles, numbering, settings) =
        (package::parse(&styles)?, package::parse(&numbering)?, package::parse(&settings));
    let settings = settings.as_ref().map_or(root, |tree| tree.root_element());
    let mut margins = Vec::new();
    for (kind, title) in MARGINS {
        for path in relations.of_kind(kind).filter(|path| package.has(path)).collect::<Vec<_>>() {
            margins.push((kind, title, package.text(path)?, Relations::of(package, path)));
        }
    }
    let trees: Vec<_> = margins.iter().map(|(_, _, xml, _)| package::parse(xml)).collect::<Result<_, _>>()?;

    let notes = [Notes::footnotes(settings), Notes::endnotes(settings)];
    let mut walk = Walk::new(root, Styles::of(styles.root()), Numbering::of(numbering.root()), notes, &relations);
    for path in drawings::KINDS.into_iter().flat_map(|kind| relations.of_kind(kind)) {
        walk.drawings.insert(path, package.text(path).unwrap_or_default());
    }
    walk.blocks(root, writer);
    writer.remarks(margins.iter().zip(&trees), |((kind, title, _, relations), tree), writer| {
        let part = tree.root_element();
        let entries = match *kind {
            "footnotes" => walk.footnotes.cited_in(part),
            "endnotes" => walk.endnotes.cited_in(part),
            "comments" => part.children().filter(Node::is_element).map(|it| (it, String::new())).collect(),
            _ => has_words(part).then_some((part, String::new())).into_iter().collect(),
        };
        if !entries.is_empty() {
            writer.line("h2", &format!("({title})"));
        }
        walk.relations = relations;
        writer.remarks(entries, |(entry, mark), writer| {
            entry.attr("author").inspect(|author| writer.line("p", &format!("{author}:")));
            walk.note_mark = mark;
            walk.blocks(entry, writer);
        });
    });
    Ok(())
}

/// More than a page's number.
fn has_words(part: Node) -> bool {
    part.all("t").any(|text| text.text().is_some_and(|text| text.contains(char::is_alphabetic)))
}
