//! Numbers as pages write them.

use crate::routine::words;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Number {
    pub value: f64,
    pub is_sum: bool,
    /// It is said to be an old price, a saving or a surcharge.
    pub is_aside: bool,
    /// As in "1.085", whose mark was taken to part thousands.
    may_be_fraction: bool,
}

impl Number {
    /// The reading that someone who has set this limit has in mind.
    pub fn beside(self, limit: f64) -> f64 {
        let fraction = self.value / 1000.0;
        if self.may_be_fraction && (0.25..4.0).contains(&(fraction / limit)) { fraction } else { self.value }
    }
}

const SIGNS: [char; 9] = ['$', '€', '£', '¥', '₽', '₹', '₩', '₴', '₺'];
const CURRENCIES: &str = "usd|eur|gbp|chf|rub|cad|aud|jpy|sek|pln|zł|kr|руб|euro|euros|dollars|元|円";
const ASIDES: &str = "was|save|rrp|shipping|delivery|plus|statt|было|antes";

pub fn numbers_in(text: &str) -> Vec<Number> {
    let (mut numbers, mut at) = (Vec::new(), 0);
    while let Some(start) = text[at..].find(|it: char| it.is_ascii_digit()).map(|found| at + found) {
        at = start + length_of(&text[start..]);
        let (before, after) = (text[..start].trim_end(), text[at..].trim_start());
        let neighbours = [
            words::list(before).pop(),
            words::list(after).into_iter().next().filter(|_| after.starts_with(char::is_alphabetic)),
        ];
        let is_sum = before.ends_with(SIGNS)
            || after.starts_with(SIGNS)
            || neighbours.iter().flatten().any(|word| words::is_any(word, CURRENCIES));
        let is_aside = neighbours[0].as_ref().is_some_and(|word| words::is_any(word, ASIDES))
            || neighbours[1].as_ref().is_some_and(|word| word == "off");
        let is_negative =
            text[..start].strip_suffix(['-', '−']).is_some_and(|rest| !rest.ends_with(char::is_alphanumeric));
        numbers.extend(value_of(&text[start..at]).map(|value| Number {
            value: if is_negative { -value } else { value },
            is_sum,
            is_aside,
            may_be_fraction: value >= 1000.0
                && text[start..at].split_once(['.', ',']).is_some_and(|(_, rest)| rest.len() == 3),
        }));
    }
    numbers
}

pub fn sums_in(text: &str) -> impl Iterator<Item = f64> + use<> {
    numbers_in(text).into_iter().filter(|number| number.is_sum).map(|number| number.value)
}

/// The sums of a text that names one, with their currencies. In a currency that is not known here, that is all of it.
pub fn price_in(text: &str) -> (Vec<f64>, Vec<String>) {
    let (sums, mut words) = (sums_in(text).collect::<Vec<_>>(), words::list(text));
    words.retain(|word| sums.is_empty() || words::is_any(word, CURRENCIES));
    words.extend(text.matches(SIGNS).map(String::from));
    (sums, words)
}

/// Of the number that the text starts with.
fn length_of(text: &str) -> usize {
    let digits = |text: &str| text.find(|it: char| !it.is_ascii_digit()).unwrap_or(text.len());
    let mut end = digits(text);
    loop {
        let mut rest = text[end..].chars();
        let (mark, more) = (rest.next(), digits(rest.as_str()));
        match mark {
            Some(mark @ ('.' | ',')) if more > 0 => end += mark.len_utf8() + more,
            Some(mark @ (' ' | '\u{a0}' | '\u{202f}' | '\'')) if more == 3 && !text[..end].contains(['.', ',']) => {
                end += mark.len_utf8() + more
            }
            _ => return end,
        }
    }
}

/// The last mark starts the fraction, unless three digits follow it and it could part thousands.
fn value_of(written: &str) -> Option<f64> {
    let digits = |text: &str| text.replace(|it: char| !it.is_ascii_digit(), "");
    let parts = written.rfind(['.', ',']).map(|at| (&written[..at], &written[at..=at], &written[at + 1..]));
    match parts {
        Some((whole, mark, rest))
            if rest.len() != 3 || whole == "0" || (whole.contains(['.', ',']) && !whole.contains(mark)) =>
        {
            format!("{}.{rest}", digits(whole))
        }
        _ => digits(written),
    }
    .parse()
    .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_price_is_the_same_only_in_its_amount_and_its_currency() {
        assert_eq!(price_in("Order 7: €20.00"), price_in("Order 8: 20 €"));
        for (one, other) in
            [("$20", "€20"), ("20 USD", "20 CAD"), ("500 рублей", "50 000 рублей"), ("5 coins", "6 coins")]
        {
            assert_ne!(price_in(one), price_in(other));
        }
    }

    #[test]
    fn a_sum_is_read_as_its_country_writes_it() {
        let texts = ["$1,299.50", "1.299,50 €", "1 299,50 руб.", "CHF 1'299.50", "2 for €1,299.5."];
        assert_eq!(texts.map(|text| sums_in(text).collect::<Vec<_>>()), [[1299.5]; 5]);
        let values: Vec<f64> = numbers_in("1,299 of A-7 at -3.5 and 0.125").iter().map(|it| it.value).collect();
        assert_eq!(values, [1299.0, 7.0, -3.5, 0.125]);
    }

    #[test]
    fn three_digits_after_a_mark_are_a_fraction_if_the_limit_says_so() {
        let read = |(text, limit)| numbers_in(text)[0].beside(limit);
        assert_eq!(
            [("1.085", 1.1), ("€1,859", 1.8), ("€1.859", 1800.0), ("$1,299", 30.0)].map(read),
            [1.085, 1.859, 1859.0, 1299.0]
        );
    }
}
