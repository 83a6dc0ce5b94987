//! Writes the paragraphs and tables of a Word document's parts.

use std::{collections::HashMap, rc::Rc, vec};

use roxmltree::Node;

use super::{
    fields,
    notes::Notes,
    numbering::Numbering,
    styles::{ParagraphFormat, RunFormat, Style, Styles},
    tables,
};
use crate::{
    office::{
        Relations, drawings, equations,
        line::{Line, Look, link_to},
        symbols,
        tree::{is_set, outermost},
    },
    package::{self, Xml},
    writer::Writer,
};

/// Of tables, text boxes and the elements around them.
const MAX_DEPTH: usize = 40;

pub struct Walk<'x> {
    /// Those of the part that is being written.
    pub relations: &'x Relations,
    pub footnotes: Notes<'x>,
    pub endnotes: Notes<'x>,
    /// That of the note that is being written.
    pub note_mark: String,
    /// The XML of the charts and diagrams that have not been written, by path.
    pub drawings: HashMap<&'x str, String>,
    styles: Styles<'x>,
    numbering: Numbering<'x>,
    /// Those that have not begun.
    sections: vec::IntoIter<Node<'x, 'x>>,
    depth: usize,
    /// Where the field that has begun leads.
    field_link: Option<Rc<str>>,
    has_background: bool,
}

#[derive(Default)]
struct Paragraph<'x> {
    style: Style<'x>,
    /// Whether something other than white paper may be behind it.
    has_ground: bool,
    line: Line,
    /// Text boxes and drawings follow the paragraph that they are anchored in, so that they cut no sentence.
    boxes: Vec<Node<'x, 'x>>,
    /// Of the `hyperlink` that is open.
    link: Option<Rc<str>>,
    /// The field that has begun has given its answer, which its text would only repeat.
    is_answered: bool,
}

