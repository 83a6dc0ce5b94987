//! Buttons, fields and switches as short lines with their state. Secrets are never read.

use super::{
    line::tidy,
    survey::{Survey, glance, is_unrendered, role, short_text, shown},
};
use crate::{
    aria::input_type,
    document::{Node, name},
    facts::Flags,
    secrets::is_secret,
    tokens,
};

/// A longer label is prose, and a longer button is a card: both are read as ordinary text.
const MAX_LABEL: usize = 160;
const NAME_TOKENS: usize = 100;

pub struct Control {
    kind: &'static str,
    name: String,
    value: String,
    states: Vec<&'static str>,
}

impl Control {
    /// A `<label>` gives the control that it wraps, or the checkbox that it is styled to replace.
    pub fn of<'d>(node: Node<'d>, survey: &Survey<'d>) -> Option<Self> {
        let control = if node.is(&name!("label")) { stood_for(node, survey)? } else { node };
        let kind = kind(control).filter(|_| !node.facts().flags.contains(Flags::INVISIBLE))?;
        if matches!(kind, "Button" | "Tab" | "Checkbox" | "Radio" | "Switch") && survey.size(control) > MAX_LABEL {
            return None;
        }
        let value = if is_secret(control) { String::new() } else { tidy(&value(control, kind)) };
        let name = tidy(tokens::clip(&name(control, kind, survey), NAME_TOKENS));
        Some(Self { kind, name, value, states: states(control, kind) })
    }

    pub fn is_button(&self) -> bool {
        matches!(self.kind, "Button" | "Tab")
    }

    /// Such as `Field: City = Tartu`. A button without a name says nothing.
    pub fn text(&self) -> Option<String> {
        let mut text = self.kind.to_owned();
        match (self.name.as_str(), self.value.as_str()) {
            ("", "") if self.is_button() => return None,
            ("", "") => {}
            (only, "") | ("", only) => text.extend([": ", only]),
            (name, value) => text.extend([": ", name, " = ", value]),
        }
        text.extend(self.states.iter().flat_map(|state| [", ", state]));
        Some(text)
    }
}

/// What is written in a field or chosen in a list. Nothing for any other element.
pub fn entry(node: Node) -> Option<String> {
    let is_native = matches!(node.tag_name(), "input" | "textarea" | "select");
    let kind = is_native.then(|| kind(node))?.filter(|kind| matches!(*kind, "Field" | "Select"))?;
    Some(if is_secret(node) || is_unseen(node) { String::new() } else { value(node, kind) })
}

/// Whether this is a label whose words are already in its control's line.
pub fn is_printed_with_control<'d>(node: Node<'d>, survey: &Survey<'d>) -> bool {
    let takes_name = |control: Node| {
        let has_own_name = ["aria-label", "aria-labelledby"].iter().any(|name| control.attribute_named(name).is_some());

        !is_unseen(control) && !node.contains(control) && !has_own_name
    };
    node.is(&name!("label"))
        && survey.size(node) <= MAX_LABEL
        && survey.semantics.control_of(node).is_some_and(takes_name)
}

fn stood_for<'d>(label: Node<'d>, survey: &Survey<'d>) -> Option<Node<'d>> {
    let control = survey.semantics.control_of(label)?;
    let is_wrapped = label.contains(control);
    let words = survey.size(label).saturating_sub(if is_wrapped { survey.size(control) } else { 0 });
    let stands_for = if is_unseen(control) {
        matches!(kind(control), Some("Checkbox" | "Radio" | "Switch"))
    } else {
        is_wrapped && glance(label).filter(|inner| kind(*inner).is_some() && !is_unrendered(*inner)).count() == 1
    };
    (stands_for && words <= MAX_LABEL).then_some(control)
}

fn is_unseen(control: Node) -> bool {
    is_unrendered(control) || control.facts().flags.contains(Flags::INVISIBLE)
}

