//! A Word document as it reads with all tracked changes accepted.

use std::collections::HashMap;

use roxmltree::Node;

use super::{Relations, numbering::Numbering};
use crate::{
    FileError,
    package::{self, Package, Xml},
    writer::Writer,
};

/// Tables and text boxes within one another, and styles that are based on one another.
const MAX_DEPTH: usize = 40;

struct Walk<'w, 'x> {
    styles: HashMap<&'x str, Node<'x, 'x>>,
    numbering: Numbering<'x>,
    relations: &'w Relations,
    depth: usize,
}

pub fn write(root: Node, path: &str, package: &mut Package, writer: &mut Writer) -> Result<(), FileError> {
    let relations = Relations::of(package, path);
    let (styles, numbering) = (relations.text_of("styles", package)?, relations.text_of("numbering", package)?);
    let (styles, numbering) = (package::parse(&styles)?, package::parse(&numbering)?);
    let mut margins = Vec::new();
    for (kind, title) in [("footnotes", "Notes"), ("endnotes", "Endnotes"), ("comments", "Comments")]
        .into_iter()
        .chain([("header", "Header"), ("footer", "Footer")])
    {
        for path in relations.of_kind(kind).filter(|path| package.has(path)).collect::<Vec<_>>() {
            margins.push((title, package.text(path)?, Relations::of(package, path)));
        }
    }
    let trees: Vec<_> = margins.iter().map(|(_, xml, _)| package::parse(xml)).collect::<Result<_, _>>()?;

    let mut walk = Walk {
        styles: styles.root().all("style").filter_map(|style| Some((style.attr("styleId")?, style))).collect(),
        numbering: Numbering::of(numbering.root()),
        relations: &relations,
        depth: 0,
    };
    walk.children(root, writer);
    let has_words = |tree: &roxmltree::Document| {
        tree.root().all("t").any(|text| text.text().is_some_and(|text| text.contains(char::is_alphabetic)))
    };
    for ((title, _, relations), tree) in margins.iter().zip(&trees).filter(|(_, tree)| has_words(tree)) {
        walk.relations = relations;
        writer.line("h2", &format!("({title})"));
        walk.children(tree.root_element(), writer);
    }
    Ok(())
}

