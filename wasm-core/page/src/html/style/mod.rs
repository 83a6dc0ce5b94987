//! Works out what a browser would show of a parsed page, from its tags, attributes and own CSS.
//!
//! The answer goes into the same [`Flags`] that a live capture carries. Nothing is laid out, so this
//! is an estimate.

mod condition;
mod declarations;
mod element;
mod layer;
mod panels;
mod questions;
mod rules;
mod selector;
mod sheet;
mod siblings;
mod slides;
mod slots;
mod sources;
mod variables;

use self::{
    declarations::{Declarations, Style},
    panels::Panels,
    sheet::Sheet,
};
use super::Linked;
use crate::{
    document::{Document, Node, name},
    facts::Flags,
};

/// The addresses of the style sheets that a browser would load, and that are not among `linked`.
pub fn missing_sheets(document: &Document, linked: &Linked) -> Vec<url::Url> {
    sources::Sources::of(document, linked).missing
}

pub fn apply(document: &mut Document, linked: &Linked) {
    for (index, flags) in compute(document, linked).into_iter().enumerate() {
        document.facts_mut(index).flags = flags;
    }
}

fn compute(document: &Document, linked: &Linked) -> Vec<Flags> {
    let (mut sheet, mut panels) = (Sheet::of(document, linked), Panels::default());
    let fallback = fallback(document).map(Node::index);
    let mut styles = vec![Style::empty(); document.node_count()];
    for node in document.nodes().skip(1).filter(|node| node.tag().is_some()) {
        let parent = node.parent().map_or(Style::empty(), |parent| styles[parent.index()]);
        if fallback == Some(node.index()) {
            styles[node.index()] = Style::BLOCK;
            continue;
        }
        if parent.contains(Style::NONE) {
            styles[node.index()] = parent;
            continue;
        }
        let mut style = cascade(node, parent, &mut sheet);
        if !parent.contains(Style::HIDDEN) {
            style = revealed(node, style, &panels);
        }
        if !style.intersects(Style::NONE | Style::HIDDEN | Style::TRANSPARENT | Style::CLIPPED) {
            panels.note_shown(node);
        }
        styles[node.index()] = style;
    }
    slots::left_out(document).into_iter().for_each(|node| styles[node.index()] |= Style::NONE | Style::HIDDEN);
    let canvas_is_white = sheet.canvas_is_white();
    document.nodes().zip(styles).map(|(node, style)| flags(node, style, canvas_is_white)).collect()
}

/// A `<noscript>` that holds most of the page's text is the page, for a reader that runs no scripts.
fn fallback(document: &Document) -> Option<Node<'_>> {
    const MORE_THAN_A_NOTICE: usize = 500;
    let is_data = |node: Node| matches!(node.tag_name(), "script" | "style" | "template");
    let size = |node: Node| -> usize {
        let texts = node.descendants().filter(|inner| !inner.parent().is_some_and(is_data)).filter_map(Node::text);
        texts.map(|text| text.trim_ascii().len()).sum()
    };
    let largest =
        document.nodes().filter(|node| node.is(&name!("noscript"))).max_by_key(|node| node.end() - node.index())?;
    (size(largest) > MORE_THAN_A_NOTICE && size(largest) * 3 > size(document.root()) * 2).then_some(largest)
}

fn cascade(node: Node, parent: Style, sheet: &mut Sheet) -> Style {
    let mut style = (parent & Style::INHERITED) | default_style(node);
    if sheet.is_partial {
        style |= conventional_style(node);
    }
    style = Declarations::cascade(style, sheet.matching(node).into_iter());
    if parent.contains(Style::FLEX) || style.intersects(Style::POSITIONED) {
        style |= Style::BLOCK;
    }
    // It may lie over a picture.
    if style.intersects(Style::POSITIONED) {
        style |= Style::PAINTED;
    }
    // A page that hides itself whole means to show itself once its scripts have run.
    if matches!(node.tag_name(), "html" | "body") {
        style &= Style::BLOCK | Style::FLEX | Style::PAINTED | Style::WHITE;
    } else if node.is(&name!("main")) {
        style -= Style::TRANSPARENT;
    }
    style
}

/// A closed panel as it is once opened, and what fades in as it is once scrolled to.
fn revealed(node: Node, style: Style, panels: &Panels) -> Style {
    let faded = Style::HIDDEN | Style::TRANSPARENT;
    let shut = faded | Style::NONE | Style::NO_HEIGHT;
    if slides::is_copy(node) {
        style | Style::NONE
    } else if style.intersects(shut) && !style.contains(Style::FIXED) && panels.has(node, style) {
        (style - shut) | Style::BLOCK
    } else if style.intersects(faded) && panels::fades_in(node, style) {
        style - faded
    } else if style.intersects(faded | Style::NO_HEIGHT) && panels.is_curtained(node, style) {
        style - faded - Style::NO_HEIGHT
    } else {
        style
    }
}

