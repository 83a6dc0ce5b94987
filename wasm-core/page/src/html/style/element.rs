//! A document as the `selectors` crate sees it, with a limit on the steps that it may take there.

use std::{cell::Cell, fmt, num::NonZeroU32};

use selectors::{
    OpaqueElement,
    attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint},
    bloom::BloomFilter,
    matching::{ElementSelectorFlags, MatchingContext},
};

use super::{
    awaits_script,
    selector::{Dialect, NoPseudoElement, State, Word},
};
use crate::document::{Document, Node, name};

/// `:has()` recurses once for each level that it descends.
const MAX_DEPTH: usize = 256;
const BYTES_PER_STEP: usize = 128;

pub struct Elements {
    links: Vec<Links>,
    /// Once these are gone, elements have no neighbours and no attributes, so that any match soon ends.
    pub steps: Cell<usize>,
}

/// Indexes of elements. The document's root, 0, is nobody's child.
#[derive(Default, Clone)]
struct Links {
    previous: Option<NonZeroU32>,
    next: Option<NonZeroU32>,
    first_child: Option<NonZeroU32>,
}

#[derive(Clone, Copy)]
pub struct Element<'e> {
    node: Node<'e>,
    all: &'e Elements,
}

impl Elements {
    pub fn of(document: &Document) -> Self {
        let mut links = vec![Links::default(); document.node_count()];
        let link = |node: Node| NonZeroU32::new(node.index() as u32);
        let mut open = vec![document.root()];
        for node in document.nodes().skip(1).filter(|node| node.tag().is_some()) {
            match std::iter::from_fn(|| open.pop_if(|element| !element.contains(node))).last() {
                Some(previous) => {
                    links[previous.index()].next = link(node);
                    links[node.index()].previous = link(previous);
                }
                None if open.len() <= MAX_DEPTH => links[open[open.len() - 1].index()].first_child = link(node),
                None => {}
            }
            open.push(node);
        }
        Self { links, steps: Cell::new(0) }
    }

    pub fn get<'e>(&'e self, node: Node<'e>) -> Element<'e> {
        Element { node, all: self }
    }

    fn spend(&self, steps: usize) -> bool {
        self.steps.update(|left| left.saturating_sub(steps));
        self.steps.get() > 0
    }
}

impl<'e> Element<'e> {
    fn links(self) -> &'e Links {
        &self.all.links[self.node.index()]
    }

    fn step_to(self, index: Option<NonZeroU32>) -> Option<Self> {
        let node = self.node.document().node(index?.get() as usize);
        self.all.spend(1).then_some(self.all.get(node))
    }

    fn attribute(self, name: &str) -> Option<&'e str> {
        self.all.spend(1 + self.node.attributes().size_hint().0 / 8).then_some(())?;
        self.node.attribute_named(name).filter(|value| self.all.spend(value.len() / BYTES_PER_STEP))
    }

    fn has(self, attribute: &str) -> bool {
        self.attribute(attribute).is_some()
    }

    /// `de` takes in `de-AT`.
    fn is_in_language(self, wanted: &str) -> bool {
        let mut lineage = std::iter::successors(Some(self), selectors::Element::parent_element);
        let own = lineage.find_map(|element| element.attribute("lang")).unwrap_or_default();
        let (start, rest) = own.split_at_checked(wanted.len()).unwrap_or_default();
        start.eq_ignore_ascii_case(wanted) && (rest.is_empty() || rest.starts_with('-'))
    }
}

impl selectors::Element for Element<'_> {
    type Impl = Dialect;

    fn opaque(&self) -> OpaqueElement {
        OpaqueElement::new(self.links())
    }

    fn parent_element(&self) -> Option<Self> {
        self.step_to(NonZeroU32::new(self.node.parent()?.index() as u32))
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.step_to(self.links().previous)
    }

    fn next_sibling_element(&self) -> Option<Self> {
        self.step_to(self.links().next)
    }

    fn first_element_child(&self) -> Option<Self> {
        self.step_to(self.links().first_child)
    }

    /// `selectors` asserts that two counts of the siblings agree, so none may start that could run out of steps.
    fn ignores_nth_child_selectors(&self) -> bool {
        const MOST_WALKS: usize = 6;
        let most_siblings = self.node.parent().map_or(0, |parent| parent.end() - parent.index());
        if self.all.steps.get() <= MOST_WALKS * most_siblings {
            self.all.steps.set(0);
        }
        self.all.steps.get() == 0
    }

    fn has_local_name(&self, name: &Word) -> bool {
        self.node.tag_name().eq_ignore_ascii_case(&name.0)
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.node.tag() == other.node.tag()
    }

    fn has_id(&self, id: &Word, _: CaseSensitivity) -> bool {
        self.attribute("id") == Some(&id.0)
    }

    fn has_class(&self, wanted: &Word, _: CaseSensitivity) -> bool {
        self.attribute("class").is_some_and(|classes| classes.split_ascii_whitespace().any(|class| *class == *wanted.0))
    }

    fn attr_matches(&self, _: &NamespaceConstraint<&Word>, name: &Word, test: &AttrSelectorOperation<&Word>) -> bool {
        // Resets hide `[hidden]`, and frameworks `[v-cloak]` and the like until they have started.
        let is_lifted = |value: &str| match &*name.0 {
            "hidden" => awaits_script(self.node) || value.eq_ignore_ascii_case("until-found"),
            name => name.ends_with("-cloak"),
        };
        self.attribute(&name.0).is_some_and(|value| test.eval_str(value) && !is_lifted(value))
    }

    fn match_non_ts_pseudo_class(&self, state: &State, _: &mut MatchingContext<Dialect>) -> bool {
        let is_control =
            || matches!(self.node.tag_name(), "button" | "fieldset" | "input" | "option" | "select" | "textarea");
        match state {
            State::Checked => self.has("checked") || self.has("selected"),
            // Scripts would define the custom elements.
            State::Defined => true,
            State::Disabled => is_control() && self.has("disabled"),
            State::Enabled => is_control() && !self.has("disabled"),
            State::Language(wanted) => self.is_in_language(wanted),
            State::Link => self.node.is(&name!("a")) && self.has("href"),
            State::Open => self.has("open"),
            State::Touched => false,
        }
    }

    fn is_empty(&self) -> bool {
        self.node.children().next().is_none()
    }

    fn is_root(&self) -> bool {
        self.node.parent().is_some_and(|parent| parent.index() == 0)
    }

    fn is_html_element_in_html_document(&self) -> bool {
        true
    }

    // A parsed page has no namespaces, shadow trees, pseudo-elements or visited links.

    fn has_namespace(&self, _: &Word) -> bool {
        false
    }

    fn parent_node_is_shadow_root(&self) -> bool {
        false
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        None
    }

    fn is_html_slot_element(&self) -> bool {
        false
    }

    fn imported_part(&self, _: &Word) -> Option<Word> {
        None
    }

    fn is_part(&self, _: &Word) -> bool {
        false
    }

    fn has_custom_state(&self, _: &Word) -> bool {
        false
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn match_pseudo_element(&self, pseudo: &NoPseudoElement, _: &mut MatchingContext<Dialect>) -> bool {
        match *pseudo {}
    }

    fn is_link(&self) -> bool {
        false
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    fn add_element_unique_hashes(&self, _: &mut BloomFilter) -> bool {
        false
    }
}

impl fmt::Debug for Element<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "<{}>", self.node.tag_name())
    }
}
