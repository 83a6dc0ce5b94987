//! Texts with inputs in them, as `{{name}}`. `{{}}` stands for two braces.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;

use super::Inputs;

pub fn slot(name: &str) -> String {
    format!("{{{{{name}}}}}")
}

/// A text that has no inputs, whatever it holds.
pub fn literal(text: &str) -> String {
    text.replace("{{", "{{}}")
}

pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0)).filter(|name| !name.is_empty())
}

/// What an input holds is never taken for another.
pub fn fill(text: &str, inputs: &Inputs) -> String {
    fill_as(text, inputs, str::to_owned)
}

/// An address, which is on the site of `start` if it begins with a slash. No input can change its form.
pub fn address(text: &str, start: &Url, inputs: &Inputs) -> String {
    let filled = fill_as(text, inputs, |value| utf8_percent_encode(value, NON_ALPHANUMERIC).to_string());
    if text.starts_with('/') { start.origin().ascii_serialization() + &filled } else { filled }
}

fn fill_as(text: &str, inputs: &Inputs, write: impl Fn(&str) -> String) -> String {
    let mut pieces = text.split("{{");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |filled, piece| match piece.split_once("}}") {
        Some(("", rest)) => filled + "{{" + rest,
        Some((name, rest)) if inputs.contains_key(name) => filled + &write(&inputs[name]) + rest,
        _ => filled + "{{" + piece,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_stays_text_in_a_text_and_in_an_address() {
        let inputs = [("a".into(), "{{b}} & ../?".into()), ("b".into(), "no".into())].into();
        assert_eq!(fill(&format!("{} {}", slot("a"), literal("{{b}}")), &inputs), "{{b}} & ../? {{b}}");
        let start = "https://a.org/x".parse().unwrap();
        assert_eq!(
            address("/find?q={{a}}", &start, &inputs),
            "https://a.org/find?q=%7B%7Bb%7D%7D%20%26%20%2E%2E%2F%3F"
        );
    }
}
