//! Reads style sheets with `cssparser`, and keeps the rules that bear on what a page shows.

use std::{collections::HashMap, mem, rc::Rc};

use cssparser::{
    AtRuleParser, CowRcStr, DeclarationParser, ParseError, Parser, ParserState, QualifiedRuleParser,
    RuleBodyItemParser, RuleBodyParser, StyleSheetParser, Token, match_ignore_ascii_case,
};
use foldhash::fast::RandomState;
use selectors::{matching::QuirksMode, parser::AncestorHashes};

use super::{
    condition,
    declarations::{Block, Declarations, Style},
    layer::{Layer, Layers},
    selector::{Key, Parent, Selector, key},
    variables::Written,
};

/// Rules nested deeper are skipped.
const MAX_DEPTH: usize = 16;
/// With nesting, each of many blocks can repeat a long list of selectors.
const MAX_RULES: usize = 100_000;

type Parsed<T> = Result<T, ParseError<()>>;

pub struct Rule {
    pub selector: Selector,
    pub ancestors: AncestorHashes,
    pub layer: Layer,
    pub declarations: Declarations,
    pub references: Rc<[Written]>,
}

/// A variable, as one rule sets it.
pub struct Definition {
    pub rule: usize,
    pub written: Rc<Written>,
}

#[derive(Default)]
pub struct Rules {
    /// In the order in which they were written.
    pub all: Vec<Rule>,
    /// Has an entry for each key on the page, so that rules for other keys need no parsing.
    pub by_key: HashMap<Key, Vec<usize>, RandomState>,
    pub keyless: Vec<usize>,
    /// By the keys of the variable's name, and of the rule's selector.
    pub definitions: HashMap<(Key, Option<Key>), Vec<Definition>, RandomState>,
    pub definition_count: usize,
    /// The canvas may be other than white: some rule, perhaps an unseen one, gives something a background.
    pub paints: bool,
    pub layers: Layers,
    /// A sheet asks the same few `@media` queries again and again.
    pub media: HashMap<String, bool, RandomState>,
}

impl Rules {
    pub fn read(&mut self, css: &str) {
        let mut top = Body { rules: self, subjects: None, layer: Layer::NONE, depth: 0, block: Block::default() };
        StyleSheetParser::new(&mut Parser::new(css), &mut top).for_each(drop);
    }

    fn suits_screen(&mut self, query: &str) -> bool {
        let known = self.media.get(query).copied();
        known.unwrap_or_else(|| *self.media.entry(query.to_owned()).or_insert(condition::suits_screen(query)))
    }

    fn add(&mut self, selectors: &[Selector], layer: Layer, block: Block) {
        let declarations = block.declarations();
        self.paints |= declarations.values.contains(Style::PAINTED);
        if selectors.is_empty() || (declarations.decided.is_empty() && block.definitions.is_empty()) {
            return;
        }
        let references = Rc::<[_]>::from(block.references);
        let definitions: Vec<_> = block.definitions.into_iter().map(Rc::new).collect();
        for selector in selectors.iter().take(MAX_RULES - self.all.len()) {
            let rule = self.all.len();
            if !declarations.decided.is_empty() {
                selector.key().map_or(&mut self.keyless, |key| self.by_key.entry(key).or_default()).push(rule);
            }
            for written in definitions.iter().take(MAX_RULES - self.definition_count).cloned() {
                let filed = self.definitions.entry((key(&written.property), selector.key())).or_default();
                filed.push(Definition { rule, written });
                self.definition_count += 1;
            }
            let (ancestors, references) =
                (AncestorHashes::new(&selector.parsed, QuirksMode::NoQuirks), references.clone());
            self.all.push(Rule { selector: selector.clone(), ancestors, layer, declarations, references });
        }
    }

    /// The text of a selector, unless it needs a class or an id that the page lacks, as most do.
    fn possible_selector<'i>(&self, input: &mut Parser<'i>) -> Parsed<&'i str> {
        let start = input.position();
        let mut follows_dot = false;
        while let Ok(token) = input.next() {
            if let (Token::Ident(name), true) | (Token::IDHash(name), _) = (token, follows_dot)
                && !self.by_key.contains_key(&key(name))
            {
                return Err(ParseError::custom(()));
            }
            follows_dot = matches!(token, Token::Delim('.'));
        }
        Ok(input.slice_from(start))
    }
}

/// What is between a pair of braces, or a whole sheet.
struct Body<'b> {
    rules: &'b mut Rules,
    /// Of the innermost style rule around it.
    subjects: Option<&'b Subjects>,
    layer: Layer,
    depth: usize,
    /// The declarations since the last nested rule.
    block: Block,
}

