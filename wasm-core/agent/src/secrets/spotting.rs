//! Finds the passwords and PINs in a user's words, by what is said around them.

use std::ops::Range;

use gannet_protocol::placeholder;

use crate::policy::{named_in, site_of};

const NAMES: &str = "password|passwords|passphrase|passcode|passwd|pass|pwd|pw|pin|pin code|пароль|паролем|пароля|пин|\
    pin-code|пин-код|пинкод|passwort|kennwort|mot de passe|mdp|contraseña|clave|senha|密码|パスワード|비밀번호";
/// These are everyday words too, so the value must look the part.
const DOUBTFUL_NAMES: &str = "pass|pin|pin code|пин|clave";
const JOINERS: &str = "is|was|to|from|as|of|will be|should be|это|на|ist|lautet|auf|est|par|es|por|é|是|为|は";
/// As in "the password for my bank is".
const OWNERS: &str = "for|on|at|of|to|от|для|für|pour|de|du|para|del";
const SIGNING_IN: &str = "log in|login|log into|log on|log me in|sign in|signin|sign into|sign me in|credentials|creds|\
    войди|войти|войдите|зайди|логин|anmelden|melde|einloggen|connecte|connectez|inicia sesión|iniciar sesión|entra";
const USERS: &str =
    "user|username|user name|email|e-mail|as|account|пользователь|как|benutzer|als|identifiant|usuario|como";
const PLACES: &str = "on|at|for|to|в|на|для|auf|bei|sur|en";
const MEANS: &str = "with|as|using|are|is|как|под|с|mit|als|avec|con|como";
const ANDS: &str = "and|then|so|but|with|on|at|to|for|in|please|и|с|und|mit|et|avec|y|con";
/// What follows "password" or "password is" without being one.
const ORDINARY: &str = "a|again|an|and|are|at|blank|box|but|by|change|changed|correct|empty|error|expired|field|fields|first|\
    for|forgotten|form|from|here|hint|i|if|in|incorrect|invalid|is|it|later|link|manager|me|missing|my|needed|not|now|of|on|\
    or|page|please|policy|prompt|protected|protection|recovery|required|requirements|reset|rules|safe|saved|screen|secure|\
    set|settings|short|so|something|strength|strong|that|the|then|there|this|to|today|too|unchanged|unknown|was|weak|\
    when|which|with|wrong|yes|no|yourself|myself|ok|okay|done|stop|cancel|skip|wait|sure|thanks|string|str|text|\
    да|нет|стоп|готово|неверный|ja|nein|fertig|oui|non|sí|si|listo|und|oder|ein|falsch|vergessen|et|ou|puis|incorrecta|y|o";
const QUOTES: [(char, char); 6] = [('"', '"'), ('\'', '\''), ('`', '`'), ('«', '»'), ('“', '”'), ('„', '“')];
/// In words.
const REACH: usize = 5;

/// In order. `question` is what these words answer.
pub fn secrets_in(words: &str, question: Option<&str>) -> Vec<Range<usize>> {
    let named = after_each(words, NAMES).flat_map(|(name, rest)| {
        let before = &words[..range_of(name, words).start];
        let first = after_name(before, name, rest);
        // As in "from Old-1 to New-2".
        let second = first.and_then(|first| value(after_any(&words[range_of(first, words).end..], "to|на|auf|en|a")?));
        [first, second.map(|it| it.text).filter(|it| looks_made_up(it)), before_name(before, name)]
    });
    let paired = after_each(words, SIGNING_IN).filter_map(|(_, rest)| after_user(rest));
    let answered = question.and_then(|question| in_answer(words, question));
    let found = named.flatten().chain(paired).chain(answered).chain(in_addresses(words));
    let found = found.filter(|secret| !secret.is_empty() && placeholder::numbers_in(secret).next().is_none());
    let mut ranges: Vec<Range<usize>> = found.map(|secret| range_of(secret, words)).collect();
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|later, earlier| later.start < earlier.end);
    ranges
}

