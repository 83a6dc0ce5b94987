//! The states and values of controls.

use std::fmt::Write;

use super::{
    imitation,
    line::{Line, Place},
    prune::Branch,
    run,
};
use crate::{
    aria::{Role, filled, input_type, is_invisible, is_true, tidy},
    document::{Name, Node, name},
    facts::Flags,
    secrets::is_secret,
};

/// The capture's attribute for a box that scrolls: the offset and the range across, then down.
pub const SCROLL: &str = "#scroll";

const LISTED_OPTIONS: usize = 30;
const CONDITIONS: [&str; 13] = [
    "unread",
    "starred",
    "flagged",
    "marked",
    "pinned",
    "done",
    "completed",
    "resolved",
    "locked",
    "skipped",
    "overdue",
    "online",
    "offline",
];

/// As they are written on its line.
pub fn states(element: Node<'_>, role: Role) -> String {
    let flags = element.facts().flags;
    let has = |attribute| element.attribute(&attribute).is_some();
    let says = |attribute| is_true(element, &attribute);
    // Widgets without ARIA keep their state in a class.
    let looks = |words: &[&str]| {
        let mut signs = imitation::class_endings(element).chain(element.attribute_named("data-state"));
        !element.is(&name!("input")) && signs.any(|word| words.contains(&word))
    };
    let says_or_looks =
        |attribute: Name, words: &[&str]| if has(attribute.clone()) { says(attribute) } else { looks(words) };
    let is_mixed = |attribute| element.attribute(&attribute) == Some("mixed");
    let details = element.parent().filter(|_| element.is(&name!("summary")));
    let is_open = details.map(|details| details.attribute(&name!("open")).is_some());
    let is_open = is_open.or(element.attribute(&name!("aria-expanded")).map(|value| value == "true"));
    let is_native = element.is(&name!("input"));
    let is_checked = match element.attribute_named(imitation::SWITCH) {
        Some(is_on) => is_on == "true",
        None if is_native => has(name!("checked")),
        None if role.is_checkable() => says_or_looks(name!("aria-checked"), &["checked", "on", "active", "selected"]),
        None => says_or_looks(name!("aria-checked"), &["checked"]),
    };
    let is_current = filled(element, &name!("aria-current")).is_some_and(|value| value != "false");
    let marks = [
        ("checked=mixed", is_mixed(name!("aria-checked"))),
        ("checked", is_checked && !is_mixed(name!("aria-checked"))),
        ("unchecked", role == Role::Switch && !is_checked),
        ("pressed", role != Role::Switch && says(name!("aria-pressed"))),
        ("selected", !role.is_checkable() && says_or_looks(name!("aria-selected"), &["selected", "active"])),
        ("current", is_current),
        ("expanded", is_open == Some(true)),
        ("collapsed", is_open == Some(false)),
        ("disabled", has(name!("disabled")) || says_or_looks(name!("aria-disabled"), &["disabled"])),
        ("readonly", has(name!("readonly")) || says(name!("aria-readonly"))),
        ("required", has(name!("required")) || says(name!("aria-required"))),
        ("invalid", says(name!("aria-invalid"))),
        ("busy", says(name!("aria-busy"))),
        ("multiple", has(name!("multiple")) || says(name!("aria-multiselectable"))),
        ("draggable", flags.contains(Flags::DRAGGABLE)),
        ("droppable", flags.contains(Flags::DROP_ZONE)),
        ("secret", is_secret(element)),
        ("filled", flags.contains(Flags::FILLED)),
    ];
    let mut states = String::new();
    let marks = marks.iter().filter(|(_, holds)| *holds).map(|(mark, _)| *mark);
    marks.chain(conditions(element).take(2)).for_each(|mark| states.extend([" [", mark, "]"]));
    for (key, value) in settings(element, role) {
        let _ = write!(states, " [{key}={value}]");
    }
    states
}

