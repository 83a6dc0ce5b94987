//! Markdown as a tree that cannot express raw HTML, a loaded image, or a link other than http(s).

use pulldown_cmark::{self as cmark, CodeBlockKind, Event, Options, Parser, TextMergeStream};
use url::Url;

use crate::{
    formula,
    highlight::{Token, highlight},
    links::{link_up, web_address},
};

/// Deeper elements are flattened, so that whatever walks the tree may recurse.
const MAX_DEPTH: usize = 24;

#[derive(Debug, Clone, PartialEq)]
pub enum Node {
    Text(String),
    Element(Tag, Vec<Node>),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Tag {
    Paragraph,
    Heading(u8),
    Quote,
    CodeBlock {
        language: String,
    },
    Token(Token),
    List {
        start: Option<u64>,
    },
    Item,
    Table,
    Row,
    Cell {
        header: bool,
        align: Align,
    },
    Footnote,
    Rule,
    Break,
    Emphasis,
    Strong,
    Strike,
    Superscript,
    Code,
    Mark,
    Link(Url),
    /// A link in place of an image, which would tell its server what the text holds by loading.
    Picture(Url),
    Citation(Url),
    /// An element of MathML.
    Math {
        name: &'static str,
        attributes: Vec<(&'static str, String)>,
    },
    /// An address that may carry what its writer has read. It is written out, and is no link.
    Doubtful(Url),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Align {
    #[default]
    Start,
    Center,
    End,
}

/// The top-level blocks of `markdown`. `[n]` becomes a citation where `source` knows that number.
pub fn parse(markdown: &str, source: &dyn Fn(usize) -> Option<Url>) -> Vec<Node> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_MATH;
    let (markdown, mut builder) = (formula::with_dollars(markdown, options), Builder::default());
    for event in TextMergeStream::new(Parser::new_ext(&markdown, options)) {
        builder.take(event, source);
    }
    builder.blocks
}

pub fn text_of(nodes: &[Node]) -> String {
    let text = |node: &Node| match node {
        Node::Text(text) => text.clone(),
        Node::Element(_, children) => text_of(children),
    };
    nodes.iter().map(text).collect()
}

/// Puts a [`Tag::Mark`] around each word that `is_sought`.
pub fn mark(nodes: Vec<Node>, is_sought: &dyn Fn(&str) -> bool) -> Vec<Node> {
    let mut marked = Vec::new();
    for node in nodes {
        match node {
            Node::Element(tag, children) => marked.push(Node::Element(tag, mark(children, is_sought))),
            Node::Text(text) => {
                let letters: Vec<char> = text.chars().collect();
                for run in letters.chunk_by(|one, next| one.is_alphanumeric() == next.is_alphanumeric()) {
                    let run = String::from_iter(run);
                    let sought = run.starts_with(char::is_alphanumeric) && is_sought(&run);
                    marked.push(if sought { Node::Element(Tag::Mark, vec![Node::Text(run)]) } else { Node::Text(run) });
                }
            }
        }
    }
    marked
}

/// Makes each link [`Tag::Doubtful`], after its words, unless its address `is_known`.
pub fn doubt_links(nodes: Vec<Node>, is_known: &dyn Fn(&Url) -> bool) -> Vec<Node> {
    let doubt = |node| match node {
        Node::Element(Tag::Link(url) | Tag::Picture(url), mut words) if !is_known(&url) => {
            words.retain(|word| !matches!(word, Node::Text(text) if web_address(text).as_ref() == Some(&url)));
            words.extend((!words.is_empty()).then(|| Node::Text(" ".into())));
            words.push(Node::Element(Tag::Doubtful(url.clone()), vec![Node::Text(url.into())]));
            words
        }
        Node::Element(tag, children) => vec![Node::Element(tag, doubt_links(children, is_known))],
        text => vec![text],
    };
    nodes.into_iter().flat_map(doubt).collect()
}

#[derive(Default)]
struct Builder {
    blocks: Vec<Node>,
    open: Vec<(Tag, Vec<Node>)>,
    /// For each Markdown element that has started, whether it has an entry in `open`.
    kept: Vec<bool>,
    columns: Vec<Align>,
    in_header: bool,
}

impl Builder {
    fn take(&mut self, event: Event, source: &dyn Fn(usize) -> Option<Url>) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(_) => self.end(),
            Event::Text(text) => self.text(&text, source),
            Event::Code(code) => self.leaf(Tag::Code, &code),
            Event::FootnoteReference(label) => self.leaf(Tag::Superscript, &label),
            // The only way to break a line in a table's cell.
            Event::InlineHtml(html) if is_line_break(&html) => self.leaf(Tag::Break, ""),
            Event::Html(text) | Event::InlineHtml(text) => self.children().push(Node::Text(text.into_string())),
            Event::InlineMath(tex) => self.formula(&tex, "$"),
            Event::DisplayMath(tex) => self.formula(&tex, "$$"),
            Event::SoftBreak | Event::HardBreak => self.leaf(Tag::Break, ""),
            Event::Rule => self.leaf(Tag::Rule, ""),
            Event::TaskListMarker(done) => self.children().push(Node::Text(if done { "☑ " } else { "☐ " }.into())),
        }
    }