fn kind(node: Node) -> Option<&'static str> {
    let wraps_control = || glance(node).any(|inner| matches!(inner.tag_name(), "input" | "select" | "button"));
    Some(match (node.tag_name(), role(node)) {
        (_, "switch") => "Switch",
        (_, "checkbox" | "menuitemcheckbox") => "Checkbox",
        (_, "radio" | "menuitemradio") => "Radio",
        ("input", _) => match input_type(node) {
            "hidden" => return None,
            "button" | "submit" | "reset" | "image" => "Button",
            "checkbox" => "Checkbox",
            "radio" => "Radio",
            "range" => "Slider",
            _ => "Field",
        },
        ("textarea", _) => "Field",
        ("select", _) => "Select",
        ("progress", _) | (_, "progressbar") => "Progress",
        ("meter", _) | (_, "meter") => "Meter",
        (_, "slider") => "Slider",
        (_, "tab") => "Tab",
        (_, "combobox") if !wraps_control() => "Select",
        (_, "spinbutton" | "searchbox") if !wraps_control() => "Field",
        ("button", _) => "Button",
        ("a", _) if node.attribute(&name!("href")).is_some_and(|href| !href.starts_with('#')) => return None,
        (_, "button") => "Button",
        _ => return None,
    })
}

/// A button is named by the words that it shows, if any. Otherwise names are as a screen reader gives them.
fn name<'d>(node: Node<'d>, kind: &str, survey: &Survey<'d>) -> String {
    let is_labelled = !survey.semantics.labels_of(node).is_empty();
    let shown = if kind == "Button" && !is_labelled { short_text(node) } else { String::new() };
    let name = if shown.contains(char::is_alphanumeric) { shown } else { survey.semantics.name(node) };
    let fallback = node.attribute(&name!("name")).filter(|_| name.is_empty() && kind != "Button");
    fallback.unwrap_or(&name).trim_end_matches([':', ' ']).to_owned()
}

fn value(node: Node, kind: &str) -> String {
    let stated = ["aria-valuetext", "aria-valuenow", "value"].iter().find_map(|name| node.attribute_named(name));
    match (kind, node.tag_name(), stated) {
        ("Button" | "Tab" | "Checkbox" | "Radio" | "Switch", ..) => String::new(),
        (_, "select", _) => chosen(node),
        (_, "progress" | "meter", Some(value)) => {
            format!("{value} of {}", node.attribute(&name!("max")).unwrap_or("1"))
        }
        (_, _, Some(value)) => value.to_owned(),
        _ => shown(node).filter_map(Node::text).collect(),
    }
}

fn chosen(select: Node) -> String {
    let options = || select.descendants().filter(|node| node.is(&name!("option")));
    let mut chosen: Vec<_> = options().filter(|option| option.attribute(&name!("selected")).is_some()).collect();
    if select.attribute(&name!("multiple")).is_none() {
        chosen = chosen.pop().or_else(|| options().next()).into_iter().collect();
    }
    let words = |option: Node| match option.attribute(&name!("label")) {
        Some(label) => label.to_owned(),
        None => glance(option).filter_map(Node::text).collect(),
    };
    chosen.into_iter().map(words).collect::<Vec<_>>().join(", ")
}

fn states(node: Node, kind: &str) -> Vec<&'static str> {
    let is =
        |name: &str, value: &str| node.attribute_named(name).is_some_and(|state| state.eq_ignore_ascii_case(value));
    let is_on = node.attribute(&name!("checked")).is_some() || is("aria-checked", "true");
    let toggle = match kind {
        _ if is("aria-checked", "mixed") => Some("mixed"),
        "Checkbox" | "Radio" | "Switch" => Some(if is_on { "on" } else { "off" }),
        "Tab" => is("aria-selected", "true").then_some("selected"),
        _ => is("aria-pressed", "true").then_some("pressed"),
    };
    let is_disabled = node.attribute(&name!("disabled")).is_some() || is("aria-disabled", "true");
    [toggle, is_secret(node).then_some("secret"), is_disabled.then_some("disabled")].into_iter().flatten().collect()
}
