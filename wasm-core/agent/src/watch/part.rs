//! The part of a page that the user means, and the same part in a later load.

use gannet_page::{
    Document,
    passages::{Passage, passages},
};
use gannet_protocol::routine::{Anchor, Condition, Unreadable};

use super::{clock, number::numbers_in};
use crate::routine::words;

const LABELLED_ADVERTS: &str =
    "ad|advert|advertisement|sponsored|promoted|реклама|anzeige|werbung|publicité|publicidad";
/// What a price's line may gain in a sale.
const SALE_WORDS: &str = "now|was|only|sale|price|save|off|from|today|deal";
/// In lines: how far below its name a price may stand.
const REACH: usize = 6;

pub struct Page {
    pub title: String,
    pub has_sign_in: bool,
    lines: Vec<Passage>,
}

impl Page {
    /// `minute` is that of the hour. A time that never changes is the present once an hour, so each line is
    /// taken in the form that is `known` from an earlier check, if either is.
    pub fn of(document: &Document, minute: u32, known: &[String]) -> Self {
        let is_advert = |line: &Passage| {
            line.text
                .split([':', '·', '|', '–', '—'])
                .next()
                .is_some_and(|start| words::is_any(start, LABELLED_ADVERTS))
        };
        let timeless = |line: Passage| {
            let minutes = std::iter::once(minute)
                .chain((0..60).step_by(2).filter(|_| line.text.contains(':') && !known.is_empty()));
            let mut forms = minutes.map(|minute| clock::without_time(&line.text, line.is_clock, Some(minute)));
            let first = forms.next().unwrap_or_default();
            let text =
                if known.contains(&first) { first } else { forms.find(|form| known.contains(form)).unwrap_or(first) };
            Passage { text, ..line }
        };
        let lines = passages(document).into_iter().filter(|line| !is_advert(line)).map(timeless).collect();
        let title = document.live.as_ref().map(|live| live.title.clone()).unwrap_or_default();
        Self { title, has_sign_in: gannet_page::secrets::has_secret_field(document), lines }
    }

    pub fn anchor(&self, pointed: &str, condition: Condition) -> Result<Anchor, Unreadable> {
        let page = Anchor { title: self.title.clone(), has_sign_in: self.has_sign_in, ..Anchor::default() };
        let at = match (self.line_with(pointed)?, condition) {
            (None, Condition::Changes) => return Ok(page),
            (Some(at), Condition::Changes) if self.lines[at].heading.is_some() => {
                return Ok(Anchor { heading: Some(self.lines[at].text.clone()), ..page });
            }
            // A label's value may stand on a line of its own.
            (Some(at), Condition::Changes) => at + usize::from(self.is_label(at) && at + 1 < self.lines.len()),
            (at, _) => self.line_of_number(at, pointed).ok_or(Unreadable::NoNumber)?,
        };
        let (line, numbers) = (&self.lines[at], numbers_in(&self.lines[at].text));
        let given =
            numbers_in(pointed).into_iter().next().filter(|given| given.is_sum || !numbers.iter().any(|it| it.is_sum));
        let nth =
            numbers.iter().position(|it| given.map_or(it.is_sum && !it.is_aside, |given| given.value == it.value));
        let heading = self.lines[..at].iter().rfind(|it| it.heading.is_some()).map(|it| it.text.clone());
        let shape = words::numberless(&line.text);
        let is_sole =
            self.under(heading.as_deref()).filter(|&near| words::numberless(&self.lines[near].text) == shape).count()
                == 1;
        let has_own_key = self.under(heading.as_deref()).filter(|&near| self.lines[near].key == line.key).count() == 1;
        let key = if has_own_key { line.key.clone() } else { String::new() };
        Ok(Anchor {
            heading,
            shape: Some(shape),
            is_sole,
            label: self.label_of(at),
            key,
            nth: nth.unwrap_or(0),
            ..page
        })
    }

    pub fn part(&self, anchor: &Anchor) -> Result<Vec<&Passage>, Unreadable> {
        let heading = |text: &String| {
            self.lines.iter().position(|it| it.heading.is_some() && it.text == *text).ok_or(Unreadable::Missing)
        };
        Ok(match (&anchor.shape, &anchor.heading) {
            (Some(shape), _) => vec![&self.lines[self.line_like(anchor, shape, |_| true)?]],
            (None, Some(text)) => {
                let (start, is_aside) = (heading(text)?, self.lines[heading(text)?].is_aside);
                let is_within = |it: &&Passage| it.heading.is_none_or(|level| Some(level) > self.lines[start].heading);
                self.lines[start + 1..].iter().take_while(is_within).filter(|it| it.is_aside == is_aside).collect()
            }
            (None, None) => self.lines.iter().filter(|it| !it.is_aside).collect(),
        })
    }

    /// The number that is watched, with its line.
    pub fn number(&self, anchor: &Anchor, limit: f64) -> Result<(f64, &str), Unreadable> {
        let shape = anchor.shape.as_deref().unwrap_or_default();
        // "Shipping €5" must not take the place of a price that has gone.
        let is_alike = |text: &str| {
            words::list(&words::numberless(text))
                .iter()
                .all(|word| words::has(shape, word) || words::is_any(word, SALE_WORDS))
        };
        let text = &self.lines[self.line_like(anchor, shape, is_alike)?].text;
        let numbers = numbers_in(text);
        let number = if words::numberless(text) == shape {
            numbers.get(anchor.nth)
        } else {
            numbers.iter().find(|it| it.is_sum && !it.is_aside)
        };
        Ok((number.ok_or(Unreadable::NoNumber)?.beside(limit), text))
    }

