//! Office's equations as TeX, which is how the reader prints those of a page.

use roxmltree::Node;

use super::{
    symbols,
    tree::{is_on, outermost},
};
use crate::package::Xml;

/// What is deeper is read as plain text.
const MAX_DEPTH: usize = 40;

/// Of an `oMath`.
pub fn tex(equation: Node) -> String {
    convert(equation, 0)
}

fn convert(node: Node, depth: usize) -> String {
    if depth == MAX_DEPTH {
        return outermost(node, &["r"]).map(run).collect();
    }
    let name = node.name();
    let parts = |name| node.children().filter(move |it| it.name() == name).map(|it| convert(it, depth + 1));
    let joined = |name, between: &str| parts(name).collect::<Vec<_>>().join(between);
    let part = |name| joined(name, "");
    let properties = node.children().find(|it| it.name().strip_suffix("Pr") == Some(name));
    let setting = |name| properties?.value(name);
    let switch = |name| properties?.child(name).map(is_on);
    let shown = |name, hiding| if switch(hiding) == Some(true) { String::new() } else { part(name) };
    let scripts = || script('_', &shown("sub", "subHide")) + &script('^', &shown("sup", "supHide"));
    match name {
        "r" => run(node),
        "f" if setting("type") == Some("noBar") => format!("{{{} \\atop {}}}", part("num"), part("den")),
        "f" => format!("\\frac{{{}}}{{{}}}", part("num"), part("den")),
        "sSub" | "sSup" | "sSubSup" => base(part("e")) + &scripts(),
        "sPre" => format!("{{}}{}{}", scripts(), base(part("e"))),
        "rad" => match shown("deg", "degHide").as_str() {
            "" => format!("\\sqrt{{{}}}", part("e")),
            degree => format!("\\sqrt[{degree}]{{{}}}", part("e")),
        },
        "nary" => format!("{}{} {}", escaped(setting("chr").unwrap_or("∫")), scripts(), part("e")),
        "d" => {
            let sign = |name, default| escaped(setting(name).unwrap_or(default));
            let (opening, closing) = (sign("begChr", "("), sign("endChr", ")"));
            match stack_in(node).filter(|_| opening == "(" && closing == ")") {
                Some([above, below]) => {
                    format!("\\binom{{{}}}{{{}}}", convert(above, depth + 1), convert(below, depth + 1))
                }
                None => {
                    let between: String = setting("sepChr").unwrap_or("|").chars().take(1).collect();
                    [opening, joined("e", &escaped(&between)), closing].concat()
                }
            }
        }
        "m" => format!("\\begin{{matrix}}{}\\end{{matrix}}", joined("mr", " \\\\ ")),
        "mr" => joined("e", " & "),
        // In an array of equations, an ampersand is a point of alignment.
        "eqArr" => format!("\\begin{{aligned}}{}\\end{{aligned}}", joined("e", " \\\\ ").replace("\\&", "&")),
        "func" => format!("{} {}", part("fName"), base(part("e"))),
        "limLow" => format!("\\underset{{{}}}{{{}}}", part("lim"), part("e")),
        "limUpp" => format!("\\overset{{{}}}{{{}}}", part("lim"), part("e")),
        "acc" => format!("{}{{{}}}", accent(setting("chr").unwrap_or("\u{302}")), part("e")),
        "bar" if setting("pos") == Some("top") => format!("\\overline{{{}}}", part("e")),
        "bar" => format!("\\underline{{{}}}", part("e")),
        "groupChr" => match (setting("chr").unwrap_or("⏟"), setting("pos")) {
            ("⏟", _) => format!("\\underbrace{{{}}}", part("e")),
            ("⏞", _) => format!("\\overbrace{{{}}}", part("e")),
            (sign, Some("top")) => format!("\\overset{{{}}}{{{}}}", escaped(sign), part("e")),
            (sign, _) => format!("\\underset{{{}}}{{{}}}", escaped(sign), part("e")),
        },
        "borderBox" if ["strikeH", "strikeBLTR", "strikeTLBR"].into_iter().any(|it| switch(it) == Some(true)) => {
            format!("\\cancel{{{}}}", part("e"))
        }
        "phant" if switch("show") == Some(false) => String::new(),
        "del" | "moveFrom" => String::new(),
        _ => node.children().map(|child| convert(child, depth + 1)).collect(),
    }
}

