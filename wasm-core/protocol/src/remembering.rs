//! Tells a message that is a fact for the memory from one that wants an answer.

#[derive(Debug, PartialEq)]
pub enum Wish<'m> {
    Keep(&'m str),
    /// It opens as a fact does, and goes on to ask for something.
    Unclear,
}

/// English "remember that" also begins a question about that thing.
const REQUESTS: [&str; 11] =
    ["tell me", "give me", "show me", "find", "can you", "could you", "what", "which", "who ", "where", "how"];
const LONGEST_ABBREVIATION: usize = 4;

/// `openings` are the ways to say "Remember that" in the user's language.
pub fn wish_in<'m, 'o>(message: &'m str, mut openings: impl Iterator<Item = &'o str>) -> Option<Wish<'m>> {
    let after = |opening: &str| {
        let (start, rest) = message.trim().split_at_checked(opening.len())?;
        (start.to_lowercase() == opening.to_lowercase()).then_some(rest.trim_start())
    };
    let fact = openings.find_map(after).filter(|fact| !fact.is_empty())?;
    let is_request = |clause: &str| REQUESTS.iter().any(|request| clause.starts_with(request));
    let asks = fact.contains(['?', '？']) || fact.to_lowercase().split(", ").skip(1).any(is_request);
    Some(if asks || has_second_sentence(fact) { Wish::Unclear } else { Wish::Keep(fact) })
}

fn has_second_sentence(text: &str) -> bool {
    let mut before_stops = text.match_indices(". ").filter_map(|(at, _)| text[..at].rsplit(' ').next());
    text.contains('\n') || before_stops.any(|word| !is_abbreviated(word))
}

/// Such as `St`, `Prof`, `e.g` or an ordinal's `3`.
fn is_abbreviated(word: &str) -> bool {
    let length = word.chars().count();
    let is_short = length <= 2 || (length <= LONGEST_ABBREVIATION && word.starts_with(char::is_uppercase));
    is_short || word.split('.').all(|part| part.chars().count() == 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wish(message: &str) -> Option<Wish<'_>> {
        wish_in(message, ["Remember that ", "Merke dir, dass "].into_iter())
    }

    #[test]
    fn an_abbreviation_or_an_ordinal_ends_no_sentence() {
        for fact in ["I live in St. Louis.", "my doctor is Prof. Ng", "I like greens, e.g. kale", "I am free on 3. May"]
        {
            assert_eq!(wish(&format!(" remember that {fact}")), Some(Wish::Keep(fact)));
        }
    }

    #[test]
    fn a_message_that_goes_on_to_ask_is_not_kept() {
        for rest in ["film?", "film with the shark, tell me its name", "I am hungry. Find a recipe", "a\nb"] {
            assert_eq!(wish(&format!("Remember that {rest}")), Some(Wish::Unclear), "{rest}");
        }
        assert_eq!([wish("Remember that "), wish("Do you remember that day")], [None, None]);
    }
}
