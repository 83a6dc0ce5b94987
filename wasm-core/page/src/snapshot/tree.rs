//! Walks a document and gives a line to whatever a person can see or use.

use std::collections::HashSet;

use url::Url;

use super::{
    controls, hints,
    kind::{Kind, Within, is_editable, is_restyled},
    line::{Line, Place, Spare, TEXT},
    prune::{self, Branch},
    run::{self, Run},
};
use crate::{
    aria::{Role, Semantics, filled, input_type},
    document::{Document, Node, name},
    facts::{Flags, Handle},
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
const HIDDEN: Flags = Flags::INVISIBLE.union(Flags::UNRENDERED).union(Flags::COLLAPSED);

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
        let mut line = self.line(element, role, kind);
        if element.is(&name!("select")) {
            children = controls::options(element, line.place);
        } else if kind == Kind::Frame && element.children().next().is_none() {
            line.text = closed_frame(element);
        }
        let value = std::mem::take(&mut line.text);
        let mut chunks = run::chunks(&value).map(str::to_owned);
        line.text.extend(chunks.next());
        children.splice(..0, chunks.map(|text| Branch::leaf(Line { text, ..Line::new(TEXT, line.place) })));

        let start = self.branches.len();
        let is_authored =
            filled(element, &name!("aria-label")).or(element.attribute(&name!("aria-labelledby"))).is_some();
        prune::settle(Branch { line, children }, kind, is_authored, &mut self.branches);
        if let Some(Branch { line, children }) =
            self.branches.get_mut(start).filter(|branch| branch.line.target == handle(element))
            && line.name.is_empty()
            && children.is_empty()
            && matches!(kind, Kind::Command | Kind::Clickable | Kind::Field)
        {
            line.states.extend(hints::hint(element).map(|hint| format!(" [hint={hint}]")));
        }
        if self.depth >= MAX_DEPTH {
            let lifted = self.branches.get_mut(start).map(|branch| std::mem::take(&mut branch.children));
            self.branches.extend(lifted.into_iter().flatten());
        }
    }

    fn line(&self, element: Node<'d>, role: Role, kind: Kind) -> Line<Handle> {
        let flags = element.facts().flags;
        let mut line = Line::new(word_for(element, role, kind), Place::of(flags));
        line.name = match kind {
            Kind::Heading | Kind::Item => String::new(),
            Kind::Clickable if !is_any_text_seen(element) => self.semantics.name_or_content(element),
            Kind::Clickable if filled(element, &name!("aria-label")).is_none() => String::new(),
            _ => self.semantics.name(element),
        };
        line.states = controls::states(element, role);
        line.text = controls::value(element).unwrap_or_default();
        line.focused = flags.contains(Flags::FOCUSED) && kind.is_acted_on();
        let is_named_region = matches!(kind, Kind::Region | Kind::Group) && !line.name.is_empty();
        if kind.is_acted_on() || is_named_region {
            line.target = handle(element);
        } else {
            line.spares.extend(handle(element).map(|target| Spare { text: String::new(), target }));
        }
        line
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
            let mut line = self.line(input, self.semantics.role(input), Kind::Command);
            let measured = [input, substitute].into_iter().chain(substitute.descendants().take(20));
            line.place = measured.map(|node| Place::of(node.facts().flags)).min().unwrap_or(line.place);
            self.branches.push(Branch::leaf(line));
        }
    }

    fn within(&self) -> Within {
        self.open.last().map(|open| open.within).unwrap_or_default()
    }
}

/// For each node, whether it is free of `inert` and of modal dialogs.
fn usable(document: &Document) -> Vec<bool> {
    let frame_of = |node: Node| handle(node).map(|handle| handle.document);
    let has = |node: Node, flag| node.facts().flags.contains(flag);
    let blocked: HashSet<_> = document.nodes().filter(|node| has(*node, Flags::FOREMOST)).map(frame_of).collect();
    let mut usable = vec![true; document.node_count()];
    // Whether the frame that a node is in takes input at all.
    let mut in_usable_frame = usable.clone();
    for node in document.nodes() {
        let Some(parent) = node.parent() else { continue };
        let is_top = node.is(&name!("html"));
        let (index, parent) = (node.index(), parent.index());
        in_usable_frame[index] = if is_top { usable[parent] } else { in_usable_frame[parent] };
        let is_inert = has(node, Flags::INERT) || (is_top && blocked.contains(&frame_of(node)));
        usable[index] = if has(node, Flags::FOREMOST) { in_usable_frame[index] } else { usable[parent] && !is_inert };
    }
    usable
}

fn word_for(element: Node<'_>, role: Role, kind: Kind) -> &'static str {
    match (kind, element.tag_name(), role) {
        (Kind::Frame, ..) => "iframe",
        (Kind::Field, _, role) if !role.is_field() && role != Role::Listbox => "textbox",
        (_, "canvas", Role::Generic) => "canvas",
        (_, "video", Role::Generic) => "video",
        (_, "audio", Role::Generic) => "audio",
        (.., Role::GraphicsDocument | Role::GraphicsSymbol) => "img",
        (.., Role::None | Role::Paragraph | Role::Strong | Role::Emphasis | Role::Code | Role::RowGroup) => "generic",
        (.., role) => role.as_str(),
    }
}

fn closed_frame(frame: Node<'_>) -> String {
    let url = frame.attribute(&name!("src")).and_then(|src| Url::parse(src).ok());
    let site = url.as_ref().and_then(Url::host_str).unwrap_or("an unknown site");
    format!("from {site}, not shown. Click it to ask into it")
}

/// Whether the element's own box can be seen, or lies transparent over something drawn in its place.
fn is_shown(element: Node<'_>) -> bool {
    let flags = element.facts().flags;
    let is_overlay = || {
        let is_in_use = flags.contains(Flags::FOCUSED) && matches!(element.tag_name(), "input" | "textarea");
        let is_picker =
            flags.contains(Flags::ON_SCREEN) && (element.is(&name!("select")) || input_type(element) == "range");
        let parent_is_seen = element.parent().is_some_and(|parent| !parent.facts().flags.intersects(HIDDEN));
        (is_in_use || is_picker) && parent_is_seen && !flags.contains(Flags::CONCEALED)
    };
    !flags.intersects(HIDDEN) || is_overlay()
}

fn is_any_seen(element: Node<'_>) -> bool {
    is_shown(element) || is_any_text_seen(element)
}

fn is_any_text_seen(element: Node<'_>) -> bool {
    let is_seen =
        |node: Node| !node.facts().flags.intersects(HIDDEN) && node.text().is_some_and(|text| !text.trim().is_empty());
    element.descendants().any(is_seen)
}

/// Whether all of the label's text is in the control's name.
fn is_named_by(control: Node<'_>, label: Node<'_>) -> bool {
    let is_overridden =
        filled(control, &name!("aria-label")).or(control.attribute(&name!("aria-labelledby"))).is_some();
    let own_text = label.descendants().filter(|node| !control.contains(*node)).filter_map(Node::text);
    !is_overridden && own_text.map(str::len).sum::<usize>() <= prune::LONGEST_NAME
}

fn is_data_row(row: Node<'_>) -> bool {
    let is_layout = |node: Node| matches!(node.tag_name(), "table" | "h1" | "h2" | "h3" | "ul" | "form");
    row.end() - row.index() <= MAX_ROW && !row.descendants().any(is_layout)
}

fn handle(node: Node<'_>) -> Option<Handle> {
    node.facts().handle
}
