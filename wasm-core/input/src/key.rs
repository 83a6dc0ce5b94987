//! Keys as a model names them, and as a US keyboard reports them.

use std::str::FromStr;

use serde::Serialize;

/// The fields of a `KeyboardEvent`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Key {
    pub key: String,
    pub code: String,
    pub key_code: u8,
    /// What it types, if anything.
    pub text: String,
    pub alt_key: bool,
    pub ctrl_key: bool,
    pub meta_key: bool,
    pub shift_key: bool,
}

/// A key, pressed while others are held.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chord {
    pub held: Vec<Key>,
    pub key: Key,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum KeyError {
    /// The name is not repeated, since it may be a password that was meant for `type`.
    #[error("that is not a key. Name one such as Enter, Tab, ArrowDown, a or Control+A, or use `type` for text")]
    Unknown,
    #[error("pasting would hand the user's clipboard to the page. Use `type`")]
    Paste,
}

/// Each key's name, its code number, and what else it is called.
const NAMED: &[(&str, u8, &[&str])] = &[
    ("Backspace", 8, &[]),
    ("Tab", 9, &[]),
    ("Enter", 13, &["return"]),
    ("Shift", 16, &[]),
    ("Control", 17, &["ctrl", "controlormeta"]),
    ("Alt", 18, &["option"]),
    ("Escape", 27, &["esc"]),
    ("PageUp", 33, &["pgup"]),
    ("PageDown", 34, &["pgdn"]),
    ("End", 35, &[]),
    ("Home", 36, &[]),
    ("ArrowLeft", 37, &["left"]),
    ("ArrowUp", 38, &["up"]),
    ("ArrowRight", 39, &["right"]),
    ("ArrowDown", 40, &["down"]),
    ("Insert", 45, &["ins"]),
    ("Delete", 46, &["del"]),
    ("Meta", 91, &["cmd", "command"]),
    ("ContextMenu", 93, &[]),
];

