//! Numbers as people type them. One that could be read in two ways is not guessed at.

/// A sum, with a comma or a point before its fraction.
pub fn amount(typed: &str) -> Option<f64> {
    rate(&typed.replace('.', ","))
}

/// The same for a price of tokens, which may well have three digits after its point.
pub fn rate(typed: &str) -> Option<f64> {
    let digits = typed.replace([' ', '\u{a0}', '$'], "");
    let may_be_thousands = |(whole, rest): (&str, &str)| rest.len() == 3 && !whole.trim_start_matches('0').is_empty();
    if digits.split_once(',').is_some_and(may_be_thousands) {
        return None;
    }
    digits.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0)
}

/// A whole number above zero, whose thousands may be set apart.
pub fn count(typed: &str) -> Option<u32> {
    let groups: Vec<&str> = typed.trim().split([' ', '\u{a0}', ',', '_']).collect();
    let is_grouped = groups[1..].iter().all(|group| group.len() == 3);
    groups.concat().parse().ok().filter(|number| is_grouped && *number > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comma_starts_a_fraction_unless_it_could_part_thousands() {
        let typed = ["2,5", "$2.50", "0,125", "1 000", "1,000", "-1", "two"];
        assert_eq!(typed.map(amount), [Some(2.5), Some(2.5), Some(0.125), Some(1000.0), None, None, None]);
        assert_eq!((amount("1.000"), rate("1.125")), (None, Some(1.125)));
    }

    #[test]
    fn a_count_has_no_fraction() {
        let typed = ["60", "128,000", " 8 192 ", "2,5", "2.5", "0"];
        assert_eq!(typed.map(count), [Some(60), Some(128_000), Some(8192), None, None, None]);
    }
}
