//! Which selectors are understood, and how they are filed. The `selectors` crate parses them.

use std::{fmt, hash::BuildHasher};

use cssparser::{CowRcStr, ParseError, Parser, ToCss, match_ignore_ascii_case, serialize_identifier};
use foldhash::fast::FixedState;
use precomputed_hash::PrecomputedHash;
use selectors::{
    SelectorImpl, SelectorList,
    parser::{self, Component, NonTSPseudoClass, ParseRelative, SelectorParseErrorKind},
};

/// Matching recurses once for each combinator, so a selector's length bounds the stack.
const MAX_LENGTH: usize = 1024;
const MAX_PARENTHESES: u8 = 12;

#[derive(Clone)]
pub struct Selector {
    pub parsed: parser::Selector<Dialect>,
    /// In bytes, with each `&` written out.
    pub length: usize,
}

/// The selectors of a rule, as the rules nested in it see them.
pub struct Parent {
    list: SelectorList<Dialect>,
    length: usize,
}

/// The hash of a tag, id, class or attribute name.
pub type Key = u32;

pub fn key(name: &str) -> Key {
    FixedState::default().hash_one(name) as Key
}

impl Selector {
    /// Gives `None` for what is invalid, too long or not about an element, such as `::before`.
    pub fn parse(text: &str, parent: Option<&Parent>) -> Option<Self> {
        let inherited = parent.map_or(0, |parent| parent.length.saturating_mul(text.matches('&').count().max(1)));
        let length = Some(text.len().saturating_add(inherited)).filter(|length| *length <= MAX_LENGTH)?;
        let relative = if parent.is_some() { ParseRelative::ForNesting } else { ParseRelative::No };
        let mut input = Parser::new(text);
        input.set_nested_block_limit(MAX_PARENTHESES);
        let list = SelectorList::parse(&Dialect, &mut input, relative).ok()?;
        let own = list.slice().first()?;
        let parsed = parent.map_or_else(|| own.clone(), |parent| own.replace_parent_selector(&parent.list));
        Some(Self { parsed, length })
    }

    /// The rarest thing that the subject must have.
    pub fn key(&self) -> Option<Key> {
        ranked_key(&self.parsed).map(|(_, key)| key)
    }
}

fn ranked_key(selector: &parser::Selector<Dialect>) -> Option<(u8, Key)> {
    let ranked = |component: &Component<Dialect>| match component {
        Component::ID(id) => Some((3, key(&id.0))),
        Component::Class(class) => Some((2, key(&class.0))),
        Component::AttributeInNoNamespace { local_name: name, .. }
        | Component::AttributeInNoNamespaceExists { local_name_lower: name, .. } => Some((1, key(&name.0))),
        Component::LocalName(tag) => Some((0, key(&tag.lower_name.0))),
        Component::Is(list) | Component::Where(list) if list.len() == 1 => ranked_key(&list.slice()[0]),
        _ => None,
    };
    selector.iter().filter_map(ranked).max()
}

impl Parent {
    pub fn of(selectors: &[Selector]) -> Option<Self> {
        (!selectors.is_empty()).then(|| Self {
            list: SelectorList::from_iter(selectors.iter().map(|selector| selector.parsed.clone())),
            length: selectors.iter().map(|selector| selector.length).sum(),
        })
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dialect;

impl SelectorImpl for Dialect {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Word;
    type Identifier = Word;
    type LocalName = Word;
    type NamespaceUrl = Word;
    type NamespacePrefix = Word;
    type BorrowedNamespaceUrl = Word;
    type BorrowedLocalName = Word;
    type NonTSPseudoClass = State;
    type PseudoElement = NoPseudoElement;
}

impl<'i> parser::Parser<'i> for Dialect {
    type Impl = Self;
    type Error = SelectorParseErrorKind;

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }

    fn parse_nth_child_of(&self) -> bool {
        true
    }

    fn parse_parent_selector(&self) -> bool {
        true
    }

    fn parse_non_ts_pseudo_class(&self, name: CowRcStr<'i>) -> Result<State, ParseError<Self::Error>> {
        Ok(match_ignore_ascii_case! { &name,
            "checked" => State::Checked,
            "defined" => State::Defined,
            "disabled" => State::Disabled,
            "enabled" => State::Enabled,
            "link" | "any-link" => State::Link,
            "open" => State::Open,
            "hover" | "active" | "focus" | "focus-within" | "focus-visible" | "target" | "visited" | "modal"
                | "popover-open" | "fullscreen" => State::Touched,
            _ => return Err(ParseError::custom(SelectorParseErrorKind::UnsupportedPseudoClassOrElement)),
        })
    }

    fn parse_non_ts_functional_pseudo_class(
        &self,
        name: CowRcStr<'i>,
        arguments: &mut Parser<'i>,
        _: bool,
    ) -> Result<State, ParseError<Self::Error>> {
        if !name.eq_ignore_ascii_case("lang") {
            return Err(ParseError::custom(SelectorParseErrorKind::UnsupportedPseudoClassOrElement));
        }
        Ok(State::Language(arguments.expect_ident()?.as_ref().into()))
    }
}

/// The pseudo-classes that do not follow from an element's place in the tree.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum State {
    Checked,
    Defined,
    Disabled,
    Enabled,
    Language(Box<str>),
    Link,
    Open,
    /// Any state that takes a person to bring about.
    Touched,
}

impl NonTSPseudoClass for State {
    fn is_active_or_hover(&self) -> bool {
        false
    }

    fn is_user_action_state(&self) -> bool {
        *self == Self::Touched
    }
}

impl ToCss for State {
    fn to_css<W: fmt::Write>(&self, output: &mut W) -> fmt::Result {
        write!(output, ":{self:?}")
    }
}

#[derive(Clone, PartialEq, Eq)]
pub enum NoPseudoElement {}

impl parser::PseudoElement for NoPseudoElement {}

impl ToCss for NoPseudoElement {
    fn to_css<W: fmt::Write>(&self, _: &mut W) -> fmt::Result {
        match *self {}
    }
}

/// A name or a value in a selector, with its escapes resolved.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Word(pub Box<str>);

impl From<&str> for Word {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl AsRef<str> for Word {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl PrecomputedHash for Word {
    fn precomputed_hash(&self) -> u32 {
        key(&self.0)
    }
}

impl ToCss for Word {
    fn to_css<W: fmt::Write>(&self, output: &mut W) -> fmt::Result {
        serialize_identifier(&self.0, output)
    }
}
