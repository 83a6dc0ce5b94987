//! Finds the option that a model means.

use std::collections::HashSet;

use serde::Deserialize;

/// A `<select>`, or a list that the page draws.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct List {
    /// The `<select>`, if it is one.
    pub native: Option<u32>,
    pub is_multiple: bool,
    pub options: Vec<Choice>,
    /// The options are known to be this list's own, so nothing need be clicked to see them.
    pub is_open: bool,
    /// The click that was to open it has closed it.
    pub has_shut: bool,
    pub search: Option<SearchBox>,
}

/// A field that narrows a list's options.
#[derive(Debug, Clone, Deserialize)]
pub struct SearchBox {
    pub element: u32,
    pub text: String,
}

#[derive(Debug, Default, Clone, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Choice {
    pub element: u32,
    pub label: String,
    pub value: String,
    /// The pieces of a drawn option's label, such as an icon's word, a name and a count.
    pub parts: Vec<String>,
    pub is_disabled: bool,
    pub is_selected: bool,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ChoiceError {
    #[error("the element was clicked and no options appeared: it is not a list, or an empty one. Try another way")]
    Empty,
    #[error("there is no such option. Choose from: {0}")]
    Missing(String),
    #[error("several options match. Choose from: {0}")]
    Ambiguous(String),
    #[error("the option \"{0}\" is disabled. Choose another")]
    Disabled(String),
}

const MOST_LISTED: usize = 30;

impl List {
    /// The option with this very label or value, or the only one that has it as a piece of its label.
    pub fn exactly(&self, wanted: &str) -> Option<&Choice> {
        let tests: [&dyn Fn(&Choice) -> bool; 3] = [
            &|option| option.label.trim() == wanted.trim(),
            &|option| fold(&option.label) == fold(wanted),
            &|option| !wanted.is_empty() && option.value == wanted,
        ];
        let whole =
            |test: &&dyn Fn(&Choice) -> bool| self.options.iter().filter(|o| test(o)).min_by_key(|o| o.is_disabled);
        tests.iter().find_map(whole).or_else(|| {
            let mut named = self.options.iter().filter(|o| o.parts.iter().any(|part| fold(part) == fold(wanted)));
            named.next().filter(|_| named.next().is_none())
        })
    }

    /// Adds the options of another screen of the same list.
    pub fn extend(&mut self, screen: &Self) {
        let known: HashSet<_> = self.options.iter().map(|option| option.label.clone()).collect();
        self.options.extend(screen.options.iter().filter(|option| !known.contains(&option.label)).cloned());
    }

    /// The option with this label or value, or else the only one whose label has these words.
    pub fn find(&self, wanted: &str) -> Result<&Choice, ChoiceError> {
        let words = format!(" {} ", words_of(wanted));
        let partly = |option: &&Choice| format!(" {} ", words_of(&option.label)).contains(&words);
        let found: Vec<_> = match self.exactly(wanted) {
            Some(option) => vec![option],
            None => self.options.iter().filter(partly).collect(),
        };
        let found = if found.is_empty() && means_nothing(wanted) { Vec::from_iter(self.prompt()) } else { found };
        match found[..] {
            [option] if option.is_disabled => Err(ChoiceError::Disabled(option.label.clone())),
            [option] => Ok(option),
            [] if self.options.is_empty() => Err(ChoiceError::Empty),
            [] => Err(ChoiceError::Missing(labels(self.options.iter().filter(|option| !option.is_disabled)))),
            _ => Err(ChoiceError::Ambiguous(labels(found))),
        }
    }

    /// An entry such as "Select a milestone…", which is how such a list is cleared.
    fn prompt(&self) -> Option<&Choice> {
        let is_prompt =
            |&(place, option): &(usize, &Choice)| match words_of(&option.label).split(' ').collect::<Vec<_>>()[..] {
                ["select", "all", ..] => false,
                // A list that is sorted has it anywhere.
                ["select" | "please", ..] => place == 0 || option.label.trim_end().ends_with(['…', '.']),
                ["" | "choose" | "no" | "unassigned", ..] => place == 0,
                _ => false,
            };
        self.options.iter().enumerate().find(is_prompt).map(|(_, option)| option)
    }

    /// What is selected once `wanted` is chosen. Where several can be, one name adds to the
    /// selection, and names with commas replace it.
    pub fn selection(&self, wanted: &str) -> Result<Vec<&Choice>, ChoiceError> {
        if self.is_multiple && wanted.contains(',') && self.exactly(wanted).is_none() {
            return wanted.split(',').filter(|name| !name.trim().is_empty()).map(|name| self.find(name)).collect();
        }
        let chosen = self.find(wanted)?.element;
        let stays = |option: &&Choice| option.element == chosen || (self.is_multiple && option.is_selected);
        Ok(self.options.iter().filter(stays).collect())
    }
}

