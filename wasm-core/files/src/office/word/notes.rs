//! Numbers footnotes or endnotes as Word prints them: in the order of their marks, whatever their ids.

use std::collections::HashMap;

use roxmltree::Node;

use super::numbering::written;
use crate::{office::tree::is_set, package::Xml};

pub struct Notes<'x> {
    /// The element that holds the rules for this kind of note.
    properties: &'static str,
    document_rules: Rules<'x>,
    section_rules: Rules<'x>,
    count: u32,
    /// The id and the mark of each note that the text refers to, in its order.
    cited: Vec<(&'x str, String)>,
    places: HashMap<&'x str, usize>,
}

#[derive(Clone, Copy)]
struct Rules<'x> {
    format: &'x str,
    start: u32,
    restarts: bool,
}

impl<'x> Notes<'x> {
    pub fn footnotes(settings: Node<'x, 'x>) -> Self {
        Self::new("footnotePr", "decimal", settings)
    }

    pub fn endnotes(settings: Node<'x, 'x>) -> Self {
        Self::new("endnotePr", "lowerRoman", settings)
    }

    pub fn begin_section(&mut self, section: Node<'x, 'x>) {
        self.section_rules = self.document_rules.changed_by(section.child(self.properties));
        if self.section_rules.restarts {
            self.count = 0;
        }
    }

    /// The mark to print. It is empty if the author typed one, which takes no number.
    pub fn cite(&mut self, reference: Node<'x, 'x>) -> &str {
        let id = reference.attr("id").unwrap_or_default();
        let place = *self.places.entry(id).or_insert_with(|| {
            let mut mark = String::new();
            if !is_set(reference.attr("customMarkFollows")) {
                let Rules { format, start, .. } = self.section_rules;
                mark = format!("[{}]", written(start.saturating_add(self.count), format));
                self.count += 1;
            }
            self.cited.push((id, mark));
            self.cited.len() - 1
        });
        &self.cited[place].1
    }

    /// The notes of this part that have been cited, each with its mark.
    pub fn cited_in(&self, part: Node<'x, 'x>) -> Vec<(Node<'x, 'x>, String)> {
        let notes: HashMap<_, _> = part.children().filter_map(|note| Some((note.attr("id")?, note))).collect();
        self.cited.iter().filter_map(|(id, mark)| Some((*notes.get(id)?, mark.clone()))).collect()
    }

    fn new(properties: &'static str, format: &'static str, settings: Node<'x, 'x>) -> Self {
        let rules = Rules { format, start: 1, restarts: false }.changed_by(settings.child(properties));
        Self {
            properties,
            document_rules: rules,
            section_rules: rules,
            count: 0,
            cited: Vec::new(),
            places: HashMap::new(),
        }
    }
}

impl<'x> Rules<'x> {
    /// Where pages end is not known, so notes that begin anew on each are numbered through.
    fn changed_by(self, properties: Option<Node<'x, 'x>>) -> Self {
        let value = |name| properties?.value(name);
        Self {
            format: value("numFmt").unwrap_or(self.format),
            start: value("numStart").and_then(|start| start.parse().ok()).unwrap_or(self.start),
            restarts: value("numRestart").map_or(self.restarts, |when| when == "eachSect"),
        }
    }
}