    fn start(&mut self, started: cmark::Tag) {
        let tag = self.translate(&started).filter(|_| self.open.len() < MAX_DEPTH);
        self.kept.push(tag.is_some());
        self.open.extend(tag.map(|tag| (tag, Vec::new())));
        if let cmark::Tag::FootnoteDefinition(label) = started {
            self.leaf(Tag::Superscript, &label);
        }
    }

    fn translate(&mut self, tag: &cmark::Tag) -> Option<Tag> {
        Some(match tag {
            cmark::Tag::Paragraph | cmark::Tag::HtmlBlock => Tag::Paragraph,
            cmark::Tag::Heading { level, .. } => Tag::Heading(*level as u8),
            cmark::Tag::BlockQuote(_) => Tag::Quote,
            cmark::Tag::CodeBlock(kind) => Tag::CodeBlock { language: language(kind) },
            cmark::Tag::List(start) => Tag::List { start: *start },
            cmark::Tag::Item => Tag::Item,
            cmark::Tag::FootnoteDefinition(_) => Tag::Footnote,
            cmark::Tag::Table(columns) => {
                self.columns = columns.iter().map(align).collect();
                Tag::Table
            }
            cmark::Tag::TableHead | cmark::Tag::TableRow => {
                self.in_header = *tag == cmark::Tag::TableHead;
                Tag::Row
            }
            cmark::Tag::TableCell => {
                let column = self.children().len();
                Tag::Cell { header: self.in_header, align: self.columns.get(column).copied().unwrap_or_default() }
            }
            cmark::Tag::Emphasis => Tag::Emphasis,
            cmark::Tag::Strong => Tag::Strong,
            cmark::Tag::Strikethrough => Tag::Strike,
            cmark::Tag::Link { dest_url, .. } if !self.in_link() => Tag::Link(web_address(dest_url)?),
            cmark::Tag::Image { dest_url, .. } if !self.in_link() => Tag::Picture(web_address(dest_url)?),
            _ => return None,
        })
    }

    fn end(&mut self) {
        if self.kept.pop() == Some(true)
            && let Some((tag, mut children)) = self.open.pop()
        {
            if let (Tag::Link(url) | Tag::Picture(url), []) = (&tag, children.as_slice()) {
                children.push(Node::Text(url.host_str().unwrap_or_default().into()));
            }
            self.children().push(Node::Element(tag, children));
        }
    }

    fn text(&mut self, text: &str, source: &dyn Fn(usize) -> Option<Url>) {
        let nodes = match self.open.last() {
            Some((Tag::CodeBlock { language }, _)) => highlight(text.strip_suffix('\n').unwrap_or(text), language),
            _ if self.in_link() => vec![Node::Text(text.into())],
            _ => link_up(text, source),
        };
        self.children().extend(nodes);
    }

    fn formula(&mut self, tex: &str, mark: &str) {
        let typeset = formula::typeset(tex, mark == "$$");
        self.children().push(typeset.unwrap_or_else(|| Node::Text(format!("{mark}{tex}{mark}"))));
    }

    fn leaf(&mut self, tag: Tag, text: &str) {
        let children = if text.is_empty() { Vec::new() } else { vec![Node::Text(text.into())] };
        self.children().push(Node::Element(tag, children));
    }

    fn children(&mut self) -> &mut Vec<Node> {
        self.open.last_mut().map_or(&mut self.blocks, |(_, children)| children)
    }

    fn in_link(&self) -> bool {
        self.open.iter().any(|(tag, _)| matches!(tag, Tag::Link(_) | Tag::Picture(_)))
    }
}

fn is_line_break(html: &str) -> bool {
    html.trim_matches(['<', '>', '/', ' ']).eq_ignore_ascii_case("br")
}

fn language(kind: &CodeBlockKind) -> String {
    match kind {
        CodeBlockKind::Fenced(info) => info.split([' ', ',']).next().unwrap_or_default().to_lowercase(),
        CodeBlockKind::Indented => String::new(),
    }
}

