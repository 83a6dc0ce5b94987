//! Knows the text that is hidden only until a person opens it or scrolls to it. `content/panels.js` has the
//! same rules for a page in a browser.

use std::{cell::OnceCell, collections::HashSet};

use super::{
    declarations::Style,
    questions,
    siblings::{are_alike, earlier_siblings, neighbours, next_element},
    slides,
};
use crate::document::{Document, Node, name};

const KINDS: [&str; 10] =
    ["accordion", "collapse", "collapsible", "collapsable", "expander", "faq", "spoiler", "tabs", "tab", "toggle"];
const PARTS: [&str; 6] = ["answer", "body", "content", "pane", "panel", "text"];
/// How many elements may stand between a tab's switch and its panel.
const MOST_TABS: usize = 12;
/// What stands after a text that is cut short.
const MORE: &str = "read more|show more|see more|view more|читать далее|показать ещё|подробнее|mehr anzeigen|weiterlesen|\
    voir plus|lire la suite|ver más|leer más";
/// These fade in when something happens, which it has not.
const NOTICES: [&str; 8] = ["alert", "error", "modal", "notification", "popup", "snackbar", "toast", "tooltip"];
const RECEIPTS: [&str; 5] = ["success", "thanks", "thank-you", "thankyou", "confirmation"];
/// In what Alpine shows an element by.
const OPEN_STATES: [&str; 6] = ["open", "expanded", "tab", "active", "selected", "faq"];
const REVEALS: [&str; 5] = ["animate", "animated", "fade", "reveal", "wow"];

/// What the openers that have been seen so far would open.
#[derive(Default)]
pub struct Panels<'d> {
    ids: HashSet<&'d str>,
    indexes: HashSet<usize>,
    /// The ids that a row of plain buttons may stand for, in lower case.
    tab_names: HashSet<String>,
    /// For each node, the bytes of text before it. Empty for a page with no script.
    text_before: OnceCell<Vec<usize>>,
}

impl<'d> Panels<'d> {
    pub fn note_shown(&mut self, node: Node<'d>) {
        let toggle = || node.attribute_named("data-bs-toggle").or(node.attribute_named("data-toggle"));
        let controls = node.attribute(&name!("aria-controls"));
        let is_named_so = || node.is(&name!("button")) && has_class_word(node, &["accordion", "collapsible"]);
        let is_closed = node.attribute(&name!("aria-expanded")).map_or_else(is_named_so, |state| state == "false");
        let role = node.attribute(&name!("role"));
        self.ids.extend(node.attribute_named("data-tab").map(|id| id.trim_start_matches('#')));
        self.tab_names.extend(tab_names(node));
        let opens_other = || {
            node.attribute(&name!("aria-haspopup")).is_some_and(|popup| popup != "false")
                || role == Some("combobox")
                || node.is(&name!("input"))
                || toggle().is_some_and(|kind| !matches!(kind, "collapse" | "tab" | "pill"))
        };
        if !(controls.is_some() || is_closed || role == Some("tab") || toggle().is_some()) || opens_other() {
            return;
        }
        let target = ["data-bs-target", "data-target", "href"].into_iter().find_map(|name| node.attribute_named(name));
        self.ids.extend(controls.or_else(|| target?.strip_prefix('#')).unwrap_or_default().split_ascii_whitespace());
        let next = [Some(node), node.parent()].into_iter().flatten().find_map(next_element);
        self.indexes.extend(next.filter(|_| is_closed).map(Node::index));
    }

    /// Most of a page, which its script will show once it has started.
    pub fn is_curtained(&self, node: Node, style: Style) -> bool {
        const FEWEST_NODES: usize = 200;
        if node.end() - node.index() < FEWEST_NODES || style.intersects(Style::POSITIONED) || is_in_frame(node) {
            return false;
        }
        let before = self.text_before.get_or_init(|| text_before(node.document()));
        before.last().is_some_and(|all| (before[node.end()] - before[node.index()]) * 2 > *all)
    }

    pub fn has(&self, node: Node, style: Style) -> bool {
        let role = node.attribute(&name!("role")).unwrap_or_default();
        let seems_so = || {
            slides::is_slide(node)
                || (!style.intersects(Style::POSITIONED) && (questions::is_body_of_item(node) || is_switched(node)))
                || (style.contains(Style::NONE) && self.seems_panel(node, style))
        };
        let is_panel = self.indexes.contains(&node.index())
            || node.attribute(&name!("id")).is_some_and(|id| self.ids.contains(id))
            || role == "tabpanel"
            || node.classes().any(is_panel_class)
            || (seems_so() && !is_notice(node));
        is_panel
            && !matches!(node.tag_name(), "dialog" | "script" | "style" | "template" | "noscript")
            && !matches!(role, "dialog" | "alertdialog" | "menu" | "listbox" | "tooltip")
            && node.attribute_named("popover").is_none()
            && !is_in_frame(node)
    }

    /// By where it stands, since its markup does not say.
    fn seems_panel(&self, node: Node, style: Style) -> bool {
        let is_named = || node.attribute(&name!("id")).is_some_and(|id| self.tab_names.contains(&id.to_lowercase()));
        let is_in_flow = || !style.intersects(Style::POSITIONED) && !is_in_form(node);
        is_rest_of_a_text(node)
            || questions::is_answer(node)
            || is_switched(node)
            || (node.parent().is_some_and(is_switched) && has_twin(node))
            || ((is_named() || is_bound_to_opener(node)) && is_in_flow())
    }
}

