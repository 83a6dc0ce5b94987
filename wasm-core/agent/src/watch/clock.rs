//! Texts that change with the time of day, and say nothing new by it.

use std::{collections::HashSet, sync::LazyLock};

use crate::routine::words;

const RELATIVE: &str =
    "ago|just now|yesterday|today|назад|только что|вчера|сегодня|gestern|heute|il y a|hier|aujourd hui|hace|ayer|hoy";
/// With a number, these are about the moment at which the page was made.
const PRESENT: &str = "updated|refreshed|checked|generated|rendered|loaded|as of|current time|local time|server time|time now|the time|\
    today is|online|viewing|views|visitors|visitor|watching|ends in|request id|обновлено|aktualisiert|mis à jour|actualizado";
const CALENDAR: &str = "jan|january|feb|february|mar|march|apr|april|may|jun|june|jul|july|aug|august|sep|sept|september|oct|october|\
    nov|november|dec|december|mon|monday|tue|tuesday|wed|wednesday|thu|thursday|fri|friday|sat|saturday|sun|sunday|am|pm";
const UNITS: &str =
    "utc|gmt|second|seconds|sec|minute|minutes|min|mins|hour|hours|day|days|week|weeks|a|an|at|t|z|h|m|s|d";
/// What makes a time out of a number, beside the English words above.
const SPANS: &str = "month|months|year|years|секунду|секунды|секунд|минуту|минуты|минут|час|часа|часов|день|дня|дней|неделю|\
    sekunde|sekunden|minuten|stunde|stunden|tag|tagen|woche|wochen|seconde|secondes|heure|heures|jour|jours|semaine|semaines|\
    segundo|segundos|minuto|minutos|hora|horas|día|días|semana|semanas|minute|minutes|min";
/// These say "ago" only before a span.
const BEFORE_SPANS: &str = "vor|il y a|hace";
const SMALL_WORDS: &str = "just|now|vor|einer|einem|il|y|un|une|una|только|что";
/// In words.
const LONGEST_RELATIVE: usize = 4;
/// In bytes.
const LONGEST_CLOCK: usize = 60;
const MASK: &str = "–";

/// Such as "3 minutes ago".
pub fn is_relative(text: &str) -> bool {
    words::spans(text).len() <= LONGEST_RELATIVE && words::has_any(text, RELATIVE)
}

/// The name of a month, a weekday or a half of the day, in lower case.
pub fn is_calendar_word(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| CALENDAR.split('|').collect());
    WORDS.contains(word)
}

/// Nothing but a date, or a date and a time.
pub fn is_date(text: &str) -> bool {
    let is_calendar = |word: &String| {
        word.parse().is_ok_and(|part: u32| part < 60) || is_calendar_word(word) || words::is_any(word, UNITS)
    };
    let is_year = |word: &String| word.parse().is_ok_and(|year: u32| (2000..2100).contains(&year));
    let words = words::list(text);
    (3..=6).contains(&words.len())
        && words.iter().all(|word| is_calendar(word) || is_year(word))
        && words.iter().any(is_year)
        && !text.starts_with('+')
}

/// Whether all that it tells is the time, or how things stand at this very moment.
pub fn is_about_now(text: &str) -> bool {
    // This is asked of every line of a page, and few are short and have a digit.
    if text.len() > LONGEST_CLOCK || !text.contains(|it: char| it.is_ascii_digit()) {
        return false;
    }
    let rest = without_time(text, false, None);
    rest.contains(MASK) && !text.contains(MASK) && words::spans(&rest).len() <= 2
}

