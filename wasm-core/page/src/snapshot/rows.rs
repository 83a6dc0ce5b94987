//! Makes one line of a row's texts, with its controls beneath.

use foldhash::HashMap;

use super::{
    icons,
    line::{GAP, Line, Marks, Place, Spare, TEXT, is_label},
    prune::Branch,
    run,
};
use crate::tokens;

/// In bytes. A box that says more is read better line by line.
const LONGEST_ROW: usize = 400;
const MOST_CELLS: usize = 10;
const MOST_CONTROLS: usize = 14;
/// A list is long from this many rows on, if each has `MANY_CONTROLS` that the others have too.
const MANY_ROWS: usize = 8;
const MANY_CONTROLS: usize = 3;
/// In tokens, for the name of a control that stands in a cell.
const NAME_IN_CELL: usize = 8;

/// A box that is one of several alike, and has no role.
pub const GROUP: &str = "group";

impl Branch {
    /// Moves the texts among its children up into its own line. Returns whether they were few enough.
    pub fn gather(&mut self) -> bool {
        let texts = || self.children.iter().filter(|child| child.is_passive());
        let is_prose = texts().any(|text| text.line.marks.contains(Marks::FLOWS));
        let is_long = texts().map(|text| text.line.words().len()).sum::<usize>() > LONGEST_ROW;
        // A text between fields belongs to one of them, and one between rows heads the next.
        let is_anchor = |child: &Self| child.is_field() || !child.children.is_empty();
        let last_text = self.children.iter().rposition(Self::is_passive).unwrap_or(0);
        let is_ordered = self.children[..last_text].iter().any(is_anchor);
        let holds_rows = self.line.target.is_none()
            && (texts().filter(|text| text.line.text.contains(GAP)).count() > 1 || texts().count() > MOST_CELLS);
        if is_prose || is_long || is_ordered || holds_rows || self.children.len() - texts().count() > MOST_CONTROLS {
            return false;
        }

        let title = self.title_position().filter(|_| self.line.name.is_empty());
        let mut cells: Vec<Line<usize>> = Vec::new();
        for (index, child) in std::mem::take(&mut self.children).into_iter().enumerate() {
            if !child.is_passive() {
                self.children.push(child);
            } else if title == Some(index) {
                self.line.name = icons::words_of(child.line.words()).to_owned();
                self.adopt_spares(&child.line, true);
            } else {
                cells.push(child.line);
            }
        }
        let says_nothing = |cell: &Line<usize>| {
            let words = cell.words();
            let is_avatar = |name: &str| icons::are_initials_of(words, name);
            let is_bare = self.line.name.is_empty() && cells.len() == 1;
            (icons::is_ornament(words) && !is_bare)
                || words == self.line.name
                || is_avatar(&self.line.name)
                || cells.iter().any(|other| is_avatar(other.words()))
        };
        let kept: Vec<&Line<usize>> = cells.iter().filter(|cell| !says_nothing(cell)).collect();
        self.line.text = kept.iter().map(|cell| cell.words()).collect::<Vec<_>>().join(GAP);
        kept.into_iter().for_each(|cell| self.adopt_spares(cell, false));
        true
    }

    /// Names a box that is too full for one line by the words that head it, as those of a board's column do.
    pub fn take_heading(&mut self) -> bool {
        let is_title = |first: &Self| first.line.is_text() && is_label(&first.line.text) && first.line.marks.is_empty();
        let has_title = self.children.first().is_some_and(is_title);
        if has_title {
            let title = self.children.remove(0).line;
            self.adopt_spares(&title, true);
            self.line.name = title.text;
        }
        has_title
    }

    /// Makes a line of a table's cells, each given with its column. A control stands in its cell as `[its name]`.
    pub fn gather_cells(&mut self, cells: Vec<(usize, Vec<Self>)>) {
        let has_text = cells.iter().flat_map(|(_, content)| content).any(Self::is_passive);
        let mut columns: Vec<String> = Vec::new();
        for (column, content) in cells {
            columns.resize(columns.len().max(column), String::new());
            let mut words = Vec::new();
            for piece in content {
                if piece.is_passive() {
                    words.push(piece.line.words().replace('|', "\\|"));
                    self.adopt_spares(&piece.line, false);
                    continue;
                }
                // What comes and goes with the pointer must not change the row.
                if words.is_empty() || piece.line.role == "link" {
                    let name = tokens::clip(piece.line.label(), NAME_IN_CELL);
                    let cut = if name.len() < piece.line.label().len() { "…" } else { "" };
                    words.push(format!("[{}{cut}]", name.replace('|', "\\|")));
                }
                self.children.push(piece);
            }
            columns.push(words.join(" "));
        }
        while columns.pop_if(|last| last.is_empty()).is_some() {}
        let text =
            if has_text { columns.join(GAP).replace("|  |", "| |").replace("|  |", "| |") } else { String::new() };
        let mut chunks = run::chunks(text.trim_start()).map(str::to_owned);
        self.line.text.extend(chunks.next());
        let rest = chunks.map(|text| Self::leaf(Line { text, ..Line::new(TEXT, self.line.place) }));
        self.children.splice(..0, rest);
    }

