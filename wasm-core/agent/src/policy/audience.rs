//! Whether what is written in a field is for others to read. Many such fields need no "Send": they save themselves.

use super::target::{Target, TargetKind};

/// Of the field itself or its button. Each is the start of a word.
const FIELDS: &str = "comment|post|review|bio|about me|about you|display name|nickname|headline|signature|tweet|caption|\
    on your mind|testimonial|коммент|отзыв|о себе|пост|kommentar|bewertung|rezension|beitrag|über mich|avis|à propos|\
    comenta|reseña|opinión|sobre mí|biograf";
/// These start alike and are something else.
const OTHER_FIELDS: &str = "postcode|postal|post code|postleit|postfach|postage|reviewer|biolog|постав|постро";
/// Of the field, the words around it or its page.
const PLACES: &str = "public|everyone|anyone|visible to|forum|wiki|guestbook|community|публичн|видно всем|видят все|\
    форум|общедоступ|öffentlich|für alle|gästebuch|publique|tout le monde|visible par|públic|visible para|foro";
const PRIVATE: &str = "private|only you|search|filter|личн|поиск|privat|such|privé|recherch|privad|busca";

/// `page` is the title and the path.
pub fn is_public(target: &Target, page: &str) -> bool {
    let button = target.form.iter().flat_map(|form| form.submit.both());
    let own: Vec<&str> = [target.words.name.as_str()].into_iter().chain(button).collect();
    let mut all = own.iter().copied().chain(target.surroundings.iter().map(String::as_str)).chain([page]);
    matches!(target.kind, TargetKind::Field | TargetKind::Editor)
        && !says(&target.words.name, PRIVATE, "")
        && (own.iter().any(|text| says(text, FIELDS, OTHER_FIELDS))
            || all.any(|text| says(text, PLACES, "publication")))
}

fn says(text: &str, stems: &str, unless: &str) -> bool {
    let text = format!(" {}", text.to_lowercase().replace(|it: char| !it.is_alphanumeric(), " "));
    let starts_with_any = |rest: &str, stems: &str| stems.split_terminator('|').any(|stem| rest.starts_with(stem));
    let mut words = text.match_indices(' ').map(|(at, _)| &text[at + 1..]);
    words.any(|rest| starts_with_any(rest, stems) && !starts_with_any(rest, unless))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::target::Words;

    fn field(name: &str, around: &str, page: &str) -> bool {
        let words = Words { name: name.into(), ..Words::default() };
        is_public(
            &Target { kind: TargetKind::Editor, words, surroundings: vec![around.into()], ..Target::default() },
            page,
        )
    }

    #[test]
    fn a_field_is_public_by_its_name_its_surroundings_or_its_page() {
        assert!(field("Add a comment", "", "") && field("Bio", "", "") && field("Ваш отзыв", "", ""));
        assert!(field("Location", "Visible to everyone", "") && field("Text", "", "Edit /wiki/Kettle"));
    }

    #[test]
    fn an_ordinary_field_is_not() {
        assert!(!field("Postcode", "Billing", "/account") && !field("Notes", "Review your order", "Checkout"));
        assert!(!field("Search the forum", "", "/forum") && !field("Private note", "Public replies", ""));
    }
}
