//! The signs that Word takes from a font of symbols, by their place in it.

/// The Symbol font has these at the places of A to Z, and of a to z.
const GREEK: [&str; 2] = ["ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", "αβχδεφγηιϕκλμνοπθρστυϖωξψζ"];

/// One that is not known shows as such, since leaving it out could change a meaning.
pub fn of(font: Option<&str>, code: Option<&str>) -> char {
    let place = code.and_then(|code| u16::from_str_radix(code, 16).ok()).map(|code| code.to_be_bytes());
    let sign = match (font.unwrap_or_default(), place) {
        ("Symbol", Some([0 | 0xf0, place])) => symbol(place),
        ("Wingdings", Some([0 | 0xf0, place])) => wingding(place),
        (_, Some(code @ [..0xe0, _])) => char::from_u32(u16::from_be_bytes(code).into()),
        _ => None,
    };
    sign.unwrap_or(char::REPLACEMENT_CHARACTER)
}

fn symbol(place: u8) -> Option<char> {
    Some(match place {
        b'A'..=b'Z' => return GREEK[0].chars().nth(usize::from(place - b'A')),
        b'a'..=b'z' => return GREEK[1].chars().nth(usize::from(place - b'a')),
        b'-' => '−',
        b' ' | b'%' | b'(' | b')' | b'+' | b',' | b'.'..=b'?' => place.into(),
        0xa3 => '≤',
        0xa5 => '∞',
        0xac => '←',
        0xae => '→',
        0xb0 => '°',
        0xb1 => '±',
        0xb3 => '≥',
        0xb4 => '×',
        0xb7 => '•',
        0xb8 => '÷',
        0xb9 => '≠',
        0xbb => '≈',
        _ => return None,
    })
}

fn wingding(place: u8) -> Option<char> {
    Some(match place {
        0x6f | 0x71 | 0xa8 => '☐',
        0x78 | 0xfd => '☒',
        0xfe => '☑',
        0xfb => '✗',
        0xfc => '✓',
        0xe0 | 0xe8 => '→',
        _ => return None,
    })
}
