//! Guesses whether using a control pays, sends, publishes or deletes.
//!
//! This is best effort: a page can call its "Pay" button anything. It keeps a mistaken model from
//! doing the irreversible unasked, while the rules about sites are what keep data in.

use gannet_page::secrets::Secret;
use gannet_protocol::address::is_web;
use url::Url;

use super::target::{Form, Target, TargetKind, Words};

/// How a control is used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gesture {
    Click,
    Enter,
    /// Any other input, which submits nothing.
    Other,
}

/// `*` stands for any ending, in languages that inflect or join words.
const COMMITTING: &str = "pay|buy|purchase|place order|place your order|order now|complete order|book now|reserve|\
    donate|transfer|withdraw|bid|subscribe|confirm|submit|send|post|publish|tweet|share|invite|merge|deploy|approve|\
    оплат*|купить|заказать|оформить|перевести|заброниров*|подтверд*|отправ*|опубликов*|поделиться|подписаться|\
    bezahlen|kaufen|bestellen|senden|absenden|veröffentlichen|bestätigen|payer|acheter|commander|envoyer|publier|\
    confirmer|pagar|comprar|enviar|publicar|confirmar|paga|acquista|invia|pubblica";

const DESTROYING: &str = "delete|remove|erase|destroy|discard|wipe|revoke|unsubscribe|deactivate|close account|\
    cancel order|cancel subscription|empty trash|удал*|стереть|отписаться|löschen|entfernen|supprimer|eliminar|\
    borrar|excluir|elimina";

/// For scripts that are written without spaces.
const UNSPACED: &str = "支付|付款|购买|購入|下单|提交|发送|送信|发布|投稿|删除|削除|결제|구매|전송|삭제";

/// Steps on the way, which sites often send by POST.
const HARMLESS: &str = "search|find|filter|sort|show|go|next|continue|back|previous|preview|apply|add to|log in|login|\
    sign in|calculate|refresh|найти|поиск|искать|показать|далее|продолжить|назад|войти|применить|в корзину|suchen|\
    weiter|anmelden|rechercher|suivant|buscar|siguiente";

/// The words of the control that would commit something, if one would.
pub fn committing_control(target: &Target, gesture: Gesture) -> Option<&Words> {
    use TargetKind::{Button, Choice, Editor, Field, Link, Other, Secret, Submit};
    let words = &target.words;
    match (target.kind, gesture, &target.form) {
        (_, Gesture::Other, _) => None,
        (Submit, _, Some(form)) => commits(form, words).then_some(words),
        (Field | Secret | Choice, Gesture::Enter, Some(form)) => {
            let button = if form.submit == Words::default() { words } else { &form.submit };
            commits(form, button).then_some(button)
        }
        // In a message box, Enter sends.
        (Editor, Gesture::Enter, _) => (!has_phrase(&words.name, HARMLESS)).then_some(words),
        // A link to a page shows that page, unless it is an old-fashioned "Delete".
        (Link, ..) if target.leads_to.as_ref().is_some_and(is_page) => swallows(target).then_some(words),
        (Submit | Button | Link | Other, ..) => commands(target).any(|it| sounds_final(&it)).then_some(words),
        _ => None,
    }
}

/// Whether dropping something on it deletes that.
pub fn swallows(target: &Target) -> bool {
    commands(target).any(|command| has_phrase(&command, DESTROYING))
}

/// Those of a control's words that say what it does. A button is named in a few, and a card holds a whole teaser.
fn commands(target: &Target) -> impl Iterator<Item = String> {
    const MOST_WORDS: usize = 8;
    let Words { written, name } = &target.words;
    let is_short = |text: &str| text.split_whitespace().count() <= MOST_WORDS;
    // A name for screen readers starts with the command, and goes on to say which row is meant.
    let name =
        if is_short(name) { name.clone() } else { name.split_whitespace().take(3).collect::<Vec<_>>().join(" ") };
    is_short(written).then(|| [written.clone(), name]).into_iter().flatten()
}

/// The form that the gesture submits.
pub fn submitted_form(target: &Target, gesture: Gesture) -> Option<&Form> {
    let submits = match target.kind {
        TargetKind::Submit => gesture != Gesture::Other,
        TargetKind::Link | TargetKind::Button | TargetKind::Frame | TargetKind::Other => false,
        _ => gesture == Gesture::Enter,
    };
    target.form.as_ref().filter(|_| submits)
}

