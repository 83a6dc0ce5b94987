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
/// Those with a vowel, which would pass for a word or a name.
const ABBREVIATIONS: &str = "approx apt av ave avda ca capt dept dra etc inc mlle mme prof rev sra srta univ \
    им корп пер проф ул";
const VOWELS: &str = "aeiouyàáâãäèéêíîóôõöúûüаеёиоуыэюя";
/// A number with a stop after it is an ordinal only behind one of these.
const BEFORE_ORDINALS: [&str; 11] = ["am", "im", "vom", "zum", "zur", "der", "den", "dem", "das", "on", "the"];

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
    let ends_sentence = |before: &str| {
        let mut words = before.rsplit(' ').map(|word| word.trim_start_matches('(').to_lowercase());
        let (last, previous) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
        let is_ordinal = last.parse::<u8>().is_ok() && BEFORE_ORDINALS.contains(&&*previous);
        !is_ordinal && !is_abbreviated(&last)
    };
    text.contains('\n') || text.match_indices(". ").any(|(at, _)| ends_sentence(&text[..at]))
}

/// Such as `st`, `prof` or `e.g`.
fn is_abbreviated(word: &str) -> bool {
    let is_initials = word.split('.').all(|part| part.parse().is_ok_and(char::is_lowercase));
    let lacks_vowels = word.chars().all(|letter| letter.is_lowercase() && !VOWELS.contains(letter));
    is_initials || lacks_vowels || ABBREVIATIONS.split(' ').any(|known| known == word)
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
        for end in ["Tom", "12", "in NY", "at it", "東京"] {
            assert_eq!(wish(&format!("Remember that my son is {end}. Suggest a gift")), Some(Wish::Unclear), "{end}");
        }
        assert_eq!([wish("Remember that "), wish("Do you remember that day")], [None, None]);
    }
}
