//! Text as a person sees it.

/// With single ordinary spaces, none at either end, and no invisible characters.
pub fn tidy(text: &str) -> String {
    let is_plain_word = |word: &[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_graphic);
    if text.trim_ascii().as_bytes().split(|byte| *byte == b' ').all(is_plain_word) {
        return text.trim_ascii().to_owned();
    }
    let mut tidied = String::with_capacity(text.len());
    let mut gap = false;
    for character in text.chars() {
        if character.is_whitespace() {
            gap = !tidied.is_empty();
        } else if !is_invisible(character) {
            if std::mem::take(&mut gap) {
                tidied.push(' ');
            }
            tidied.push(character);
        }
    }
    tidied
}

/// Controls, Unicode's default-ignorable characters, and the private-use ones that icon fonts draw.
///
/// A model can read some of these, such as tag characters, though no browser shows them.
pub fn is_invisible(character: char) -> bool {
    match character {
        ' '..='~' | '\t' | '\n' | '\r' => false,
        '\0'..='\u{9f}' | '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' => true,
        '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' => true,
        '\u{3164}' | '\u{e000}'..='\u{f8ff}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{ffa0}' => true,
        '\u{fff0}'..='\u{fffc}' | '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'.. => true,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn odd_spaces_become_plain_and_invisible_characters_go() {
        let text = "\u{a0} Pay\u{a0}\u{200b}\n now\u{e0041}\u{202e}, co\u{ad}op \u{f101} ";
        assert_eq!(super::tidy(text), "Pay now, coop");
    }
}
