//! The linked tree that html5ever builds and rearranges, before it is laid flat as a document.

use std::{
    borrow::Cow,
    cell::{Cell, Ref, RefCell},
    num::NonZeroU32,
    ops::{Index, IndexMut},
};

use html5ever::{
    Attribute, QualName, ns,
    tendril::StrTendril,
    tree_builder::{ElementFlags, NodeOrText, QuirksMode, TreeSink},
};

use crate::{
    document::{Builder, Name, name},
    facts::Facts,
};

pub struct Tree {
    nodes: RefCell<Nodes>,
    latest_depth: Cell<u16>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Id(NonZeroU32);

const ROOT: Id = Id(NonZeroU32::MIN);

impl Tree {
    /// Makes room for the nodes that `html` is likely to have.
    pub fn new(html: &str) -> Self {
        let tags = memchr::memchr_iter(b'<', html.as_bytes()).count();
        let mut nodes = Nodes(Vec::with_capacity(8 + (2 * tags).min(html.len() / 3)));
        nodes.add(None, Vec::new(), StrTendril::new());
        Self { nodes: RefCell::new(nodes), latest_depth: Cell::default() }
    }

    pub fn node_count(&self) -> usize {
        self.nodes.borrow().0.len()
    }

    /// The depth of the element that was inserted last.
    pub fn latest_depth(&self) -> u16 {
        self.latest_depth.get()
    }

    pub fn write(self, builder: &mut Builder) {
        builder.reserve(self.node_count(), 0);
        self.nodes.into_inner().write_children(ROOT, builder, true);
    }

    fn insert(&self, parent: Id, before: Option<Id>, child: NodeOrText<Id>) {
        let nodes = &mut *self.nodes.borrow_mut();
        match child {
            NodeOrText::AppendNode(id) => {
                nodes.detach(id);
                nodes.attach(parent, before, id);
                self.latest_depth.set(nodes[id].depth);
            }
            NodeOrText::AppendText(text) => match nodes.previous(parent, before) {
                Some(previous) if nodes[previous].name.is_none() => nodes[previous].text.push_tendril(&text),
                _ => {
                    let id = nodes.add(None, Vec::new(), text);
                    nodes.attach(parent, before, id);
                }
            },
        }
    }
}

impl TreeSink for Tree {
    type Handle = Id;
    type Output = Self;
    type ElemName<'a> = Ref<'a, QualName>;

    fn finish(self) -> Self {
        self
    }

    fn get_document(&self) -> Id {
        ROOT
    }

    fn elem_name<'a>(&'a self, target: &'a Id) -> Ref<'a, QualName> {
        static NAMELESS: QualName = QualName { prefix: None, ns: ns!(), local: name!("") };
        Ref::map(self.nodes.borrow(), |nodes| nodes[*target].name.as_ref().unwrap_or(&NAMELESS))
    }

    fn create_element(&self, name: QualName, attributes: Vec<Attribute>, _: ElementFlags) -> Id {
        self.nodes.borrow_mut().add(Some(name), attributes, StrTendril::new())
    }

    /// A comment is kept as empty text.
    fn create_comment(&self, _: StrTendril) -> Id {
        self.nodes.borrow_mut().add(None, Vec::new(), StrTendril::new())
    }

    fn create_pi(&self, _: StrTendril, data: StrTendril) -> Id {
        self.create_comment(data)
    }

    fn append(&self, parent: &Id, child: NodeOrText<Id>) {
        self.insert(*parent, None, child);
    }

    fn append_based_on_parent_node(&self, element: &Id, previous: &Id, child: NodeOrText<Id>) {
        let parent = self.nodes.borrow()[*element].parent;
        self.insert(parent.unwrap_or(*previous), parent.and(Some(*element)), child);
    }

    fn append_before_sibling(&self, sibling: &Id, child: NodeOrText<Id>) {
        self.append_based_on_parent_node(sibling, &ROOT, child);
    }

    fn get_template_contents(&self, target: &Id) -> Id {
        *target
    }

    fn same_node(&self, one: &Id, other: &Id) -> bool {
        one == other
    }

    fn add_attrs_if_missing(&self, target: &Id, more: Vec<Attribute>) {
        /// Without a limit, a page of nothing but `<body a>` `<body b>` would take quadratic time.
        const ENOUGH: usize = 64;
        let attributes = &mut self.nodes.borrow_mut()[*target].attributes;
        for attribute in more {
            if attributes.len() < ENOUGH && attributes.iter().all(|present| present.name != attribute.name) {
                attributes.push(attribute);
            }
        }
    }

