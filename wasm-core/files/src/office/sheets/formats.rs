//! Prints a value with what its format adds to its meaning: a unit, a scale, a mask or a word.
//! What a format does only for the eye, such as rounding and grouping, is not done.

use gannet_page::reader::CURRENCIES;

use calamine::{ExcelDateTime, ExcelDateTimeType};

use super::{
    codes::{self, Section, Token},
    moments,
};

pub struct Format(Vec<Section>);

/// A section, cut around the places for its number.
struct Layout<'s> {
    before: String,
    places: &'s [Token],
    after: String,
    currency: Option<String>,
    /// Each comma after the last digit divides by a thousand.
    thousands: usize,
    percents: usize,
    /// It had a minus or brackets of its own.
    was_signed: bool,
}

impl Format {
    pub fn of(code: &str) -> Self {
        Self(codes::sections(code))
    }

    pub fn number(&self, number: f64) -> String {
        let (first, section) = (&self.0[0], self.section_for(number));
        if first.is_date() {
            return self.moment(&ExcelDateTime::new(number, ExcelDateTimeType::DateTime, false));
        }
        let is_nil = number == 0.0 && is_dash(section);
        if let Some(layout) = Layout::of(if is_nil { first } else { section }, number < 0.0) {
            let has_conditions = first.admits(number).or(section.admits(number)).is_some();
            let is_unsigned = number < 0.0 && !has_conditions && layout.says_minus_in_words(first);
            return layout.print(if is_unsigned { number.abs() } else { number });
        }
        literals(&section.tokens).trim().to_owned()
    }

    pub fn moment(&self, moment: &ExcelDateTime) -> String {
        moments::printed(moment, &self.0[0])
    }

    pub fn text(&self, text: &str) -> String {
        let is_for_text = |section: &&Section| section.is_for_text;
        let Some(section) = self.0.get(3).or(self.0.last().filter(is_for_text)) else { return text.to_owned() };
        match section.tokens.iter().position(|token| *token == Token::Value) {
            Some(place) => [&literals(&section.tokens[..place]), text, &literals(&section.tokens[place..])].concat(),
            None => literals(&section.tokens),
        }
    }

    fn section_for(&self, number: f64) -> &Section {
        let count = self.0.iter().take(3).take_while(|section| !section.is_for_text).count().max(1);
        let has_conditions = self.0[0].admits(number).is_some();
        let fits = |(place, section): &(usize, &Section)| {
            section.admits(number).unwrap_or(match place {
                0 => number > 0.0 || (number == 0.0 && count < 3),
                1 => number < 0.0 || (has_conditions && count < 3),
                _ => true,
            })
        };
        self.0[..count].iter().enumerate().find(fits).map_or(&self.0[0], |(_, section)| section)
    }
}

impl<'s> Layout<'s> {
    /// None if the section shows no number.
    fn of(section: &'s Section, is_negative: bool) -> Option<Self> {
        let (tokens, is_place) = (&section.tokens, |token: &Token| matches!(token, Token::Digit(_) | Token::Value));
        let (first, end) = (tokens.iter().position(is_place)?, tokens.iter().rposition(is_place)? + 1);
        let start = if tokens[..first].ends_with(&[Token::Point]) { first - 1 } else { first };
        let marks = tokens[end..].iter().take_while(|token| matches!(token, Token::Comma | Token::Point));
        let (before, after) = (literals(&tokens[..start]), literals(&tokens[end + marks.clone().count()..]));
        let whole = tokens[start..end].split(|token| *token == Token::Point).next().filter(|it| start + it.len() < end);
        let before_point = whole.unwrap_or_default().iter().rev().take_while(|token| **token == Token::Comma);
        let mut layout = Self {
            before,
            places: &tokens[start..end],
            after,
            currency: section.currency.clone(),
            thousands: marks.filter(|token| **token == Token::Comma).chain(before_point).count(),
            percents: tokens.iter().filter(|token| **token == Token::Percent).count(),
            was_signed: false,
        };
        layout.remove_signs(is_negative);
        layout.take_currency();
        Some(layout)
    }

    /// As "Cr" does, where a positive number has "Dr".
    fn says_minus_in_words(&self, positive: &Section) -> bool {
        let words = [self.before.trim(), self.after.trim()];
        !self.was_signed
            && words.iter().any(|word| !matches!(*word, "" | "%"))
            && Layout::of(positive, false).is_some_and(|usual| words != [usual.before.trim(), usual.after.trim()])
    }

