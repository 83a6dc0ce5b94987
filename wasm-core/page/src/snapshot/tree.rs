//! Walks a document and gives a line to whatever a person can see or use.

use std::collections::HashSet;

use super::{
    describe,
    kind::{Kind, Within, is_editable, is_restyled},
    line::Place,
    prune::{self, Branch},
    run::Run,
    sight::{HIDDEN, is_any_seen, is_shown, usable},
};
use crate::{
    aria::{Role, Semantics, input_type},
    document::{Document, Node, name},
    facts::Flags,
};

pub fn build(document: &Document) -> Vec<Branch> {
    let mut walk = Walk {
        semantics: Semantics::new(document),
        usable: usable(document),
        open: Vec::new(),
        branches: Vec::new(),
        run: Run::default(),
        stand_ins: HashSet::new(),
        depth: 0,
    };
    let mut index = 1;
    while index < document.node_count() {
        walk.close_until(index);
        let node = document.node(index);
        index = if walk.visit(node) { index + 1 } else { node.end() };
    }
    walk.close_until(index);
    walk.run.flush(&mut walk.branches);
    walk.branches
}

/// Deeper lines become siblings, which bounds both the indentation and the recursion of dropping a tree.
const MAX_DEPTH: usize = 16;
/// In nodes. A larger row is page layout, not data.
const MAX_ROW: usize = 300;

struct Walk<'d> {
    semantics: Semantics<'d>,
    usable: Vec<bool>,
    open: Vec<Open<'d>>,
    /// The finished children of all the open elements, outermost first.
    branches: Vec<Branch>,
    run: Run,
    /// Hidden inputs that have been given a line where their label is.
    stand_ins: HashSet<usize>,
    /// How many of the open elements may get a line.
    depth: usize,
}

struct Open<'d> {
    element: Node<'d>,
    role: Role,
    kind: Kind,
    /// What its children are within.
    within: Within,
    first_child: usize,
}

impl<'d> Walk<'d> {
    /// Returns whether to go on into the node.
    fn visit(&mut self, node: Node<'d>) -> bool {
        let flags = node.facts().flags;
        let within = self.within();
        if !self.usable[node.index()] {
            return true;
        }
        if let Some(text) = node.text() {
            if !flags.intersects(HIDDEN) && !within.label {
                self.run.push(node, text, within.paragraph);
            }
            return false;
        }
        if is_restyled(node) && flags.intersects(HIDDEN) {
            self.hidden_input(node);
            return false;
        }
        if flags.intersects(Flags::UNRENDERED | Flags::COLLAPSED)
            || matches!(node.tag_name(), "head" | "title" | "desc")
        {
            return false;
        }
        self.enter(node, within);
        !matches!(node.tag_name(), "select" | "textarea")
    }

    fn enter(&mut self, element: Node<'d>, outer: Within) {
        let role = self.semantics.role(element);
        let control = element.is(&name!("label")).then(|| self.semantics.control_of(element)).flatten();
        let control = control.filter(|control| is_restyled(*control) || is_shown(*control));
        let kind = match Kind::of(element, role, outer) {
            Kind::Clickable if control.is_some() || outer.label => Kind::Plain,
            kind => kind,
        };
        self.separate(element, role, kind, outer);
        if let Some(control) = control.filter(|control| !is_shown(*control) && is_any_seen(element)) {
            self.stand_in(control, element);
        }
        let within = Within {
            button: outer.button || matches!(role, Role::Button | Role::Link),
            command: outer.command || kind == Kind::Command,
            editor: outer.editor || is_editable(element),
            row: if role == Role::Row { is_data_row(element) } else { outer.row },
            label: !kind.is_acted_on() && (outer.label || control.is_some_and(|control| is_named_by(control, element))),
            paragraph: outer.paragraph || role == Role::Paragraph || element.is(&name!("pre")),
        };
        let within = if kind == Kind::Frame { Within::default() } else { within };
        self.depth += usize::from(kind != Kind::Plain);
        self.open.push(Open { element, role, kind, within, first_child: self.branches.len() });
    }