/// Each key's sign, its sign with Shift, its code and its code number.
const SIGNS: &[(char, char, &str, u8)] = &[
    (' ', ' ', "Space", 32),
    (';', ':', "Semicolon", 186),
    ('=', '+', "Equal", 187),
    (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190),
    ('/', '?', "Slash", 191),
    ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220),
    (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";
const MODIFIERS: [&str; 4] = ["Shift", "Control", "Alt", "Meta"];

impl Key {
    /// The key that types this character.
    pub fn typing(character: char) -> Self {
        let upper = character.to_ascii_uppercase();
        let (code, key_code, shift_key) = if character.is_ascii_alphabetic() {
            (format!("Key{upper}"), upper as u8, character == upper)
        } else if character.is_ascii_digit() {
            (format!("Digit{character}"), character as u8, false)
        } else if let Some(digit) = SHIFTED_DIGITS.find(character) {
            (format!("Digit{digit}"), b'0' + digit as u8, true)
        } else if let Some(&(plain, _, code, number)) = SIGNS.iter().find(|sign| [sign.0, sign.1].contains(&character))
        {
            (code.to_owned(), number, character != plain)
        } else {
            (String::new(), 0, false)
        };
        Self { key: character.into(), text: character.into(), code, key_code, shift_key, ..Self::default() }
    }

    /// The space bar, the keys that turn pages, and the arrows.
    pub fn may_scroll(&self) -> bool {
        (32..=40).contains(&self.key_code)
    }

    fn named(name: &str) -> Option<Self> {
        let mut characters = name.chars();
        match (characters.next()?, characters.next()) {
            ('\n' | '\r', None) => return Self::named("Enter"),
            ('\t', None) => return Self::named("Tab"),
            (only, None) => return (!only.is_control()).then(|| Self::typing(only)),
            _ => {}
        }
        let name = name.to_ascii_lowercase().replace([' ', '_', '-'], "");
        if name == "space" || name == "spacebar" {
            return Some(Self::typing(' '));
        }
        let function = name.strip_prefix('f').and_then(|number| number.parse::<u8>().ok());
        let (key, key_code) = match function {
            Some(number @ 1..=12) => (format!("F{number}"), 111 + number),
            _ => NAMED
                .iter()
                .find(|(key, _, aliases)| key.eq_ignore_ascii_case(&name) || aliases.contains(&name.as_str()))
                .map(|&(key, number, _)| (key.to_owned(), number))?,
        };
        let code = if MODIFIERS.contains(&key.as_str()) { format!("{key}Left") } else { key.clone() };
        let text = if key == "Enter" { "\r".to_owned() } else { String::new() };
        Some(Self { key, code, key_code, text, ..Self::default() })
    }

    fn modifier(name: &str) -> Option<Self> {
        Self::named(name).filter(|key| MODIFIERS.contains(&key.key.as_str()))
    }

    fn holding(mut self, held: &[Key]) -> Self {
        let [shift, ctrl, alt, meta] = MODIFIERS.map(|name| held.iter().any(|modifier| modifier.key == name));
        let is_shortcut = ctrl || alt || meta;
        // People write Control+A for the key that is marked A, with no Shift.
        if self.code.starts_with("Key") && !held.is_empty() {
            self = Self::typing(char::from(if shift { self.key_code } else { self.key_code.to_ascii_lowercase() }));
        }
        if is_shortcut {
            self.text.clear();
        }
        Self { shift_key: shift || self.shift_key, ctrl_key: ctrl, alt_key: alt, meta_key: meta, ..self }
    }
}

impl From<Key> for Chord {
    fn from(key: Key) -> Self {
        Self { held: Vec::new(), key }
    }
}

impl FromStr for Chord {
    type Err = KeyError;

    fn from_str(written: &str) -> Result<Self, KeyError> {
        let mut held = Vec::new();
        let mut rest = written;
        while let Some((name, after)) = rest.split_once('+').filter(|(_, after)| !after.is_empty()) {
            held.push(Key::modifier(name.trim()).ok_or(KeyError::Unknown)?);
            rest = after;
        }
        let key = Key::named(rest.trim()).or_else(|| Key::named(rest)).ok_or(KeyError::Unknown)?.holding(&held);
        if (key.code == "KeyV" && (key.ctrl_key || key.meta_key)) || (key.code == "Insert" && key.shift_key) {
            return Err(KeyError::Paste);
        }
        Ok(Self { held: one_after_another(&held), key })
    }
}

/// The keys that are held during a click. Models write `Control+Shift`, `ctrl, shift` and `["Control"]`.
pub fn modifiers(written: &str) -> Option<Vec<Key>> {
    let names = written.split(|character: char| !character.is_alphanumeric());
    let mut held = Vec::new();
    for name in names.filter(|name| !name.is_empty() && !name.eq_ignore_ascii_case("none")) {
        let key = Key::modifier(name)?;
        if !held.contains(&key) {
            held.push(key);
        }
    }
    Some(one_after_another(&held))
}

fn one_after_another(held: &[Key]) -> Vec<Key> {
    (0..held.len()).map(|index| held[index].clone().holding(&held[..=index])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(written: &str) -> Key {
        written.parse::<Chord>().unwrap().key
    }

    #[test]
    fn names_are_read_as_people_write_them() {
        for (written, name, number) in [
            ("Enter", "Enter", 13),
            ("return", "Enter", 13),
            ("ESC", "Escape", 27),
            ("page down", "PageDown", 34),
            ("Down", "ArrowDown", 40),
            ("Space", " ", 32),
            (" ", " ", 32),
            ("f", "f", 70),
            ("F2", "F2", 113),
            ("+", "+", 187),
            ("Ctrl++", "+", 187),
            ("Ctrl + Enter", "Enter", 13),
        ] {
            assert_eq!((key(written).key.as_str(), key(written).key_code), (name, number), "{written}");
        }
    }

    #[test]
    fn a_shortcut_types_nothing_and_implies_no_shift() {
        let expected = Key { key: "a".into(), code: "KeyA".into(), key_code: 65, ctrl_key: true, ..Key::default() };
        assert_eq!(key("Control+A"), expected);
        assert_eq!(key("Shift+a").text, "A");
    }

    #[test]
    fn modifiers_go_down_one_after_another() {
        let held = "Control+Shift+K".parse::<Chord>().unwrap().held;
        let states: Vec<_> = held.iter().map(|key| (key.key.as_str(), key.ctrl_key, key.shift_key)).collect();
        assert_eq!(states, [("Control", true, false), ("Shift", true, true)]);
    }

    #[test]
    fn a_sign_is_not_mistaken_for_the_key_with_its_number() {
        // As numbers, '.' is Delete, '%' is ArrowLeft and '#' is End.
        assert_eq!(['.', '%', '#', 'ж'].map(|sign| Key::typing(sign).key_code), [190, 53, 51, 0]);
    }

    #[test]
    fn text_and_pasting_are_refused() {
        for written in ["", "hello", "a+b", "Control+", "F13", "\u{16}"] {
            assert_eq!(written.parse::<Chord>(), Err(KeyError::Unknown), "{written}");
        }
        for written in ["Control+V", "cmd+shift+v", "Shift+Insert"] {
            assert_eq!(written.parse::<Chord>(), Err(KeyError::Paste), "{written}");
        }
    }
}