    /// A number has a plain minus or no sign, so that it can be calculated with.
    fn remove_signs(&mut self, is_negative: bool) {
        if !is_negative {
            self.before =
                self.before.strip_prefix('+').filter(|_| self.mask().is_none()).unwrap_or(&self.before).to_owned();
            return;
        }
        let length = self.before.len() + self.after.len();
        if let (Some(opening), Some(closing)) = (self.before.rfind('('), self.after.find(')')) {
            self.before.remove(opening);
            self.after.remove(closing);
        }
        let is_minus = |sign| matches!(sign, '-' | '−');
        let is_bare = |text: &str| !text.trim_start().trim_start_matches(is_minus).contains(char::is_alphabetic);
        self.before = match is_bare(&self.before) {
            true => self.before.replace(is_minus, ""),
            false => self.before.trim_start_matches(is_minus).replace(" -", " "),
        };
        self.after = self.after.trim_end_matches(is_minus).to_owned();
        self.was_signed = self.before.len() + self.after.len() < length;
    }

    /// Wherever the format has it, it is printed after the number.
    fn take_currency(&mut self) {
        for side in [&mut self.before, &mut self.after] {
            if self.currency.is_none() && side.trim().parse().is_ok_and(|sign| CURRENCIES.contains(&sign)) {
                self.currency = Some(std::mem::take(side).trim().to_owned());
            }
        }
    }

    /// The places before the point, if there is more than a separator of thousands between them.
    fn mask(&self) -> Option<&'s [Token]> {
        let whole = self.places.split(|token| *token == Token::Point).next()?;
        let is_grouped = whole.first() == Some(&Token::Digit('#'));
        let is_telling = |token: &Token| match token {
            Token::Literal(' ' | '\u{a0}' | '\u{202f}' | ',' | '\'' | '.') => !is_grouped || !ends_in_thousands(whole),
            Token::Literal(_) => true,
            _ => false,
        };
        (!self.places.contains(&Token::Divider) && whole.iter().any(is_telling)).then_some(whole)
    }

    fn print(&self, number: f64) -> String {
        let scaled = number.abs() * 100_f64.powi(self.percents as i32) / 1000_f64.powi(self.thousands as i32);
        let is_whole = self.mask().is_some() && !self.places.contains(&Token::Point);
        let digits = rounded(if is_whole { scaled.round() } else { scaled }).to_string();
        let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
        let whole = match self.mask() {
            Some(mask) => masked(whole, mask),
            // As a postcode with its leading zeros.
            None if self.places.iter().all(|token| *token == Token::Digit('0')) => {
                format!("{whole:0>width$}", width = self.places.len())
            }
            None => whole.to_owned(),
        };
        let (before, after, sign) =
            (self.before.trim_start(), self.after.trim_end(), if number < 0.0 { "-" } else { "" });
        match &self.currency {
            // The currency comes before a rate, as in "5 €/h", and after a scale, as in "5K €".
            Some(currency) if after.trim_start().starts_with('/') || after.starts_with(" per ") => {
                format!("{before}{sign}{whole}{fraction} {currency}{after}")
            }
            Some(currency) => format!("{before}{sign}{whole}{fraction}{after} {currency}"),
            None => format!("{before}{sign}{whole}{fraction}{after}"),
        }
    }
}

fn ends_in_thousands(places: &[Token]) -> bool {
    places.iter().rev().take_while(|token| matches!(token, Token::Digit(_))).count() == 3
}

/// Fills the places from the right. The first takes the digits that are left over.
fn masked(digits: &str, mask: &[Token]) -> String {
    let (mut left, mut reversed) = (digits.chars().rev(), Vec::new());
    for token in mask.iter().rev() {
        match token {
            Token::Digit(place) => reversed.extend(left.next().or((*place == '0').then_some('0'))),
            Token::Literal(sign) => reversed.push(*sign),
            _ => {}
        }
    }
    reversed.extend(left);
    reversed.into_iter().rev().collect()
}

fn literals(tokens: &[Token]) -> String {
    let sign = |token: &Token| match token {
        Token::Literal(sign) | Token::Unit(sign) => Some(*sign),
        Token::Percent => Some('%'),
        Token::Point => Some('.'),
        Token::Comma => Some(','),
        Token::Digit(_) | Token::Divider | Token::Value => None,
    };
    tokens.iter().filter_map(sign).collect()
}

/// As accountants write zero, perhaps beside a currency.
fn is_dash(section: &Section) -> bool {
    let has_dash = literals(&section.tokens)
        .split_whitespace()
        .any(|word| word.contains(['-', '–', '—']) && !word.contains(char::is_alphabetic));
    has_dash && !section.tokens.iter().any(|token| matches!(token, Token::Digit('0' | '#') | Token::Value))
}

/// To the 15 digits that a spreadsheet shows, so that 0.1 + 0.2 is 0.3.
fn rounded(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number)
}