/// The site that is named last before the secret in its sentence, or else next in it, or else last before it.
/// With none it is `open`, unless the words call another by its name.
pub fn site_for(words: &str, secret: &Range<usize>, open: Option<&str>) -> Option<String> {
    let (before, after) = (&words[..secret.start], &words[secret.end..]);
    let users: Vec<&str> =
        after_each(words, USERS).filter_map(|(_, rest)| Some(value(after_sign(rest).unwrap_or(rest))?.text)).collect();
    let last_in =
        |text: &str| named_in(text).filter(|url| !url.domain().is_some_and(|name| users.contains(&name))).last();
    let own_start = before.rsplit('\n').next()?.rsplit(". ").next()?;
    // "Then go to b.org" is about what comes after signing in.
    let next = || last_in(value(after_any(after, PLACES)?)?.text);
    let named = last_in(own_start).or_else(next).or_else(|| last_in(before));
    let brand = after_each(words, SIGNING_IN).find_map(|(_, rest)| value(after_any(rest, PLACES).unwrap_or(rest)));
    let is_other = |open: &&str| {
        brand
            .as_ref()
            .is_some_and(|it| it.text.starts_with(char::is_uppercase) && !open.contains(&it.text.to_lowercase()))
    };
    named
        .map(|url| site_of(&url))
        .or(open.filter(|open| !is_other(open) || !open.contains(char::is_alphabetic)).map(str::to_owned))
}

struct Value<'t> {
    text: &'t str,
    is_quoted: bool,
    rest: &'t str,
}

fn in_answer<'t>(answer: &'t str, question: &str) -> Option<&'t str> {
    let (name, _) = after_each(question, NAMES).find(|(name, _)| !is_doubtful(name))?;
    let asked = question.trim_end().rsplit(['.', '!', '\n']).find(|sentence| !sentence.trim().is_empty())?;
    let last = value(answer.split_whitespace().next_back()?)?.text;
    let last = last.split_once(['/', ':']).map_or(last, |(_, secret)| secret);
    let is_alone = answer.split_whitespace().count() == 1 || answer.contains(" / ");
    let is_plain_answer = is_alone && asked.contains(name) && !is_among(last, ORDINARY) && !is_address(answer);
    (is_plain_answer || (looks_made_up(last) && answer.split_whitespace().count() <= REACH)).then_some(last)
}

/// As in "Tern-42 is my password".
fn before_name<'t>(before: &'t str, name: &str) -> Option<&'t str> {
    let mut words = before.split_whitespace().rev().skip_while(|word| is_among(word, "the|my|a|new|our|its"));
    words.next().filter(|word| is_among(word, "is|as|for") && !is_doubtful(name))?;
    value(words.next()?).filter(|it| it.is_quoted || looks_made_up(it.text)).map(|it| it.text)
}

fn is_doubtful(name: &str) -> bool {
    is_among(name, DOUBTFUL_NAMES) && name != "PIN"
}

