//! Counts the items of a Word document's lists.

use std::collections::HashMap;

use roxmltree::Node;

use crate::package::Xml;

const DEPTHS: usize = 9;
const LONGEST_PATTERN: usize = 100;

#[derive(Default)]
pub struct Numbering<'x> {
    /// By list and depth. Bullets have none.
    levels: HashMap<(&'x str, usize), Level<'x>>,
    counts: HashMap<(&'x str, usize), u32>,
}

struct Level<'x> {
    start: u32,
    format: &'x str,
    /// Such as `%1.%2`.
    pattern: Option<&'x str>,
}

impl<'x> Numbering<'x> {
    pub fn of(root: Node<'x, 'x>) -> Self {
        let kinds: HashMap<_, _> = root.all("abstractNum").map(|kind| (kind.attr("abstractNumId"), kind)).collect();
        let mut levels = HashMap::new();
        for list in root.all("num") {
            let Some((id, kind)) = list.attr("numId").zip(kinds.get(&list.value("abstractNumId"))) else { continue };
            for level in kind.all("lvl").filter(|level| !matches!(level.value("numFmt"), Some("bullet" | "none"))) {
                let changed = list.all("lvlOverride").find(|changed| changed.attr("ilvl") == level.attr("ilvl"));
                let start = changed.and_then(|changed| changed.value("startOverride")).or(level.value("start"));
                let start = start.and_then(|start| start.parse().ok()).unwrap_or(1);
                let depth = level.attr("ilvl").and_then(|depth| depth.parse().ok()).unwrap_or(0);
                let pattern = level.value("lvlText").filter(|pattern| pattern.len() < LONGEST_PATTERN);
                levels.insert((id, depth), Level { start, format: level.value("numFmt").unwrap_or_default(), pattern });
            }
        }
        Self { levels, ..Self::default() }
    }

    /// The label of the list's next item. The lists within it begin anew.
    pub fn next(&mut self, list: &'x str, depth: usize) -> Option<String> {
        for below in depth.saturating_add(1)..DEPTHS {
            self.counts.remove(&(list, below));
        }
        let level = self.levels.get(&(list, depth))?;
        self.counts.entry((list, depth)).and_modify(|count| *count = count.saturating_add(1)).or_insert(level.start);
        let number = |depth| {
            let level = self.levels.get(&(list, depth))?;
            Some(written(self.counts.get(&(list, depth)).copied().unwrap_or(level.start), level.format))
        };
        let Some(pattern) = level.pattern else { return Some(number(depth)? + ".") };
        let fill = |label: String, at| label.replace(&format!("%{}", at + 1), &number(at).unwrap_or_default());
        Some((0..DEPTHS).fold(pattern.to_owned(), fill))
    }
}

pub fn written(number: u32, format: &str) -> String {
    let lower = match (format, number as usize) {
        ("lowerLetter" | "upperLetter", count @ 1..=260) => {
            char::from(b'a' + ((count - 1) % 26) as u8).to_string().repeat(count.div_ceil(26))
        }
        ("chicago", count @ 1..=40) => ["*", "†", "‡", "§"][(count - 1) % 4].repeat(count.div_ceil(4)),
        ("lowerRoman" | "upperRoman", count @ 1..1000) => {
            let hundreds = ["", "c", "cc", "ccc", "cd", "d", "dc", "dcc", "dccc", "cm"];
            let tens = ["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"];
            let ones = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
            [hundreds[count / 100], tens[count / 10 % 10], ones[count % 10]].concat()
        }
        _ => number.to_string(),
    };
    if format.starts_with("upper") { lower.to_uppercase() } else { lower }
}
