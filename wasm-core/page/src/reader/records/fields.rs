//! Takes one record apart into the texts, links and picture that it shows.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
};

use serde::{Deserialize, Serialize};

use super::Record;
use crate::{
    document::{Node, name},
    facts::Flags,
    reader::blocks::{CURRENCIES, Image, Survey, entry, icon, is_unrendered, role, shown, shown_text, tidy},
};

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Field {
    /// The same for the like field of every record.
    pub place: u64,
    /// The same for all fields of a record that are made alike, such as its tags.
    pub family: u64,
    /// What the markup calls it.
    pub name: String,
    pub text: String,
    pub link: Option<String>,
    pub kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kind {
    Text,
    Heading,
    /// Under a heading of the page's own.
    Cell,
    /// Its text is an address.
    Picture,
}

/// Where an element stands within its record.
#[derive(Default, Clone, Copy)]
struct Path {
    place: u64,
    family: u64,
    depth: usize,
}

/// The names of a price that is struck through, and of a `<dt>`.
pub const OLD_PRICE: &str = "old price";
pub const TERM: &str = "term";
const STRIKE: &str = "~~";
const MAX_DEPTH: usize = 40;
const MOST_FIELDS: usize = 60;
/// Classes that tell one record from the next.
const STATES: [&str; 12] =
    ["odd", "even", "first", "last", "active", "selected", "featured", "alt", "new", "sale", "unread", "highlight"];
const FORMATTING: [&str; 12] = ["b", "i", "em", "strong", "mark", "sup", "sub", "u", "code", "br", "wbr", "bdi"];
/// Words of a class that say what a field is.
const NAMES: [&str; 25] = [
    "price",
    "rating",
    "author",
    "date",
    "time",
    "title",
    "name",
    "brand",
    "description",
    "summary",
    "snippet",
    "location",
    "address",
    "company",
    "salary",
    "category",
    "tag",
    "score",
    "stock",
    "status",
    "reviews",
    "comments",
    "phone",
    "email",
    "user",
];

impl Field {
    pub fn is_sum(&self) -> bool {
        is_sum(&self.text)
    }

    pub fn is_label(&self) -> bool {
        self.kind == Kind::Text && (self.text.ends_with(':') || self.name == TERM)
    }

    /// How much it says.
    pub fn size(&self) -> usize {
        if self.kind == Kind::Picture { 10 } else { self.text.len() }
    }
}

/// `parts` are the siblings that the record consists of.
pub fn of(parts: &[Node], survey: &Survey) -> Record {
    let mut record = Record::new();
    visit(parts[0], Path::default(), survey, &mut record);
    visit_all(parts[1..].iter().copied(), Path { place: 1, family: 1, depth: 0 }, survey, &mut record);
    record
}

pub fn is_sum(text: &str) -> bool {
    text.len() < 32 && text.contains(CURRENCIES) && text.contains(char::is_numeric)
}

/// A cell of a table, whole.
pub fn cell(node: Node, survey: &Survey) -> Field {
    let text = Some(text_of(node)).filter(|text| !text.is_empty()).or_else(|| shown(node).find_map(sign_of));
    let text = text.or_else(|| icon::in_cell(node));
    let (text, link) = (text.unwrap_or_default(), link_of(node, survey));
    Field { place: 0, family: 0, name: String::new(), text, link, kind: Kind::Cell }
}

/// What a tick or an icon says.
fn sign_of(node: Node) -> Option<String> {
    match node.attribute(&name!("type")) {
        _ if is_invisible(node) => None,
        Some("checkbox" | "radio") => {
            Some(if node.attribute(&name!("checked")).is_some() { "yes" } else { "no" }.to_owned())
        }
        _ => node.attribute(&name!("alt")).or(node.attribute(&name!("aria-label"))).map(tidy),
    }
}

fn is_invisible(node: Node) -> bool {
    node.facts().flags.contains(Flags::INVISIBLE)
}

pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Without the numbers and states by which one record differs from the next.
pub fn lasting_classes(node: Node<'_>) -> impl Iterator<Item = &str> {
    let classes = node.classes().map(|class| class.trim_end_matches(|it: char| it.is_ascii_digit()));
    classes.filter(|class| !STATES.contains(class))
}

pub fn text_of(node: Node) -> String {
    let (mut text, mut ends, mut resume) = (String::new(), Vec::new(), 0);
    // Where the struck element ends, and where its words begin.
    let mut struck = None;
    for inner in std::iter::once(node).chain(shown(node)) {
        struck.take_if(|(end, _)| *end <= inner.index()).into_iter().for_each(|(_, start)| strike(&mut text, start));
        let has_left_block = std::iter::from_fn(|| ends.pop_if(|end| *end <= inner.index())).count() > 0;
        let is_block = inner.facts().flags.contains(Flags::BLOCK) || inner.is(&name!("br"));
        ends.extend(is_block.then(|| inner.end()));
        text.push_str(if has_left_block || is_block { " " } else { "" });
        struck = struck.or(inner.is_struck().then(|| (inner.end(), text.len())));
        if let Some(entry) = entry(inner) {
            text.extend([" ", &entry, " "]);
            resume = inner.end();
        } else if let Some(piece) = shown_text(inner).filter(|_| inner.index() >= resume) {
            text.extend([joint(&text, piece, inner), piece]);
        }
    }
    struck.into_iter().for_each(|(_, start)| strike(&mut text, start));
    tidy(&text)
}

fn strike(text: &mut String, start: usize) {
    let words = text.split_off(start);
    if words.trim().is_empty() {
        text.push_str(&words);
    } else {
        text.extend([" ", STRIKE, words.trim(), STRIKE, " "]);
    }
}

/// Cents and powers stand apart only by their style, and would run into the number before them.
fn joint(before: &str, piece: &str, node: Node) -> &'static str {
    let is_digit = |it: char| it.is_ascii_digit();
    let is_price = || is_sum(before.trim()) || node.ancestors().take(3).any(|outer| name_of(outer) == "price");
    match piece.bytes().take_while(u8::is_ascii_digit).count() {
        digits if digits == 0 || !before.ends_with(is_digit) => "",
        2 if is_price() && before.contains('.') => ",",
        2 if is_price() => ".",
        _ if node.parent().is_some_and(|parent| parent.is(&name!("sup"))) => "^",
        _ => "",
    }
}

