//! What an element is to someone who acts on the page.

use super::{controls::SCROLL, hints};
use crate::{
    aria::{Role, filled, input_type},
    document::{Node, name},
    facts::Flags,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Only its content counts.
    Plain,
    /// A button, a link, or the like.
    Command,
    /// Has a value.
    Field,
    /// No role says so, but it looks as if it could be clicked or dragged.
    Clickable,
    /// Can be scrolled, dropped on or drawn on. Its content does not name it.
    Surface,
    Frame,
    Picture,
    Heading,
    /// A landmark or a composite widget, which is worth a line even without a name.
    Region,
    /// Worth a line when it has a name.
    Group,
    /// A list item or a row, worth a line when it holds several things together.
    Item,
    /// One of several boxes alike, which is such an item to the eye.
    Repeated,
    /// Of a table row that is short enough for one line.
    Cell,
}

/// What an element lies within.
#[derive(Debug, Clone, Copy, Default)]
pub struct Within {
    /// A button or a link, which takes every click on its content.
    pub button: bool,
    pub command: bool,
    pub editor: bool,
    /// A table row that is short enough for one line.
    pub row: bool,
    /// A label whose text is already the name of its control.
    pub label: bool,
    /// One of several boxes alike, or what has a ref as a row.
    pub item: bool,
    /// A list item, a table row, or something that takes clicks.
    pub pointed_at: bool,
    /// A paragraph, or a badge of two words.
    pub line: bool,
}

impl Kind {
    pub fn of(element: Node<'_>, role: Role, within: Within) -> Self {
        let tag = element.tag_name();
        let flags = element.facts().flags;
        match role {
            _ if tag == "iframe" || tag == "frame" => Self::Frame,
            _ if role.is_command() => Self::Command,
            _ if role.is_field() || tag == "select" || (is_editable(element) && !within.editor) => Self::Field,
            _ if tag == "html" || (within.button && !matches!(role, Role::Img | Role::GraphicsDocument)) => Self::Plain,
            _ if within.button => Self::Picture,
            _ if element.attribute_named(SCROLL).is_some() || flags.contains(Flags::DROP_ZONE) => Self::Surface,
            _ if matches!(tag, "canvas" | "video" | "audio" | "embed") => Self::Surface,
            _ if is_region(role) => Self::Region,
            _ if tag != "body" && !within.editor && seems_clickable(element, role, within) => Self::Clickable,
            _ if within.row && role.is_cell() => Self::Cell,
            _ if hints::is_sign(element) => Self::Picture,
            Role::Img | Role::GraphicsDocument | Role::GraphicsSymbol | Role::ProgressBar | Role::Meter => {
                Self::Picture
            }
            Role::Heading => Self::Heading,
            Role::ListItem | Role::Row | Role::Article => Self::Item,
            Role::Form | Role::Group | Role::List | Role::Application | Role::Feed | Role::Note => Self::Group,
            Role::Generic if flags.contains(Flags::BLOCK) && has_short_label(element) => Self::Group,
            _ => Self::Plain,
        }
    }

    /// Whether it has a ref even without a name.
    pub fn is_acted_on(self) -> bool {
        matches!(self, Self::Command | Self::Field | Self::Clickable | Self::Surface | Self::Frame)
    }
}

pub fn is_editable(element: Node<'_>) -> bool {
    element.attribute(&name!("contenteditable")).is_some_and(|value| matches!(value, "" | "true" | "plaintext-only"))
}

/// Whether two boxes are made alike, as the rows of a list are.
pub fn are_alike(one: Node<'_>, other: Node<'_>) -> bool {
    let shape = |node: Node<'_>| node.children().find_map(Node::tag).cloned();
    let kind = one.classes().next();
    one.tag() == other.tag() && kind == other.classes().next() && (kind.is_some() || shape(one) == shape(other))
}

/// Pages hide these inputs and draw their own.
pub fn is_restyled(element: Node<'_>) -> bool {
    matches!(input_type(element), "checkbox" | "radio" | "file")
}

fn is_region(role: Role) -> bool {
    use Role::*;
    matches!(role, Banner | Complementary | ContentInfo | Main | Navigation | Region | Search)
        || matches!(role, Alert | AlertDialog | Dialog | Log | Status | TabPanel | Tooltip)
        || matches!(role, Grid | Listbox | Menu | MenuBar | RadioGroup | Table | TabList | Toolbar | Tree | TreeGrid)
}

fn seems_clickable(element: Node<'_>, role: Role, within: Within) -> bool {
    if element.facts().flags.intersects(Flags::CLICKABLE | Flags::DRAGGABLE) {
        return true;
    }
    let tab_stop = element.attribute(&name!("tabindex")).and_then(|index| index.parse::<i32>().ok());
    let is_widget_part = matches!(role, Role::GridCell | Role::Row | Role::ColumnHeader | Role::Separator);
    let has_state = |state| element.attribute(&state).is_some();
    tab_stop.is_some_and(|index| index >= 0 || is_widget_part)
        || [name!("aria-selected"), name!("aria-expanded"), name!("aria-haspopup"), name!("aria-sort")]
            .into_iter()
            .any(has_state)
        || (!within.command && !within.label && hints::is_action_icon(element, within.item))
        || (element.is(&name!("a")) && !within.command && element.classes().next().is_some())
}

/// ARIA forbids naming a plain box, but boards and panes are often named so.
fn has_short_label(element: Node<'_>) -> bool {
    filled(element, &name!("aria-label")).is_some_and(|label| label.chars().count() <= 40)
}