/// The text with a dash for each part of it that tells the time. `minute` is that of the hour, now.
pub fn without_time(text: &str, is_clock: bool, minute: Option<u32>) -> String {
    if !is_clock && !may_tell_time(text) {
        return text.to_owned();
    }
    let pieces: Vec<&str> = text.split_whitespace().collect();
    let is_timely = |piece: &str| {
        let is_sum = piece.contains(|it: char| !it.is_alphanumeric() && !".,:;/-+()·".contains(it));
        !is_sum
            && (piece.contains(|it: char| it.is_ascii_digit())
                || [CALENDAR, UNITS, SPANS, RELATIVE, SMALL_WORDS].iter().any(|list| words::is_any(piece, list)))
    };
    let cues = |at: usize| pieces[at.saturating_sub(3)..pieces.len().min(at + 1)].join(" ");
    let mut kept = Vec::new();
    let mut at = 0;
    for run in pieces.chunk_by(|one, next| is_timely(one) && is_timely(next)) {
        let (start, whole) = (at, run.join(" "));
        at += run.len();
        let after = pieces[at..pieces.len().min(at + 3)].join(" ");
        let is_cued =
            words::has_any(&cues(start), PRESENT) || words::has_any(&after, "online|viewing|views|visitors|watching");
        let tells_time = is_clock
            || is_cued
            || words::has_any(&whole, "ago|just now|yesterday|назад|только что|вчера|gestern|ayer")
            || (words::has_any(&whole, BEFORE_SPANS) && words::has_any(&whole, SPANS))
            || run.iter().any(|piece| is_ticking(piece, minute));
        kept.push(if is_timely(run[0]) && tells_time { MASK.to_owned() } else { whole });
    }
    kept.join(" ")
}

/// A quick test that most lines fail.
fn may_tell_time(text: &str) -> bool {
    static CUES: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let phrases = [RELATIVE, PRESENT, BEFORE_SPANS].into_iter().flat_map(|list| list.split('|'));
        phrases.filter_map(|phrase| phrase.rsplit(' ').next()).collect()
    });
    let has_digit = text.contains(|it: char| it.is_ascii_digit());
    let is_cued = (has_digit && text.contains(':')) || words::list(text).iter().any(|word| CUES.contains(&**word));
    is_cued && (has_digit || words::has_any(text, RELATIVE) || words::has_any(text, SPANS))
}

/// A time with seconds, or one that is the present in some time zone. Some are half an hour off.
fn is_ticking(piece: &str, minute: Option<u32>) -> bool {
    let number = |part: &str| part.get(..2)?.parse::<u32>().ok();
    match piece.split(':').collect::<Vec<_>>()[..] {
        [_, minutes, seconds, ..] => number(minutes).and(number(seconds)).is_some(),
        [_, minutes] => number(minutes).zip(minute).is_some_and(|(shown, now)| (now + 60 - shown % 60) % 30 <= 1),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_is_taken_out_and_a_time_that_means_something_is_not() {
        let masked = |text| without_time(text, false, Some(42));
        for (text, expected) in [
            ("Posted 3 minutes ago by Ann", "Posted – by Ann"),
            ("Posted just now by Ann", "Posted – by Ann"),
            ("Last updated: Dec 31, 2026 at 9:15 AM", "Last updated: –"),
            ("Posted yesterday by Ann", "Posted – by Ann"),
            ("Gepostet vor einer Stunde", "Gepostet –"),
            ("Publié il y a 3 minutes", "Publié –"),
            ("Publicado hace 2 horas", "Publicado –"),
            ("Добавлено 5 минут назад", "Добавлено –"),
            ("It is 20:12 in Pune", "It is – in Pune"),
            ("It is 14:42 in Tartu", "It is – in Tartu"),
            ("2026-12-31T09:15:07Z", "–"),
            ("17 people are viewing this", "– people are viewing this"),
        ] {
            assert_eq!(masked(text), expected);
        }
        for text in ["Next slot: 3 March at 9:30", "Only 3 left at €59", "Updated price €45", "Bestellen vor 18:00"]
        {
            assert_eq!(masked(text), text);
        }
    }

    #[test]
    fn an_account_is_no_date() {
        assert_eq!(["2027-01-05", "5 March 2027, 9:30", "2041 5678 9012"].map(is_date), [true, true, false]);
    }
}
