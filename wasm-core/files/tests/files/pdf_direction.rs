//! PDFs in Hebrew and Arabic.

use lopdf::{Stream, dictionary};

use crate::pdf::{content, pdf};

/// Draws each text from the left, in letters that are 5 points wide. A `~` is a glyph that its font does not name.
fn shown_after(start: &str, texts: &[(u32, u32, &str)]) -> String {
    let mut letters: Vec<char> = texts.iter().flat_map(|(.., text)| text.chars()).collect();
    letters.sort_unstable();
    letters.dedup();
    let code = |letter| format!("{:02x}", 64 + letters.binary_search(&letter).unwrap());
    let draw = |(x, y, text): &(u32, u32, &str)| {
        format!("BT /F 10 Tf {x} {y} Td <{}> Tj ET EMC ", text.chars().map(code).collect::<String>())
    };
    let mut pdf = pdf(&[&format!("{start} {}", texts.iter().map(draw).collect::<String>())]);
    let names: String =
        letters.iter().map(|&it| format!("<{}> <{:04x}>\n", code(it), if it == '~' { 0 } else { it as u32 })).collect();
    let map =
        format!("1 begincodespacerange <00> <ff> endcodespacerange {} beginbfchar\n{names}endbfchar", letters.len());
    let map = pdf.add_object(Stream::new(dictionary! {}, map.into_bytes()));
    let font = pdf.objects.values_mut().filter_map(|it| it.as_dict_mut().ok()).find(|it| it.has(b"BaseFont")).unwrap();
    *font = dictionary! {
        "Type" => "Font", "Subtype" => "TrueType", "BaseFont" => "Even", "Encoding" => "WinAnsiEncoding",
        "ToUnicode" => map, "FirstChar" => 0, "LastChar" => 255, "Widths" => vec![500.into(); 256],
    };
    content(pdf).unwrap()
}

fn shown(texts: &[(u32, u32, &str)]) -> String {
    shown_after("", texts)
}

fn backwards(text: &str) -> String {
    text.chars().rev().collect()
}

#[test]
fn numbers_and_latin_words_keep_their_own_order() {
    let line = [".", "(Gannet Pro) ", &backwards("שקל"), " 1,250.50 ", &backwards("המחיר הוא בערך")].concat();
    assert_eq!(shown(&[(72, 700, &line)]), "המחיר הוא בערך 1,250.50 שקל (Gannet Pro).");
    let line = format!("They say {} at the door.", backwards("שלום עולם"));
    assert_eq!(shown(&[(72, 700, &line)]), "They say שלום עולם at the door.");
}

#[test]
fn arabic_has_its_plain_letters() {
    assert_eq!(shown(&[(72, 700, "%50 \u{fee1}\u{fefc}\u{feb3}")]), "سلام 50%");
    let named =
        shown_after("/Span <</ActualText <FEFF06440627>>> BDC", &[(77, 700, "~"), (82, 700, "س"), (72, 700, "م")]);
    assert_eq!(named, "سلام");
}

#[test]
fn letters_may_be_drawn_from_the_right() {
    let letters = [(130, "ש"), (125, "ל"), (120, "ו"), (115, "ם"), (100, "12"), (90, "ל"), (85, "ך")];
    assert_eq!(shown(&letters.map(|(x, letter)| (x, 700, letter))), "שלום 12 לך");
}

#[test]
fn columns_and_cells_start_at_the_right() {
    let [first, second] = ["ראשון", "אחרון"].map(|word| [word; 5].join(" "));
    let (right, left) = (backwards(&first), backwards(&second));
    let page = shown(&[(300, 700, &right), (300, 688, &right), (100, 700, &left), (100, 688, &left)]);
    assert_eq!(page, format!("{first} {first} {second} {second}"));
    let (name, price, bread) = (backwards("שם"), backwards("מחיר"), backwards("לחם"));
    let table = shown(&[(305, 700, &name), (100, 700, &price), (300, 680, &bread), (100, 680, "12.5")]);
    assert_eq!(table, "| שם | מחיר |\n| --- | --- |\n| לחם | 12.5 |");
}