fn visit_all<'d>(siblings: impl Iterator<Item = Node<'d>>, outer: Path, survey: &Survey, record: &mut Record) {
    let mut counts = HashMap::<u64, usize>::new();
    for node in siblings.filter(|node| !is_unrendered(*node) && (node.tag().is_some() || survey.size(*node) > 0)) {
        let kind = digest((node.tag_name(), lasting_classes(node).next()));
        let ordinal = *counts.entry(kind).and_modify(|count| *count += 1).or_default();
        let family = digest((outer.family, kind, node.is(&name!("td")).then_some(ordinal)));
        let own = Path { place: digest((outer.place, kind, ordinal)), family, depth: outer.depth + 1 };
        // In other records, these words may be all that their element holds.
        let is_its_text = node.text().is_some() && ordinal == 0 && outer.depth > 0;
        visit(node, if is_its_text { Path { depth: own.depth, ..outer } } else { own }, survey, record);
    }
}

fn visit(node: Node, path: Path, survey: &Survey, record: &mut Record) {
    let is_control = matches!(node.tag_name(), "button" | "select" | "textarea" | "input") && path.depth > 0;
    if (is_control && survey.size(node) < 40) || record.len() >= MOST_FIELDS {
        return;
    }
    let field = |text, kind| Field {
        place: path.place,
        family: path.family,
        name: name_of(node),
        text,
        link: link_of(node, survey),
        kind,
    };
    let label = || {
        node.attribute(&name!("aria-label"))
            .or(node.attribute(&name!("title")))
            .filter(|it| it.contains(char::is_numeric) && !is_invisible(node))
    };
    if node.is(&name!("img")) {
        let picture = Image::of(node, survey).filter(|_| record.iter().all(|field| field.kind != Kind::Picture));
        record.extend(picture.map(|picture| Field { place: 0, family: 0, ..field(picture.address, Kind::Picture) }));
    } else if let Some(label) =
        label().filter(|_| survey.size(node) == 0 && node.descendants().all(|it| !it.is(&name!("img"))))
    {
        // Such as a row of stars.
        record.push(field(tidy(label), Kind::Text));
    } else if survey.size(node) > 0 && (path.depth == MAX_DEPTH || is_one_text(node, survey)) {
        let is_heading = std::iter::once(node).chain(node.ancestors().take(path.depth)).any(is_heading);
        let field = field(in_full(node), if is_heading { Kind::Heading } else { Kind::Text });
        record.push(as_struck(field, node.ancestors().take(path.depth).any(Node::is_struck)));
    } else if path.depth < MAX_DEPTH {
        let before = record.len();
        visit_all(node.children(), path, survey, record);
        // A link that lies over its card has no words.
        if node.is(&name!("a")) && record.len() == before && !is_invisible(node) {
            record.push(field(String::new(), Kind::Text));
        }
    }
}

