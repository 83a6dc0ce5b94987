//! Turns the values that a task took from its request into named inputs.

use std::ops::Range;

use gannet_protocol::{
    placeholder::{self, HIDDEN},
    routine::{Inputs, Step, Target, template},
};
use url::Url;

use super::{
    picking::{QUOTES, SMALL_WORDS, is_quoted},
    words,
};

/// A shorter value stands in other texts by chance.
const SHORTEST: usize = 3;

pub struct Naming<'r> {
    request: &'r str,
    pub inputs: Inputs,
    pub secrets: Vec<String>,
    /// A repair keeps the inputs that the routine has.
    is_closed: bool,
    /// Each input that a field has taken, with that field.
    fields: Vec<(String, String)>,
}

impl<'r> Naming<'r> {
    pub fn new(request: &'r str) -> Self {
        Self { request, inputs: Inputs::new(), secrets: Vec::new(), is_closed: false, fields: Vec::new() }
    }

    pub fn closed(request: &'r str, inputs: Inputs, secrets: Vec<String>) -> Self {
        Self { inputs, secrets, is_closed: true, ..Self::new(request) }
    }

    /// Call this for all steps first, since a value may be typed before the row that it picks is reached.
    pub fn note_picks(&mut self, picks: &[String], steps: &[&Step]) {
        for value in picks {
            let typed = steps.iter().find(|step| entered(step).is_some_and(|text| words::are_same(text, value)));
            let field = typed.filter(|step| !is_search(step)).and_then(|step| step.on.as_ref());
            self.name(value, field.map(label_of));
        }
    }

    /// Gives the step its inputs. `picks` are those of its own elements.
    pub fn apply(&mut self, step: &mut Step, picks: &[String], start: &Url) {
        let field = step.on.as_ref().map_or("answer", label_of).to_owned();
        let own = entered(step).map(str::to_owned).and_then(|text| self.input_for(&text, &field, step));
        let label = step
            .on
            .as_ref()
            .filter(|on| !on.picked && matches!(&*step.tool, "type" | "select"))
            .map(|on| template::literal(&on.locator.name));
        step.edit_texts(&mut |text| *text = self.templated(text, picks));
        if let Some((Target { locator, .. }, label)) = step.on.as_mut().zip(label) {
            locator.name = label;
        }
        if let Some(name) = own {
            let argument = if step.tool == "select" { "option" } else { "text" };
            step.arguments.insert(argument.into(), template::slot(&name).into());
        }
        if let Some(url) = step.argument("url").and_then(|url| Url::parse(url).ok()) {
            step.arguments.insert("url".into(), self.address(&url, start).into());
        }
    }

    /// Each value as its input. Of short ones, only the `picks`.
    pub fn templated(&self, text: &str, picks: &[String]) -> String {
        let mut places = Vec::new();
        for (name, value) in self.inputs.iter().filter(|(_, value)| !value.is_empty()) {
            let is_telling = value.chars().count() >= SHORTEST || picks.contains(value);
            let is_it = |at: &Range<usize>| words::are_same(&text[at.clone()], value);
            let whole = text
                .match_indices(value.as_str())
                .map(|(at, _)| at..at + value.len())
                .filter(|_| words::list(value).concat().len() < value.len());
            let is_apart = |at: &Range<usize>| {
                !text[..at.start].ends_with(char::is_alphanumeric) && !text[at.end..].starts_with(char::is_alphanumeric)
            };
            let found = words::places(text, value).into_iter().filter(is_it).chain(whole.filter(is_apart));
            places.extend(found.filter(|_| is_telling).map(|at| (at, name)));
        }
        places.sort_by_key(|(at, _)| (at.start, std::cmp::Reverse(at.end)));
        let (mut templated, mut end) = (String::new(), 0);
        for (at, name) in places {
            if at.start >= end {
                templated += &(template::literal(&text[end..at.start]) + &template::slot(name));
                end = at.end;
            }
        }
        templated + &template::literal(&text[end..])
    }

    /// The same for a card's text, where a field may hold just a short value.
    pub fn templated_whole(&self, text: &str, picks: &[String]) -> String {
        self.known(text).map_or_else(|| self.templated(text, picks), |name| template::slot(&name))
    }

    /// The input that this text of a field is, if any. Values within a longer text get theirs too.
    fn input_for(&mut self, text: &str, field: &str, step: &Step) -> Option<String> {
        if text == HIDDEN || placeholder::numbers_in(text).next().is_some() {
            let known = self.secrets.iter().find(|name| self.inputs[*name] == text && text != HIDDEN).cloned();
            return known.or_else(|| {
                let name = self.add(Some(field).filter(|it| !it.is_empty()).unwrap_or("password"), text);
                self.secrets.push(name.clone());
                Some(name)
            });
        }
        // A search takes a whole name as well as its beginning.
        let is_part = |value: &String| {
            is_search(step) && text.len() >= SHORTEST && value.to_lowercase().contains(&text.to_lowercase())
        };
        let longer = self.inputs.iter().find(|(_, value)| is_part(value) && !words::are_same(value, text));
        if let Some((name, _)) = longer {
            return Some(name.clone());
        }
        let times = words::places(self.request, text).len();
        let taken = self.fields.iter().filter(|(name, other)| self.inputs[name] == text && other != field).count();
        let name = match times {
            0 if !self.is_date_of_request(text) && self.known(text).is_none() => {
                let quoted =
                    self.request.split(QUOTES).filter(|it| is_quoted(self.request, it) && words::has(text, it));
                quoted.for_each(|value| drop(self.name(value, None)));
                return None;
            }
            // As in "2 adults and 2 children".
            2.. if (1..times).contains(&taken) && !self.is_closed => self.add(field, text),
            _ => self.name(text, Some(field))?,
        };
        self.fields.push((name.clone(), field.to_owned()));
        Some(name)
    }

