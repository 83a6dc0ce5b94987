//! How a PDF's glyphs become words.

use lopdf::{Dictionary, Object, Stream, dictionary};

use crate::{
    pdf::{content, drawn, pdf, saved},
    read,
};

fn in_font(font: Dictionary, strings: &str) -> Vec<u8> {
    let mut pdf = pdf(&[&format!("BT /F 10 Tf 12 TL 72 700 Td {strings} ET")]);
    let glyph = pdf.add_object(Stream::new(dictionary! {}, b"500 0 d0".to_vec()));
    let old = pdf.objects.values_mut().filter_map(|it| it.as_dict_mut().ok()).find(|it| it.has(b"BaseFont")).unwrap();
    font.into_iter().for_each(|(key, value)| old.set(key, value));
    old.set("CharProcs", dictionary! { "a" => glyph });
    saved(pdf)
}

fn shown(font: Dictionary, strings: &str) -> String {
    read(&in_font(font, strings)).unwrap().content
}

/// It is not in the file, and its codes are UTF-16.
fn japanese(encoding: &str) -> Dictionary {
    let (registry, ordering) = (Object::string_literal("Adobe"), Object::string_literal("Japan1"));
    let glyphs = dictionary! {
        "Subtype" => "CIDFontType0", "BaseFont" => "Mincho", "FontDescriptor" => dictionary! { "Flags" => 4 },
        "CIDSystemInfo" => dictionary! { "Registry" => registry, "Ordering" => ordering, "Supplement" => 2 },
    };
    dictionary! { "Subtype" => "Type0", "BaseFont" => "Mincho", "Encoding" => encoding, "DescendantFonts" => vec![glyphs.into()] }
}

#[test]
fn letters_that_are_spaced_out_are_one_word() {
    assert_eq!(shown(dictionary! {}, "2.5 Tc (NORTH QUAY 12) Tj"), "NORTH QUAY 12");
    assert_eq!(shown(dictionary! {}, "[(1) -250 (2) -250 (3) -250 (4)] TJ"), "1 2 3 4");
    assert_eq!(shown(dictionary! {}, "1.6 Tc (1,234.56) Tj"), "1,234.56");
    assert_eq!(shown(dictionary! {}, "[(I) -280 (am) -280 (a) -280 (5)] TJ"), "I am a 5");
    assert_eq!(shown(dictionary! {}, "[(Y) -3000 (N) -3000 (Y) -3000 (10) -280 (20)] TJ"), "Y N Y 10 20");
    assert_eq!(shown(dictionary! {}, "140 Tz (1) Tj (2) Tj (3) Tj"), "123");
}

#[test]
fn a_font_that_is_missing_keeps_its_widths() {
    let wide =
        dictionary! { "BaseFont" => "Broad", "FirstChar" => 0, "LastChar" => 255, "Widths" => vec![600.into(); 256] };
    assert_eq!(shown(wide, "[(William) -300 (Mill)] TJ"), "William Mill");
}

#[test]
fn an_accent_joins_the_letter_under_it() {
    assert_eq!(shown(dictionary! {}, r"[(caf) -100 (\302) 440 (e c) 400 (\313) -70 (a \302 b)] TJ"), "café ça ´ b");
}

#[test]
fn the_bitmap_fonts_of_tex_are_read_by_their_codes() {
    let bitmaps = dictionary! {
        "Subtype" => "Type3", "FirstChar" => 0, "LastChar" => 255, "Widths" => vec![500.into(); 256],
        "FontMatrix" => [0.001, 0.0, 0.0, 0.001, 0.0, 0.0].map(Object::from).to_vec(),
        "Encoding" => dictionary! { "Differences" => (0..256).flat_map(|code| [code.into(), format!("a{code}").into()]).collect::<Vec<Object>>() },
    };
    assert_eq!(shown(bitmaps.clone(), r"[(\034n) -300 (d'\351t\351)] TJ"), "fin d'été");
    assert!(read(&in_font(bitmaps, r"(\317\360\350\342\345\362) Tj")).unwrap().is_scan());
}

#[test]
fn japanese_runs_on_across_lines_and_down_the_page() {
    let line = "65e5672c".repeat(8);
    assert_eq!(shown(japanese("UniJIS-UTF16-H"), &format!("<{line}> Tj <8a9e> '")), "日本".repeat(8) + "語");
    assert_eq!(shown(japanese("UniJIS-UTF16-V"), "<65e5672c> Tj -40 0 Td <8a9e> Tj"), "日本\n\n語");
}

#[test]
fn a_hyphen_at_the_end_of_a_line_stays_if_it_is_part_of_the_word() {
    let last_words = |start: &str, end: &str, elsewhere: &str| {
        let first = format!("The ferry that leaves the north quay at noon is {start}-");
        drawn(&[(72, 700, &first), (72, 688, end), (72, 600, elsewhere)]).split_whitespace().nth(10).unwrap().to_owned()
    };
    assert_eq!(last_words("de", "layed", "Sorry."), "delayed");
    assert_eq!(last_words("re", "routed", "It was re-routed."), "re-routed");
    assert_eq!(last_words("well", "known", "All is well, and known."), "well-known");
    assert_eq!(last_words("over", "loaded", "It is over, loaded or overloaded."), "overloaded");
    assert_eq!(last_words("Anglo", "French", "Oui."), "Anglo-French");
}

#[test]
fn a_file_that_breaks_no_words_keeps_its_hyphens() {
    let page = format!(
        "BT /F 10 Tf 12 TL 72 700 Td {} (and the ferry leaves the quay for a cross-) ' (river trip) ' ET",
        "(and the ferry leaves the quay every hour) ' ".repeat(30)
    );
    assert!(content(pdf(&[&page])).unwrap().ends_with("a cross-river trip"));
}

#[test]
fn text_that_was_recognised_in_a_scan_keeps_its_short_words() {
    let page = "q 595 0 0 842 0 0 cm /Scan Do Q BT 3 Tr /F 10 Tf 72 700 Td 2.5 Tc (of) Tj 0 Tc ( it) Tj ET";
    assert_eq!(content(pdf(&[page])).unwrap(), "of it");
}

#[test]
fn a_leader_is_shortened() {
    assert_eq!(drawn(&[(72, 700, "Wait... Fares . . . . . . . . 4.10")]), "Wait... Fares … 4.10");
    assert!(drawn(&[(72, 700, "Fee ......... .50")]).ends_with(" .50"));
}

#[test]
fn words_that_a_file_gives_for_its_glyphs_replace_no_figure() {
    let marked = |strings| shown(dictionary! {}, &format!("/Span <</ActualText (GBP)>> BDC {strings}"));
    assert_eq!(marked(r"(\243 12.50) Tj EMC"), "GBP 12.50");
    assert_eq!(marked("( ) Tj EMC (Paid) Tj"), "Paid");
}
