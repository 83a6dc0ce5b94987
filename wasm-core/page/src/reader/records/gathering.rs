//! Gathers a list over its pages. Whoever has the page does what it says next, and hands it what is there then.

use std::collections::{HashMap, HashSet};

use url::Url;

use super::{Listing, Record, Shape, Table, columns, sections};

pub const MOST_PAGES: usize = 100;
pub const MOST_ROWS: usize = 10_000;
/// Screens that are scrolled through with nothing new in them.
const MOST_IDLE_SCROLLS: usize = 40;

#[derive(Debug, Clone, PartialEq)]
pub enum Next {
    Open(Url),
    /// The last button with this label.
    Press(String),
    /// By one screen, since some lists hold only the rows that are in view.
    Scroll,
    Stop,
}

pub struct Gathering {
    pages: usize,
    turned: usize,
    /// On an endless page, so many rows count as one page.
    first_length: usize,
    idle: usize,
    shape: Shape,
    records: Vec<Record>,
    /// How many of each were there at once, at most.
    known: HashMap<Content, usize>,
    visited: HashSet<Url>,
    last: Next,
    has_more: bool,
}

/// The texts and links of a record.
type Content = Vec<(String, Option<String>)>;

impl Gathering {
    pub fn new(pages: usize) -> Self {
        let (turned, first_length, idle, shape, records, known, visited, has_more) = Default::default();
        let pages = pages.clamp(1, MOST_PAGES);
        Self { pages, turned, first_length, idle, shape, records, known, visited, last: Next::Stop, has_more }
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// `has_moved` is false after a scroll that met the end of the page.
    pub fn add(&mut self, listing: Option<Listing>, has_moved: bool) -> Next {
        self.has_more = false;
        self.last = listing.map_or(Next::Stop, |listing| self.take(listing, has_moved));
        self.last.clone()
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// Whether the list goes on past the pages that were asked for.
    pub fn has_more(&self) -> bool {
        self.has_more
    }

    pub fn table(&self) -> Option<Table> {
        (!self.is_empty()).then(|| columns::table(&self.records))
    }

    fn take(&mut self, Listing { url, mut records, next, more }: Listing, has_moved: bool) -> Next {
        if self.records.is_empty() {
            (self.shape, self.first_length) = (Shape::of(&records), records.len());
        }
        self.drop_known(&mut records);
        self.visited.extend(url);
        let is_new = !records.is_empty();
        self.records.extend(records);
        self.idle = if is_new { 0 } else { self.idle + 1 };

        let was_scrolled = self.last == Next::Scroll;
        self.turned += usize::from(is_new && !was_scrolled);
        let most = if was_scrolled { (self.pages * self.first_length).min(MOST_ROWS) } else { MOST_ROWS };
        let is_full = self.turned >= self.pages || self.records.len() >= most;
        let onward = next.filter(|next| !self.visited.contains(next)).map(Next::Open).or(more.map(Next::Press));
        self.has_more = is_full && (onward.is_some() || self.records.len() > most);
        self.records.truncate(most);
        match onward {
            _ if is_full => Next::Stop,
            Some(onward) if is_new || was_scrolled => onward,
            None if self.turned == 1 && (is_new || (has_moved && self.idle < MOST_IDLE_SCROLLS)) => Next::Scroll,
            _ => Next::Stop,
        }
    }

    /// A page that has grown has its old rows still. On another page, only a link shows a row to be the same thing.
    fn drop_known(&mut self, records: &mut Vec<Record>) {
        let content = |record: &Record| {
            let own = record.iter().filter(|field| field.place != sections::PLACE);
            own.map(|field| (field.text.clone(), field.link.clone())).collect::<Content>()
        };
        let is_known = |record: &Record| self.known.contains_key(&content(record));
        let is_another_page = match self.last {
            Next::Open(_) => !records.iter().all(is_known),
            Next::Press(_) => !records.first().is_some_and(is_known),
            Next::Scroll | Next::Stop => false,
        };
        let mut here = HashMap::<Content, usize>::new();
        records.retain(|record| {
            let content = content(record);
            let earlier = self.known.get(&content).copied().unwrap_or(0);
            let count = *here.entry(content).and_modify(|count| *count += 1).or_insert(1);
            count > earlier || (is_another_page && record.iter().all(|field| field.link.is_none()))
        });
        for (content, count) in here {
            self.known.entry(content).and_modify(|most| *most = count.max(*most)).or_insert(count);
        }
    }
}