/// Quoted, and cut short where there are many.
pub fn labels<'a>(options: impl IntoIterator<Item = &'a Choice>) -> String {
    let mut options = options.into_iter();
    let quote = |option: &Choice| format!("\"{:.60}\"", option.label.trim());
    let listed = options.by_ref().take(MOST_LISTED).map(quote).collect::<Vec<_>>().join(", ");
    match options.count() {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}

/// As a snapshot shows it, but for case.
fn fold(label: &str) -> String {
    let is_invisible = |c| matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{feff}');
    label.replace(is_invisible, "").to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn means_nothing(wanted: &str) -> bool {
    matches!(words_of(wanted).as_str(), "none" | "nothing" | "empty" | "clear")
}

fn words_of(label: &str) -> String {
    fold(label).split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A label that starts with `!` is disabled, and one with `*` is selected.
    fn list(labels: &[&str]) -> List {
        let option = |(element, label): (u32, &&str)| Choice {
            element,
            label: label.trim_start_matches(['!', '*']).to_owned(),
            value: format!("v{element}"),
            parts: label.split(" / ").map(str::to_owned).collect(),
            is_disabled: label.starts_with('!'),
            is_selected: label.starts_with('*'),
        };
        List { options: (0..).zip(labels).map(option).collect(), ..List::default() }
    }

    fn find(labels: &[&str], wanted: &str) -> Result<u32, String> {
        list(labels).find(wanted).map(|option| option.element).map_err(|error| error.to_string())
    }

    #[test]
    fn the_whole_label_wins_over_a_part_and_a_value() {
        assert_eq!(find(&["Express plus", "Express"], "express"), Ok(1));
        assert_eq!(find(&["One", "v0"], "v0"), Ok(1));
        assert_eq!(find(&["One", "Two"], "v1"), Ok(1));
        assert_eq!(find(&["New\u{a0}York\u{200b}", "York"], "New York"), Ok(0));
    }

    #[test]
    fn a_part_counts_only_as_whole_words_of_one_option() {
        assert_eq!(find(&["Estonia (+372)", "Latvia (+371)"], "Latvia"), Ok(1));
        assert_eq!(find(&["Female"], "male"), Err("there is no such option. Choose from: \"Female\"".into()));
        assert_eq!(
            find(&["Red wine", "Red tea", "Milk"], "red"),
            Err("several options match. Choose from: \"Red wine\", \"Red tea\"".into())
        );
    }

    #[test]
    fn a_whole_piece_of_one_label_wins_over_words_of_another() {
        assert_eq!(find(&["Work trips / 3", "Work / 12"], "work"), Ok(1));
        assert!(find(&["Ann / Admin", "Bo / Admin"], "Admin").unwrap_err().starts_with("several"));
    }

    #[test]
    fn none_is_the_entry_that_only_asks_for_a_choice() {
        assert_eq!(find(&["Select milestone...", "v4"], "None"), Ok(0));
        assert_eq!(find(&["-- Select --", "None"], "None"), Ok(1));
        assert_eq!(find(&["Backlog", "Select milestone...", "v4"], "None"), Ok(1));
        for labels in [["v3", "v4"], ["Select all", "v4"], ["Basic", "Select plus"]] {
            assert!(find(&labels, "None").is_err(), "{labels:?}");
        }
    }

    #[test]
    fn a_disabled_option_is_refused() {
        assert_eq!(find(&["!Drone"], "Drone"), Err("the option \"Drone\" is disabled. Choose another".into()));
        assert_eq!(find(&["!Drone", "Drone"], "Drone"), Ok(1));
    }

    #[test]
    fn one_name_adds_to_a_multiple_selection_and_several_replace_it() {
        let list = List { is_multiple: true, ..list(&["*Ham", "Egg", "Salt, coarse", "Leek"]) };
        let selection = |wanted| labels(list.selection(wanted).unwrap());
        assert_eq!(selection("Egg"), r#""Ham", "Egg""#);
        assert_eq!(selection("Salt, coarse"), r#""Ham", "Salt, coarse""#);
        assert_eq!(selection("Egg, Leek"), r#""Egg", "Leek""#);
        assert_eq!(selection("Egg,"), r#""Egg""#);
    }
}