fn after_name<'t>(before: &str, name: &str, rest: &'t str) -> Option<&'t str> {
    // As in "as ann, password tern", or "with password tern".
    let lead: Vec<&str> = before.split_whitespace().rev().filter(|word| !is_among(word, "the|my")).take(3).collect();
    let is_signing_in = lead.first().is_some_and(|word| is_among(word, "with|using|с|mit|avec|con"))
        || lead
            .iter()
            .skip(1)
            .any(|word| [USERS, SIGNING_IN].iter().any(|it| is_among(word.trim_end_matches(':'), it)));
    let is_doubtful = is_doubtful(name);
    let after_owner = || {
        let owner = after_any(rest, OWNERS)?;
        word_ends(owner)
            .take(3)
            .find_map(|end| after_sign(&owner[end..]).or_else(|| after_any(&owner[end..], "is|ist|est|es|to")))
    };
    let (signed, joined) = (after_sign(rest), after_owner().or_else(|| after_any(rest, JOINERS)));
    let start = signed.or(joined).map_or(rest, |start| after_sign(start).unwrap_or(start));
    let Value { text, is_quoted, rest: later } = value(start)?;
    let is_introduced = signed.or(joined).is_some();
    let has_own_line = !is_doubtful && before.ends_with('\n');
    let clause = start.trim_start().split(['\n', ',']).next()?.split(". ").next()?.trim_end_matches(['.', ' ']);
    if signed.is_some()
        && !is_quoted
        && (name.eq_ignore_ascii_case("passphrase") || (has_own_line && is_phrase(clause)))
    {
        return Some(clause);
    }
    let ends_clause = !later.starts_with(' ') || later.trim().is_empty() || after_any(later, ANDS).is_some();
    let is_code = !is_quoted && (text.contains(['[', '(']) && text.contains('.') || is_among(text, "string|str|text"));
    if is_code || text.contains("://") {
        return None;
    }
    if before.ends_with('/') {
        return text.split_once('/').map(|(_, secret)| secret);
    }
    // "To" and "from" go before a verb or a place as often.
    let is_stated =
        after_owner().is_some() || after_any(rest, "is|это|ist|lautet|est|es|é").is_some() || later.trim().is_empty();
    let is_word = ends_clause && !is_among(text, ORDINARY) && !is_address(text);
    let is_secret = if is_doubtful {
        let is_pin = name.len() > 4 || name.eq_ignore_ascii_case("pin");
        // In India a PIN code is a postcode, of six digits.
        let is_postcode = name.eq_ignore_ascii_case("pin code") && text.len() == 6;
        let is_given = signed.is_some() || is_signing_in || (is_pin && is_introduced);
        !is_postcode && ((looks_made_up(text) && is_given) || (signed.is_some() && is_signing_in))
    } else {
        is_quoted
            || looks_made_up(text)
            || signed.is_some()
            || (is_word && ((is_introduced && is_stated) || (is_signing_in && text.is_ascii())))
    };
    is_secret.then_some(text)
}

/// As in "log in with ann/tern", or "sign in as ann with Tern-42".
fn after_user(rest: &str) -> Option<&str> {
    let starts = [0].into_iter().chain(word_ends(rest).take(REACH));
    starts.filter_map(|at| after_sign(&rest[at..]).or_else(|| after_any(&rest[at..], MEANS))).chain([rest]).find_map(
        |login| {
            let Value { text: first, rest: later, .. } = value(login)?;
            let is_user = |user: &str| !user.is_empty() && !is_address(user) && !user.contains("://");
            let secret = match (first.split_once(['/', ':']), later.strip_prefix(" / ")) {
                _ if is_address(first) => None,
                (Some((user, secret)), _) => (is_user(user) && !secret.starts_with('/')).then_some(secret),
                (None, Some(secret)) => Some(value(secret)?.text),
                (None, None) if login.len() == rest.len() => None,
                (None, None) => Some(value(after_any(later, "with|and|и|с|mit|und|avec|et|con|y")?)?.text)
                    .filter(|it| looks_made_up(it)),
            };
            secret.filter(|secret| !is_among(secret, NAMES) && !is_among(first, NAMES))
        },
    )
}

fn in_addresses(words: &str) -> impl Iterator<Item = &str> {
    let authority = |(at, mark): (usize, &str)| words[at + mark.len()..].split(['/', ' ', '\n']).next();
    words.match_indices("://").filter_map(authority).filter_map(|it| Some(it.rsplit_once('@')?.0.split_once(':')?.1))
}

/// The quotation that the text starts with, or else its first word without the punctuation of the sentence.
fn value(text: &str) -> Option<Value<'_>> {
    let text = text.trim_start();
    let quoted = QUOTES.iter().find_map(|&(open, close)| text.strip_prefix(open)?.split_once(close));
    if let Some((text, rest)) = quoted {
        return Some(Value { text, is_quoted: true, rest });
    }
    let word = text.split(|it: char| it.is_whitespace() || "，。、".contains(it)).next()?;
    let word = word.trim_end_matches(['.', ',', ';']);
    let word = word.strip_suffix(')').filter(|_| !word.contains('(')).unwrap_or(word);
    let word = word.strip_suffix(['?', ':']).filter(|stem| stem.chars().all(char::is_alphabetic)).unwrap_or(word);
    (!word.is_empty()).then(|| Value { text: word, is_quoted: false, rest: &text[word.len()..] })
}

