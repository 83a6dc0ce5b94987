//! The roles of WAI-ARIA, and how an element comes by one.

use super::{Semantics, filled, implicit};
use crate::document::{Node, name};

macro_rules! roles {
    ($($role:ident = $word:literal,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Role {
            $($role,)*
        }

        impl Role {
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$role => $word,)*
                }
            }

            fn parse(word: &str) -> Option<Self> {
                match word.to_ascii_lowercase().as_str() {
                    $($word => Some(Self::$role),)*
                    "image" => Some(Self::Img),
                    "presentation" => Some(Self::None),
                    "directory" => Some(Self::List),
                    _ => None,
                }
            }
        }
    };
}

roles! {
    Alert = "alert", AlertDialog = "alertdialog", Application = "application", Article = "article",
    Banner = "banner", Blockquote = "blockquote", Button = "button", Caption = "caption", Cell = "cell",
    Checkbox = "checkbox", Code = "code", ColumnHeader = "columnheader", Combobox = "combobox",
    Comment = "comment", Complementary = "complementary", ContentInfo = "contentinfo",
    Definition = "definition", Deletion = "deletion", Dialog = "dialog", Document = "document",
    Emphasis = "emphasis", Feed = "feed", Figure = "figure", Form = "form", Generic = "generic",
    GraphicsDocument = "graphics-document", GraphicsObject = "graphics-object", GraphicsSymbol = "graphics-
    symbol", Grid = "grid", GridCell = "gridcell", Group = "group", Heading = "heading", Img = "img",
    Insertion = "insertion", Link = "link", List = "list", Listbox = "listbox", ListItem = "listitem", Log = "log",
    Main = "main", Mark = "mark", Marquee = "marquee", Math = "math", Menu = "menu", MenuBar = "menubar",
    MenuItem = "menuitem", MenuItemCheckbox = "menuitemcheckbox", MenuItemRadio = "menuitemradio",
    Meter = "meter", Navigation = "navigation", None = "none", Note = "note", Option = "option",
    Paragraph = "paragraph", ProgressBar = "progressbar", Radio = "radio", RadioGroup = "radiogroup",
    Region = "region", Row = "row", RowGroup = "rowgroup", RowHeader = "rowheader", Scrollbar = "scrollbar",
    Search = "search", Searchbox = "searchbox", SectionFooter = "sectionfooter",
    SectionHeader = "sectionheader", Separator = "separator", Slider = "slider", SpinButton = "spinbutton",
    Status = "status", Strong = "strong", Subscript = "subscript", Suggestion = "suggestion",
    Superscript = "superscript", Switch = "switch", Tab = "tab", Table = "table", TabList = "tablist",
    TabPanel = "tabpanel", Term = "term", Textbox = "textbox", Time = "time", Timer = "timer", Toolbar = "toolbar",
    Tooltip = "tooltip", Tree = "tree", TreeGrid = "treegrid", TreeItem = "treeitem",
}

impl Role {
    /// Something that is clicked, and named by what it holds.
    pub fn is_command(self) -> bool {
        use Role::*;
        matches!(self, Button | Link | MenuItem | Option | Tab | TreeItem) || self.is_checkable()
    }

    pub fn is_checkable(self) -> bool {
        use Role::*;
        matches!(self, Checkbox | MenuItemCheckbox | MenuItemRadio | Radio | Switch)
    }

    /// Something that has a value for the user to set.
    pub fn is_field(self) -> bool {
        use Role::*;
        matches!(self, Combobox | Searchbox | Slider | SpinButton | Textbox)
    }

    pub fn is_cell(self) -> bool {
        use Role::*;
        matches!(self, Cell | ColumnHeader | GridCell | RowHeader)
    }

    pub(super) fn is_named_by_content(self) -> bool {
        self.is_command() || self.is_cell() || matches!(self, Self::Heading | Self::Row | Self::Tooltip)
    }
}

impl<'d> Semantics<'d> {
    pub fn role(&self, element: Node<'d>) -> Role {
        let written = element.attribute(&name!("role")).unwrap_or_default();
        let is_usable = |role: &Role| !matches!(role, Role::Form | Role::Region) || self.has_author_name(element);
        match written.split_ascii_whitespace().filter_map(Role::parse).find(is_usable) {
            Some(Role::None) if resists_presentation(element) => implicit::role(self, element),
            Some(role) => role,
            None => implicit::role(self, element),
        }
    }

    /// Whether it has a name other than its content. Some roles apply only then.
    pub fn has_author_name(&self, element: Node<'d>) -> bool {
        filled(element, &name!("aria-label")).or_else(|| filled(element, &name!("title"))).is_some()
            || self.labellers_of(element).next().is_some()
    }
}

/// An element that can be focused or has a global ARIA attribute keeps its role, whatever the author says.
fn resists_presentation(element: Node<'_>) -> bool {
    let is_global = |attribute: &str| {
        matches!(attribute, "tabindex" | "aria-label" | "aria-labelledby" | "aria-describedby" | "aria-live")
    };
    matches!(element.tag_name(), "button" | "input" | "select" | "textarea")
        || element.attribute(&name!("href")).is_some()
        || element.attributes().any(|(name, value)| is_global(name) && !value.trim().is_empty())
}