    fn line_like(&self, anchor: &Anchor, shape: &str, may_be_it: impl Fn(&str) -> bool) -> Result<usize, Unreadable> {
        let has_shape = |at: usize| words::numberless(&self.lines[at].text) == shape;
        let has_label = |at: usize| self.label_of(at) == anchor.label;
        let has_key = |at: usize| self.lines[at].key == anchor.key;
        let tests: [&dyn Fn(usize) -> bool; 4] = [
            &|at| has_shape(at) && has_label(at),
            &|at| has_key(at) && (has_shape(at) || (anchor.key.contains(' ') && may_be_it(&self.lines[at].text))),
            &|at| has_shape(at) && anchor.is_sole && shape.contains(char::is_alphabetic),
            &|at| has_label(at) && may_be_it(&self.lines[at].text),
        ];
        let fitting =
            tests.iter().map(|fits| self.under(anchor.heading.as_deref()).filter(|&at| fits(at)).collect::<Vec<_>>());
        match fitting.into_iter().find(|found| !found.is_empty()).as_deref() {
            Some([only]) => Ok(*only),
            Some(_) => Err(Unreadable::Ambiguous),
            None => Err(Unreadable::Missing),
        }
    }

    /// The lines whose nearest heading above is this one.
    fn under(&self, heading: Option<&str>) -> impl Iterator<Item = usize> {
        let mut above = None;
        self.lines.iter().enumerate().filter_map(move |(at, line)| {
            let is_under = above == heading;
            above = if line.heading.is_some() { Some(line.text.as_str()) } else { above };
            is_under.then_some(at)
        })
    }

    fn line_with(&self, pointed: &str) -> Result<Option<usize>, Unreadable> {
        if pointed.trim().is_empty() {
            return Ok(None);
        }
        let rank =
            |line: &Passage| (line.is_aside, words::list(&line.text) != words::list(pointed), line.heading.is_none());
        let mut found: Vec<_> = (0..)
            .zip(&self.lines)
            .filter(|(_, line)| words::has(&line.text, pointed))
            .map(|(at, line)| (rank(line), at))
            .collect();
        found.sort();
        match found[..] {
            [] => Err(Unreadable::Missing),
            [(best, _), (next, _), ..] if best == next => Err(Unreadable::Ambiguous),
            [(_, at), ..] => Ok(Some(at)),
        }
    }

    /// A name may have a number of its own, so a sum of money just below it is preferred.
    fn line_of_number(&self, pointed_at: Option<usize>, pointed: &str) -> Option<usize> {
        let has_sum = |at: &usize| numbers_in(&self.lines[*at].text).iter().any(|it| it.is_sum && !it.is_aside);
        let Some(start) = pointed_at else {
            return (0..self.lines.len()).filter(|&at| !self.lines[at].is_aside).find(has_sum);
        };
        let near = |reach: usize| {
            (start..self.lines.len().min(start + reach))
                .take_while(move |&at| at == start || self.lines[at].heading.is_none())
        };
        let has_more = |at: &usize| {
            numbers_in(&self.lines[*at].text).len() > if *at == start { numbers_in(pointed).len() } else { 0 }
        };
        let is_name = self.lines[start].heading.is_some();
        let own = Some(start)
            .filter(|at| has_sum(at) || (!is_name && has_more(at)) || !pointed.contains(char::is_alphabetic));
        own.or_else(|| near(2).find(has_more).filter(|_| self.is_label(start)))
            .or_else(|| near(REACH).find(has_sum))
            .or_else(|| near(2).find(|at| !numbers_in(&self.lines[*at].text).is_empty()))
    }

    fn is_label(&self, at: usize) -> bool {
        self.lines[at].text.ends_with(':') || matches!(self.lines[at].key.split(' ').next(), Some("dt" | "label"))
    }

    fn label_of(&self, at: usize) -> String {
        self.lines[..at].last().map(|line| words::numberless(&line.text)).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(html: &str, minute: u32, known: &[String]) -> Page {
        Page::of(&gannet_page::html::parse(html, None), minute, known)
    }

    #[test]
    fn an_opening_time_is_no_news_in_the_minute_that_it_looks_like_a_clock() {
        let read = |minute, known: &[String]| page("<p>Opens 9:00 daily", minute, known).lines[0].text.clone();
        for (first, later) in [(0, 30), (30, 0)] {
            let baseline = [read(first, &[])];
            assert_eq!(read(later, &baseline), baseline[0]);
        }
    }

    #[test]
    fn a_neighbours_price_does_not_stand_in_for_one_that_has_gone() {
        let shop = |kettle: &str| page(&format!("<h1>Shop</h1><p>Kettle<p>{kettle}<p>Mug<p>Price: €9"), 0, &[]);
        let anchor = shop("Price: €59").anchor("Kettle", Condition::Below(50.0)).unwrap();
        assert_eq!(shop("Price: €45").number(&anchor, 50.0), Ok((45.0, "Price: €45")));
        assert_eq!(shop("Sold out").number(&anchor, 50.0), Err(Unreadable::Missing));
    }

    #[test]
    fn the_next_cell_is_no_part_of_a_price() {
        let shop = page("<table><tr><td>Kettle<td>$45<td>120 in stock</table>", 0, &[]);
        let anchor = shop.anchor("Kettle", Condition::Below(50.0)).unwrap();
        assert_eq!(shop.number(&anchor, 50.0), Ok((45.0, "Kettle | $45 | 120 in stock")));
    }
}