/// Such as "correct horse battery", with none of the words that go on to the rest of a request.
fn is_phrase(text: &str) -> bool {
    let is_plain = |word: &str| word.chars().all(char::is_lowercase) && !is_among(word, ANDS);
    let is_request = text.split(' ').skip(1).any(|word| is_among(word, ORDINARY));
    (3..=6).contains(&text.split(' ').count()) && text.split(' ').all(is_plain) && !is_request
}

fn looks_made_up(text: &str) -> bool {
    let has_inner_capital = text.chars().skip(1).any(char::is_uppercase) && text.contains(char::is_lowercase);
    let has_sign = text.trim_end_matches('!').contains(|it: char| it.is_ascii_digit() || "!@#$%^&*_+=~".contains(it));
    let is_mail = text.split_once('@').is_some_and(|(_, domain)| is_address(domain));
    text.chars().count() >= 4 && (has_inner_capital || has_sign) && !is_address(text) && !is_mail
}

fn is_address(text: &str) -> bool {
    named_in(text).next().is_some()
}

fn is_among(word: &str, phrases: &str) -> bool {
    after_any(word, phrases).is_some_and(str::is_empty)
}

fn after_sign(text: &str) -> Option<&str> {
    let text = text.trim_start_matches([' ', '"', '\'']);
    text.strip_prefix([':', '=', '：', '—', '–']).or_else(|| text.strip_prefix("- "))
}

/// What follows the longest of these phrases that the text starts with, in any case.
fn after_any<'t>(text: &'t str, phrases: &str) -> Option<&'t str> {
    let text = text.trim_start_matches(' ');
    let after = |phrase: &str| {
        let end = text.char_indices().nth(phrase.chars().count()).map_or(text.len(), |(end, _)| end);
        let is_whole =
            is_unspaced(phrase) || !text[end..].starts_with(|it: char| it.is_alphanumeric() || "-_".contains(it));
        (is_whole && text[..end].chars().flat_map(char::to_lowercase).eq(phrase.chars())).then_some(&text[end..])
    };
    phrases.split('|').filter_map(after).min_by_key(|rest| rest.len())
}

/// Each of these phrases in the text, as it is written there, with what follows it.
fn after_each<'t>(text: &'t str, phrases: &str) -> impl Iterator<Item = (&'t str, &'t str)> {
    let is_start = |&(at, letter): &(usize, char)| {
        letter.is_alphabetic() && (is_unspaced(&text[at..]) || !text[..at].ends_with(char::is_alphanumeric))
    };
    text.char_indices().filter(is_start).filter_map(move |(at, _)| {
        after_any(&text[at..], phrases).map(|rest| (&text[at..text.len() - rest.len()], rest))
    })
}

/// Chinese, Japanese and Korean set no space around these words.
fn is_unspaced(text: &str) -> bool {
    text.starts_with(|letter| letter >= '\u{3000}')
}

fn word_ends(text: &str) -> impl Iterator<Item = usize> {
    let line = text.lines().next().unwrap_or_default();
    line.split_whitespace().map(|word| range_of(word.trim_end_matches([':', ',']), text).end)
}

