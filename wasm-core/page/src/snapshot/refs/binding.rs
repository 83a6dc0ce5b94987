//! Decides which of a new snapshot's elements each known ref means. In doubt, it means none.

use foldhash::{HashMap, HashSet};

use super::{Known, Ref, Refs};
use crate::{
    facts::Handle,
    snapshot::locator::{Locator, Words},
};

/// When this many namesakes are renamed at once, a list has reused its nodes for other rows.
const RECYCLED: usize = 3;
/// Bounds the work of comparing every lost element with every new one.
const MOST_COMPARISONS: usize = 200_000;

pub struct Binding {
    /// For each element, its ref, unless it is new.
    pub refs: Vec<Option<Ref>>,
    pub stale: HashSet<Ref>,
    /// The app has gone to another of its pages, where a namesake may be for something else.
    has_moved: bool,
}

/// The elements of one document, for looking up.
struct Page<'e> {
    locators: Vec<&'e Locator>,
    by_words: HashMap<Words<'e>, Vec<usize>>,
    by_stem: HashMap<(&'e str, String), Vec<usize>>,
    /// Each with the role of its element.
    keys: HashSet<(&'e str, &'e str)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Unlocated {
    Missing,
    Ambiguous,
}

type Lost<'k> = Vec<(Ref, &'k Known)>;

impl Binding {
    pub fn new(refs: &Refs, elements: &[(Handle, Locator)], has_moved: bool) -> Self {
        let mut binding = Self { refs: vec![None; elements.len()], stale: HashSet::default(), has_moved };
        let nodes: HashMap<Handle, usize> = elements.iter().map(|(handle, _)| *handle).zip(0..).collect();
        let documents: HashSet<u32> = nodes.keys().map(|handle| handle.document).collect();
        let known = refs.known.iter().filter(|(_, known)| documents.contains(&known.handle.document));
        let mut lost: Lost = known.map(|(reference, known)| (*reference, known)).collect();
        // An element that has just left has a better claim than one that left long ago.
        lost.sort_by_key(|(_, known)| std::cmp::Reverse(known.seen));

        let own_node = |known: &Known| nodes.get(&known.handle).copied();
        binding.claim(&mut lost, |known| own_node(known).filter(|&at| elements[at].1.words() == known.locator.words()));
        for document in documents {
            let (mut here, elsewhere) = lost.into_iter().partition(|(_, known)| known.handle.document == document);
            binding.follow(&mut here, elements, &own_node, refs.now);
            lost = [here, elsewhere].concat();
        }
        if !has_moved {
            binding.follow_edits(&mut lost, refs, elements);
        }
        binding.stale.extend(lost.iter().filter(|(_, known)| own_node(known).is_some()).map(|(lost, _)| lost));
        binding
    }

    /// Follows elements of one document that have moved, been drawn anew, or been edited.
    fn follow(
        &mut self,
        lost: &mut Lost<'_>,
        elements: &[(Handle, Locator)],
        own_node: &impl Fn(&Known) -> Option<usize>,
        now: u32,
    ) {
        let Some(document) = lost.first().map(|(_, known)| known.handle.document) else { return };
        let indexes: Vec<usize> = (0..elements.len()).filter(|&at| elements[at].0.document == document).collect();
        if indexes.iter().all(|&at| self.refs[at].is_some()) {
            return;
        }
        let page = Page::new(indexes.iter().map(|&at| &elements[at].1).collect());
        let has_just_left = |known: &Known| known.seen + 1 == now;

        let is_ambiguous = |known: &Known| page.same_words(&known.locator) == Err(Unlocated::Ambiguous);
        let doubtful = lost.extract_if(.., |(_, known)| own_node(known).is_none() && is_ambiguous(known));
        self.stale.extend(doubtful.map(|(reference, _)| reference));
        self.claim(lost, |known| {
            let at = indexes[page.same_words(&known.locator).ok()?];
            let is_it = has_just_left(known) || known.locator.agrees_with(&elements[at].1);
            (is_it && !page.has_key_elsewhere(&known.locator, &elements[at].1)).then_some(at)
        });

        let renamed = |known: &Known| own_node(known).filter(|&at| elements[at].1.name != known.locator.name);
        let mut renamings: HashMap<(&str, &[String]), usize> = HashMap::default();
        for (_, Known { locator, .. }) in lost.iter().filter(|(_, known)| renamed(known).is_some()) {
            *renamings.entry((&locator.role, &locator.section)).or_default() += 1;
        }
        self.claim(lost, |known| {
            let (at, was) = (own_node(known)?, &known.locator);
            let is_recycled = renamed(known).is_some() && renamings[&(&*was.role, &*was.section)] >= RECYCLED;
            (!is_recycled && was.is_in_row_of(&elements[at].1)).then_some(at)
        });

        let mut comparisons = 0;
        let mut suitors: HashMap<usize, Vec<Ref>> = HashMap::default();
        // A dialog's buttons are the same each time, though its words are about another record.
        let may_be_edited = |known: &Known| has_just_left(known) || known.locator.is_button_of_dialog();
        for (reference, known) in lost.iter().filter(|(_, known)| may_be_edited(known)) {
            comparisons += page.namesakes(&known.locator).len();
            if comparisons > MOST_COMPARISONS {
                return;
            }
            let is_free = |at: usize| {
                let is_sure = !self.has_moved || known.locator.shares_key_with(&elements[indexes[at]].1);
                is_sure && self.refs[indexes[at]].is_none()
            };
            if let Ok(found) = page.edited(&known.locator, is_free) {
                suitors.entry(indexes[found]).or_default().push(*reference);
            }
        }
        let sole: HashMap<Ref, usize> =
            suitors.into_iter().filter(|(_, all)| all.len() == 1).map(|(at, all)| (all[0], at)).collect();
        lost.retain(|(reference, _)| sole.get(reference).map(|&at| self.refs[at] = Some(*reference)).is_none());
    }

