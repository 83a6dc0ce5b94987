//! Finds the rules of a page's style sheets that apply to each element.

use std::{cmp::Reverse, iter};

use selectors::{
    bloom::BloomFilter,
    matching::{
        MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode, SelectorCaches,
        matches_selector, selector_may_match,
    },
};

use super::{
    declarations::{Block, Declarations},
    element::Elements,
    layer::Layer,
    rules::{Rule, Rules},
    selector::{Key, key},
    sources::Sources,
    variables::{self, Written},
};
use crate::{
    document::{Document, Node, name},
    html::Linked,
};

/// Steps allowed for each node, which keeps a hostile sheet from taking quadratic time.
const EFFORT_PER_NODE: usize = 200;
const EFFORT_PER_PAGE: usize = 100_000;
/// A step counts once more for each so many bytes of its selector, all of which it may have to try.
const SELECTOR_BYTES_PER_EFFORT: usize = 128;

pub struct Sheet {
    /// The page links to style sheets that were not loaded.
    pub is_partial: bool,
    rules: Rules,
    /// Absent when there are no rules.
    elements: Option<Elements>,
    /// The keys of the open elements, each with the end of its element.
    open_keys: Vec<(usize, Key)>,
    ancestors: BloomFilter,
    caches: SelectorCaches,
    effort: usize,
}

impl Sheet {
    pub fn of(document: &Document, linked: &Linked) -> Self {
        let Sources { texts, is_partial, .. } = Sources::of(document, linked);
        let mut rules = Rules { paints: is_partial, ..Rules::default() };
        for css in texts {
            if rules.by_key.is_empty() {
                rules.by_key = document.nodes().flat_map(keys).map(|key| (key, Vec::new())).collect();
            }
            rules.read(css);
        }
        Self {
            is_partial,
            elements: (!rules.all.is_empty()).then(|| Elements::of(document)),
            rules,
            open_keys: Vec::new(),
            ancestors: BloomFilter::new(),
            caches: SelectorCaches::default(),
            effort: EFFORT_PER_PAGE.saturating_add(EFFORT_PER_NODE.saturating_mul(document.node_count())),
        }
    }

    pub fn canvas_is_white(&self) -> bool {
        !self.rules.paints
    }

    /// The declarations that apply to `node`, from the weakest to the strongest. Ask in document order.
    pub fn matching(&mut self, node: Node) -> Vec<Declarations> {
        let mut declarations = self.matching_rules(node);
        if let Some(inline) = node.attribute(&name!("style")).map(Block::of_attribute) {
            declarations.push(self.resolved(inline.declarations(), &inline.references, node));
        }
        declarations
    }

    fn matching_rules(&mut self, node: Node) -> Vec<Declarations> {
        while let Some((_, key)) = self.open_keys.pop_if(|(end, _)| *end <= node.index()) {
            self.ancestors.remove_hash(key);
        }
        if self.elements.is_none() || self.effort == 0 {
            return Vec::new();
        }
        let inherited = self.open_keys.len();
        self.open_keys.extend(keys(node).map(|key| (node.end(), key)));
        let mut matched = self.candidates(inherited);
        matched.retain(|&rule| self.matches(rule, node));
        self.open_keys[inherited..].iter().for_each(|&(_, key)| self.ancestors.insert_hash(key));

        matched.sort_by_key(|&rule| self.rank(rule));
        let resolve = |rule: usize| {
            let Rule { layer, declarations, ref references, .. } = self.rules.all[rule];
            (layer, self.resolved(declarations, &references.clone(), node))
        };
        let mut matched: Vec<_> = matched.into_iter().map(resolve).collect();
        let mut declarations: Vec<_> = matched.iter().map(|(_, declarations)| declarations.normal()).collect();
        // `!important` reverses the order of layers, and no other order.
        matched.sort_by_key(|&(layer, _)| Reverse(layer));
        declarations.extend(matched.iter().filter_map(|(_, declarations)| declarations.important()));
        declarations
    }

    fn rank(&self, rule: usize) -> (Layer, u32, usize) {
        (self.rules.all[rule].layer, self.rules.all[rule].selector.parsed.specificity(), rule)
    }

    fn resolved(&mut self, declarations: Declarations, references: &[Written], node: Node) -> Declarations {
        references.iter().fold(declarations, |declarations, reference| {
            let mut look_up = |name: &str, node| {
                iter::once(node)
                    .chain(Node::ancestors(node))
                    .find_map(|owner| Some((self.variable(name, owner)?, owner)))
            };
            let value = variables::resolve(&reference.value, node, &mut look_up);
            value.map_or(declarations, |value| declarations.resolved(reference, &value))
        })
    }

    /// The value that is set on this very element.
    fn variable(&mut self, name: &str, node: Node) -> Option<String> {
        let style = node.attribute(&name!("style")).unwrap_or_default();
        let classes = node.attribute(&name!("class")).unwrap_or_default();
        self.effort = self.effort.saturating_sub(1 + (style.len() + classes.len()) / SELECTOR_BYTES_PER_EFFORT);
        if self.effort == 0 {
            return None;
        }
        let keys = keys(node).map(Some).chain([None]);
        let filed = keys.filter_map(|own| self.rules.definitions.get(&(key(name), own))).flatten();
        let mut matched: Vec<_> = filed.take(self.effort).map(|it| (it.rule, it.written.clone())).collect();
        matched.retain(|(rule, written)| self.matches(*rule, node) && written.property == name);
        matched.sort_by_key(|(rule, _)| self.rank(*rule));
        let inline = Block::of_attribute(style).definitions;
        let all = matched.iter().map(|(_, written)| &**written).chain(inline.iter().filter(|it| it.property == name));
        all.max_by_key(|written| written.important).map(|written| written.value.clone()).filter(|it| it != "inherit")
    }

    /// The rules for the open keys from `first_key` on, less those that need an ancestor that is not there.
    fn candidates(&mut self, first_key: usize) -> Vec<usize> {
        let filed = self.open_keys[first_key..].iter().filter_map(|(_, key)| self.rules.by_key.get(key));
        let affordable = filed.chain([&self.rules.keyless]).flatten().take(self.effort);
        affordable
            .copied()
            .inspect(|_| self.effort -= 1)
            .filter(|&rule| selector_may_match(&self.rules.all[rule].ancestors, &self.ancestors))
            .collect()
    }

    /// Nothing matches once the effort is spent.
    fn matches(&mut self, rule: usize, node: Node) -> bool {
        let Some(elements) = self.elements.as_ref().filter(|_| self.effort > 0) else { return false };
        let selector = &self.rules.all[rule].selector;
        let cost = 1 + selector.length / SELECTOR_BYTES_PER_EFFORT;
        elements.steps.set((self.effort / cost).saturating_sub(1));
        let mut context = MatchingContext::new(
            MatchingMode::Normal,
            None,
            &mut self.caches,
            QuirksMode::NoQuirks,
            NeedsSelectorFlags::No,
            MatchingForInvalidation::No,
        );
        let matches = matches_selector(&selector.parsed, 0, None, &elements.get(node), &mut context);
        self.effort = elements.steps.get() * cost;
        matches && self.effort > 0
    }
}

fn keys(node: Node<'_>) -> impl Iterator<Item = Key> {
    let attributes = node.attributes().map(|(name, _)| &**name);
    node.classes().chain(node.attribute(&name!("id"))).chain(attributes).chain(node.tag().map(|tag| &**tag)).map(key)
}