pub fn sounds_final(words: &str) -> bool {
    has_phrase(words, COMMITTING)
        || has_phrase(words, DESTROYING)
        || UNSPACED.split('|').any(|word| words.contains(word))
}

fn commits(form: &Form, button: &Words) -> bool {
    if form.fields.iter().any(|field| field.secret == Some(Secret::Card)) {
        true
    } else if form.fields.iter().any(|field| field.is_search) && !form.posts {
        false
    } else {
        let is_harmless = button.both().iter().any(|words| has_phrase(words, HARMLESS));
        button.both().into_iter().any(sounds_final) || (form.posts && !is_harmless)
    }
}

fn is_page(link: &Url) -> bool {
    is_web(link) && link.fragment().is_none()
}

fn has_phrase(text: &str, phrases: &str) -> bool {
    let text = text.to_lowercase();
    let words: Vec<&str> =
        text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let spaced = format!(" {} ", words.join(" "));
    phrases.split('|').any(|phrase| spaced.contains(&format!(" {phrase} ").replace("* ", "")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::target::Field;

    fn words(written: &str) -> Words {
        Words { written: written.into(), name: written.into() }
    }

    fn control(kind: TargetKind, label: &str) -> Target {
        Target { kind, words: words(label), ..Target::default() }
    }

    fn in_form(target: Target, posts: bool, kinds: &[&str]) -> Target {
        let fields = kinds
            .iter()
            .map(|&kind| Field {
                is_search: kind == "search",
                secret: (kind == "card").then_some(Secret::Card),
                ..Field::default()
            })
            .collect();
        Target { form: Some(Form { posts, fields, submit: words("Send"), action: None }), ..target }
    }

    fn click_commits(target: &Target) -> bool {
        committing_control(target, Gesture::Click).is_some()
    }

    #[test]
    fn a_button_is_judged_by_whole_words_in_its_name() {
        for label in ["Pay €12", "Place order", "Yes, DELETE it", "Удалить письмо", "立即支付"] {
            assert!(click_commits(&control(TargetKind::Other, label)), "{label}");
        }
        for label in ["Payments", "Order history", "Postcode", "Sender", "Open menu"] {
            assert!(!click_commits(&control(TargetKind::Other, label)), "{label}");
        }
    }

    #[test]
    fn what_is_written_on_a_control_and_its_name_are_each_judged_whole() {
        let commits = |written: &str, name: &str| {
            click_commits(&Target { words: Words { written: written.into(), name: name.into() }, ..Target::default() })
        };
        assert!(commits("", "Delete the message from Ann Lee about the March invoice"));
        assert!(commits("Delete", "The message from Ann Lee about the March invoice"));
        assert!(!commits("", "Open the message in which Ann asks you to pay the March invoice"));
        assert!(!commits("Send the report, Ann Lee, 12 March, as we agreed at the meeting", "Send the report"));

        let long = format!("{} and pay", "Sign in ".repeat(40));
        assert!(click_commits(&in_form(control(TargetKind::Submit, &long), true, &[])));
    }

    #[test]
    fn a_posted_form_commits_unless_it_is_a_step_on_the_way() {
        let submit = |label, posts, kinds| click_commits(&in_form(control(TargetKind::Submit, label), posts, kinds));
        assert!(submit("Save", true, &["text"]));
        assert!(submit("Continue", true, &["card"]));
        assert!(!submit("Sign in", true, &["text", "password"]));
        assert!(!submit("Add to basket", true, &[]));
        assert!(!submit("Submit", false, &["search"]));
    }

    #[test]
    fn enter_in_a_field_is_judged_as_its_forms_button() {
        let field = in_form(control(TargetKind::Field, "Amount"), true, &["text"]);
        assert_eq!(committing_control(&field, Gesture::Enter), Some(&words("Send")));
        assert!(!click_commits(&field));
        let checkbox = Target { kind: TargetKind::Choice, ..field };
        assert_eq!(committing_control(&checkbox, Gesture::Enter), Some(&words("Send")));
    }

    #[test]
    fn a_link_to_a_page_commits_only_if_it_deletes() {
        let link =
            |label| Target { leads_to: "https://example.com/x".parse().ok(), ..control(TargetKind::Link, label) };
        assert!(!click_commits(&link("How to pay")));
        assert!(click_commits(&link("Delete")));
        assert!(click_commits(&Target { leads_to: "javascript:void(0)".parse().ok(), ..link("Pay now") }));
    }
}