    fn close_until(&mut self, index: usize) {
        while let Some(Open { element, role, kind, first_child, .. }) =
            self.open.pop_if(|open| open.element.end() <= index)
        {
            let outer = self.within();
            self.separate(element, role, kind, outer);
            if outer.row && role.is_cell() && kind == Kind::Plain {
                self.run.end_cell();
            }
            if kind != Kind::Plain {
                self.depth -= 1;
                let children = self.branches.split_off(first_child);
                self.finish(element, role, kind, children);
            }
        }
    }

    /// Breaks the text at the start or the end of an element.
    fn separate(&mut self, element: Node<'d>, role: Role, kind: Kind, outer: Within) {
        let flags = element.facts().flags;
        let is_block = flags.contains(Flags::BLOCK) || matches!(element.tag_name(), "br" | "text") || role.is_cell();
        // Animated headings put each letter in a box.
        let is_letter =
            || element.descendants().take(2).any(|node| node.text().is_some_and(|text| text.chars().count() == 1));
        if kind != Kind::Plain || (is_block && !outer.row) {
            self.run.flush(&mut self.branches);
        } else if is_block || (flags.contains(Flags::BOXED) && !is_letter()) {
            self.run.space();
        }
    }

    fn finish(&mut self, element: Node<'d>, role: Role, kind: Kind, mut children: Vec<Branch>) {
        if children.is_empty() && !is_shown(element) {
            return;
        }
        // What shows through a concealed element is not that element.
        if element.facts().flags.contains(Flags::CONCEALED) {
            return self.branches.append(&mut children);
        }
        let mut branch = describe::branch(&self.semantics, element, role, kind);
        branch.children.append(&mut children);
        let siblings = self.open.last().map_or(0, |parent| parent.first_child)..self.branches.len();
        if kind == Kind::Field && !siblings.is_empty() {
            self.branches.pop_if(|label| label.line.is_text() && label.line.text == branch.line.name);
        }
        if !branch.settle(kind, describe::has_aria_name(element)) {
            return self.branches.append(&mut branch.children);
        }
        describe::add_hint(&mut branch, element, kind);
        let lifted = if self.depth >= MAX_DEPTH { std::mem::take(&mut branch.children) } else { Vec::new() };
        self.branches.push(branch);
        self.branches.extend(lifted);
    }

    /// A checkbox or a file input that cannot be seen, for which the page may have drawn a substitute.
    fn hidden_input(&mut self, input: Node<'d>) {
        let flags = input.facts().flags;
        let is_laid_out = !flags.intersects(Flags::UNRENDERED | Flags::CONCEALED | Flags::COLLAPSED);
        let has_label = self.semantics.labels_of(input).iter().any(|label| is_any_seen(*label));
        let parent = input.parent().filter(|parent| is_shown(*parent) && parent.index() > 0);
        if let Some(parent) = parent.filter(|_| !has_label && (is_laid_out || input_type(input) == "file")) {
            self.stand_in(input, parent);
        }
    }

    fn stand_in(&mut self, input: Node<'d>, substitute: Node<'d>) {
        if self.stand_ins.insert(input.index()) {
            self.run.flush(&mut self.branches);
            let mut branch = describe::branch(&self.semantics, input, self.semantics.role(input), Kind::Command);
            describe::add_hint(&mut branch, input, Kind::Command);
            let measured = [input, substitute].into_iter().chain(substitute.descendants().take(20));
            branch.line.place = measured.map(|node| Place::of(node.facts().flags)).min().unwrap_or(Place::Below);
            self.branches.push(branch);
        }
    }

    fn within(&self) -> Within {
        self.open.last().map(|open| open.within).unwrap_or_default()
    }
}

/// Whether all of the label's text is in the control's name.
fn is_named_by(control: Node<'_>, label: Node<'_>) -> bool {
    let own_text = label.descendants().filter(|node| !control.contains(*node)).filter_map(Node::text);
    !describe::has_aria_name(control) && own_text.map(str::len).sum::<usize>() <= prune::LONGEST_NAME
}

fn is_data_row(row: Node<'_>) -> bool {
    let is_layout = |node: Node| matches!(node.tag_name(), "table" | "h1" | "h2" | "h3" | "ul" | "form");
    row.end() - row.index() <= MAX_ROW && !row.descendants().any(is_layout)
}
