//! Reads `.env` as people and their editors write it.

use gannet_page::html::encoding;

/// A line that sets a variable, or tries to.
#[derive(Debug, PartialEq, Eq)]
pub struct Assignment {
    pub name: String,
    pub line: usize,
    pub value: Result<String, Malformed>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Malformed {
    #[error("has no `=`. Write it as NAME=value")]
    NoEquals,
    #[error("opens a quote and does not close it. Add the closing quote")]
    OpenQuote,
    #[error("has text after its closing quote. Put the whole value in one pair of quotes")]
    AfterQuote,
}

/// Never fails: the file may be another program's, so a bad line matters only if we need it.
pub fn parse(bytes: &[u8]) -> Vec<Assignment> {
    let text = encoding::decode(bytes, None, None).replace("\r\n", "\n").replace('\r', "\n");
    let mut assignments = Vec::new();
    let (mut rest, mut line) = (text.as_str(), 1);
    while !rest.is_empty() {
        let (found, after) = statement(rest);
        assignments.extend(found.map(|(name, value)| Assignment { name: name.to_owned(), line, value }));
        line += rest[..rest.len() - after.len()].matches('\n').count();
        rest = after;
    }
    assignments
}

type Value = Result<String, Malformed>;

/// The first statement of `text`, and the text after it.
fn statement(text: &str) -> (Option<(&str, Value)>, &str) {
    let (line, next_line) = first_line(text);
    let mut start = line.trim_start_matches(is_blank);
    if let Some((word, exported)) = start.split_once(is_blank)
        && ["export", "set"].contains(&word)
    {
        start = exported.trim_start_matches(is_blank);
    }
    let (name, rest) = start.split_at(start.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(start.len()));
    if name.is_empty() {
        return (None, next_line);
    }
    let Some(value) = rest.trim_start_matches(is_blank).strip_prefix(['=', ':']) else {
        return (Some((name, Err(Malformed::NoEquals))), next_line);
    };
    let opening = line.len() - value.trim_start_matches(is_blank).len();
    let (value, after) = match text[opening..].chars().next().and_then(closers) {
        Some(closers) => quoted(&text[opening..], closers),
        None => (Ok(bare(value)), next_line),
    };
    let after = if value.is_ok() { after } else { next_line };
    (Some((name, value)), after)
}

/// Word processors and chat programs curl the quotes.
fn closers(opening: char) -> Option<&'static [char]> {
    match opening {
        '"' | '“' | '„' => Some(&['"', '”', '“']),
        '\'' | '‘' => Some(&['\'', '’']),
        '`' => Some(&['`']),
        _ => None,
    }
}

fn quoted<'a>(text: &'a str, closers: &[char]) -> (Value, &'a str) {
    let mut value = String::new();
    let mut characters = text.chars();
    let escapes = characters.next() == Some('"');
    while let Some(character) = characters.next() {
        if escapes && character == '\\' && characters.as_str().starts_with(['"', '\\']) {
            value.extend(characters.next());
        } else if closers.contains(&character) {
            let (tail, after) = first_line(characters.as_str());
            let tail = tail.trim_start_matches(|c| is_blank(c) || c == ';');
            return match (tail.is_empty() || tail.starts_with('#'), value.contains('\n')) {
                (true, _) => (Ok(value), after),
                (false, true) => (Err(Malformed::OpenQuote), after),
                (false, false) => (Err(Malformed::AfterQuote), after),
            };
        } else {
            value.push(character);
        }
    }
    (Err(Malformed::OpenQuote), "")
}

/// A `#` starts a comment only after a space, so that keys and addresses may hold one.
fn bare(text: &str) -> String {
    let comment = text.match_indices('#').map(|(at, _)| at).find(|&at| text[..at].ends_with(is_blank));
    text[..comment.unwrap_or(text.len())].trim_matches(is_blank).to_owned()
}

fn first_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// With byte-order marks, zero-width spaces and the end-of-file mark of DOS.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(file: impl AsRef<[u8]>) -> Vec<String> {
        let show = |Assignment { name, line, value }| match value {
            Ok(value) => format!("{name}={value}"),
            Err(fault) => format!("{name} {fault:?} on {line}"),
        };
        parse(file.as_ref()).into_iter().map(show).collect()
    }

    #[test]
    fn every_usual_spelling_gives_the_same_value() {
        for file in [
            "A=b c",
            "\u{feff}A=b c\r\n",
            "# note\rA=b c\r",
            "  export\tA = b c  # note",
            "A=\"b c\" # it's a note",
            "A='b c';",
            "A=“b c”",
            "A: b c",
        ] {
            assert_eq!(values(file), ["A=b c"], "{file:?}");
        }
    }

    #[test]
    fn utf16_is_read_in_both_byte_orders() {
        let units = || "\u{feff}A=é\r\n".encode_utf16();
        assert_eq!(values(units().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), ["A=é"]);
        assert_eq!(values(units().flat_map(u16::to_be_bytes).collect::<Vec<_>>()), ["A=é"]);
    }

    #[test]
    fn windows_1251_is_detected() {
        assert_eq!(values(b"# \xcd\xe0\xf1\xf2\xf0\xee\xe9\xea\xe8\r\nA=\xef\xe0\xf0\xee\xec\r\n"), ["A=паром"]);
    }

    #[test]
    fn a_value_keeps_its_odd_characters() {
        assert_eq!(values("A=x#y=$z\nB=\"q\\\" # r\"\nC='\\'\nD= # none"), ["A=x#y=$z", "B=q\" # r", "C=\\", "D="]);
    }

    #[test]
    fn lines_within_a_quoted_value_set_nothing() {
        assert_eq!(values("PEM=\"one\nA=two\"\nB"), ["PEM=one\nA=two", "B NoEquals on 3"]);
    }

    #[test]
    fn a_bad_line_does_not_spoil_the_next() {
        assert_eq!(values("A=\"open\nB=\"b\"\nC='c'd\nE=e"), ["A OpenQuote on 1", "B=b", "C AfterQuote on 3", "E=e"]);
    }
}
