//! Walks a document and gives a line to whatever a person can see or use.

use std::collections::HashSet;

use super::{
    controls,
    describe::{self, Names},
    editors, imitation,
    kind::{Kind, Within, are_alike, is_editable, is_restyled},
    labels::{drop_labels, is_named_by},
    line::{Marks, Place},
    lists::{could_be_item, is_badge, is_data_row, likes_after},
    prune::Branch,
    rows,
    run::Run,
    sight::{self, Access, HIDDEN, is_any_seen, is_shown},
    tables::Tables,
};
use crate::{
    aria::{Role, Semantics, input_type},
    document::{Document, Node, name},
    facts::Flags,
};

/// A modal dialog comes first, and the page that it covers last.
pub fn build(document: &Document) -> Vec<Branch> {
    let access = sight::access(document);
    let mut tree = Walk::over(document, &access, Access::Free);
    if document.nodes().any(|node| node.facts().flags.contains(Flags::DIALOG)) {
        tree.sort_by_key(|branch| !branch.line.role.ends_with("dialog"));
    }
    if access.contains(&Access::Covered) {
        let mut covered = Walk::over(document, &access, Access::Covered);
        covered.iter_mut().for_each(cover);
        tree.append(&mut covered);
    }
    tree
}

/// Deeper lines become siblings, which bounds both the indentation and the recursion over a tree.
const MAX_DEPTH: usize = 16;

struct Walk<'d, 'a> {
    names: Names<'d>,
    access: &'a [Access],
    /// Only the nodes that have this access get lines.
    wanted: Access,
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
    /// The latest of its child elements, and how many in a row have been like that one.
    last_child: Option<(Node<'d>, usize)>,
    /// For a table row, the column of each cell so far, and where that cell's lines end.
    cells: Vec<(usize, usize)>,
}

impl<'d, 'a> Walk<'d, 'a> {
    fn over(document: &'d Document, access: &'a [Access], wanted: Access) -> Vec<Branch> {
        let names = Names { semantics: Semantics::new(document), tables: Tables::default() };
        let (open, branches, run, stand_ins) = Default::default();
        let mut walk = Self { names, access, wanted, open, branches, run, stand_ins, depth: 0 };
        let mut index = 1;
        while index < document.node_count() {
            walk.close_until(index);
            let node = document.node(index);
            index = if walk.visit(node) { index + 1 } else { node.end() };
        }
        walk.close_until(index);
        walk.run.flush(false, &mut walk.branches);
        drop_labels(&mut walk.branches, Role::Generic);
        rows::compare(&mut walk.branches);
        walk.branches
    }

    /// Returns whether to go on into the node.
    fn visit(&mut self, node: Node<'d>) -> bool {
        let flags = node.facts().flags;
        let within = self.within();
        if self.access[node.index()] != self.wanted {
            return true;
        }
        if let Some(text) = node.text() {
            if !flags.intersects(HIDDEN) && !within.label {
                self.run.push(node, if flags.contains(Flags::ICON) { " " } else { text });
            }
            return false;
        }
        if is_restyled(node) && !is_shown(node) {
            self.hidden_input(node);
            return false;
        }
        if flags.intersects(Flags::UNRENDERED | Flags::COLLAPSED)
            || matches!(node.tag_name(), "head" | "title" | "desc")
            || self.stand_ins.contains(&node.index())
        {
            return false;
        }
        self.enter(node, within);
        !matches!(node.tag_name(), "select" | "textarea")
    }