    fn remove_from_parent(&self, target: &Id) {
        self.nodes.borrow_mut().detach(*target);
    }

    fn reparent_children(&self, node: &Id, new_parent: &Id) {
        let nodes = &mut *self.nodes.borrow_mut();
        while let Some(child) = nodes[*node].first {
            nodes.detach(child);
            nodes.attach(*new_parent, None, child);
        }
    }

    /// They stay `<template shadowrootmode>` elements, which the reader enters.
    fn allow_declarative_shadow_roots(&self, _: &Id) -> bool {
        false
    }

    fn parse_error(&self, _: Cow<'static, str>) {}

    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}

    fn set_quirks_mode(&self, _: QuirksMode) {}
}

struct Nodes(Vec<Linked>);

#[derive(Default)]
struct Linked {
    /// Text has none.
    name: Option<QualName>,
    attributes: Vec<Attribute>,
    text: StrTendril,
    depth: u16,
    parent: Option<Id>,
    previous: Option<Id>,
    next: Option<Id>,
    first: Option<Id>,
    last: Option<Id>,
}

impl Nodes {
    fn add(&mut self, name: Option<QualName>, attributes: Vec<Attribute>, text: StrTendril) -> Id {
        let id = Id(ROOT.0.saturating_add(self.0.len() as u32));
        self.0.push(Linked { name, attributes, text, ..Linked::default() });
        id
    }

    fn previous(&self, parent: Id, before: Option<Id>) -> Option<Id> {
        before.map_or(self[parent].last, |next| self[next].previous)
    }

    fn attach(&mut self, parent: Id, next: Option<Id>, id: Id) {
        let previous = self.previous(parent, next);
        self[id].parent = Some(parent);
        self[id].depth = self[parent].depth.saturating_add(1);
        self.link(parent, previous, Some(id));
        self.link(parent, Some(id), next);
    }

    fn detach(&mut self, id: Id) {
        if let Some(parent) = self[id].parent.take() {
            self.link(parent, self[id].previous, self[id].next);
        }
    }

    fn link(&mut self, parent: Id, left: Option<Id>, right: Option<Id>) {
        match left {
            Some(left) => self[left].next = right,
            None => self[parent].first = right,
        }
        match right {
            Some(right) => self[right].previous = left,
            None => self[parent].last = left,
        }
    }

    /// With `scripting`, the parser left each `<noscript>` as raw text. It is parsed here on its own,
    /// so that broken markup inside cannot swallow the rest of the page.
    fn write_children(&self, top: Id, builder: &mut Builder, scripting: bool) {
        let mut open = Vec::new();
        let mut next = self[top].first;
        loop {
            let Some(id) = next else {
                let Some(finished): Option<Id> = open.pop() else { return };
                builder.close();
                next = self[finished].next;
                continue;
            };
            let node = &self[id];
            next = node.next;
            if let Some(name) = &node.name {
                let attributes = node.attributes.iter().map(|each| (each.name.local.clone(), &*each.value));
                builder.open(name.local.clone(), attributes, Facts::default());
                open.push(id);
                next = node.first;
            } else if scripting && open.last().is_some_and(|parent| self.is(*parent, name!("noscript"))) {
                write_noscript(&node.text, builder);
            } else if !node.text.is_empty() && !node.parent.is_some_and(|parent| self.is_program(parent)) {
                builder.text(&node.text);
            }
        }
    }

    fn is(&self, id: Id, tag: Name) -> bool {
        self[id].name.as_ref().is_some_and(|name| name.local == tag)
    }

    /// Programs are often half of a page, and no view prints them.
    fn is_program(&self, id: Id) -> bool {
        let is_data = |kind: &Attribute| {
            kind.name.local == name!("type")
                && ["ld+json", "math/"].iter().any(|data| str::to_ascii_lowercase(&kind.value).contains(data))
        };
        self.is(id, name!("script")) && !self[id].attributes.iter().any(is_data)
    }
}

fn write_noscript(html: &str, builder: &mut Builder) {
    let nodes = super::build_tree(&format!("<body>{html}"), false).nodes.into_inner();
    if let Some(body) = nodes[ROOT].first.and_then(|html| nodes[html].last) {
        nodes.write_children(body, builder, false);
    }
}

impl Index<Id> for Nodes {
    type Output = Linked;

    fn index(&self, id: Id) -> &Linked {
        &self.0[id.0.get() as usize - 1]
    }
}

impl IndexMut<Id> for Nodes {
    fn index_mut(&mut self, id: Id) -> &mut Linked {
        &mut self.0[id.0.get() as usize - 1]
    }
}
