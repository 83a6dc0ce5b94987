//! Custom properties, as far as they decide whether an element is shown.

/// Following every `var()` would take a search for most elements of many pages.
const FOLLOWED: [&str; 3] = ["display", "visibility", "opacity"];
/// Of variables that name one another.
const LONGEST_CHAIN: usize = 8;

/// A declaration that sets a variable, or takes its value from one.
#[derive(Debug)]
pub struct Written {
    pub property: String,
    pub value: String,
    pub important: bool,
}

impl Written {
    /// Colours and lengths, which most variables hold, suit none of the followed properties.
    pub fn is_worth_keeping(property: &str, value: &str) -> bool {
        let is_keyword = || value.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'-' | b' '));
        let is_number = || value.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'%'));
        if property.starts_with("--") {
            reference(value).is_some() || is_keyword() || is_number()
        } else {
            reference(value).is_some() && FOLLOWED.contains(&property)
        }
    }
}

/// What `value` comes to at `place`. `look_up` gives a variable's value there, and the place that set it.
pub fn resolve<P: Copy>(
    value: &str,
    place: P,
    look_up: &mut impl FnMut(&str, P) -> Option<(String, P)>,
) -> Option<String> {
    // The last is tried first, and those before it are fallbacks.
    let mut candidates = vec![(value.to_owned(), place)];
    for _ in 0..LONGEST_CHAIN {
        let (value, place) = candidates.pop()?;
        match reference(&value) {
            Some((name, fallback)) => {
                candidates.extend(fallback.map(|fallback| (fallback.to_owned(), place)));
                candidates.extend(look_up(name, place).filter(|(value, _)| value != "initial"));
            }
            None => return Some(value),
        }
    }
    None
}

/// The name and the fallback, for a value that is one `var()`.
fn reference(value: &str) -> Option<(&str, Option<&str>)> {
    let arguments = value.strip_prefix("var(")?.strip_suffix(')')?;
    Some(arguments.split_once(',').map_or((arguments.trim(), None), |(name, rest)| (name.trim(), Some(rest.trim()))))
}