    fn enter(&mut self, element: Node<'d>, outer: Within) {
        let semantics = &self.names.semantics;
        let declared = semantics.role(element);
        let imitated = imitation::role(element, declared).filter(|_| !outer.button && !outer.label);
        let role = imitated.unwrap_or(declared);
        let control = element.is(&name!("label")).then(|| semantics.control_of(element)).flatten();
        let control = control.filter(|control| is_restyled(*control) || is_shown(*control));
        let is_repeated = self.note_child(element);
        let kind = match Kind::of(element, role, outer) {
            _ if role == Role::Dialog => Kind::Region,
            Kind::Clickable if control.is_some() || outer.label => Kind::Plain,
            Kind::Plain if is_repeated && role == Role::Generic && could_be_item(element, outer) => Kind::Repeated,
            kind => kind,
        };
        self.separate(element, kind, outer);
        if let Some(control) = control.filter(|control| !is_shown(*control) && is_any_seen(element)) {
            self.stand_in(control, element, None);
        }
        let is_code = element.facts().flags.contains(Flags::EDITOR);
        if is_code && let Some(input) = element.descendants().find(|node| node.is(&name!("textarea"))) {
            self.stand_in(input, element, editors::exact_text(element));
        }
        let is_row = role == Role::Row && is_data_row(element);
        if is_row {
            self.names.tables.enter_row(&self.names.semantics, element);
        }
        let is_labelled = control.is_some_and(|control| is_named_by(control, element));
        let within = Within {
            button: outer.button
                || matches!(role, Role::Button | Role::Link)
                || imitated.is_some_and(|it| it != Role::Dialog),
            command: outer.command || kind == Kind::Command,
            editor: outer.editor || is_editable(element) || is_code,
            row: if role == Role::Row { is_row } else { outer.row },
            label: is_code || !kind.is_acted_on() && (outer.label || is_labelled),
            item: outer.item || matches!(kind, Kind::Item | Kind::Repeated | Kind::Clickable),
            pointed_at: outer.pointed_at || matches!(kind, Kind::Item | Kind::Clickable),
            line: outer.line
                || role == Role::Paragraph
                || element.is(&name!("pre"))
                || (outer.item && kind != Kind::Clickable && is_badge(element)),
        };
        let within = if kind == Kind::Frame { Within::default() } else { within };
        self.depth += usize::from(kind != Kind::Plain);
        let first_child = self.branches.len();
        self.open.push(Open { element, role, kind, within, first_child, last_child: None, cells: Vec::new() });
    }

    /// Returns whether the element is like the one before or after it.
    fn note_child(&mut self, element: Node<'d>) -> bool {
        let Some(parent) = self.open.last_mut() else { return false };
        let before = parent.last_child.filter(|(last, _)| are_alike(*last, element)).map_or(0, |(_, count)| count);
        parent.last_child = Some((element, before + 1));
        before > 0 || likes_after(element).next().is_some()
    }

    fn close_until(&mut self, index: usize) {
        while let Some(open) = self.open.pop_if(|open| open.element.end() <= index) {
            let (element, kind) = (open.element, open.kind);
            self.separate(element, kind, self.within());
            if kind != Kind::Plain {
                self.depth -= 1;
            }
            if !matches!(kind, Kind::Plain | Kind::Cell) {
                self.finish(open);
            }
            if let Some(column) = self.names.tables.column_of(element)
                && let Some(row) = self.open.iter_mut().rfind(|open| open.role == Role::Row)
            {
                row.cells.push((column, self.branches.len()));
            }
        }
    }

    /// Breaks the text at the start or the end of an element.
    fn separate(&mut self, element: Node<'d>, kind: Kind, outer: Within) {
        let flags = element.facts().flags;
        let is_block = flags.contains(Flags::BLOCK) || matches!(element.tag_name(), "br" | "text" | "td" | "th");
        // Animated headings put each letter in a box.
        let is_letter =
            || element.descendants().take(2).any(|node| node.text().is_some_and(|text| text.chars().count() == 1));
        let is_in_line = outer.row || (outer.line && outer.item);
        if kind != Kind::Plain || (is_block && !is_in_line) {
            let is_link = kind.is_acted_on() && !is_block && element.is(&name!("a"));
            self.run.flush(is_link, &mut self.branches);
        } else if is_block || (flags.contains(Flags::BOXED) && !is_letter()) {
            self.run.space();
        }
    }