fn align(alignment: &cmark::Alignment) -> Align {
    match alignment {
        cmark::Alignment::None | cmark::Alignment::Left => Align::Start,
        cmark::Alignment::Center => Align::Center,
        cmark::Alignment::Right => Align::End,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn print(nodes: &[Node]) -> String {
        let print_one = |node: &Node| match node {
            Node::Text(text) => text.clone(),
            Node::Element(Tag::Link(url), inner) => format!("Link {url}({})", print(inner)),
            Node::Element(Tag::Picture(url), inner) => format!("Picture {url}({})", print(inner)),
            Node::Element(Tag::Citation(url), inner) => format!("Citation {url}({})", print(inner)),
            Node::Element(Tag::Doubtful(_), inner) => format!("Doubtful({})", print(inner)),
            Node::Element(Tag::Cell { header, align }, inner) => format!("Cell {header} {align:?}({})", print(inner)),
            Node::Element(Tag::Math { name, .. }, inner) => format!("{name}({})", print(inner)),
            Node::Element(tag, inner) => format!("{tag:?}({})", print(inner)),
        };
        nodes.iter().map(print_one).collect()
    }

    #[track_caller]
    fn check(markdown: &str, expected: &str) {
        let source = |number| (number <= 2).then(|| web_address(&format!("https://s.example/{number}")))?;
        assert_eq!(print(&parse(markdown, &source)), expected);
    }

    #[test]
    fn raw_html_stays_text() {
        check("<script>alert(1)</script>", "Paragraph(<script>alert(1)</script>)");
        check("a <img src=x onerror=y> b<BR/>c", "Paragraph(a <img src=x onerror=y> bBreak()c)");
    }

    #[test]
    fn only_web_addresses_become_links() {
        check("[a](https://a.example)", "Paragraph(Link https://a.example/(a))");
        for address in ["javascript:alert(1)", "JaVa&#115;cript:x", "data:text/html,x", "file:///etc", "/near", "//b"] {
            check(&format!("[a]({address}) ![b]({address})"), "Paragraph(a b)");
        }
    }

    #[test]
    fn an_image_becomes_a_link_that_always_has_words() {
        check("![](https://a.example/?q=secret)", "Paragraph(Picture https://a.example/?q=secret(a.example))");
        check("[![b](https://a.example/b)](https://a.example)", "Paragraph(Link https://a.example/(b))");
    }

    #[test]
    fn an_unknown_address_is_written_out_once() {
        let blocks = parse("[a](https://a.example) *[b](https://b.example/?4417)* https://c.example", &|_| None);
        assert_eq!(
            print(&doubt_links(blocks, &|url| url.domain() == Some("a.example"))),
            "Paragraph(Link https://a.example/(a) Emphasis(b Doubtful(https://b.example/?4417)) Doubtful(https://c.example/))"
        );
    }

    #[test]
    fn only_sources_that_exist_are_cited() {
        check("a[1][7] `b[2]`", "Paragraph(aCitation https://s.example/1(1)[7] Code(b[2]))");
        check("[1, 2]", "Paragraph(Citation https://s.example/1(1)Citation https://s.example/2(2))");
        check("[2, 9]", "Paragraph(Citation https://s.example/2(2)[9])");
    }

    #[test]
    fn a_bare_address_is_linked_without_the_punctuation_around_it() {
        check("(https://a.example/x_(y)).", "Paragraph((Link https://a.example/x_(y)(https://a.example/x_(y))).)");
        check("the http:// scheme", "Paragraph(the http:// scheme)");
    }

    #[test]
    fn cells_know_their_row_and_alignment() {
        check(
            "|a|b|\n|-|-:|\n|1|2|",
            "Table(Row(Cell true Start(a)Cell true End(b))Row(Cell false Start(1)Cell false End(2)))",
        );
    }

    #[test]
    fn a_one_word_footnote_is_not_taken_for_a_link_definition() {
        check("a[^1]\n\n[^1]: Ibid.", "Paragraph(aSuperscript(1))Footnote(Superscript(1)Paragraph(Ibid.))");
    }

    #[test]
    fn sought_words_are_marked_whole_and_at_any_depth() {
        let marked = mark(parse("Tide, *tides*; untidy", &|_| None), &|word| word.to_lowercase().starts_with("tide"));
        assert_eq!(print(&marked), "Paragraph(Mark(Tide), Emphasis(Mark(tides)); untidy)");
    }

    #[test]
    fn a_formula_is_typeset_in_each_spelling() {
        let square = "math(msup(mi(x)mn(2)))";
        for written in ["$x^2$", "\\( x^2 \\)", "$$x^2$$", "\\[\nx^2\n\\]"] {
            check(written, &format!("Paragraph({square})"));
        }
        check("$a < b$", "Paragraph(math(mi(a)mo(<)mi(b)))");
        check(
            "`\\(x\\)` \\[1\\] $\\frac{$ $\\def\\a{\\a}\\a$",
            "Paragraph(Code(\\(x\\)) Citation https://s.example/1(1) $\\frac{$ $\\def\\a{\\a}\\a$)",
        );
    }

    #[test]
    fn sums_of_dollars_are_no_formula() {
        for sums in ["$5 or $10", "$5-$10", "from US$5 to US$6", "5$ and 6$", "$HOME/$USER"] {
            check(sums, &format!("Paragraph({sums})"));
        }
        check("**$5**/**$6**", "Paragraph(Strong($5)/Strong($6))");
    }

    #[test]
    fn deep_nesting_is_flattened_and_keeps_its_text() {
        let expected = format!("{}deep{}", "Quote(".repeat(MAX_DEPTH), ")".repeat(MAX_DEPTH));
        check(&format!("{}deep", ">".repeat(50_000)), &expected);
    }
}
