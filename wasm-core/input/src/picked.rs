//! Values for the inputs that are picked and not typed: dates, times, colours and sliders.

use serde::Deserialize;

/// An input's `type`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Picked {
    Date,
    Time,
    DatetimeLocal,
    Month,
    Week,
    Color,
    Range,
}

impl Picked {
    pub fn example(self) -> &'static str {
        match self {
            Self::Date => "2027-03-09 (year, month, day)",
            Self::Time => "14:30",
            Self::DatetimeLocal => "2027-03-09T14:30",
            Self::Month => "2027-03",
            Self::Week => "2027-W10",
            Self::Color => "#ff8800",
            Self::Range => "42",
        }
    }

    /// The value as the input wants it. A date that starts with a day or a month is not guessed at.
    pub fn value(self, text: &str) -> Option<String> {
        let text = text.trim();
        match self {
            Self::Color => color(text),
            Self::Range => text.parse().ok().filter(|number: &f64| number.is_finite()).map(|number| number.to_string()),
            _ if text.is_empty() => Some(String::new()),
            Self::Date => date(text),
            Self::Time => time(text),
            Self::DatetimeLocal => {
                let (day, hour) = text.split_once(['T', ' '])?;
                Some(format!("{}T{}", date(day)?, time(hour)?))
            }
            Self::Month => date(&format!("{text}-1")).map(|day| day[..7].to_owned()),
            Self::Week => Some(text.to_uppercase()),
        }
    }
}

fn numbers(text: &str, separators: &[char]) -> Option<Vec<u32>> {
    text.split(separators).map(|number| number.trim().parse().ok()).collect()
}

fn date(text: &str) -> Option<String> {
    match numbers(text, &['-', '/', '.'])?[..] {
        [year @ 1000..=9999, month @ 1..=12, day @ 1..=31] => Some(format!("{year}-{month:02}-{day:02}")),
        _ => None,
    }
}

fn time(text: &str) -> Option<String> {
    let text = text.to_lowercase();
    let half = [("am", 0), ("pm", 12)].into_iter().find_map(|(name, start)| Some((text.strip_suffix(name)?, start)));
    let parts = numbers(half.map_or(&text, |(clock, _)| clock), &[':'])?;
    let hour = match (half, *parts.first()?) {
        (Some((_, start)), hour @ 1..=12) => start + hour % 12,
        (None, hour @ 0..24) => hour,
        _ => return None,
    };
    match parts[1..] {
        [] => Some(format!("{hour:02}:00")),
        [minute @ 0..60] => Some(format!("{hour:02}:{minute:02}")),
        [minute @ 0..60, second @ 0..60] => Some(format!("{hour:02}:{minute:02}:{second:02}")),
        _ => None,
    }
}

fn color(text: &str) -> Option<String> {
    let digits = text.strip_prefix('#').unwrap_or(text).to_ascii_lowercase();
    match digits.len() {
        _ if !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) => None,
        3 => Some(std::iter::once('#').chain(digits.chars().flat_map(|digit| [digit, digit])).collect()),
        6 => Some(format!("#{digits}")),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::Picked::*;

    #[test]
    fn plain_variants_are_put_in_the_inputs_form() {
        for (kind, text, value) in [
            (Date, "2027/3/9", "2027-03-09"),
            (Date, "", ""),
            (Time, "9:05", "09:05"),
            (Time, "2:30 PM", "14:30"),
            (Time, "12am", "00:00"),
            (DatetimeLocal, "2027-03-09 2:30 pm", "2027-03-09T14:30"),
            (Month, "2027-3", "2027-03"),
            (Color, "#F80", "#ff8800"),
            (Range, " 7.50", "7.5"),
        ] {
            assert_eq!(kind.value(text).as_deref(), Some(value), "{text}");
        }
    }

    #[test]
    fn doubtful_values_are_refused() {
        for (kind, text) in [(Date, "03/09/2027"), (Time, "25:00"), (Time, "13pm"), (Color, "teal"), (Range, "NaN")] {
            assert_eq!(kind.value(text), None, "{text}");
        }
    }
}
