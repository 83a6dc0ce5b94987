//! Formulas, once each and as TeX. Typesetters draw a formula for the eye and repeat it as MathML.

use super::{
    line::tidy,
    survey::{Survey, glance, short_text},
};
use crate::document::{Node, name};

pub const CURRENCIES: [char; 6] = ['$', '€', '£', '¥', '₽', '₹'];
/// Deeper MathML is read as plain text.
const MAX_DEPTH: usize = 32;

/// The formula that an element shows. It is empty for a drawing whose source follows in a script.
pub fn formula(node: Node, survey: &Survey) -> Option<String> {
    if node.is(&name!("math")) {
        return Some(delimited(&tex(node), node.attribute(&name!("display")) == Some("block")));
    }
    let is_typeset = |class: &str| matches!(class, "katex" | "mwe-math-element") || class.starts_with("MathJax");
    if node.tag_name() != "mjx-container" && !node.classes().any(is_typeset) {
        return None;
    }
    let mut followers = (node.end()..survey.document.node_count()).take(2).map(|index| survey.document.node(index));
    if node.classes().any(|class| class == "MathJax_Preview") || followers.any(|next| in_script(next).is_some()) {
        return Some(String::new());
    }
    // MathJax puts the MathML last, and KaTeX first.
    let mut ends = glance(node).chain(node.children().last().into_iter().flat_map(glance));
    ends.find(|inner| inner.is(&name!("math"))).and_then(|math| formula(math, survey))
}

/// The formula of a `<script type="math/tex">`.
pub fn in_script(node: Node) -> Option<String> {
    let kind =
        node.attribute(&name!("type")).filter(|kind| node.is(&name!("script")) && kind.starts_with("math/tex"))?;
    Some(delimited(&text(node), kind.contains("display")))
}

/// What to write around a `<sup>` or `<sub>` that follows `word`: `10^6`, but `1st`, `H2O` and `$19.99`.
pub fn script_marks(node: Node, word: &str) -> (&'static str, &'static str) {
    if let Some(point) = point_before_cents(node, word) {
        return (point, "");
    }
    let (text, before) = (short_text(node), word.chars().next_back());
    let is_raised = node.is(&name!("sup"));
    let is_ordinal = matches!(text.as_str(), "st" | "nd" | "rd" | "th" | "e" | "er" | "re" | "ème" | "o" | "TM" | "SM");
    let is_chemical = text.bytes().all(|byte| byte.is_ascii_digit()) && before.is_some_and(|last| last.is_uppercase());
    let is_plain = before.is_none() || !text.contains(char::is_alphanumeric) || text.starts_with(['[', '(']);
    let is_one_term = text.trim_start_matches(['-', '−']).chars().all(char::is_alphanumeric);
    match (is_raised, is_one_term) {
        _ if is_plain || if is_raised { is_ordinal } else { is_chemical } => ("", ""),
        (true, true) => ("^", ""),
        (true, false) => ("^(", ")"),
        (false, true) => ("_", ""),
        (false, false) => ("_(", ")"),
    }
}

/// By its class, or by a point before it that is not shown. A count may follow a price just as closely.
pub fn may_be_cents(node: Node) -> bool {
    let is_named = |class: &str| {
        ["cent", "cents", "fraction", "decimal", "decimals"]
            .iter()
            .any(|word| class.rsplit(['-', '_']).next() == Some(word))
    };
    let before = (node.index().saturating_sub(2)..node.index()).map(|index| node.document().node(index));
    node.classes().any(is_named) || before.filter_map(Node::text).any(|text| matches!(text, "." | ","))
}

/// What a shop leaves out between a sum and its cents, which stand apart only by their style.
pub fn point_before_cents(node: Node, word: &str) -> Option<&'static str> {
    let is_whole_sum = word.starts_with(CURRENCIES) && word.ends_with(|last: char| last.is_ascii_digit());
    let are_cents = |text: String| text.len() == 2 && text.bytes().all(|byte| byte.is_ascii_digit());
    match word.rsplit_once('.') {
        _ if !is_whole_sum || !are_cents(short_text(node)) => None,
        None => Some("."),
        Some((_, thousands)) => (thousands.len() == 3).then_some(","),
    }
}

fn delimited(tex: &str, is_display: bool) -> String {
    // Spaces mean nothing in TeX, and these keep it from being taken for a tag, a link or a fence.
    let tex = tidy(tex).replace('<', "< ").replace("<  ", "< ").replace("](", "] (").replace('`', "'");
    let tex = tex.strip_prefix("{\\displaystyle ").and_then(|inner| inner.strip_suffix('}')).unwrap_or(&tex).trim();
    let sign = if is_display { "$$" } else { "$" };
    if tex.is_empty() { String::new() } else { format!("{sign}{tex}{sign}") }
}

fn tex(math: Node) -> String {
    let is_tex = |node: &Node| {
        node.is(&name!("annotation"))
            && node.attribute(&name!("encoding")).is_some_and(|kind| kind.to_ascii_lowercase().ends_with("tex"))
    };
    let annotation = math.descendants().find(is_tex).map(text);
    annotation.or_else(|| math.attribute(&name!("alttext")).map(str::to_owned)).unwrap_or_else(|| convert(math, 0))
}

fn convert(node: Node, depth: usize) -> String {
    if depth == MAX_DEPTH || node.children().all(|child| child.tag().is_none()) && !node.tag_name().starts_with("annot")
    {
        return text(node).trim().to_owned();
    }
    let parts: Vec<_> =
        node.children().filter(|child| child.tag().is_some()).map(|child| convert(child, depth + 1)).collect();
    let group = |part: &String| if part.chars().count() == 1 { part.clone() } else { format!("{{{part}}}") };
    match (node.tag_name(), parts.as_slice()) {
        ("annotation" | "annotation-xml" | "mphantom", _) => String::new(),
        ("mfrac", [above, below]) => format!("\\frac{{{above}}}{{{below}}}"),
        ("msup" | "mover", [base, above]) => format!("{base}^{}", group(above)),
        ("msub" | "munder", [base, below]) => format!("{base}_{}", group(below)),
        ("msubsup" | "munderover", [base, below, above]) => format!("{base}_{}^{}", group(below), group(above)),
        ("mroot", [base, degree]) => format!("\\sqrt[{degree}]{{{base}}}"),
        ("msqrt", _) => format!("\\sqrt{{{}}}", parts.join(" ")),
        ("mfenced", _) => format!("({})", parts.join(", ")),
        ("mtable", _) => format!("\\begin{{matrix}}{}\\end{{matrix}}", parts.join(" \\\\ ")),
        ("mtr", _) => parts.join(" & "),
        _ => parts.join(" "),
    }
}

fn text(node: Node) -> String {
    node.descendants().filter_map(Node::text).collect()
}