    /// Follows rows that were edited in place, in lists that have all their other rows where they were.
    fn follow_edits(&mut self, lost: &mut Lost<'_>, refs: &Refs, elements: &[(Handle, Locator)]) {
        fn list_of(handle: Handle, locator: &Locator) -> Option<(u32, &str, &[String])> {
            (locator.lead > 0).then_some((handle.document, &locator.role, &locator.section))
        }
        let has_just_left = |known: &Known| known.seen + 1 == refs.now;
        let doubtful = lost.iter().filter(|(_, known)| has_just_left(known));
        for list in doubtful.filter_map(|(_, known)| list_of(known.handle, &known.locator)).collect::<HashSet<_>>() {
            let is_in_list = |handle: Handle, locator: &Locator| list_of(handle, locator) == Some(list);
            let known = refs.known.iter().filter(|(_, known)| has_just_left(known));
            let mut before: Vec<_> = known.filter(|(_, known)| is_in_list(known.handle, &known.locator)).collect();
            before.sort_by_key(|(_, known)| known.position);
            let now: Vec<usize> =
                (0..elements.len()).filter(|&at| is_in_list(elements[at].0, &elements[at].1)).collect();
            let is_in_place = |(&(reference, known), &at): (&(&Ref, &Known), &usize)| match self.refs[at] {
                Some(bound) => bound == *reference,
                None => known.locator.differs_by_an_edit(&elements[at].1) && lost.iter().any(|(it, _)| it == reference),
            };
            if before.len() == now.len() && before.iter().zip(&now).all(is_in_place) {
                before.iter().zip(now).for_each(|((reference, _), at)| self.refs[at] = Some(**reference));
                lost.retain(|(_, known)| !(has_just_left(known) && is_in_list(known.handle, &known.locator)));
            }
        }
    }

    /// Gives each lost ref the element that `find` names, unless that has one already.
    fn claim(&mut self, lost: &mut Lost<'_>, find: impl Fn(&Known) -> Option<usize>) {
        lost.retain(|(reference, known)| match find(known) {
            Some(at) if self.refs[at].is_none() => {
                self.refs[at] = Some(*reference);
                false
            }
            _ => true,
        });
    }
}

impl<'e> Page<'e> {
    fn new(locators: Vec<&'e Locator>) -> Self {
        let keys = locators.iter().flat_map(|it| it.keys.iter().map(|key| (&*it.role, &**key))).collect();
        let mut page = Self { locators, by_words: HashMap::default(), by_stem: HashMap::default(), keys };
        for (index, locator) in page.locators.iter().enumerate() {
            page.by_words.entry(locator.words()).or_default().push(index);
            page.by_stem.entry(stem(locator)).or_default().push(index);
        }
        page
    }

    /// The element that reads just as the wanted one did.
    fn same_words(&self, wanted: &Locator) -> Result<usize, Unlocated> {
        const MOST_TWINS: usize = 200;
        let alike = self.by_words.get(&wanted.words()).ok_or(Unlocated::Missing)?;
        let fitting = alike.iter().copied().filter(|&at| wanted.is_rather_than_twin(self.locators[at]));
        if alike.len() > MOST_TWINS { Err(Unlocated::Ambiguous) } else { only(fitting).or(Err(Unlocated::Ambiguous)) }
    }

    /// Whether what singled the wanted element out is now another's, and not `found`'s.
    fn has_key_elsewhere(&self, wanted: &Locator, found: &Locator) -> bool {
        let is_held = |key: &String| self.keys.contains(&(&*wanted.role, &**key));
        wanted.lead > 0 && !wanted.keys.iter().any(|key| found.keys.contains(key)) && wanted.keys.iter().any(is_held)
    }

    /// The element that the wanted one has become, among those that are free.
    fn edited(&self, wanted: &Locator, is_free: impl Fn(usize) -> bool) -> Result<usize, Unlocated> {
        let free = self.namesakes(wanted).iter().copied().filter(|&at| is_free(at));
        let fits = |found| wanted.could_have_become(found) && !self.has_key_elsewhere(wanted, found);
        only(free.filter(|&at| fits(self.locators[at])))
    }

    fn namesakes<'a>(&'a self, wanted: &'a Locator) -> &'a [usize] {
        let by_stem: &HashMap<(&'a str, String), _> = &self.by_stem;
        by_stem.get(&stem(wanted)).map_or(&[], Vec::as_slice)
    }
}

/// The role, and the name without its counts.
fn stem(locator: &Locator) -> (&str, String) {
    (&locator.role, locator.name.chars().filter(|character| character.is_alphabetic()).collect())
}

fn only(mut fitting: impl Iterator<Item = usize>) -> Result<usize, Unlocated> {
    match (fitting.next(), fitting.next()) {
        (Some(only), None) => Ok(only),
        (None, _) => Err(Unlocated::Missing),
        _ => Err(Unlocated::Ambiguous),
    }
}