impl<'x> Walk<'_, 'x> {
    fn children(&mut self, node: Node<'x, 'x>, writer: &mut Writer) {
        if self.depth < MAX_DEPTH {
            self.depth += 1;
            node.children().filter(Node::is_element).for_each(|child| self.element(child, writer));
            self.depth -= 1;
        }
    }

    fn element(&mut self, node: Node<'x, 'x>, writer: &mut Writer) {
        let note_mark = |node: Node| format!("[{}]", node.attr("id").unwrap_or_default());
        match node.name() {
            "p" => self.paragraph(node, writer),
            "tbl" => writer.block("table", |writer| self.rows(node, writer)),
            "r" => self.run(node, writer),
            "t" => writer.text(node.text().unwrap_or_default()),
            "br" | "cr" => writer.text("\n"),
            "tab" | "ptab" => writer.text(" "),
            "noBreakHyphen" => writer.text("-"),
            "hyperlink" => {
                let target = node.attr("id").and_then(|id| self.relations.target(id));
                let attributes = target.map(|target| ("href", target));
                writer.within("a", attributes.as_slice(), |writer| self.children(node, writer));
            }
            "footnoteReference" | "endnoteReference" => writer.text(&note_mark(node)),
            "footnoteRef" | "endnoteRef" => {
                node.ancestors().find(|note| note.name().ends_with("note")).inspect(|&it| writer.text(&note_mark(it)));
            }
            "comment" => {
                writer.line("p", &format!("{}:", node.attr("author").unwrap_or_default()));
                self.children(node, writer);
            }
            "docPr" => {
                node.attr("descr").filter(|it| !it.is_empty()).inspect(|it| writer.text(&format!(" (Picture: {it}) ")));
            }
            "oMath" => writer.text(&formula(node, 0)),
            // A fallback repeats a text box for older programs.
            "del" | "moveFrom" | "Fallback" | "pPr" | "rPr" | "sdtPr" => {}
            _ => self.children(node, writer),
        }
    }

    fn paragraph(&mut self, node: Node<'x, 'x>, writer: &mut Writer) {
        let styles = self.lineage(node.child("pPr").and_then(|own| own.value("pStyle")));
        let properties = || [node].into_iter().chain(styles.iter().copied()).filter_map(|it| it.child("pPr"));
        // A style's id is in the author's language, and its name always in English.
        let named = styles.iter().filter_map(|style| style.value("name")).find_map(|name| match name.to_lowercase() {
            name if name == "title" => Some(1),
            name => name.strip_prefix("heading ")?.parse().ok(),
        });
        let outlined = properties().find_map(|it| it.value("outlineLvl")?.parse::<u32>().ok());
        let level = named.or(outlined.filter(|level| *level < 9).map(|level| level + 1));

        let listed = |name| properties().find_map(|it| it.child("numPr")?.value(name));
        let depth = listed("ilvl").and_then(|depth| depth.parse().ok()).unwrap_or(0);
        let item = listed("numId").filter(|list| *list != "0").map(|list| self.numbering.next(list, depth));
        let fill = |writer: &mut Writer| self.children(node, writer);
        match (level, item) {
            (Some(level), _) => writer.block(&format!("h{}", level.clamp(1, 6)), fill),
            (None, Some(number)) => writer.item(depth, number, fill),
            (None, None) => writer.block("p", fill),
        }
    }

    fn run(&mut self, node: Node<'x, 'x>, writer: &mut Writer) {
        let styles = self.lineage(node.child("rPr").and_then(|own| own.value("rStyle")));
        let property = |name| [node].iter().chain(&styles).find_map(|it| it.child("rPr")?.child(name));
        let is_on = |name| property(name).is_some_and(|it| !matches!(it.attr("val"), Some("0" | "false" | "off")));
        let is_note = node.children().any(|child| child.name().contains("noteRef"));
        let mark = match property("vertAlign").and_then(|it| it.attr("val")) {
            _ if is_on("vanish") => return,
            Some("superscript") if !is_note => Some("sup"),
            Some("subscript") => Some("sub"),
            _ => [("strike", "s"), ("b", "b"), ("i", "i")].into_iter().find(|(name, _)| is_on(name)).map(|it| it.1),
        };
        match mark {
            Some(tag) => writer.within(tag, &[], |writer| self.children(node, writer)),
            None => self.children(node, writer),
        }
    }

    fn rows(&mut self, table: Node<'x, 'x>, writer: &mut Writer) {
        let own = |within: Node<'x, 'x>, name: &'static str| {
            within
                .all(name)
                .filter(move |it| it.ancestors().skip(1).find(|it| it.name() == within.name()) == Some(within))
        };
        // For each column, the cell that a merged one below it continues.
        let mut above = HashMap::new();
        for (index, row) in
            own(table, "tr").filter(|row| row.child("trPr").and_then(|it| it.child("del")).is_none()).enumerate()
        {
            writer.block("tr", |writer| {
                let mut column = 0_usize;
                for cell in own(row, "tc") {
                    let property = |name| cell.child("tcPr")?.child(name);
                    let span = property("gridSpan").and_then(|span| span.attr("val")).unwrap_or("1");
                    if property("vMerge").is_none_or(|merge| merge.attr("val") == Some("restart")) {
                        above.insert(column, cell);
                    }
                    let (tag, cell) = (if index == 0 { "th" } else { "td" }, *above.get(&column).unwrap_or(&cell));
                    writer.within(tag, &[("colspan", span)], |writer| self.children(cell, writer));
                    column = column.saturating_add(span.parse().unwrap_or(1));
                }
            });
        }
    }

    /// A style, and those that it is based on.
    fn lineage(&self, id: Option<&str>) -> Vec<Node<'x, 'x>> {
        let style = |id: Option<&str>| self.styles.get(id?).copied();
        std::iter::successors(style(id), |last| style(last.value("basedOn"))).take(MAX_DEPTH).collect()
    }
}

/// On one line, with marks for what stands above or below.
fn formula(node: Node, depth: usize) -> String {
    let inner = || node.children().filter(|_| depth < MAX_DEPTH).map(|it| formula(it, depth + 1)).collect::<String>();
    let marked =
        |mark: &str| Some(inner()).filter(|it| !it.is_empty()).map(|it| format!("{mark}({it})")).unwrap_or_default();
    match node.name() {
        "t" => node.text().unwrap_or_default().to_owned(),
        "chr" => node.attr("val").unwrap_or_default().to_owned(),
        "num" | "d" => marked(""),
        "den" => marked("/"),
        "sup" => marked("^"),
        "sub" => marked("_"),
        "rad" => marked("√"),
        _ => inner(),
    }
}