/// `part` is a slice of `whole`.
fn range_of(part: &str, whole: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found<'w>(words: &'w str, question: Option<&str>) -> Vec<&'w str> {
        secrets_in(words, question).into_iter().map(|range| &words[range]).collect()
    }

    #[test]
    fn a_password_is_found_however_people_give_it() {
        for (words, secret) in [
            ("Log in as ann, password hunter2, and open my orders", "hunter2"),
            ("Sign in with user ann and password walnut then pay", "walnut"),
            ("My password is walnut.", "walnut"),
            ("username: ann\npassword: p@ss.w0rd!\nThen check the inbox", "p@ss.w0rd!"),
            ("the password for my bank is S3cret!", "S3cret!"),
            ("Change my password to \"sea salt 9\" please", "sea salt 9"),
            ("passphrase: correct horse battery staple. Go on", "correct horse battery staple"),
            ("Log in with admin/admin and list the users", "admin"),
            ("login ann@mail.org / tern", "tern"),
            ("Sign in to shop.com as ann@mail.org with Tern-42", "Tern-42"),
            ("Use (user=ann pwd=x9) there", "x9"),
            ("Open https://ann:t3rn@a.org/files", "t3rn"),
            ("My PIN is 90417", "90417"),
            ("My PIN code is 4821", "4821"),
            ("пин-код 4821", "4821"),
            ("login: ann pass: walnut", "walnut"),
            ("Log in\npassword: correct horse battery", "correct horse battery"),
            ("password: walnut download latest invoice", "walnut"),
            ("Use Tern-42 as the password", "Tern-42"),
            ("my password is walnut so log in", "walnut"),
            ("мой пароль это солнышко", "солнышко"),
            ("password: sunny.day", "sunny.day"),
            ("username/password: ann/Tern-42", "Tern-42"),
            ("Войди как ann с паролем qwerty и открой почту", "qwerty"),
            ("Mein Passwort lautet Sonnenblume", "Sonnenblume"),
            ("Connecte-toi, mot de passe : été2026", "été2026"),
            ("mi contraseña es gato99", "gato99"),
            ("我的密码是abc123，请登录", "abc123"),
        ] {
            assert_eq!(found(words, None), [secret], "{words}");
        }
        assert_eq!(found("Log in with admin/admin, PIN 1234", None), ["admin", "1234"]);
        assert_eq!(found("Change my password from Old-4471x to New-9923y", None), ["Old-4471x", "New-9923y"]);
    }

    #[test]
    fn talk_about_passwords_is_left_alone() {
        for words in [
            "reset my password",
            "Log in and reset my password, then open the password settings",
            "Why does it say that the password is wrong?",
            "What is the password policy of example.com?",
            "Send a password reset link to ann2@mail.org",
            "Reset the password for user42",
            "Pin 2024 to the top, and pass 3000 rows to Ann",
            "My PIN code 560001 is in Bangalore",
            "Log in at example.com/account and open orders/2024",
            "Sign in with Google and star the first mail",
            "Sign in with username/password",
            "Смени пароль сейчас",
            "Add a user with read/write access",
            "Log in and turn off password autofill",
            "Set the password to expire in 90 days",
            "Why does password = request.form['pw'] fail?",
            "Log in with password {{secret_1}}",
        ] {
            assert_eq!(found(words, None), [""; 0], "{words}");
        }
    }

    #[test]
    fn one_word_in_answer_to_a_question_about_a_password_is_that_password() {
        assert_eq!(found(" walnut ", Some("What is your password?")), ["walnut"]);
        assert_eq!(found("ann / tern", Some("Your name and password?")), ["tern"]);
        assert_eq!(found("it's Tern-42", Some("I need your password.")), ["Tern-42"]);
        assert!(found("stop", Some("Shall I reset the password?")).is_empty());
        assert!(found("second", Some("Which post shall I pin?")).is_empty());
        assert!(found("walnut", Some("Which wood?")).is_empty());
    }

    #[test]
    fn a_secret_is_for_the_site_that_goes_with_it() {
        let site = |words: &str| site_for(words, &secrets_in(words, None)[0], Some("news.org"));
        assert_eq!(site("Use password Tern-42 on a.org, then go to b.org").as_deref(), Some("a.org"));
        assert_eq!(site("Open a.org. My password is Tern-42. Then see b.org").as_deref(), Some("a.org"));
        assert_eq!(site("Log in with password Tern-42 and then go to b.org").as_deref(), Some("news.org"));
        assert_eq!(site("Log in as ann.li, password Tern-42").as_deref(), Some("news.org"));
        assert_eq!(site("Log in to Netflix, password Tern-42"), None);
    }
}