    /// Whether it could be a row that a script opens. A label with its figure, or a setting, is none.
    pub fn is_like_a_record(&self) -> bool {
        let cells: Vec<&str> = self.line.text.split(GAP).collect();
        match cells[..] {
            _ if !self.children.is_empty() => cells.len() >= 2 && !self.children.iter().any(Self::is_field),
            [only] => is_label(only),
            [label, value] => is_label(label) && is_label(value) && value.starts_with(char::is_alphabetic),
            _ => true,
        }
    }

    /// The text that a person would call the row by: not an icon, an avatar's letters or a count.
    fn title_position(&self) -> Option<usize> {
        let is_title = |child: &Self| {
            let words = child.line.words();
            let is_named = child.line.role != "img" && !child.line.name.is_empty() && !child.is_checkable();
            let can_be = child.is_passive() && child.line.role != "img" || is_named && child.is_link();
            let is_avatar = words.chars().count() < 3 && icons::are_initials(words);
            can_be && words.contains(char::is_alphabetic) && !is_avatar
        };
        let first_text =
            || self.children.iter().position(|child| child.is_passive() && !icons::is_glyph(child.line.words()));
        self.children.iter().position(is_title).or_else(first_text).filter(|&at| self.children[at].is_passive())
    }

    /// Keeps the element of each text within reach of `find`. The title's stands for the whole line.
    fn adopt_spares(&mut self, cell: &Line<usize>, is_title: bool) {
        let spares = &mut self.line.spares;
        for (index, spare) in cell.spares.iter().enumerate() {
            if index == 0 && (is_title || spares.is_empty()) {
                spares.retain(|spare| !spare.text.is_empty());
                spares.insert(0, Spare { text: String::new(), target: spare.target });
            }
            if is_label(spare.words(cell)) {
                spares.push(Spare { text: spare.words(cell).to_owned(), target: spare.target });
            }
        }
    }

    pub fn is_field(&self) -> bool {
        matches!(self.line.role, "textbox" | "searchbox" | "spinbutton" | "slider" | "combobox" | "radio")
    }

    pub fn is_checkable(&self) -> bool {
        matches!(self.line.role, "checkbox" | "switch")
    }

    fn is_link(&self) -> bool {
        matches!(self.line.role, "link" | "generic") && !self.line.marks.contains(Marks::ON_HOVER)
    }
}

/// Looks at each list as a whole, which its rows could not do one by one.
pub fn compare(siblings: &mut Vec<Branch>) {
    siblings.iter_mut().for_each(|branch| compare(&mut branch.children));
    let mut rows_with: HashMap<(&str, String), usize> = HashMap::default();
    for row in siblings.iter() {
        let mut labels: Vec<_> = row.children.iter().filter_map(common_label).collect();
        labels.sort();
        labels.dedup();
        labels.into_iter().for_each(|label| *rows_with.entry(label).or_default() += 1);
    }
    let rows_sharing =
        |control: &Branch| common_label(control).and_then(|label| rows_with.get(&label).copied()).unwrap_or(0);

    for mut row in std::mem::take(siblings) {
        let is_bare = row.line.role == GROUP && row.line.target.is_none() && row.line.words().is_empty();
        if is_bare && row.children.iter().all(|control| rows_sharing(control) < 2) {
            siblings.append(&mut row.children);
            continue;
        }
        if row.children.iter().filter(|control| rows_sharing(control) >= MANY_ROWS).count() >= MANY_CONTROLS {
            row.pack(|control| rows_sharing(control) >= 2 || control.line.marks.contains(Marks::ON_HOVER));
        }
        siblings.push(row);
    }
}

impl Branch {
    fn pack(&mut self, is_common: impl Fn(&Self) -> bool) {
        self.line.marks |= Marks::CLIPPED;
        for control in self.children.iter_mut().filter(|child| common_label(child).is_some() && is_common(child)) {
            control.line.marks |= Marks::PACKED;
        }
        // Together, and with those that show on hover last.
        self.children.sort_by_key(|child| {
            let marks = child.line.marks;
            (marks.contains(Marks::PACKED), marks.contains(Marks::PACKED | Marks::ON_HOVER))
        });
        let place = self.line.place;
        self.children
            .iter_mut()
            .filter(|child| child.line.place < Place::Unlisted)
            .for_each(|child| child.line.place = place);
    }
}

/// What a simple control has in common with the same control of another row.
fn common_label(control: &Branch) -> Option<(&'static str, String)> {
    let line = &control.line;
    let is_simple = line.target.is_some() && control.children.is_empty() && line.text.chars().count() <= 12;
    let label = if control.is_checkable() { "" } else { line.label() };
    (is_simple && !control.is_field()).then(|| (line.role, label.to_owned()))
}
