//! What the line of one element says, before its content is taken into account.

use url::Url;

use super::{
    controls, hints, icons,
    kind::Kind,
    labels,
    line::{Line, Marks, Place, Spare, TEXT, push_quoted},
    prune::Branch,
    rows, run,
    sight::is_any_text_seen,
    tables::Tables,
};
use crate::{
    aria::{Role, Semantics, filled, input_type, tidy},
    document::{Node, name},
    facts::Flags,
    tokens,
};

/// What the names of a document's elements are drawn from.
pub struct Names<'d> {
    pub semantics: Semantics<'d>,
    pub tables: Tables,
}

impl<'d> Names<'d> {
    /// The element's line. The rest of a long value, or the options of a `<select>`, are its children.
    pub fn branch(&self, element: Node<'d>, role: Role, kind: Kind, value: Option<String>) -> Branch {
        let flags = element.facts().flags;
        let place = Place::of(flags);
        let mut line = Line::new(word_for(element, role, kind), place);
        line.name = self.name_of(element, role, kind);
        if kind != Kind::Picture && !flags.contains(Flags::DIALOG) {
            line.states = controls::states(element, role);
        }
        line.marks.set(Marks::FOCUSED, flags.contains(Flags::FOCUSED) && kind.is_acted_on());
        line.marks.set(Marks::ON_HOVER, flags.contains(Flags::ON_HOVER));
        let is_region = matches!(kind, Kind::Region | Kind::Group);
        let takes_input = flags.intersects(Flags::CLICKABLE | Flags::DRAGGABLE) && !flags.contains(Flags::DIALOG);
        if kind.is_acted_on() || (is_region && (takes_input || !line.name.is_empty())) {
            line.target = Some(element.index());
        } else if !matches!(kind, Kind::Item | Kind::Repeated) {
            line.spares.push(Spare { text: String::new(), target: element.index() });
        }

        let is_closed = kind == Kind::Frame && element.children().next().is_none();
        let value = if is_closed {
            closed_frame(element)
        } else {
            value.or_else(|| controls::value(element)).unwrap_or_default()
        };
        let mut chunks = run::chunks(&value).map(str::to_owned);
        line.text.extend(chunks.next());
        let mut children: Vec<_> = chunks.map(|text| Branch::leaf(Line { text, ..Line::new(TEXT, place) })).collect();
        if element.is(&name!("select")) {
            children.extend(controls::options(element, place));
        }
        // It often gives the format that the field wants.
        let is_blank = line.text.is_empty() && !flags.contains(Flags::FILLED);
        if let Some(placeholder) = placeholder(element).filter(|text| is_blank && !line.name.contains(text)) {
            line.states.push_str(" [placeholder=");
            push_quoted(&mut line.states, tokens::clip(&placeholder, 30));
            line.states.push(']');
        }
        Branch { line, children }
    }

    fn name_of(&self, element: Node<'d>, role: Role, kind: Kind) -> String {
        let is_icon = || {
            let is_control = |node: Node| matches!(node.tag_name(), "a" | "button" | "input");
            !is_any_text_seen(element) && !element.descendants().any(is_control)
        };
        let name = match kind {
            Kind::Heading | Kind::Item | Kind::Repeated | Kind::Cell => return String::new(),
            Kind::Picture if hints::is_sign(element) && !has_aria_name(element) => {
                hints::sign(element).unwrap_or_default()
            }
            Kind::Clickable if is_icon() => self.semantics.name_or_content(element),
            Kind::Clickable if !has_aria_name(element) => String::new(),
            _ => self.semantics.name(element),
        };
        let is_unlabelled = matches!(role, Role::Checkbox | Role::Radio | Role::Switch) && !is_any_text_seen(element);
        let wants_label = kind == Kind::Field || is_unlabelled || input_type(element) == "file";
        // A placeholder names a field only for want of a label.
        let is_stopgap = || !has_aria_name(element) && placeholder(element).is_some_and(|text| text == name);
        if !wants_label || !(name.is_empty() || is_stopgap()) {
            return name;
        }
        let label = labels::nearby(element, role).filter(|label| name.is_empty() || label.is_marked);
        let header = || self.tables.header_over(element).filter(|_| name.is_empty()).map(str::to_owned);
        label.map(|label| label.text).or_else(header).unwrap_or(name)
    }
}

/// Leaves a control the words that a person reads on it. A bare icon gets its tooltip, or else a hint.
pub fn explain_icon(Branch { line, children }: &mut Branch, element: Node<'_>, kind: Kind) {
    if !matches!(kind, Kind::Command | Kind::Clickable | Kind::Field) {
        return;
    }
    line.name = icons::words_of(&line.name).to_owned();
    let is_letter = line.name.chars().count() == 1 && !line.name.starts_with(char::is_numeric);
    let tooltip = || icons::tooltip(element).filter(|_| kind != Kind::Field);
    let is_avatar = || icons::are_initials(&line.name) && element.classes().any(|class| class.contains("avatar"));
    let is_icon = icons::is_glyph(&line.name) || (is_letter && tooltip().is_some()) || is_avatar();
    if is_icon && (line.text.is_empty() || tooltip().is_some_and(|tooltip| tooltip == line.text)) {
        line.text = std::mem::take(&mut line.name);
    }
    let is_bare = line.text.is_empty() || icons::is_glyph(&line.text) || is_icon || kind == Kind::Field;
    if !line.name.is_empty() || !children.is_empty() || !is_bare {
        return;
    }
    match tooltip() {
        Some(tooltip) => (line.name, line.text) = (tooltip, String::new()),
        None if line.role == "combobox" && !line.text.is_empty() => {}
        None => {
            line.hint = hints::hint(element, &line.text).filter(|hint| !hint.ends_with(line.role)).unwrap_or_default()
        }
    }
    if let Some(colour) = hints::colour(element).filter(|colour| kind != Kind::Field && !line.label().contains(colour))
    {
        line.text = format!("{} {colour}", line.text).trim_start().to_owned();
    }
}

pub fn has_aria_name(element: Node<'_>) -> bool {
    filled(element, &name!("aria-label")).or(element.attribute(&name!("aria-labelledby"))).is_some()
}

fn placeholder(field: Node<'_>) -> Option<String> {
    filled(field, &name!("placeholder")).filter(|_| matches!(field.tag_name(), "input" | "textarea")).map(tidy)
}

fn word_for(element: Node<'_>, role: Role, kind: Kind) -> &'static str {
    match (kind, element.tag_name(), role) {
        (Kind::Frame, ..) => "iframe",
        (Kind::Repeated, ..) => rows::GROUP,
        (Kind::Picture, _, Role::Generic) => "img",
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