fn default_style(node: Node) -> Style {
    let has = |name: &str| node.attribute_named(name).is_some();
    let mut style = match node.tag_name() {
        "a" | "span" => Style::empty(),
        "template" if slots::is_shadow_root(node) => Style::empty(),
        "text" if is_stand_in(node) => Style::NONE,
        "dialog" if !has("open") => Style::NONE,
        "head" | "script" | "style" | "template" | "noscript" | "title" | "meta" | "link" | "datalist" | "rp"
        | "noembed" | "noframes" => Style::NONE,
        "pre" | "listing" | "xmp" | "plaintext" => Style::BLOCK | Style::PRE,
        "div" | "p" | "li" | "address" | "article" | "aside" | "blockquote" | "body" | "caption" | "center" | "dd"
        | "details" | "dialog" | "dir" | "dl" | "dt" | "fieldset" | "figcaption" | "figure" | "footer" | "form"
        | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "header" | "hgroup" | "hr" | "html" | "legend" | "main"
        | "menu" | "nav" | "ol" | "search" | "section" | "summary" | "table" | "tbody" | "td" | "tfoot" | "th"
        | "thead" | "tr" | "ul" => Style::BLOCK,
        _ => Style::empty(),
    };
    for (attribute, value) in node.attributes() {
        match *attribute {
            name!("hidden") if awaits_script(node) => {}
            name!("hidden") if !value.eq_ignore_ascii_case("until-found") => style |= Style::NONE,
            name!("type") if node.is(&name!("input")) && value.eq_ignore_ascii_case("hidden") => style |= Style::NONE,
            ref name if &**name == "popover" => style |= Style::NONE,
            name!("display") if value == "none" && is_drawn(node) => style |= Style::NONE,
            name!("visibility") if value == "hidden" && is_drawn(node) => style |= Style::HIDDEN,
            name!("opacity") if value.parse() == Ok(0.0) && is_drawn(node) => style |= Style::TRANSPARENT,
            name!("bgcolor") | name!("background") => style |= Style::PAINTED,
            _ => {}
        }
    }
    style
}

/// In SVG, a style may be written as an attribute.
fn is_drawn(node: Node) -> bool {
    matches!(node.tag_name(), "svg" | "g" | "text" | "tspan" | "foreignObject")
}

/// A diagram's label for viewers that cannot draw the one before it.
fn is_stand_in(label: Node) -> bool {
    const MOST_CHOICES: usize = 12;
    label.parent().is_some_and(|it| it.tag_name() == "switch")
        && siblings::earlier_siblings(label).take(MOST_CHOICES).any(|it| it.tag_name() == "foreignObject")
}

/// React streams finished content in a hidden element, and a script moves it into place.
fn awaits_script(node: Node) -> bool {
    node.attribute(&name!("id")).is_some_and(|id| id.starts_with("S:"))
}

/// What the classes that most frameworks share would do, had their style sheet been loaded.
fn conventional_style(node: Node) -> Style {
    let shown_when_wide = |class: &str| {
        let display = ["block", "flex", "grid", "inline", "table"].iter().any(|display| class.contains(display));
        display && (class.contains(':') || class.starts_with("d-"))
    };
    let style_of = |class| match class {
        "sr-only" | "visually-hidden" | "visuallyhidden" | "screen-reader-text" | "show-for-sr" => Style::CLIPPED,
        "hidden" | "d-none" if !node.classes().any(shown_when_wide) => Style::NONE,
        _ => Style::empty(),
    };
    node.classes().map(style_of).collect()
}

fn flags(node: Node, style: Style, canvas_is_white: bool) -> Flags {
    let is_lazy = || node.is(&name!("img")) && node.classes().any(|class| class.contains("lazy"));
    let out_of_sight = style.intersects(Style::CLIPPED | Style::SHRUNK)
        || (style.contains(Style::TRANSPARENT) && !is_lazy())
        || style.contains(Style::FIXED | Style::SLID)
        || (style.intersects(Style::FAR_OFF) && style.intersects(Style::POSITIONED | Style::RELATIVE))
        || (style.intersects(Style::NO_WIDTH | Style::NO_HEIGHT) && style.contains(Style::CROPS));
    // A restyled checkbox is out of sight while its label stands in for it.
    let is_control = matches!(node.tag_name(), "input" | "select");
    let unreadable = style.intersects(Style::HIDDEN | Style::TINY | Style::CAMOUFLAGED | Style::OUTDENTED);
    let collapsed = node.attribute(&name!("hidden")).is_some_and(|value| value.eq_ignore_ascii_case("until-found"))
        || (node.parent().is_some_and(is_closed_details) && !node.is(&name!("summary")));

    let mut flags = Flags::empty();
    flags.set(Flags::UNRENDERED, style.contains(Style::NONE) || (out_of_sight && !is_control));
    flags.set(
        Flags::INVISIBLE,
        unreadable || (canvas_is_white && style & (Style::WHITE | Style::PAINTED) == Style::WHITE),
    );
    flags.set(Flags::BLOCK, style.contains(Style::BLOCK));
    flags.set(Flags::PREFORMATTED, style.contains(Style::PRE));
    flags.set(Flags::STRUCK, style.contains(Style::STRUCK));
    flags.set(Flags::FIXED, style.contains(Style::FIXED));
    flags.set(Flags::COLLAPSED, collapsed && node.tag().is_some() && !flags.contains(Flags::UNRENDERED));
    flags
}

fn is_closed_details(node: Node) -> bool {
    node.is(&name!("details")) && node.attribute(&name!("open")).is_none()
}
