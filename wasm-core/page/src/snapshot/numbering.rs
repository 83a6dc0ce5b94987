//! Flattens a snapshot's tree, and has a ref given to each element in it.

use std::sync::Arc;

use foldhash::HashMap;

use super::{
    Entry, Ref, Refs,
    line::{Line, Marks, Spare, TEXT},
    locator::{self, Subject},
    prune::Branch,
};
use crate::Document;

struct Flat {
    line: Line<usize>,
    parent: Option<usize>,
    depth: usize,
    section: Arc<[String]>,
}

pub fn number(document: &Document, tree: Vec<Branch>, refs: &mut Refs) -> Vec<Entry> {
    let flat = flatten(tree);
    let subjects = subjects(document, &flat);
    let handles = subjects.iter().filter_map(|subject| subject.element.facts().handle);
    let given = refs.bind(document.url.as_ref(), handles.zip(locator::describe_all(document, &subjects)).collect());
    let given: HashMap<usize, Ref> = subjects.iter().map(|subject| subject.element.index()).zip(given).collect();

    let entry = |Flat { line, parent, depth, .. }: Flat| {
        let Line { role, name, states, hint, target, text, spares, place, marks } = line;
        let spare = |Spare { text, target }| Some(Spare { text, target: *given.get(&target)? });
        let (target, spares) = (target.and_then(|at| given.get(&at).copied()), spares.into_iter().filter_map(spare));
        let line = Line { role, name, states, hint, target, text, spares: spares.collect(), place, marks };
        Entry { line, parent, depth }
    };
    flat.into_iter().map(entry).collect()
}

fn flatten(tree: Vec<Branch>) -> Vec<Flat> {
    let mut flat = Vec::new();
    let page: Arc<[String]> = Arc::default();
    let mut pending: Vec<_> = tree.into_iter().rev().map(|branch| (branch, None, 0, page.clone())).collect();
    while let Some((Branch { line, children }, parent, depth, section)) = pending.pop() {
        let inner = if is_section(line.role) {
            section.iter().cloned().chain([format!("{} {}", line.role, line.name).trim_end().to_owned()]).collect()
        } else {
            section.clone()
        };
        pending.extend(children.into_iter().rev().map(|child| (child, Some(flat.len()), depth + 1, inner.clone())));
        flat.push(Flat { line, parent, depth, section });
    }
    flat
}

/// Each element once. Those whose refs are written come first, so that theirs are the short ones.
fn subjects<'a>(document: &'a Document, flat: &'a [Flat]) -> Vec<Subject<'a>> {
    let subject = |at: usize, role, name, flat: &'a Flat| Subject {
        element: document.node(at),
        role,
        name,
        is_hinted: role != TEXT && flat.line.name.is_empty(),
        section: &flat.section,
    };
    let controls = flat.iter().filter_map(|flat| {
        let Line { role, name, hint, target, .. } = &flat.line;
        Some(subject((*target)?, role, if name.is_empty() { hint } else { name }, flat))
    });
    let texts = |is_offered: bool| {
        let lines = flat.iter().filter(move |flat| flat.line.marks.contains(Marks::OFFERED) == is_offered);
        lines.flat_map(move |flat| {
            // A piece's own words outlast those of its whole line.
            let words = |spare: &'a Spare<usize>| {
                let own = flat.line.spares.iter().rfind(|other| other.target == spare.target).unwrap_or(spare);
                own.words(&flat.line)
            };
            flat.line.spares.iter().map(move |spare| subject(spare.target, TEXT, words(spare), flat))
        })
    };
    let mut is_taken = vec![false; document.node_count()];
    let is_new = |subject: &Subject| {
        subject.element.facts().handle.is_some() && !std::mem::replace(&mut is_taken[subject.element.index()], true)
    };
    controls.chain(texts(true)).chain(texts(false)).filter(is_new).collect()
}

fn is_section(role: &str) -> bool {
    matches!(role, "dialog" | "alertdialog" | "form" | "region" | "tabpanel" | "radiogroup" | "toolbar" | "menu")
        || matches!(role, "banner" | "complementary" | "contentinfo" | "main" | "navigation" | "search")
}