fn run(node: Node) -> String {
    let property = |name| node.children().filter(|it| it.name() == "rPr").find_map(|it| it.child(name));
    let piece = |piece: Node| match piece.name() {
        "t" => piece.text().unwrap_or_default().chars().map(upright).collect(),
        "sym" => symbols::inserted(piece).to_string(),
        _ => String::new(),
    };
    let text = escaped(&outermost(node, &["t", "sym", "del"]).map(piece).collect::<String>());
    let is_name = text.len() > 1 && text.bytes().all(|letter| letter.is_ascii_alphabetic());
    match property("scr").and_then(|it| it.attr("val")) {
        _ if text.is_empty() || property("vanish").is_some_and(is_on) => String::new(),
        _ if property("nor").is_some_and(is_on) => format!("\\text{{{text}}}"),
        Some("double-struck") => format!("\\mathbb{{{text}}}"),
        Some("script") => format!("\\mathcal{{{text}}}"),
        Some("fraktur") => format!("\\mathfrak{{{text}}}"),
        _ if is_name && property("sty").is_some_and(|it| it.attr("val") == Some("p")) => format!("\\mathrm{{{text}}}"),
        _ => text,
    }
}

/// The halves of a fraction without a bar that is all there is between two brackets.
fn stack_in<'x>(brackets: Node<'x, 'x>) -> Option<[Node<'x, 'x>; 2]> {
    let only_child = |node: Node<'x, 'x>| {
        let mut children = node.children().filter(|it| it.is_element() && !it.name().ends_with("Pr"));
        children.next().filter(|_| children.next().is_none())
    };
    let fraction = only_child(only_child(brackets)?)?;
    (fraction.child("fPr")?.value("type")? == "noBar").then_some([fraction.child("num")?, fraction.child("den")?])
}

fn base(tex: String) -> String {
    let is_one_term = tex.chars().count() == 1 || (!tex.is_empty() && tex.bytes().all(|it| it.is_ascii_digit()));
    if is_one_term { tex } else { format!("{{{tex}}}") }
}

/// Always in braces, so that a digit after it is not taken for a part of it.
fn script(mark: char, tex: &str) -> String {
    if tex.is_empty() { String::new() } else { format!("{mark}{{{tex}}}") }
}

fn accent(sign: &str) -> String {
    let command = match sign {
        "\u{302}" | "^" => "hat",
        "\u{303}" | "~" => "tilde",
        "\u{304}" | "\u{305}" | "¯" | "‾" => "bar",
        "\u{307}" => "dot",
        "\u{308}" => "ddot",
        "\u{20d7}" | "\u{20d1}" | "→" => "vec",
        _ => return format!("\\overset{{{}}}", escaped(sign)),
    };
    format!("\\{command}")
}

/// PowerPoint stores a variable as a letter of Unicode's italic alphabets, which no search would find.
fn upright(letter: char) -> char {
    let moved = |from: char, to: char| char::from_u32(u32::from(letter) - u32::from(from) + u32::from(to));
    let plain = match letter {
        '𝐴'..='𝑍' => moved('𝐴', 'A'),
        '𝑎'..='𝑧' => moved('𝑎', 'a'),
        '𝛼'..='𝜔' => moved('𝛼', 'α'),
        'ℎ' => Some('h'),
        _ => None,
    };
    plain.unwrap_or(letter)
}

fn escaped(text: &str) -> String {
    let mut tex = String::new();
    for sign in text.chars() {
        match sign {
            '\\' => tex.push_str("\\backslash "),
            '{' | '}' | '$' | '%' | '#' | '&' | '_' => tex.extend(['\\', sign]),
            _ => tex.push(sign),
        }
    }
    tex
}
