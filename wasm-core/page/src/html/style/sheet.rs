//! The rules of a page's `<style>` elements, as they apply on a desktop screen.

use std::collections::HashMap;

use foldhash::fast::RandomState;

use super::{
    declarations::{Declarations, Style},
    selector::{Bloom, Selector, Test},
};
use crate::document::{Document, Node, name};

const SCREEN_WIDTH: f32 = 1280.0;
/// Selector tests allowed for each node, which keeps a hostile sheet from taking quadratic time.
const EFFORT: usize = 200;

pub struct Sheet<'d> {
    /// The page links to style sheets that were not loaded.
    pub is_partial: bool,
    /// Some rule gives something a background.
    pub paints: bool,
    rules: Vec<(Selector<'d>, Declarations)>,
    /// Has an entry for each id, class and tag on the page, so that rules for others need no parsing.
    by_key: HashMap<Test<'d>, Vec<usize>, RandomState>,
    /// For each open element, where it ends and the keys that it and its ancestors have.
    ancestry: Vec<(usize, Bloom)>,
    effort: usize,
}

impl<'d> Sheet<'d> {
    pub fn of(document: &'d Document) -> Self {
        let is_linked = |node: Node| {
            node.is(&name!("link"))
                && node.attribute(&name!("rel")).is_some_and(|rel| rel.eq_ignore_ascii_case("stylesheet"))
        };
        let mut sheet = Self {
            is_partial: document.nodes().any(is_linked),
            paints: false,
            rules: Vec::new(),
            by_key: HashMap::default(),
            ancestry: Vec::new(),
            effort: EFFORT * document.node_count(),
        };
        let applies = |node: &Node| {
            node.is(&name!("style"))
                && node.attribute(&name!("media")).is_none_or(suits_screen)
                && !node.parent().is_some_and(|parent| matches!(parent.tag_name(), "noscript" | "template"))
        };
        for css in document.nodes().filter(applies).filter_map(|style| style.children().next()?.text()) {
            if sheet.by_key.is_empty() {
                sheet.by_key = document.nodes().flat_map(keys).map(|key| (key, Vec::new())).collect();
            }
            sheet.read(css);
        }
        sheet
    }

    /// The declarations that apply to `node`, from the weakest to the strongest. Ask in document order.
    pub fn matching(&mut self, node: Node<'d>) -> impl Iterator<Item = Declarations> {
        while self.ancestry.pop_if(|(end, _)| *end <= node.index()).is_some() {}
        let mut present = self.ancestry.last().map(|(_, keys)| *keys).unwrap_or_default();
        let mut matched = Vec::new();
        for key in (!self.rules.is_empty()).then(|| keys(node)).into_iter().flatten() {
            present.insert(key);
            let candidates = self.by_key.get(&key).map_or(&[][..], |rules| &rules[..rules.len().min(self.effort)]);
            self.effort -= candidates.len();
            matched.extend(candidates);
        }
        self.ancestry.push((node.end(), present));
        matched.retain(|&rule: &usize| {
            let selector = &self.rules[rule].0;
            present.may_hold(&selector.needs) && selector.matches(node, &mut self.effort)
        });
        matched.sort_by_key(|&rule| (self.rules[rule].0.specificity(), rule));
        matched.into_iter().map(|rule| self.rules[rule].1)
    }

    fn read(&mut self, mut css: &'d str) {
        while let Some(open) = memchr::memchr2(b'{', b'/', css.as_bytes()) {
            let (before, rest) = (&css[..open], &css[open + 1..]);
            if css.as_bytes()[open] == b'/' {
                css = rest.strip_prefix('*').map_or(rest, |comment| comment.split_once("*/").map_or("", |end| end.1));
                continue;
            }
            let prelude = before[memchr::memrchr2(b'}', b';', before.as_bytes()).map_or(0, |end| end + 1)..].trim();
            if prelude.starts_with("@layer") || prelude.strip_prefix("@media").is_some_and(suits_screen) {
                css = rest;
                continue;
            }
            let block;
            (block, css) = split_block(rest);
            self.add(prelude, block);
        }
    }

    fn add(&mut self, selectors: &'d str, block: &str) {
        self.paints =
            self.paints || (block.contains("background") && Declarations::parse(block).values.contains(Style::PAINTED));
        // A comma inside `:is(…)` does not end a selector.
        if selectors.starts_with('@') || (selectors.contains('(') && selectors.contains(',')) {
            return;
        }
        let mut parsed = None;
        for selector in selectors.split(',').filter_map(Selector::parse) {
            let Some(filed) = selector.key().and_then(|key| self.by_key.get_mut(&key)) else { continue };
            let declarations =
                *parsed.get_or_insert_with(|| Declarations::parse(block.split('{').next().unwrap_or(block)));
            if !declarations.decided.is_empty() {
                filed.push(self.rules.len());
                self.rules.push((selector, declarations));
            }
        }
    }
}

fn keys(node: Node<'_>) -> impl Iterator<Item = Test<'_>> {
    let id = node.attribute(&name!("id")).map(Test::Id);
    let data = node.attributes().filter(|(name, _)| name.starts_with("data-") || **name == name!("aria-hidden"));
    let data = data.map(|(name, _)| Test::Attribute(name, None));
    node.classes().map(Test::Class).chain(id).chain(data).chain(node.tag().map(|tag| Test::Tag(tag)))
}

/// What is inside a block that has just opened, and what follows it.
fn split_block(css: &str) -> (&str, &str) {
    let mut depth = 1;
    let close = memchr::memchr2_iter(b'{', b'}', css.as_bytes()).find(|&at| {
        depth += if css.as_bytes()[at] == b'{' { 1 } else { -1 };
        depth == 0
    });
    close.map_or((css, ""), |close| (&css[..close], &css[close + 1..]))
}

fn suits_screen(queries: &str) -> bool {
    let holds = |condition: &str| {
        let condition = condition.trim_matches(['(', ')', ' ']);
        let Some((feature, length)) = condition.split_once(':') else {
            return matches!(condition, "" | "all" | "screen" | "only screen");
        };
        let scale = if length.ends_with("em") { 16.0 } else { 1.0 };
        let width = length.trim().trim_end_matches(char::is_alphabetic).parse::<f32>().map(|width| width * scale);
        match (feature.trim(), width) {
            ("min-width", Ok(width)) => width <= SCREEN_WIDTH,
            ("max-width", Ok(width)) => width >= SCREEN_WIDTH,
            _ => false,
        }
    };
    queries.split(',').any(|query| query.split("and").all(holds))
}
