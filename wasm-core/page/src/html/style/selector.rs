//! Selectors made of tags, classes, ids and attributes, joined by spaces and `>`.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::document::{Node, name};

pub struct Selector<'s> {
    /// From the subject outwards.
    steps: Vec<Step<'s>>,
    /// What the subject and its ancestors must have between them.
    pub needs: Bloom,
}

/// A set of tests that can only say for certain what is not in it.
#[derive(Default, Clone, Copy)]
pub struct Bloom([u64; 8]);

impl Bloom {
    pub fn insert(&mut self, test: Test) {
        let bit = FixedState::default().hash_one(test) % 512;
        self.0[bit as usize / 64] |= 1 << (bit % 64);
    }

    pub fn may_hold(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).all(|(own, other)| own & other == other)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Test<'s> {
    Id(&'s str),
    Class(&'s str),
    Tag(&'s str),
    Attribute(&'s str, Option<&'s str>),
}

enum Step<'s> {
    Is(Test<'s>),
    Parent,
    Ancestor,
}

const MAX_STEPS: usize = 16;

impl<'s> Selector<'s> {
    /// Gives `None` for anything richer, such as `:hover`.
    pub fn parse(text: &'s str) -> Option<Self> {
        // Most selectors that are too rich show it this way, and are spared the work below.
        if text.bytes().take_while(|&byte| byte != b'[').any(|byte| byte == b':') {
            return None;
        }
        let mut steps = Vec::new();
        let mut rest = text.trim();
        while !rest.is_empty() && steps.len() < MAX_STEPS {
            let joined = rest.trim_start_matches(|character: char| character.is_ascii_whitespace() || character == '>');
            let (step, after) = match &rest[..rest.len() - joined.len()] {
                "" => Test::parse(rest).map(|(test, after)| (Step::Is(test), after))?,
                joint if joint.contains('>') => (Step::Parent, joined),
                _ => (Step::Ancestor, joined),
            };
            steps.push(step);
            rest = after;
        }
        steps.reverse();
        let mut needs = Bloom::default();
        for step in &steps {
            if let Step::Is(test @ (Test::Id(_) | Test::Class(_))) = step {
                needs.insert(*test);
            }
        }
        rest.is_empty().then_some(Self { steps, needs })
    }

    /// A test that the subject must pass, to file the selector under.
    pub fn key(&self) -> Option<Test<'s>> {
        let subject = self.steps.iter().map_while(|step| if let Step::Is(test) = step { Some(*test) } else { None });
        match subject.max_by_key(|test| (!matches!(test, Test::Attribute(..)), test.specificity()))? {
            Test::Attribute(name, _) => Some(Test::Attribute(name, None)),
            test => Some(test),
        }
    }

    pub fn specificity(&self) -> u32 {
        self.steps.iter().map(|step| if let Step::Is(test) = step { test.specificity() } else { 0 }).sum()
    }

    /// Each test spends some of `effort`, and nothing matches once that is gone.
    pub fn matches(&self, node: Node, effort: &mut usize) -> bool {
        passes(&self.steps, node, effort)
    }
}

fn passes(steps: &[Step], node: Node, effort: &mut usize) -> bool {
    *effort = effort.saturating_sub(1);
    match steps {
        _ if *effort == 0 => false,
        [] => true,
        [Step::Is(test), rest @ ..] => test.passes(node) && passes(rest, node, effort),
        [Step::Parent, rest @ ..] => node.parent().is_some_and(|parent| passes(rest, parent, effort)),
        [Step::Ancestor, rest @ ..] => node.ancestors().any(|ancestor| passes(rest, ancestor, effort)),
    }
}

impl<'s> Test<'s> {
    fn parse(text: &'s str) -> Option<(Self, &'s str)> {
        if let Some(inside) = text.strip_prefix('[') {
            let (inside, rest) = inside.split_once(']')?;
            let (name, value) = inside.split_once('=').map_or((inside, None), |(name, value)| (name, Some(value)));
            return Some((Self::Attribute(name, value.map(|value| value.trim_matches(['"', '\'']))), rest));
        }
        let named = text.strip_prefix(['.', '#']).unwrap_or(text);
        let rest = named.trim_start_matches(|character: char| character.is_alphanumeric() || "-_".contains(character));
        let name = Some(&named[..named.len() - rest.len()]).filter(|name| !name.is_empty())?;
        match text.as_bytes()[0] {
            b'.' => Some((Self::Class(name), rest)),
            b'#' => Some((Self::Id(name), rest)),
            _ => Some((Self::Tag(name), rest)),
        }
    }

    fn specificity(self) -> u32 {
        match self {
            Self::Id(_) => 1 << 16,
            Self::Class(_) | Self::Attribute(..) => 1 << 8,
            Self::Tag(_) => 1,
        }
    }

    fn passes(self, node: Node) -> bool {
        match self {
            Self::Id(id) => node.attribute(&name!("id")) == Some(id),
            Self::Class(class) => node.classes().any(|present| present == class),
            Self::Tag(tag) => node.tag_name().eq_ignore_ascii_case(tag),
            Self::Attribute(name, value) => {
                node.attribute_named(name).is_some_and(|present| value.is_none_or(|value| value == present))
            }
        }
    }
}
