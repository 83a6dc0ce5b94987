//! What stands for a secret: a placeholder such as `{{secret_1}}` where the user gave one, and otherwise dots.

pub const HIDDEN: &str = "••••";
const START: &str = "{{secret_";

pub fn numbered(number: usize) -> String {
    format!("{START}{number}}}}}")
}

pub fn numbers_in(text: &str) -> impl Iterator<Item = usize> {
    text.split(START).skip(1).filter_map(|rest| rest.split_once("}}")?.0.parse().ok())
}

/// The text as people are shown it.
pub fn dotted(text: &str) -> String {
    numbers_in(text).fold(text.to_owned(), |text, number| text.replace(&numbered(number), HIDDEN))
}