/// A price that is struck through gets a column of its own. Any other such text keeps its marks.
fn as_struck(field: Field, is_within_struck: bool) -> Field {
    let marked =
        field.text.strip_prefix(STRIKE).and_then(|rest| rest.strip_suffix(STRIKE)).filter(|it| !it.contains(STRIKE));
    match marked.or(is_within_struck.then_some(&field.text)) {
        Some(text) if is_sum(text) || field.name == "price" => {
            let [place, family] = [field.place, field.family].map(|own| digest((own, OLD_PRICE)));
            Field { place, family, name: OLD_PRICE.to_owned(), text: text.to_owned(), ..field }
        }
        Some(text) => Field { text: [STRIKE, text, STRIKE].concat(), ..field },
        None => field,
    }
}

/// Whether it reads as one sentence or one value, and not as several things side by side.
fn is_one_text(node: Node, survey: &Survey) -> bool {
    if node.text().is_some() {
        return true;
    }
    let parts = || node.children().filter(|child| child.tag().is_some() && survey.size(*child) > 0);
    let has_picture = || node.descendants().take(8).any(|inner| inner.is(&name!("img")));
    let own = survey.size(node) - parts().map(|part| survey.size(part)).sum::<usize>();
    let is_label = |part: Node| survey.size(part) < 30 && text_of(part).ends_with(':');
    let is_price = survey.size(node) <= 12 && name_of(node) == "price" && !node.descendants().any(Node::is_struck);
    let is_inline = parts().all(|part| !part.facts().flags.contains(Flags::BLOCK)) && !parts().any(is_label);
    let is_formatted = parts().all(|part| FORMATTING.contains(&part.tag_name())) && (own > 0 || parts().count() == 1);
    let is_sentence = own > 30 || is_formatted || (is_heading(node) && (own > 0 || parts().count() == 1));
    is_price || (is_inline && is_sentence && (own > 0 || !has_picture()))
}

fn is_heading(node: Node) -> bool {
    matches!(node.tag_name().as_bytes(), [b'h', b'1'..=b'6']) || role(node) == "heading"
}

/// A title that is cut short often stands whole in its tooltip.
fn in_full(node: Node) -> String {
    let text = text_of(node);
    let Some(start) = text.strip_suffix("...").or(text.strip_suffix('…')) else { return text };
    let titles = std::iter::once(node).chain(node.descendants()).filter_map(|it| it.attribute(&name!("title")));
    titles.map(tidy).find(|title| title.starts_with(start.trim_end())).unwrap_or(text)
}

fn link_of(node: Node, survey: &Survey) -> Option<String> {
    let mut around = std::iter::once(node).chain(shown(node)).chain(node.ancestors().take(MAX_DEPTH));
    let written = around.find(|it| it.is(&name!("a")) && !is_invisible(*it))?.attribute(&name!("href"))?;
    survey.address(written).filter(|_| !written.starts_with('#') || written.starts_with("#/"))
}

fn name_of(node: Node) -> String {
    let named = |node: Node| {
        let mut words = node.classes().flat_map(|class| class.rsplit(['-', '_'])).map(str::to_ascii_lowercase);
        let by_tag = [(name!("time"), "date"), (name!("dt"), TERM)].into_iter().find(|(tag, _)| node.is(tag));
        node.attribute(&name!("itemprop"))
            .map(str::to_owned)
            .or_else(|| words.find(|it| NAMES.contains(&&**it)))
            .or(by_tag.map(|(_, name)| name.to_owned()))
    };
    std::iter::once(node).chain(node.parent()).find_map(named).unwrap_or_default()
}
