//! A Word document as it reads with all tracked changes accepted.

use std::collections::HashMap;

use roxmltree::Node;

use super::{Relations, numbering::Numbering, symbols};
use crate::{
    FileError,
    package::{self, Package, Xml},
    writer::Writer,
};

/// Tables and text boxes within one another, and styles that are based on one another.
const MAX_DEPTH: usize = 40;
const MARKS: [(&str, &str); 4] = [("strike", "s"), ("dstrike", "s"), ("b", "b"), ("i", "i")];
const MOST_COLUMNS: usize = 63;

struct Walk<'w, 'x> {
    styles: HashMap<&'x str, Node<'x, 'x>>,
    numbering: Numbering<'x>,
    relations: &'w Relations,
    depth: usize,
    /// Where the field that has begun leads.
    link: Option<String>,
    has_background: bool,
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
        link: None,
        has_background: root.child("background").is_some(),
    };
    walk.children(root, writer);
    let has_words = |tree: &roxmltree::Document| {
        tree.root().all("t").any(|text| text.text().is_some_and(|text| text.contains(char::is_alphabetic)))
    };
    for ((title, _, relations), tree) in margins.iter().zip(&trees).filter(|(_, tree)| has_words(tree)) {
        walk.relations = relations;
        writer.block("aside", |writer| {
            writer.line("h2", &format!("({title})"));
            walk.children(tree.root_element(), writer);
        });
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
            "t" => match (&self.link, node.text().unwrap_or_default()) {
                (Some(link), text) => writer.within("a", &[("href", link)], |writer| writer.text(text)),
                (None, text) => writer.text(text),
            },
            "sym" => writer.text(&symbols::of(node.attr("font"), node.attr("char")).to_string()),
            "instrText" => self.link = self.link.take().or_else(|| link_in(node.text()?)),
            "fldChar" if node.attr("fldCharType") == Some("end") => self.link = None,
            "fldSimple" => {
                self.link = node.attr("instr").and_then(link_in);
                self.children(node, writer);
                self.link = None;
            }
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
        let by_name = || styles.first()?.value("name")?.strip_prefix("List ")?.rsplit(' ').next()?.parse().ok();
        let depth = listed("ilvl").and_then(|depth| depth.parse().ok()).unwrap_or(0);
        let indent = depth + by_name().filter(|_| depth == 0).map_or(0, |level: usize| level.saturating_sub(1));
        let item = listed("numId").filter(|list| *list != "0").map(|list| self.numbering.next(list, depth));
        let label = item.clone().flatten();
        // Markdown's lists count only as "1.", and the text may refer to "(b)".
        let number = label.as_ref().and_then(|label| label.strip_suffix('.')?.parse().ok()).filter(|_| level.is_none());
        let fill = |writer: &mut Writer| {
            label.iter().filter(|_| number.is_none()).for_each(|label| writer.text(&format!("{label} ")));
            self.children(node, writer);
        };
        match (level, item) {
            (Some(level), _) => writer.block(&format!("h{}", level.clamp(1, 6)), fill),
            (None, Some(_)) => writer.item(indent, number, fill),
            (None, None) => writer.block("p", fill),
        }
    }

    fn run(&mut self, node: Node<'x, 'x>, writer: &mut Writer) {
        let styles = self.lineage(node.child("rPr").and_then(|own| own.value("rStyle")));
        let property = |name| [node].iter().chain(&styles).find_map(|it| it.child("rPr")?.child(name));
        let is_note = node.children().any(|child| child.name().contains("noteRef"));
        let mark = match property("vertAlign").and_then(|it| it.attr("val")) {
            _ if self.is_unseen(node, &styles) => return,
            Some("superscript") if !is_note => Some("sup"),
            Some("subscript") => Some("sub"),
            _ => MARKS.into_iter().find(|(name, _)| property(name).is_some_and(is_on)).map(|(_, tag)| tag),
        };
        match mark {
            Some(tag) => writer.within(tag, &[], |writer| self.children(node, writer)),
            None => self.children(node, writer),
        }
    }

    /// Hidden, too small to read, or white on the white of the page.
    fn is_unseen(&self, run: Node<'x, 'x>, styles: &[Node<'x, 'x>]) -> bool {
        let paragraph = run.ancestors().find(|outer| outer.name() == "p");
        let outer = self.lineage(paragraph.and_then(|it| it.child("pPr")?.value("pStyle")));
        let property = |name| [run].iter().chain(styles).chain(&outer).find_map(|it| it.child("rPr")?.child(name));
        let value = |name| property(name)?.attr("val");
        let has_ground = || {
            self.has_background
                || property("shd").or(property("highlight")).is_some()
                || paragraph.iter().chain(&outer).any(|it| it.child("pPr").and_then(|it| it.child("shd")).is_some())
                || paragraph.is_some_and(|it| it.parent().is_some_and(|it| it.name() != "body"))
        };
        property("vanish").is_some_and(is_on)
            || value("sz").is_some_and(|halves| halves.parse().is_ok_and(|halves: u32| halves < 4))
            || (value("color").is_some_and(|colour| colour.eq_ignore_ascii_case("ffffff")) && !has_ground())
    }

    fn rows(&mut self, table: Node<'x, 'x>, writer: &mut Writer) {
        let own = |within: Node<'x, 'x>, name: &'static str| {
            within
                .all(name)
                .filter(move |it| it.ancestors().skip(1).find(|it| it.name() == within.name()) == Some(within))
        };
        let count = |holder: Option<Node>, name| holder?.value(name)?.parse().ok().filter(|it| *it <= MOST_COLUMNS);
        // Each cell with its width and height, and for each column, the cell that a merged one continues.
        let (mut rows, mut above) = (Vec::<Vec<(Option<Node>, usize, usize)>>::new(), HashMap::new());
        for row in own(table, "tr").filter(|row| row.child("trPr").and_then(|it| it.child("del")).is_none()) {
            let mut column = count(row.child("trPr"), "gridBefore").unwrap_or(0);
            let mut cells = vec![(None, 1, 1); column];
            for cell in own(row, "tc") {
                let width = count(cell.child("tcPr"), "gridSpan").unwrap_or(1);
                let merge = cell.child("tcPr").and_then(|it| it.child("vMerge"));
                let start = merge.filter(|it| it.attr("val") != Some("restart")).and_then(|_| above.get(&column));
                match start.and_then(|&(row, place): &(usize, usize)| rows.get_mut(row)?.get_mut(place)) {
                    Some((.., height)) => *height += 1,
                    None => {
                        above.insert(column, (rows.len(), cells.len()));
                        cells.push((Some(cell), width, 1));
                    }
                }
                column += width;
            }
            rows.push(cells);
        }
        for (index, cells) in rows.into_iter().enumerate() {
            writer.block("tr", |writer| {
                for (cell, width, height) in cells {
                    let spans = [("colspan", &*width.to_string()), ("rowspan", &*height.to_string())];
                    let fill = |writer: &mut Writer| cell.into_iter().for_each(|cell| self.children(cell, writer));
                    writer.within(if index == 0 { "th" } else { "td" }, &spans, fill);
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

fn is_on(switch: Node) -> bool {
    !matches!(switch.attr("val"), Some("0" | "false" | "off"))
}

/// Of an instruction such as `HYPERLINK "https://…"`.
fn link_in(instruction: &str) -> Option<String> {
    let address = instruction.trim().strip_prefix("HYPERLINK")?.split('"').nth(1)?;
    address.contains(':').then(|| address.to_owned())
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