/// A button among others is taken for a tab, whose panel has its words for an id, or one that its handler quotes.
fn tab_names(node: Node) -> Vec<String> {
    let is_button = |it: &Node| it.is(&name!("button"));
    let is_in_row = || next_element(node).iter().any(is_button) || earlier_siblings(node).next().iter().any(is_button);
    if !is_button(&node) || !is_in_row() {
        return Vec::new();
    }
    let words = node.descendants().take(8).filter_map(Node::text).flat_map(str::split_whitespace).take(8);
    let quoted = node.attribute(&name!("onclick")).unwrap_or_default().split(['\'', '"']).skip(1).step_by(2);
    quoted.chain([&*words.collect::<Vec<_>>().join("-")]).map(str::to_lowercase).collect()
}

/// Alpine shows it while something is open or chosen.
fn is_bound_to_opener(node: Node) -> bool {
    let names_state = |condition: &str| {
        let condition = condition.to_ascii_lowercase();
        OPEN_STATES.iter().any(|state| condition.contains(state))
    };
    node.attribute_named("x-show").is_some_and(|condition| {
        names_state(condition) || node.attributes().any(|(name, _)| name.starts_with("x-collapse"))
    })
}

/// There, a hidden text is a complaint or a receipt.
fn is_in_form(node: Node) -> bool {
    node.ancestors().any(|outer| outer.is(&name!("form")))
}

fn is_notice(node: Node) -> bool {
    matches!(node.attribute(&name!("role")), Some("alert" | "status" | "dialog" | "tooltip"))
        || node.attribute(&name!("aria-live")).is_some()
        || has_class_word(node, &NOTICES)
        || node.classes().any(is_receipt_class)
}

/// Such as `form-success` or `thanks_message`, and not `success-stories`.
fn is_receipt_class(class: &str) -> bool {
    let class = class.to_ascii_lowercase();
    let rest = class.trim_end_matches("message").trim_end_matches("msg").trim_end_matches(['-', '_']);
    RECEIPTS.iter().any(|word| rest.ends_with(word))
}

fn has_twin(node: Node) -> bool {
    node.classes().next().is_some() && neighbours(node).any(|other| are_alike(other, node))
}

/// Site builders make an answer out of a menu, whose tag it keeps.
fn is_in_frame(node: Node) -> bool {
    let is_answer = node.is(&name!("nav")) && node.descendants().take(20).any(|it| it.is(&name!("p")));
    let mut around = (!is_answer).then_some(node).into_iter().chain(node.ancestors());
    around.any(|outer| matches!(outer.tag_name(), "nav" | "header"))
}

fn text_before(document: &Document) -> Vec<usize> {
    let is_words = |node: &Node| node.parent().is_some_and(|it| !matches!(it.tag_name(), "script" | "style"));
    let sizes =
        document.nodes().map(|node| node.text().filter(|_| is_words(&node)).map_or(0, |it| it.trim_ascii().len()));
    let sums = std::iter::once(0).chain(sizes).scan(0, |sum, size| Some(*sum + size).inspect(|next| *sum = *next));
    if document.nodes().any(|node| node.is(&name!("script"))) { sums.collect() } else { Vec::new() }
}

/// "Read more" follows it, or the paragraph that it ends.
fn is_rest_of_a_text(node: Node) -> bool {
    const MOST_NODES: usize = 12;
    let says_more = |control: Node| {
        let texts =
            (control.end() - control.index() <= MOST_NODES).then(|| control.descendants().filter_map(Node::text));
        let words = texts.into_iter().flatten().find(|text| text.contains(char::is_alphabetic)).unwrap_or_default();
        let words = words.trim_matches(|it: char| !it.is_alphabetic()).to_lowercase();
        MORE.split('|').any(|more| more == words)
            && !std::iter::once(control).chain(control.descendants()).any(leads_away)
    };
    std::iter::once(node).chain(node.ancestors().take(2)).find_map(next_element).is_some_and(says_more)
}

/// A teaser's link opens nothing on its own page.
fn leads_away(link: Node) -> bool {
    link.attribute(&name!("href"))
        .is_some_and(|to| !(to.is_empty() || to.starts_with('#') || to.starts_with("javascript:")))
        && ["onclick", "role"].iter().all(|name| link.attribute_named(name).is_none())
}

/// Tabs that are made of radio buttons or checkboxes and CSS.
fn is_switched(node: Node) -> bool {
    let is_switch =
        |it: Node| it.is(&name!("input")) && matches!(it.attribute(&name!("type")), Some("radio" | "checkbox"));
    earlier_siblings(node).take(MOST_TABS).any(is_switch)
        && !matches!(node.tag_name(), "input" | "label" | "span" | "svg")
        && !is_in_form(node)
}

pub fn fades_in(node: Node, style: Style) -> bool {
    let is_marked = || {
        ["data-aos", "data-w-id"].iter().any(|name| node.attribute_named(name).is_some())
            || has_class_word(node, &REVEALS)
            || node.classes().any(|class| class == "elementor-invisible")
    };
    !style.intersects(Style::POSITIONED)
        && (style & (Style::ANIMATED | Style::HIDDEN) == Style::ANIMATED || is_marked())
        && !is_notice(node)
}

fn has_class_word(node: Node, words: &[&str]) -> bool {
    let mut own = node.classes().flat_map(|class| class.split(['-', '_']));
    own.any(|own| words.iter().any(|word| own.eq_ignore_ascii_case(word)))
}

/// Such as `tab-pane`, `faq__answer`, `accordionBody` or `accordion-item-text`.
fn is_panel_class(class: &str) -> bool {
    let class = class.to_ascii_lowercase();
    let Some(rest) = PARTS.iter().find_map(|part| class.strip_suffix(part)) else { return false };
    let rest = rest.trim_end_matches(['-', '_']).trim_end_matches("item").trim_end_matches(['-', '_']);
    let mut starts = KINDS.iter().filter_map(|kind| rest.strip_suffix(kind));
    starts.any(|start| start.is_empty() || start.ends_with(['-', '_']))
}
