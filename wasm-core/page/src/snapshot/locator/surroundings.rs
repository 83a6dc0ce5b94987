//! What tells an element from its namesakes: the words of its row, and then its attributes.

use std::sync::Arc;

use foldhash::HashMap;

use super::Locator;
use crate::{
    Document,
    aria::{input_type, tidy},
    document::{Node, name},
    facts::Flags,
    snapshot::{controls, imitation, kind::is_editable, sight::HIDDEN},
};

/// In nodes. A larger box is a part of the page, not a row.
const LARGEST_ROW: usize = 300;
const HIGHEST_CLIMB: usize = 10;
const MOST_CELLS: usize = 16;
/// In bytes.
const LONGEST_CELL: usize = 100;
/// How many nodes away the words beside a control are looked for.
const REACH: usize = 30;

pub struct Surroundings<'d> {
    document: &'d Document,
    /// By the index of their box.
    cells: HashMap<usize, Arc<[String]>>,
}

impl<'d> Surroundings<'d> {
    pub fn new(document: &'d Document) -> Self {
        Self { document, cells: HashMap::default() }
    }

    /// Completes `common` for each of the elements that it describes, which are in document order.
    pub fn tell_apart(&mut self, elements: &[Node<'d>], common: &Locator) -> Vec<Locator> {
        let mut locators = Vec::with_capacity(elements.len());
        for (index, &element) in elements.iter().enumerate() {
            let neighbours = [index.checked_sub(1), Some(index + 1)].map(|at| elements.get(at?).copied());
            let (row, is_listed) = match neighbours {
                _ if is_pane(element) => (element, false),
                [None, None] => self.row_of_only(element),
                _ => (own_box(element, neighbours), true),
            };
            let mut cells = if is_pane(element) { Arc::default() } else { self.cells_of(row) };
            if is_listed && elements.len() > 1 && cells.iter().all(|cell| *cell == common.name) {
                if let Some(in_table) = self.column_and_row(row) {
                    cells = in_table;
                } else if !holds_field(row) {
                    cells = self.words_beside(row, &common.name);
                }
            }
            let mut keys = keys_of(element, row);
            keys.extend(entries_of(row).filter(|_| is_listed && cells.is_empty()));
            locators.push(Locator { row: cells, lead: is_listed.into(), keys, ..common.clone() });
        }
        if elements.len() > 1 {
            measure_leads(&mut locators);
        }
        sift_keys(&mut locators);
        locators
    }

    /// The row of an element that has no namesake, and whether that is part of a list.
    fn row_of_only(&mut self, element: Node<'d>) -> (Node<'d>, bool) {
        let is_item = |node: &Node| {
            // A dialog's backdrop takes a click too.
            let flags = node.facts().flags;
            let is_clickable = flags.intersects(Flags::CLICKABLE | Flags::DRAGGABLE) && !flags.contains(Flags::DIALOG);
            matches!(node.tag_name(), "li" | "tr")
                || matches!(node.attribute(&name!("role")), Some("row" | "listitem"))
                || (is_clickable && node.is(&name!("div")))
        };
        match boxes_around(element).find(is_item) {
            Some(row) => (row, !self.cells_of(row).is_empty() || holds_field(row)),
            None => {
                (boxes_around(element).skip(1).find(|node| !self.cells_of(*node).is_empty()).unwrap_or(element), false)
            }
        }
    }

    /// What a row says, without what its controls hold or are called, since that changes as they are used.
    fn cells_of(&mut self, row: Node<'d>) -> Arc<[String]> {
        let read = || {
            let (mut plain, mut on_buttons) = (Vec::new(), Vec::new());
            let (mut index, mut button_end) = (row.index(), 0);
            let is_form = holds_field(row);
            while index < row.end().min(row.index() + LARGEST_ROW) && plain.len() < MOST_CELLS {
                let node = self.document.node(index);
                let is_apart = holds_value(node) || (index > row.index() && is_open_list(node));
                index = if is_apart { node.end() } else { index + 1 };
                if node.is(&name!("button")) {
                    button_end = node.end();
                }
                // The numbers beside fields are their totals.
                let words = words_of(node).filter(|words| !is_form || words.contains(char::is_alphabetic));
                if node.index() < button_end { &mut on_buttons } else { &mut plain }.extend(words);
            }
            if plain.is_empty() && !is_form { on_buttons.into() } else { plain.into() }
        };
        self.cells.entry(row.index()).or_insert_with(read).clone()
    }

    /// For a cell of a table whose row has a namesake in another cell.
    fn column_and_row(&mut self, cell: Node<'d>) -> Option<Arc<[String]>> {
        let is_row = |node: &Node| node.is(&name!("tr")) || node.attribute(&name!("role")) == Some("row");
        let cells_in = |row: Node<'d>| row.children().filter(|child| child.tag().is_some());
        let row = cell.parent().filter(is_row)?;
        let column = cells_in(row).position(|it| it.index() == cell.index())?;
        let is_table =
            |node: &Node| node.is(&name!("table")) || matches!(node.attribute(&name!("role")), Some("grid" | "table"));
        let head = row.ancestors().find(is_table)?.descendants().find(is_row).filter(|it| it.index() != row.index());
        let title = head.and_then(|head| self.cells_of(cells_in(head).nth(column)?).first().cloned());
        let title = title.unwrap_or_else(|| format!("Column {}", column + 1));
        Some(std::iter::once(title).chain(self.cells_of(row).iter().cloned()).collect())
    }

    /// For controls that stand between their texts, with no box around each pair. Either side could be theirs.
    fn words_beside(&self, row: Node<'d>, own: &str) -> Arc<[String]> {
        let words = |index: usize| words_of(self.document.node(index)).filter(|words| words != own);
        let before = (0..row.index()).rev().take(REACH).find_map(words).unwrap_or_default();
        let after = (row.end()..self.document.node_count()).take(REACH).find_map(words).unwrap_or_default();
        [format!("{before} … {after}")].into()
    }
}

/// The element, then each box around it that could be a row.
fn boxes_around(element: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let is_small =
        |node: &Node| node.end() - node.index() <= LARGEST_ROW && node.tag_name() != "body" && node.index() > 0;
    std::iter::once(element).chain(element.ancestors().take(HIGHEST_CLIMB).take_while(is_small))
}

/// The largest box around the element that holds no namesake, or the nearest that is a row by its markup.
fn own_box<'d>(element: Node<'d>, neighbours: [Option<Node<'d>>; 2]) -> Node<'d> {
    let mut own = element;
    for around in boxes_around(element).take_while(|node| !neighbours.iter().flatten().any(|it| node.contains(*it))) {
        own = around;
        if around.is(&name!("tr")) {
            break;
        }
    }
    own
}

fn words_of(node: Node<'_>) -> Option<String> {
    let text = node.text().filter(|text| text.contains(char::is_alphanumeric))?;
    let is_seen = !node.facts().flags.intersects(HIDDEN | Flags::ICON);
    is_seen.then(|| tidy(&text[..text.floor_char_boundary(LONGEST_CELL)]))
}

fn holds_value(node: Node<'_>) -> bool {
    node.tag().is_some()
        && (node.is(&name!("select"))
            || node.facts().flags.contains(Flags::EDITOR)
            || node.attribute(&name!("role")) == Some("combobox")
            || is_editable(node)
            || imitation::is_dropdown(node))
}

/// What scrolls is known by its place, whatever it shows.
fn is_pane(element: Node<'_>) -> bool {
    element.attribute_named(controls::SCROLL).is_some()
}

/// The choices that a dropdown shows for the moment.
fn is_open_list(node: Node<'_>) -> bool {
    let follows_face = || {
        let first = node.parent().and_then(|parent| parent.children().find(|child| child.tag().is_some()));
        first.is_some_and(|first| first.index() != node.index() && imitation::is_dropdown(first))
    };
    let is_floating_list = || imitation::class_endings(node).any(|word| matches!(word, "menu" | "options" | "list"));
    matches!(node.attribute(&name!("role")), Some("listbox" | "menu")) || (is_floating_list() && follows_face())
}

fn holds_field(row: Node<'_>) -> bool {
    fields_in(row).next().is_some()
}

fn fields_in(row: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let is_field = |node: &Node| !matches!(input_type(*node), "" | "checkbox" | "radio" | "button" | "submit");
    row.descendants().take(LARGEST_ROW).filter(is_field)
}

/// The lines of an order have no words but those in their fields.
fn entries_of(row: Node<'_>) -> impl Iterator<Item = String> {
    let values = fields_in(row).filter_map(controls::value).filter(|value| value.contains(char::is_alphabetic));
    values.map(|value| format!("holds={value:.LONGEST_CELL$}"))
}

fn keys_of(element: Node<'_>, row: Node<'_>) -> Vec<String> {
    let is_key = |name: &str| {
        let is_passing = ["state", "title", "tooltip"].iter().any(|end| name.ends_with(end));
        matches!(name, "id" | "name" | "href") || (name.starts_with("data-") && !is_passing)
    };
    let up_to_row = boxes_around(element).take_while(|node| row.contains(*node));
    let attributes = up_to_row.flat_map(Node::attributes).filter(|(name, value)| is_key(name) && !value.is_empty());
    let mut keys: Vec<String> = attributes.map(|(name, value)| format!("{name}={value}")).collect();
    keys.dedup();
    keys
}

/// Finds how much of each row is needed to tell it from the others, and which rows read just alike.
fn measure_leads(locators: &mut [Locator]) {
    let mut sorted: Vec<(Arc<[String]>, usize)> = locators.iter().map(|it| it.row.clone()).zip(0..).collect();
    sorted.sort();
    let alike: Vec<_> = sorted.chunk_by(|(one, _), (next, _)| one == next).collect();
    for (at, twins) in alike.iter().enumerate() {
        let row = &twins[0].0;
        let shared =
            |other: &&[(Arc<[String]>, usize)]| row.iter().zip(&*other[0].0).take_while(|(a, b)| a == b).count();
        let neighbours = [at.checked_sub(1), Some(at + 1)].into_iter().filter_map(|at| alike.get(at?));
        // A number at the start may be no more than the row's place in the list.
        let first_word = row.iter().position(|cell| cell.contains(char::is_alphabetic)).unwrap_or(0);
        let lead = neighbours.map(shared).max().unwrap_or(0).max(first_word) + 1;
        for (_, index) in *twins {
            let locator = &mut locators[*index];
            (locator.lead, locator.twins) = (lead * locator.lead, twins.len() - 1);
        }
    }
}

/// Keeps the attributes that single an element out, and sets apart those that may be its place in the list.
fn sift_keys(locators: &mut [Locator]) {
    let mut holders: HashMap<String, usize> = HashMap::default();
    // For each attribute without its digits, its numbers from row to row.
    let mut series: HashMap<String, Vec<u64>> = HashMap::default();
    for key in locators.iter().flat_map(|locator| &locator.keys) {
        *holders.entry(key.clone()).or_default() += 1;
        if let Some((stem, number)) = numbered(key) {
            series.entry(stem).or_default().push(number);
        }
    }
    let counts_rows = |key: &String| {
        let is_step = |pair: &[u64]| pair[1].wrapping_sub(pair[0]) <= 1;
        let numbers = numbered(key).and_then(|(stem, _)| series.get(&stem));
        numbers.is_some_and(|numbers| numbers.windows(2).all(is_step) && (numbers.len() > 1 || numbers[0] <= 1))
    };
    for locator in locators {
        let own = std::mem::take(&mut locator.keys).into_iter().filter(|key| holders[key] == 1);
        (locator.ordinals, locator.keys) = own.partition(counts_rows);
    }
}

/// The text around its last number, and that number.
fn numbered(key: &str) -> Option<(String, u64)> {
    let end = key.rfind(|c: char| c.is_ascii_digit())? + 1;
    let before = key[..end].trim_end_matches(|c: char| c.is_ascii_digit());
    Some(([before, &key[end..]].concat(), key[before.len()..end].parse().ok()?))
}
