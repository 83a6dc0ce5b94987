//! Whether what is written in a field is for others to read. Many such fields need no "Send": they save themselves.

use super::target::{Target, TargetKind};

/// Of the field itself or its button. Each is the start of a word.
const FIELDS: &str = "comment|post|review|bio|about me|about you|display name|nickname|headline|signature|tweet|caption|\
    on your mind|testimonial|коммент|отзыв|о себе|пост|kommentar|bewertung|rezension|beitrag|über mich|avis|à propos|\
    comenta|reseña|opinión|sobre mí|biograf";
/// These start alike and are something else.
const OTHER_FIELDS: &str = "postcode|postal|post code|postleit|postfach|postage|review order|review your|review booking|review and|reviewer|biolog|постав|постро";
/// Of the field, the words around it or its page.
const PLACES: &str = "public|everyone|anyone|visible to|forum|wiki|guestbook|community|публичн|видно всем|видят все|\
    форум|общедоступ|öffentlich|für alle|gästebuch|publique|tout le monde|visible par|públic|visible para|foro";
/// Of those, the ones that say who can read a field, and are not just the name of a place.
const AUDIENCES: &str = "everyone|anyone|visible|publicly|public profile|видно|видят|für alle|sichtbar|tout le monde";
const PRIVATE: &str = "private|only you|search|filter|личн|поиск|privat|such|privé|recherch|privad|busca";

/// `page` is the title and the path.
pub fn is_public(target: &Target, page: &str) -> bool {
    let is_named = |text: &str| says(text, FIELDS, OTHER_FIELDS);
    let is_open = |text: &str| says(text, PLACES, "publication");
    let form = target.form.as_ref();
    // A form's button and its page say little about a short field among others.
    let is_main = target.kind == TargetKind::Editor || form.is_some_and(|form| form.fields.len() == 1);
    let is_on_show = form.iter().flat_map(|form| form.submit.both()).any(is_named) || is_open(page);
    let is_said = target.surroundings.iter().any(|text| is_open(text) && (is_main || says(text, AUDIENCES, "")));
    matches!(target.kind, TargetKind::Field | TargetKind::Editor)
        && !says(&target.words.name, PRIVATE, "")
        && (is_named(&target.words.name) || is_open(&target.words.name) || is_said || (is_main && is_on_show))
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
