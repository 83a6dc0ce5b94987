//! Fonts that draw signs at the places of letters, so that a stored `m` is a printed `μ`.

use roxmltree::Node;

use crate::package::Xml;

#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub enum Font {
    #[default]
    Ordinary,
    Symbol,
    Wingdings,
    Wingdings2,
    Wingdings3,
    Webdings,
}

/// A run names a font for each range of characters.
#[derive(Default, Clone, Copy)]
pub struct Fonts {
    pub ascii: Font,
    pub latin: Font,
    /// For U+F020 to U+F0FF, where Office stores the places of a font of signs.
    pub private: Font,
}

/// The Symbol font from 0x20, and from 0xA0.
const SYMBOL: [&str; 2] = [
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪�⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
];

/// Of Word's `sym`, which names a font and a place in it.
pub fn inserted(sym: Node) -> char {
    let code = sym.attr("char").and_then(|code| u32::from_str_radix(code, 16).ok()).and_then(char::from_u32);
    code.map_or(char::REPLACEMENT_CHARACTER, |code| Font::named(sym.attr("font").unwrap_or_default()).drawn(code))
}

impl Fonts {
    pub fn all(font: Font) -> Self {
        Self { ascii: font, latin: font, private: font }
    }

    pub fn printed(self, text: &str) -> String {
        let font = |stored| match stored {
            ..='\x7f' => self.ascii,
            '\u{80}'..='ÿ' => self.latin,
            _ => self.private.or(self.ascii).or(self.latin),
        };
        text.chars().map(|stored| font(stored).drawn(stored)).collect()
    }
}

impl Font {
    pub fn named(name: &str) -> Self {
        let known = [
            ("Symbol", Self::Symbol),
            ("SymbolMT", Self::Symbol),
            ("Symbol MT", Self::Symbol),
            ("Wingdings", Self::Wingdings),
            ("Wingdings 2", Self::Wingdings2),
            ("Wingdings 3", Self::Wingdings3),
            ("Webdings", Self::Webdings),
        ];
        known.into_iter().find(|(known, _)| name.eq_ignore_ascii_case(known)).map_or(Self::Ordinary, |(_, font)| font)
    }

    fn or(self, other: Self) -> Self {
        if self == Self::Ordinary { other } else { self }
    }

    /// A sign that is not known shows as such, since leaving it out could change a meaning.
    fn drawn(self, stored: char) -> char {
        match u32::from(stored).to_be_bytes() {
            _ if stored.is_whitespace() => stored,
            [0, 0, 0, _] if self == Self::Ordinary => stored,
            [0, 0, 0 | 0xf0, place] => self.sign(place).unwrap_or(char::REPLACEMENT_CHARACTER),
            _ => stored,
        }
    }

    fn sign(self, place: u8) -> Option<char> {
        Some(match (self, place) {
            (_, b' ') => ' ',
            (Self::Symbol, 0x20..0xa0) => SYMBOL[0].chars().nth(usize::from(place - 0x20))?,
            (Self::Symbol, 0xa0..) => SYMBOL[1].chars().nth(usize::from(place - 0xa0))?,
            (Self::Wingdings, 0x6f..=0x72 | 0xa8) | (Self::Wingdings2, 0x2a | 0xa3) | (Self::Webdings, 0x63) => '☐',
            (Self::Wingdings, 0x78 | 0xfd) | (Self::Wingdings2, 0x51 | 0x53 | 0x54) => '☒',
            (Self::Wingdings, 0xfe) | (Self::Wingdings2, 0x52) => '☑',
            (Self::Wingdings, 0xfb) | (Self::Wingdings2, 0x4f) | (Self::Webdings, 0x72) => '✗',
            (Self::Wingdings, 0xfc) | (Self::Wingdings2, 0x50) | (Self::Webdings, 0x61) => '✓',
            (Self::Wingdings, 0xdf | 0xe7 | 0xef) => '←',
            (Self::Wingdings, 0xd8 | 0xe0 | 0xe8 | 0xf0) => '→',
            (Self::Wingdings, 0xe1 | 0xe9 | 0xf1) => '↑',
            (Self::Wingdings, 0xe2 | 0xea | 0xf2) => '↓',
            (Self::Wingdings, 0xf3) => '⇔',
            (Self::Wingdings, 0x28) => '☎',
            (Self::Wingdings, 0x2a) => '✉',
            (Self::Wingdings, 0x4a) => '☺',
            (Self::Wingdings, 0x4b) => '😐',
            (Self::Wingdings, 0x4c) => '☹',
            (Self::Wingdings, 0x6c | 0x9f) => '●',
            (Self::Wingdings, 0x6d | 0xa1) => '○',
            (Self::Wingdings, 0x6e | 0xa7) => '■',
            (Self::Wingdings, 0xab) => '★',
            (Self::Wingdings3, 0x70) | (Self::Webdings, 0x35) => '▲',
            (Self::Wingdings3, 0x71) | (Self::Webdings, 0x36) => '▼',
            _ => return None,
        })
    }
}
