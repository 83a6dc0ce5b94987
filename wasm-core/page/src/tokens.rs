//! Estimates of size in model tokens, made without any one model's vocabulary.

/// Errs on the high side for prose, since a budget that is overrun costs a failed request.
pub fn estimate(text: &str) -> usize {
    text.chars().map(twelfths).sum::<usize>().div_ceil(12)
}

/// The longest start of `text` that fits in `budget` tokens.
pub fn clip(text: &str, budget: usize) -> &str {
    let mut spent = 0;
    let overflow = text.char_indices().find(|&(_, character)| {
        spent += twelfths(character);
        spent > budget.saturating_mul(12)
    });
    overflow.map_or(text, |(index, _)| &text[..index])
}

fn twelfths(character: char) -> usize {
    match character {
        'a'..='z' | 'A'..='Z' => 3,
        ' ' => 2,
        '\0'..='\x7f' => 7,
        '\u{80}'..='\u{7ff}' => 5,
        _ => 12,
    }
}