/// What the classes of a row or an icon say of it, and a person sees by its weight or colour.
pub fn conditions(element: Node<'_>) -> impl Iterator<Item = &'static str> {
    imitation::class_endings(element).filter_map(|word| CONDITIONS.iter().find(|known| **known == word).copied())
}

/// How far a box is scrolled, in percent: downwards, or across if it scrolls only that way.
pub fn scrolled(element: Node<'_>) -> Option<u32> {
    let mut numbers = element.attribute_named(SCROLL)?.split(' ').map(|number| number.parse::<f64>().ok());
    let [left, across, top, down] = [numbers.next()??, numbers.next()??, numbers.next()??, numbers.next()??];
    let (offset, range) = if down > 0.0 { (top, down) } else { (left, across) };
    // Some boxes start at their far end, and count backwards from it.
    let share = if offset < 0.0 { 1.0 + offset / range } else { offset / range };
    Some(((share * 100.0).round() as u32).min(100))
}

/// What an input, a select or a gauge shows.
pub fn value(element: Node<'_>) -> Option<String> {
    let shows_value = !matches!(input_type(element), "checkbox" | "radio" | "button" | "submit" | "reset" | "image");
    if is_secret(element) || !shows_value || matches!(element.tag_name(), "button" | "li") {
        return None;
    }
    if element.is(&name!("select")) {
        let chosen = options_of(element).filter(|option| option.attribute(&name!("selected")).is_some());
        return Some(chosen.map(label_of).collect::<Vec<_>>().join(", "));
    }
    let spoken = || filled(element, &name!("aria-valuetext")).or(filled(element, &name!("aria-valuenow")));
    element.attribute(&name!("value")).map(verbatim).or_else(|| Some(tidy(spoken()?).chars().take(40).collect()))
}

/// The choices of a `<select>`, many to a line.
pub fn options(select: Node<'_>, place: Place) -> Vec<Branch> {
    let usable = options_of(select).filter(|option| option.attribute(&name!("disabled")).is_none());
    let labels: Vec<String> = usable.map(label_of).filter(|label| !label.is_empty()).collect();
    let (listed, rest) = labels.split_at(labels.len().min(LISTED_OPTIONS));
    let mut first = listed.join(" | ");
    if !rest.is_empty() {
        let _ = write!(first, " | … and {} more, which `find` and `select` reach", rest.len());
    }
    let line = |text: &str, place| Branch::leaf(Line { text: text.to_owned(), ..Line::new("options", place) });
    let rest = rest.iter().flat_map(|label| run::chunks(label)).map(|label| line(label, Place::Unlisted));
    run::chunks(&first).map(|text| line(text, place)).chain(rest).collect()
}

/// With its spaces as they are, since the model may have to copy or edit it.
pub fn verbatim(value: &str) -> String {
    let plain = |character: char| if character.is_whitespace() { ' ' } else { character };
    value.replace('\n', "\\n").chars().filter(|character| !is_invisible(*character)).map(plain).collect()
}

fn settings(element: Node<'_>, role: Role) -> impl Iterator<Item = (&'static str, String)> {
    let number = |attribute| element.attribute(&attribute)?.parse::<f32>().ok().map(|number| number.to_string());
    let digit = || element.tag_name().strip_prefix('h').filter(|rest| rest.len() == 1).map(str::to_owned);
    let level = (role == Role::Heading).then(|| number(name!("aria-level")).or_else(digit)).flatten();
    let has_format =
        matches!(input_type(element), "date" | "time" | "datetime-local" | "month" | "week" | "color" | "file");
    let bound = |native, aria| (role == Role::Slider).then(|| number(native).or_else(|| number(aria))).flatten();
    let order = element.attribute(&name!("aria-sort")).filter(|order| matches!(*order, "ascending" | "descending"));
    let page = element.children().next().filter(|child| child.is(&name!("html")));
    let settings = [
        ("level", level),
        ("type", has_format.then(|| input_type(element).to_owned())),
        ("min", bound(name!("min"), name!("aria-valuemin"))),
        ("max", bound(name!("max"), name!("aria-valuemax"))),
        ("sorted", order.map(str::to_owned)),
        ("scrolled", scrolled(page.unwrap_or(element)).map(|percent| format!("{percent}%"))),
    ];
    settings.into_iter().filter_map(|(key, value)| Some((key, value?)))
}

fn options_of(select: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    select.descendants().filter(|node| node.is(&name!("option")))
}

fn label_of(option: Node<'_>) -> String {
    let text = || tidy(&option.descendants().filter_map(Node::text).collect::<String>());
    filled(option, &name!("label")).map_or_else(text, tidy)
}