impl<'x> Walk<'x> {
    pub fn new(
        root: Node<'x, 'x>,
        styles: Styles<'x>,
        numbering: Numbering<'x>,
        [footnotes, endnotes]: [Notes<'x>; 2],
        relations: &'x Relations,
    ) -> Self {
        let mut walk = Self {
            relations,
            footnotes,
            endnotes,
            note_mark: String::new(),
            drawings: HashMap::new(),
            styles,
            numbering,
            sections: outermost(root, &["sectPr"]).collect::<Vec<_>>().into_iter(),
            depth: 0,
            field_link: None,
            has_background: root.child("background").is_some(),
        };
        walk.begin_section();
        walk
    }

    pub fn blocks(&mut self, holder: Node<'x, 'x>, writer: &mut Writer) {
        self.each_child(holder, |walk, node| match node.name() {
            "p" | "oMathPara" => walk.paragraph(node, writer),
            "oMath" => writer.block("p", |writer| writer.formula(&equations::tex(node))),
            "tbl" => writer.block("table", |writer| walk.table(node, writer)),
            _ if is_left_out(node) => {}
            _ => walk.blocks(node, writer),
        });
    }

    fn each_child(&mut self, node: Node<'x, 'x>, mut visit: impl FnMut(&mut Self, Node<'x, 'x>)) {
        if self.depth < MAX_DEPTH {
            self.depth += 1;
            node.children().filter(Node::is_element).for_each(|child| visit(self, child));
            self.depth -= 1;
        }
    }

    fn begin_section(&mut self) {
        if let Some(section) = self.sections.next() {
            self.footnotes.begin_section(section);
            self.endnotes.begin_section(section);
        }
    }

    fn table(&mut self, table: Node<'x, 'x>, writer: &mut Writer) {
        for (index, cells) in tables::rows(table).into_iter().enumerate() {
            writer.block("tr", |writer| {
                for cell in cells {
                    let spans = [("colspan", &*cell.width.to_string()), ("rowspan", &*cell.height.to_string())];
                    let fill = |writer: &mut Writer| cell.content.into_iter().for_each(|it| self.blocks(it, writer));
                    writer.within(if index == 0 { "th" } else { "td" }, &spans, fill);
                }
            });
        }
    }

    fn paragraph(&mut self, node: Node<'x, 'x>, writer: &mut Writer) {
        let style = self.styles.of_paragraph(node);
        let is_in_body = node.parent().is_some_and(|it| it.name() == "body");
        let has_ground = self.has_background || style.paragraph.is_shaded || !is_in_body;
        let mut paragraph = Paragraph { style, has_ground, ..Paragraph::default() };
        self.pieces(node, &style.run, &mut paragraph);
        self.write_line(&paragraph.line, &style.paragraph, writer);
        paragraph.boxes.into_iter().for_each(|node| self.anchored(node, writer));
        // A section's properties are in its last paragraph.
        if node.child("pPr").is_some_and(|it| it.child("sectPr").is_some()) {
            self.begin_section();
        }
    }

    fn anchored(&mut self, node: Node<'x, 'x>, writer: &mut Writer) {
        match drawings::path(node, self.relations).and_then(|path| self.drawings.remove(path)) {
            Some(xml) => match package::parse(&xml) {
                Ok(drawing) => drawings::write(drawing.root(), writer),
                Err(_) => writer.line("p", "(A chart or diagram could not be read)"),
            },
            None => self.blocks(node, writer),
        }
    }

    fn write_line(&mut self, line: &Line, format: &ParagraphFormat<'x>, writer: &mut Writer) {
        let level = format.heading_level();
        let item = format.list.filter(|list| *list != "0").map(|list| self.numbering.next(list, format.depth()));
        let label = item.clone().flatten();
        // Markdown's lists count only as "1.", and the text may refer to "(b)".
        let number = label.as_ref().and_then(|label| label.strip_suffix('.')?.parse().ok()).filter(|_| level.is_none());
        let fill = |writer: &mut Writer| {
            label.iter().filter(|_| number.is_none()).for_each(|label| writer.text(&format!("{label} ")));
            line.write(writer);
        };
        match (level, item) {
            (Some(level), _) => writer.block(&format!("h{}", level.clamp(1, 6)), fill),
            (None, Some(_)) => writer.item(format.indent(), number, fill),
            (None, None) => writer.block("p", fill),
        }
    }

    fn pieces(&mut self, holder: Node<'x, 'x>, format: &RunFormat, paragraph: &mut Paragraph<'x>) {
        self.each_child(holder, |walk, node| walk.piece(node, format, paragraph));
    }

    fn piece(&mut self, node: Node<'x, 'x>, format: &RunFormat, paragraph: &mut Paragraph<'x>) {
        match node.name() {
            "r" => {
                let format = self.styles.of_run(node, &paragraph.style);
                if !format.is_hidden() {
                    self.pieces(node, &format, paragraph);
                }
            }
            "t" => self.print(&format.fonts().printed(node.text().unwrap_or_default()), format, paragraph),
            "sym" | "symEx" => self.print(&symbols::inserted(node).to_string(), format, paragraph),
            "br" | "cr" => paragraph.line.push_plain("\n"),
            "tab" | "ptab" => paragraph.line.push_plain(" "),
            "noBreakHyphen" => self.print("-", format, paragraph),
            "oMath" => paragraph.line.push_tex(equations::tex(node)),
            "ruby" => {
                node.child("rubyBase").inspect(|base| self.pieces(*base, format, paragraph));
                if let Some(reading) = node.child("rt") {
                    self.print("(", format, paragraph);
                    self.pieces(reading, format, paragraph);
                    self.print(")", format, paragraph);
                }
            }
            "hyperlink" | "fldSimple" => {
                let related = node.attr("id").and_then(|id| link_to(self.relations.target(id)?));
                let link = related.or_else(|| fields::link_in(node.attr("instr")?)).or(paragraph.link.clone());
                let outer = std::mem::replace(&mut paragraph.link, link);
                self.pieces(node, format, paragraph);
                paragraph.link = outer;
            }
            "instrText" => self.field_link = self.field_link.take().or_else(|| fields::link_in(node.text()?)),
            "fldChar" if node.attr("fldCharType") == Some("end") => {
                (self.field_link, paragraph.is_answered) = (None, false);
            }
            "fldChar" => {
                if let Some(answer) = fields::answer(node) {
                    self.print(&answer, format, paragraph);
                    paragraph.is_answered = true;
                }
            }
            "footnoteReference" => paragraph.line.push_plain(self.footnotes.cite(node)),
            "endnoteReference" => paragraph.line.push_plain(self.endnotes.cite(node)),
            "footnoteRef" | "endnoteRef" => paragraph.line.push_plain(&self.note_mark),
            "docPr" => {
                if let Some(description) = node.attr("descr").filter(|it| !it.is_empty()) {
                    self.print(&format!(" (Picture: {description}) "), format, paragraph);
                }
            }
            "txbxContent" | "chart" | "relIds" => paragraph.boxes.push(node),
            _ if is_left_out(node) => {}
            _ => self.pieces(node, format, paragraph),
        }
    }

    fn print(&self, text: &str, format: &RunFormat, paragraph: &mut Paragraph) {
        if !paragraph.is_answered && !format.is_illegible(paragraph.has_ground) {
            let link = self.field_link.clone().or(paragraph.link.clone());
            paragraph.line.push(text, &Look { link, ..format.look() });
        }
    }
}

fn is_left_out(node: Node) -> bool {
    let is_marked_hidden = |name| is_set(node.child(name).and_then(|it| it.attr("hidden")));
    match node.name() {
        // A fallback repeats a text box for older programs.
        "del" | "moveFrom" | "Fallback" | "pPr" | "rPr" | "sdtPr" => true,
        "anchor" | "inline" => is_marked_hidden("docPr"),
        "wsp" | "grpSp" => is_marked_hidden("cNvPr"),
        _ => node.attr("style").is_some_and(|style| style.replace(' ', "").contains("visibility:hidden")),
    }
}
