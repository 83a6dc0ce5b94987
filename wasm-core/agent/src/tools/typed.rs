//! Notices when a page takes back what was typed. Some show it until they next draw themselves.

use gannet_page::Ref;

use super::observing::Observation;

#[derive(Default)]
pub struct Typed(Vec<Entry>);

struct Entry {
    field: Ref,
    url: String,
    before: String,
    /// The field has been seen to hold something else since.
    has_changed: bool,
}

impl Typed {
    /// Call this before typing. A field that was empty is not followed, as many are emptied once they are read.
    pub fn note(&mut self, field: Ref, page: &Observation) {
        self.0.retain(|entry| entry.field != field && entry.url == page.state.url);
        let before = page.snapshot.value_of(field).filter(|value| !value.is_empty()).map(str::to_owned);
        self.0.extend(before.map(|before| Entry { field, url: page.state.url.clone(), before, has_changed: false }));
    }

    /// A line for each field that has gone back to its old value.
    pub fn undone_in(&mut self, page: &Observation) -> String {
        self.0.retain(|entry| entry.url == page.state.url);
        let is_undone = |entry: &mut Entry| {
            let holds_old = page.snapshot.value_of(entry.field).map(|value| value == entry.before);
            entry.has_changed |= holds_old == Some(false);
            entry.has_changed && holds_old == Some(true)
        };
        let line = |entry: Entry| {
            format!(
                "\n[note] {} is back to what it held before you typed: the page has used your text, or ignored it.",
                entry.field
            )
        };
        self.0.extract_if(.., is_undone).map(line).collect()
    }
}