    fn finish(&mut self, Open { element, role, kind, first_child, cells, .. }: Open<'d>) {
        let mut children = self.branches.split_off(first_child.min(self.branches.len()));
        let flags = element.facts().flags;
        let is_waiting = flags.contains(Flags::ON_HOVER) && !kind.is_acted_on();
        // What shows through a concealed element is not that element.
        if flags.contains(Flags::CONCEALED) || is_waiting || (children.is_empty() && !is_shown(element)) {
            return self.branches.append(&mut children);
        }
        let value =
            is_editable(element).then(|| editors::exact_text(element)).flatten().filter(|_| kind == Kind::Field);
        children.retain(|_| value.is_none());
        let mut branch = self.names.branch(element, role, kind, value.as_deref().map(controls::verbatim));
        let place = children.iter().map(|child| child.line.place).min();
        if cells.is_empty() {
            if kind != Kind::Clickable {
                drop_labels(&mut children, role);
            }
            branch.children.append(&mut children);
        } else {
            let (mut rest, mut start) = (children.into_iter(), first_child);
            let cell = |(column, end): (usize, usize)| {
                let count = end.saturating_sub(std::mem::replace(&mut start, end));
                (column, rest.by_ref().take(count).collect())
            };
            branch.line.place = branch.line.place.min(place.unwrap_or(branch.line.place));
            branch.gather_cells(cells.into_iter().map(cell).collect());
            branch.children.extend(rest);
        }
        if !branch.settle(kind, describe::has_aria_name(element)) {
            return self.branches.append(&mut branch.children);
        }
        describe::explain_icon(&mut branch, element, kind);
        if kind == Kind::Repeated {
            let likes = self.open.last().and_then(|parent| parent.last_child).map_or(1, |(_, count)| count);
            let is_list = likes + likes_after(element).take(2).count() >= 3 && !self.within().pointed_at;
            branch.line.marks.set(Marks::OFFERED, is_list && branch.is_like_a_record());
        } else if element.children().any(|cell| cell.is(&name!("th"))) {
            branch.line.marks -= Marks::OFFERED;
        }
        let lifted = if self.depth >= MAX_DEPTH { std::mem::take(&mut branch.children) } else { Vec::new() };
        self.branches.push(branch);
        self.branches.extend(lifted);
    }

    /// A checkbox or a file input that cannot be seen, for which the page may have drawn a substitute.
    fn hidden_input(&mut self, input: Node<'d>) {
        let flags = input.facts().flags;
        let is_laid_out = !flags.intersects(Flags::UNRENDERED | Flags::CONCEALED | Flags::COLLAPSED);
        let has_label = self.names.semantics.labels_of(input).iter().any(|label| is_any_seen(*label));
        let parent = input.parent().filter(|parent| is_shown(*parent) && parent.index() > 0);
        if let Some(parent) = parent.filter(|_| !has_label && (is_laid_out || input_type(input) == "file")) {
            self.stand_in(input, parent, None);
        }
    }

    /// Gives a hidden input a line where its substitute is. That of a code editor has the editor's text.
    fn stand_in(&mut self, input: Node<'d>, substitute: Node<'d>, text: Option<String>) {
        if self.stand_ins.insert(input.index()) {
            self.run.flush(false, &mut self.branches);
            let kind = if text.is_some() { Kind::Field } else { Kind::Command };
            let role = self.names.semantics.role(input);
            let mut branch = self.names.branch(input, role, kind, text.as_deref().map(controls::verbatim));
            describe::explain_icon(&mut branch, input, kind);
            let measured = [input, substitute].into_iter().chain(substitute.descendants().take(20));
            branch.line.place = measured.map(|node| Place::of(node.facts().flags)).min().unwrap_or(Place::Below);
            self.branches.push(branch);
        }
    }

    fn within(&self) -> Within {
        self.open.last().map(|open| open.within).unwrap_or_default()
    }
}

fn cover(branch: &mut Branch) {
    branch.line.place = Place::Covered;
    branch.children.iter_mut().for_each(cover);
}