struct Subjects {
    selectors: Vec<Selector>,
    as_parent: Option<Parent>,
}

enum AtRule<'i> {
    Holds,
    /// The selectors of its roots.
    Scope(Vec<&'i str>),
    Layers(Vec<Layer>),
}

impl Body<'_> {
    fn read_nested(&mut self, subjects: Option<&Subjects>, layer: Layer, input: &mut Parser) -> Parsed<()> {
        self.finish_block();
        if self.depth < MAX_DEPTH {
            let mut body = Body { rules: self.rules, subjects, layer, depth: self.depth + 1, block: Block::default() };
            RuleBodyParser::new(input, &mut body).for_each(drop);
            body.finish_block();
        }
        Ok(())
    }

    fn finish_block(&mut self) {
        if let Some(subjects) = self.subjects {
            self.rules.add(&subjects.selectors, self.layer, mem::take(&mut self.block));
        }
    }

    /// Such as `base` or `theme.dark`.
    fn layer_named(&mut self, input: &mut Parser) -> Parsed<Layer> {
        let mut layer = self.rules.layers.named(self.layer, input.expect_ident()?);
        while input.try_parse(|input| input.expect_delim('.')).is_ok() {
            layer = self.rules.layers.named(layer, input.expect_ident()?);
        }
        Ok(layer)
    }
}

impl<'i> QualifiedRuleParser<'i> for Body<'_> {
    type Prelude = Vec<&'i str>;
    type QualifiedRule = ();
    type Error = ();

    fn parse_prelude(&mut self, input: &mut Parser<'i>) -> Parsed<Self::Prelude> {
        Ok(input.parse_comma_separated_ignoring_errors(|input| self.rules.possible_selector(input)))
    }

    fn parse_block(&mut self, mut texts: Self::Prelude, _: &ParserState, input: &mut Parser<'i>) -> Parsed<()> {
        let parent = self.subjects.and_then(|outer| outer.as_parent.as_ref());
        if self.subjects.is_some() && parent.is_none() {
            texts.clear();
        }
        let may_match = |selector: &Selector| selector.key().is_none_or(|key| self.rules.by_key.contains_key(&key));
        let selectors: Vec<_> =
            texts.into_iter().filter_map(|text| Selector::parse(text, parent)).filter(may_match).collect();
        if selectors.is_empty() && self.rules.paints {
            return Ok(());
        }
        self.read_nested(Some(&Subjects { as_parent: Parent::of(&selectors), selectors }), self.layer, input)
    }
}

impl<'i> AtRuleParser<'i> for Body<'_> {
    type Prelude = AtRule<'i>;
    type AtRule = ();
    type Error = ();

    fn parse_prelude(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>) -> Parsed<AtRule<'i>> {
        let holds = match_ignore_ascii_case! { &name,
            "layer" if input.is_exhausted() => return Ok(AtRule::Layers(vec![self.rules.layers.anonymous(self.layer)])),
            "layer" => return input.parse_comma_separated(|input| self.layer_named(input)).map(AtRule::Layers),
            "scope" => {
                input.expect_parenthesis_block()?;
                return input.parse_nested_block(|roots| QualifiedRuleParser::parse_prelude(self, roots)).map(AtRule::Scope);
            },
            "media" => self.rules.suits_screen(rest(input)),
            "container" => condition::suits_container(rest(input)),
            "supports" => condition::is_supported(rest(input)),
            _ => false,
        };
        if holds { Ok(AtRule::Holds) } else { Err(ParseError::custom(())) }
    }

    fn parse_block(&mut self, rule: AtRule<'i>, start: &ParserState, input: &mut Parser<'i>) -> Parsed<()> {
        match rule {
            AtRule::Holds => self.read_nested(self.subjects, self.layer, input),
            AtRule::Scope(roots) => QualifiedRuleParser::parse_block(self, roots, start, input),
            AtRule::Layers(layers) if let [layer] = layers[..] => self.read_nested(self.subjects, layer, input),
            AtRule::Layers(_) => Err(ParseError::custom(())),
        }
    }
}

impl<'i> DeclarationParser<'i> for Body<'_> {
    type Declaration = ();
    type Error = ();

    fn parse_value(&mut self, property: CowRcStr<'i>, input: &mut Parser<'i>, _: &ParserState) -> Parsed<()> {
        self.block.read(&property, input)
    }
}

impl RuleBodyItemParser<'_, (), ()> for Body<'_> {
    fn parse_declarations(&self) -> bool {
        self.subjects.is_some()
    }

    fn parse_qualified(&self) -> bool {
        true
    }
}

fn rest<'i>(input: &mut Parser<'i>) -> &'i str {
    let start = input.position();
    while input.next().is_ok() {}
    input.slice_from(start)
}