    /// A date field takes `2027-03-09` for "9 March".
    fn is_date_of_request(&self, text: &str) -> bool {
        let parts: Vec<&str> = text.split('-').collect();
        matches!(parts[..], [year, _, day] if year.len() == 4 && [day, day.trim_start_matches('0')].iter().any(|day| words::has(self.request, day)))
    }

    fn address(&mut self, url: &Url, start: &Url) -> String {
        let mut part = |encoded: &str, name: Option<&str>| {
            let value =
                percent_encoding::percent_decode_str(&encoded.replace('+', " ")).decode_utf8_lossy().into_owned();
            let is_value = name.is_some() || value.contains(|it: char| it.is_ascii_digit());
            let input = self
                .known(&value)
                .or_else(|| (is_value && words::has(self.request, &value)).then(|| self.name(&value, name))?);
            input.map_or_else(|| template::literal(encoded), |input| template::slot(&input))
        };
        let mut address =
            if url.origin() == start.origin() { String::new() } else { url.origin().ascii_serialization() };
        address += &url.path().split('/').map(|segment| part(segment, None)).collect::<Vec<_>>().join("/");
        if let Some(query) = url.query() {
            let mut pair = |pair: &str| {
                pair.split_once('=')
                    .map_or(pair.to_owned(), |(name, value)| format!("{name}={}", part(value, Some(name))))
            };
            address += &format!("?{}", query.split('&').map(&mut pair).collect::<Vec<_>>().join("&"));
        }
        let fragment = url
            .fragment()
            .map(|fragment| fragment.split('/').map(|segment| part(segment, None)).collect::<Vec<_>>().join("/"));
        fragment.map_or(address.clone(), |fragment| format!("{address}#{fragment}"))
    }

    fn known(&self, value: &str) -> Option<String> {
        self.inputs
            .iter()
            .find(|(_, known)| !value.is_empty() && words::are_same(known, value))
            .map(|(name, _)| name.clone())
    }

    fn name(&mut self, value: &str, field: Option<&str>) -> Option<String> {
        let noun = words::places(self.request, value).first().and_then(|at| noun_beside(self.request, at));
        let hint = field
            .filter(|field| field.chars().count() > 1)
            .map(str::to_owned)
            .or(noun)
            .unwrap_or_else(|| "item".into());
        self.known(value).or_else(|| (!self.is_closed).then(|| self.add(&hint, value)))
    }

    fn add(&mut self, hint: &str, value: &str) -> String {
        let stem =
            Some(words::list(hint)).filter(|words| words.len() <= 3).unwrap_or_else(|| vec!["text".into()]).join("_");
        let stem = if stem.starts_with(char::is_alphabetic) && stem != "secret" { stem } else { "value".to_owned() };
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
        let name = names.find(|name| !self.inputs.contains_key(name)).unwrap_or(stem.clone());
        self.inputs.insert(name.clone(), value.to_owned());
        name
    }
}

/// The text or the option that a step enters.
pub fn entered(step: &Step) -> Option<&str> {
    step.argument("text").or(step.argument("option")).filter(|_| step.tool != "wait")
}

/// A field with no name goes by the words beside it.
fn label_of(Target { locator, picked, .. }: &Target) -> &str {
    locator.row.first().filter(|_| locator.name.is_empty() && !picked).unwrap_or(&locator.name)
}

/// "The invoice INV-3" is an invoice, and so is "the INV-3 invoice".
fn noun_beside(request: &str, at: &Range<usize>) -> Option<String> {
    let is_noun = |word: &&str| {
        word.chars().all(char::is_lowercase)
            && (*word == "from" || !words::is_any(word, SMALL_WORDS))
            && !words::is_any(word, "both|all|only")
    };
    // The first word is the verb.
    let mut before =
        request[..at.start].trim_end_matches(QUOTES).split_whitespace().skip(1).collect::<Vec<_>>().into_iter().rev();
    let before = before.find(|word| !words::is_any(word, "the|a|an|named|called|titled")).filter(is_noun);
    let after = request[at.end..]
        .trim_start_matches(QUOTES)
        .strip_prefix(' ')
        .and_then(|rest| rest.split([' ', '.', ',']).next());
    before.or(after.filter(|word| *word != "from").filter(is_noun)).filter(|word| !word.is_empty()).map(str::to_owned)
}

fn is_search(step: &Step) -> bool {
    let is_it = |on: &Target| {
        matches!(&*on.locator.role, "searchbox" | "combobox") || words::has_any(&on.locator.name, "search|filter|find")
    };
    step.tool == "type" && step.on.as_ref().is_some_and(is_it)
}
