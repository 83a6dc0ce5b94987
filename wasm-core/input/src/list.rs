//! Finds the option that a model means.

use serde::Deserialize;

/// A `<select>`, or a list that the page draws.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct List {
    /// The `<select>`, if it is one.
    pub native: Option<u32>,
    pub is_multiple: bool,
    pub options: Vec<Choice>,
    /// A click would show its options.
    pub opens: bool,
    /// Typing narrows its options.
    pub filters: bool,
}

#[derive(Debug, Default, Clone, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Choice {
    pub element: u32,
    pub label: String,
    pub value: String,
    pub is_disabled: bool,
    pub is_selected: bool,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ChoiceError {
    #[error("the list shows no options. Click it, and then the option")]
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
    /// The option with this very label or value.
    pub fn exactly(&self, wanted: &str) -> Option<&Choice> {
        let tests: [&dyn Fn(&Choice) -> bool; 3] = [
            &|option| option.label.trim() == wanted.trim(),
            &|option| fold(&option.label) == fold(wanted),
            &|option| !wanted.is_empty() && option.value == wanted,
        ];
        tests.iter().find_map(|test| self.options.iter().filter(|option| test(option)).min_by_key(|o| o.is_disabled))
    }

    /// The option with this label or value, or else the only one whose label has these words.
    pub fn find(&self, wanted: &str) -> Result<&Choice, ChoiceError> {
        let words = format!(" {} ", words_of(wanted));
        let partly = |option: &&Choice| format!(" {} ", words_of(&option.label)).contains(&words);
        let found: Vec<_> = match self.exactly(wanted) {
            Some(option) => vec![option],
            None => self.options.iter().filter(partly).collect(),
        };
        match found[..] {
            [option] if option.is_disabled => Err(ChoiceError::Disabled(option.label.clone())),
            [option] => Ok(option),
            [] if self.options.is_empty() => Err(ChoiceError::Empty),
            [] => Err(ChoiceError::Missing(labels(self.options.iter().filter(|option| !option.is_disabled)))),
            _ => Err(ChoiceError::Ambiguous(labels(found))),
        }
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
