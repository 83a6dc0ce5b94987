//! What the line of one element says, before its content is taken into account.

use url::Url;

use super::{
    controls, hints,
    kind::Kind,
    line::{Line, Place, Spare, TEXT},
    prune::Branch,
    run,
    sight::is_any_text_seen,
};
use crate::{
    aria::{Role, Semantics, filled, input_type, tidy},
    document::{Node, name},
    facts::{Flags, Handle},
    tokens,
};

/// The element's line. The rest of a long value, or the options of a `<select>`, are its children.
pub fn branch<'d>(semantics: &Semantics<'d>, element: Node<'d>, role: Role, kind: Kind) -> Branch {
    let facts = element.facts();
    let place = Place::of(facts.flags);
    let mut line = Line::new(word_for(element, role, kind), place);
    line.name = name_of(semantics, element, role, kind);
    line.states = controls::states(element, role);
    line.focused = facts.flags.contains(Flags::FOCUSED) && kind.is_acted_on();
    let is_region = matches!(kind, Kind::Region | Kind::Group);
    let takes_input = facts.flags.intersects(Flags::CLICKABLE | Flags::DRAGGABLE);
    if kind.is_acted_on() || (is_region && (takes_input || !line.name.is_empty())) {
        line.target = facts.handle;
    } else {
        line.spares.extend(facts.handle.map(|target| Spare { text: String::new(), target }));
    }

    let is_closed = kind == Kind::Frame && element.children().next().is_none();
    let value = if is_closed { closed_frame(element) } else { controls::value(element).unwrap_or_default() };
    let mut chunks = run::chunks(&value).map(str::to_owned);
    line.text.extend(chunks.next());
    let mut children: Vec<_> = chunks.map(|text| Branch::leaf(Line { text, ..Line::new(TEXT, place) })).collect();
    if element.is(&name!("select")) {
        children.extend(controls::options(element, place));
    }
    children
        .extend(placeholder(element, &line).map(|text| Branch::leaf(Line { text, ..Line::new("placeholder", place) })));
    Branch { line, children }
}

/// For a control that has come out with no name and no content.
pub fn add_hint(Branch { line, children }: &mut Branch, element: Node<'_>, kind: Kind) {
    if line.name.is_empty() && children.is_empty() && matches!(kind, Kind::Command | Kind::Clickable | Kind::Field) {
        line.states.extend(hints::hint(element).map(|hint| format!(" [hint={hint}]")));
    }
}

pub fn has_aria_name(element: Node<'_>) -> bool {
    filled(element, &name!("aria-label")).or(element.attribute(&name!("aria-labelledby"))).is_some()
}

fn name_of<'d>(semantics: &Semantics<'d>, element: Node<'d>, role: Role, kind: Kind) -> String {
    let is_icon = || {
        let is_control = |node: Node| matches!(node.tag_name(), "a" | "button" | "input");
        !is_any_text_seen(element) && !element.descendants().any(is_control)
    };
    let name = match kind {
        Kind::Heading | Kind::Item => String::new(),
        Kind::Clickable if is_icon() => semantics.name_or_content(element),
        Kind::Clickable if !has_aria_name(element) => String::new(),
        _ => semantics.name(element),
    };
    let wants_label = kind == Kind::Field || matches!(input_type(element), "checkbox" | "radio" | "file");
    if name.is_empty() && wants_label {
        hints::nearby_label(element, role.is_checkable()).unwrap_or_default()
    } else {
        name
    }
}

/// It often gives the format that the field wants.
fn placeholder(field: Node<'_>, line: &Line<Handle>) -> Option<String> {
    let is_showing = line.text.is_empty() && !field.facts().flags.contains(Flags::FILLED);
    let is_field = matches!(field.tag_name(), "input" | "textarea");
    let text = tidy(filled(field, &name!("placeholder")).filter(|_| is_field && is_showing)?);
    (!line.name.contains(&text)).then(|| tokens::clip(&text, 30).to_owned())
}

fn word_for(element: Node<'_>, role: Role, kind: Kind) -> &'static str {
    match (kind, element.tag_name(), role) {
        (Kind::Frame, ..) => "iframe",
        (Kind::Field, _, role) if !role.is_field() && role != Role::Listbox => "textbox",
        (_, "canvas", Role::Generic) => "canvas",
        (_, "video", Role::Generic) => "video",
        (_, "audio", Role::Generic) => "audio",
        (.., Role::GraphicsDocument | Role::GraphicsSymbol) => "img",
        (.., Role::None | Role::Paragraph | Role::Strong | Role::Emphasis | Role::Code | Role::RowGroup) => "generic",
        (.., role) => role.as_str(),
    }
}

fn closed_frame(frame: Node<'_>) -> String {
    let url = frame.attribute(&name!("src")).and_then(|src| Url::parse(src).ok());
    let site = url.as_ref().and_then(Url::host_str).unwrap_or("an unknown site");
    format!("from {site}, not shown. Click it to ask into it")
}
