//! The roles that HTML and SVG elements have of themselves.

use super::{Role, Semantics, filled, input_type};
use crate::document::{Node, name};

pub fn role<'d>(semantics: &Semantics<'d>, element: Node<'d>) -> Role {
    let has = |attribute| element.attribute_named(attribute).is_some();
    let is_named = || semantics.has_author_name(element);
    match element.tag_name() {
        "a" | "area" if has("href") || has("xlink:href") => Role::Link,
        "article" => Role::Article,
        "aside" if is_named() || !is_within(element, &["article", "aside", "nav", "section"]) => Role::Complementary,
        "blockquote" => Role::Blockquote,
        "button" => Role::Button,
        "caption" | "figcaption" => Role::Caption,
        "code" => Role::Code,
        "datalist" => Role::Listbox,
        "dd" => Role::Definition,
        "del" | "s" => Role::Deletion,
        "address" | "details" | "fieldset" | "hgroup" | "optgroup" => Role::Group,
        "dfn" | "dt" => Role::Term,
        "dialog" => Role::Dialog,
        "em" => Role::Emphasis,
        "figure" => Role::Figure,
        "footer" if !is_within(element, SECTIONS) => Role::ContentInfo,
        "form" => Role::Form,
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Role::Heading,
        "header" if !is_within(element, SECTIONS) => Role::Banner,
        "hr" => Role::Separator,
        "img" if element.attribute(&name!("alt")) == Some("") && !has_aria_name(semantics, element) => Role::None,
        "img" | "image" => Role::Img,
        "input" => of_input(element),
        "ins" => Role::Insertion,
        "li" if !is_in_presentation(element, 1) => Role::ListItem,
        "main" => Role::Main,
        "mark" => Role::Mark,
        "math" => Role::Math,
        "menu" | "ol" | "ul" => Role::List,
        "meter" => Role::Meter,
        "nav" => Role::Navigation,
        "option" => Role::Option,
        "output" => Role::Status,
        "p" => Role::Paragraph,
        "progress" => Role::ProgressBar,
        "search" => Role::Search,
        "section" if is_named() => Role::Region,
        "select" if has("multiple") || size_of(element) > 1 => Role::Listbox,
        "select" => Role::Combobox,
        "strong" => Role::Strong,
        "sub" => Role::Subscript,
        "summary" => Role::Button,
        "sup" => Role::Superscript,
        "svg" => Role::GraphicsDocument,
        "g" if is_named() => Role::Group,
        "table" => Role::Table,
        "tbody" | "tfoot" | "thead" if !is_in_presentation(element, 1) => Role::RowGroup,
        "td" | "th" if !is_in_presentation(element, 3) => of_cell(element),
        "textarea" => Role::Textbox,
        "time" => Role::Time,
        "tr" if !is_in_presentation(element, 2) => Role::Row,
        _ => Role::Generic,
    }
}

const SECTIONS: &[&str] = &["article", "aside", "main", "nav", "section"];

fn of_input(input: Node<'_>) -> Role {
    match input_type(input) {
        "button" | "file" | "image" | "reset" | "submit" => Role::Button,
        "checkbox" => Role::Checkbox,
        "radio" => Role::Radio,
        "range" => Role::Slider,
        "number" => Role::SpinButton,
        "hidden" => Role::None,
        _ if input.attribute(&name!("list")).is_some() => Role::Combobox,
        "search" => Role::Searchbox,
        _ => Role::Textbox,
    }
}

fn of_cell(cell: Node<'_>) -> Role {
    if cell.is(&name!("td")) {
        let table = cell.ancestors().take(3).find(|ancestor| ancestor.is(&name!("table")));
        let is_in_grid =
            table.and_then(|table| table.attribute(&name!("role"))).is_some_and(|role| role.ends_with("grid"));
        return if is_in_grid { Role::GridCell } else { Role::Cell };
    }
    let heads_data = || cell.parent().is_some_and(|row| row.children().any(|cell| cell.is(&name!("td"))));
    match cell.attribute(&name!("scope")) {
        Some("col" | "colgroup") => Role::ColumnHeader,
        Some("row" | "rowgroup") => Role::RowHeader,
        _ if heads_data() => Role::RowHeader,
        _ => Role::ColumnHeader,
    }
}

fn has_aria_name<'d>(semantics: &Semantics<'d>, element: Node<'d>) -> bool {
    filled(element, &name!("aria-label")).is_some() || semantics.labellers_of(element).next().is_some()
}

fn size_of(select: Node<'_>) -> u32 {
    select.attribute(&name!("size")).and_then(|size| size.parse().ok()).unwrap_or(1)
}

fn is_within(element: Node<'_>, tags: &[&str]) -> bool {
    element.ancestors().any(|ancestor| tags.contains(&ancestor.tag_name()))
}

/// The items of a presentational list or table are presentational too.
fn is_in_presentation(element: Node<'_>, levels: usize) -> bool {
    let mut owners = element.ancestors().take(levels).filter(|node| matches!(node.tag_name(), "table" | "ul" | "ol"));
    owners.any(|owner| matches!(owner.attribute(&name!("role")), Some("none" | "presentation")))
}
