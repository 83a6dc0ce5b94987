//! Encodings, and formats other than HTML.

use std::{env, fs, path::Path};

use encoding_rs::{Encoding, ISO_8859_15, KOI8_R, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use gannet_page::{Reading, html::encoding};
use gannet_test_data::needs_test_data;

fn content(bytes: &[u8], content_type: Option<&str>) -> String {
    Reading::from_bytes(bytes, content_type, None).unwrap().content
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let page = "<meta charset=utf-8>\n<h1>Café</h1>\n<pre>a\n  b</pre>\n<p>Crème brûlée à la façon de Noël</p>";
    for text in [page, "Café\n\n  crème brûlée à la façon de Noël\n"] {
        let utf16 = |order: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(order).collect();
        let variants: [Vec<u8>; 7] = [
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            format!("\u{feff}{text}").into(),
            text.replace("h1>", "H1>").into(),
            WINDOWS_1252.encode(text).0.into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        for variant in variants {
            assert_eq!(content(&variant, None), content(text.as_bytes(), None));
        }
    }
}

#[test]
fn a_file_saved_in_another_encoding_may_still_claim_its_old_one() {
    let text = "Паром ходит, пока не встанет лёд";
    assert_eq!(content(&WINDOWS_1251.encode(&format!("<meta charset=utf-8><p>{text}")).0, None), text);
    assert_eq!(content(format!("<meta charset=windows-1251><p>{text}").as_bytes(), None), text);
    assert!(content(&[format!("<meta charset=utf-8><p>{text} ").as_bytes(), b"\xa9"].concat(), None).starts_with(text));
}

#[test]
fn a_label_decides_what_no_guess_could() {
    for (encoding, text) in [(KOI8_R, "я"), (ISO_8859_15, "5 €")] {
        let name = encoding.name();
        let page =
            format!("<link charset=gbk><meta http-equiv=Content-Type content='text/html; charset={name}'>{text}");
        assert_eq!(content(&encoding.encode(&page).0, None), text);
        for header in [format!("text/plain;charset={name};"), format!("Text/Plain; a=b; Charset=\"{name}\"")] {
            assert_eq!(content(&encoding.encode(text).0, Some(&header)), text);
        }
    }
}

#[test]
fn a_meta_that_names_no_encoding_is_passed_over() {
    for value in ["charset", "charset ", "charset=", "charset='", "charset=é", "text/html; charset=none"] {
        assert_eq!(content(format!("<meta http-equiv=content-type content=\"{value}\">лёд").as_bytes(), None), "лёд");
    }
}

#[test]
fn a_byte_order_mark_beats_the_header() {
    assert_eq!(content("\u{feff}лёд".as_bytes(), Some("text/html; charset=koi8-r")), "лёд");
}

#[test]
fn an_undeclared_encoding_is_detected() {
    for (encoding, text) in
        [(WINDOWS_1251, "Паром ходит, пока не встанет лёд"), (SHIFT_JIS, "渡し船は一時間ごとに出ます")]
    {
        assert_eq!(content(&encoding.encode(text).0, Some("text/html")), text);
    }
}

#[test]
fn text_markdown_and_json_are_kept_as_written() {
    assert_eq!(
        content(b"<b>not markup</b>\x1b[1;32m\x07\n  indented", Some("text/plain")),
        "<b>not markup</b>\n  indented"
    );
    assert_eq!(content(b"[1.10, 12345678901234567890123]", None), "```json\n[1.10, 12345678901234567890123]\n```");
    assert_eq!(content(b"[a link](x)", None), "[a link](x)");
    assert_eq!(Reading::from_bytes(b"# Oars\n\nText", Some("text/markdown"), None).unwrap().title, "Oars");
}

#[test]
fn binary_files_are_named_and_refused() {
    let refusal = |bytes, content_type| Reading::from_bytes(bytes, content_type, None).unwrap_err().to_string();
    assert!(refusal(b"\x89PNG\r\n", Some("text/html")).starts_with("this is an image, not text"));
    assert!(refusal(b"\x7fELF\x02\x01\x01\0\0\0\0\0\0", None).starts_with("this is binary data"));
}

#[needs_test_data]
#[test]
fn declarations_are_found_as_in_the_html5lib_tests() {
    let data = env::var_os("GANNET_TEST_DATA").unwrap();
    let mut results = Vec::new();
    for file in ["tests1.dat", "tests2.dat", "test-yahoo-jp.dat"] {
        let bytes = fs::read(Path::new(&data).join("corpus/html5lib-encoding").join(file)).unwrap();
        let latin1: String = bytes.into_iter().map(char::from).collect();
        for (page, label) in latin1.split("#data\n").filter_map(|case| case.split_once("\n#encoding\n")) {
            let bytes: Vec<u8> = page.chars().map(|character| character as u8).collect();
            let found = Encoding::for_bom(&bytes).map(|(marked, _)| marked);
            let found = found.or_else(|| encoding::meta_label(&bytes)).unwrap_or(WINDOWS_1252);
            results.push(
                (Some(found) != Encoding::for_label(label.as_bytes()))
                    .then(|| format!("{found:?}, not {label}: {page:.200}")),
            );
        }
    }
    assert_eq!(results.len(), 82);
    assert_eq!(results.into_iter().flatten().collect::<Vec<_>>(), Vec::<String>::new());
}
