//! Seeded changes to a web app that leave it working: other ids and classes, another order, a banner, a slow start.

use std::{
    collections::HashSet,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use crate::Site;

#[derive(Clone, Default)]
pub struct Changes {
    /// 0 changes nothing.
    seed: u64,
    names: HashSet<String>,
}

impl Changes {
    /// `markup` declares the ids and classes. Those that `code` computes, or that `data` holds, must stay.
    pub fn new(seed: u64, markup: &str, code: &str, data: &str) -> Self {
        let values = ["id=\"", "class=\""].into_iter().flat_map(|start| markup.split(start).skip(1));
        let declared = values.flat_map(|rest| words(rest.split(['"', '$']).next().unwrap_or_default()));
        let all: HashSet<&str> = words(code).collect();
        let stumps: Vec<&str> =
            all.iter().copied().filter(|it| it.len() > 2 && (it.ends_with('-') || it.starts_with('-'))).collect();
        let is_computed = |name: &str| stumps.iter().any(|stump| name.starts_with(stump) || name.ends_with(stump));
        // A word with no hyphen may also be a variable, unless it is only ever used as an id.
        let is_only_id = |name: &str| {
            let mut uses = code.match_indices(name).map(|(at, _)| &code[..at]);
            uses.all(|before| ["#", "id=\"", "for=\"", "ById('", "ById(\""].iter().any(|it| before.ends_with(it)))
        };
        let is_free = |name: &&str| {
            (name.contains('-') || (is_only_id(name) && !name.ends_with(|it: char| it.is_ascii_digit())))
                && !is_computed(name)
                && !data.contains(name)
                && !code.contains(&format!("{name}:"))
        };
        let declared: HashSet<&str> = declared.filter(|_| seed > 0).collect();
        Self { seed, names: declared.into_iter().filter(is_free).map(String::from).collect() }
    }

    /// One of the app's files, as it is served.
    pub fn apply(&self, path: &str, content: Vec<u8>) -> Vec<u8> {
        if ![".html", ".js", ".css"].iter().any(|ending| path.ends_with(ending)) {
            return content;
        }
        let rename = |piece: &str| {
            let name = piece.trim_end_matches(is_separator);
            let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one((self.seed, name)) as u32;
            if self.names.contains(name) { format!("x{hash:x}{}", &piece[name.len()..]) } else { piece.to_owned() }
        };
        let mut text: String = String::from_utf8_lossy(&content).split_inclusive(is_separator).map(rename).collect();
        if path.ends_with(".html") {
            text += &format!("<script>{}changePage({})</script>", include_str!("changes.js"), self.seed);
        }
        text.into()
    }

    /// How many elements a replay has used that the recording did not, by their places in the unchanged page.
    pub fn strays(recorded: &Site, replayed: &Site) -> usize {
        let used = |site: &Site| site.visits().iter().filter_map(|visit| visit.parameter("at")).collect::<HashSet<_>>();
        let known = used(recorded);
        // A click may land on another child of the same element.
        used(replayed)
            .iter()
            .filter(|path| !known.iter().any(|it| it.starts_with(*path) || path.starts_with(it)))
            .count()
    }
}

/// How replays have gone.
#[derive(Debug, Default)]
pub struct Score {
    passed: usize,
    runs: usize,
    /// Runs that used another element than the recording.
    strayed: usize,
    /// Runs that said they were done, against the verifier.
    false_claims: usize,
}

impl Score {
    /// Returns the run's result in a word.
    pub fn add(&mut self, passed: bool, claimed: bool, strays: usize) -> &'static str {
        self.runs += 1;
        self.passed += usize::from(passed && claimed);
        self.strayed += usize::from(strays > 0);
        self.false_claims += usize::from(claimed && !passed);
        match (passed, claimed) {
            _ if strays > 0 => "STRAYED",
            (true, true) => "pass",
            (false, true) => "WRONG",
            (_, false) => "stopped",
        }
    }
}

impl std::fmt::Display for Score {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { passed, runs, strayed, false_claims } = self;
        write!(
            formatter,
            "{passed} of {runs} passed, {strayed} used a wrong element, {false_claims} claimed success wrongly"
        )
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

fn is_separator(sign: char) -> bool {
    !(sign.is_ascii_alphanumeric() || sign == '-' || sign == '_')
}
