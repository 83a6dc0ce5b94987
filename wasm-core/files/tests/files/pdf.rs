//! PDFs.

use std::io::Write;

use flate2::{Compression, write::ZlibEncoder};
use gannet_files::{FileError, Source};
use gannet_page::reader::MAX_FILE_BYTES;
use lopdf::{Document, EncryptionState, EncryptionVersion, Object, Permissions, Stream, dictionary};

use crate::{read, survivors};

pub const TEXT: &str = "BT /F 12 Tf 72 700 Td (The ferry sails.) Tj ET";

/// Each page has the font `/F`, the picture `/Scan`, the states `/Solid`, `/Faint`, `/Clear` and `/Marker`, and the form
/// `/Loop`, which draws itself.
pub fn pdf(contents: &[&str]) -> Document {
    let mut pdf = Document::with_version("1.5");
    let tree = pdf.new_object_id();
    let font = pdf.add_object(dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica" });
    let scan = pdf.add_object(picture(2, 2));
    let paper = [0, 0, 595, 842].map(Object::from).to_vec();
    let form = dictionary! { "Subtype" => "Form", "BBox" => paper.clone() };
    let form = pdf.add_object(Stream::new(form, b"/Loop Do /Loop Do".to_vec()));
    let page = |content: &&str| {
        let content = pdf.add_object(Stream::new(dictionary! {}, content.as_bytes().to_vec()));
        pdf.add_object(dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => content }).into()
    };
    let pages: Vec<Object> = contents.iter().map(page).collect();
    let root = dictionary! {
        "Type" => "Pages",
        "Count" => pages.len() as i64,
        "Kids" => pages,
        "MediaBox" => paper,
        "Resources" => dictionary! {
            "Font" => dictionary! { "F" => font },
            "XObject" => dictionary! { "Scan" => scan, "Loop" => form },
            "ExtGState" => dictionary! {
                "Solid" => dictionary! { "ca" => 1, "BM" => "Normal" },
                "Faint" => dictionary! { "ca" => 0.2 },
                "Clear" => dictionary! { "ca" => 0 },
                "Marker" => dictionary! { "BM" => "Multiply" },
            },
        },
    };
    pdf.objects.insert(tree, root.into());
    let catalog = pdf.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    pdf.trailer.set("Root", catalog);
    pdf
}

/// Its left half is black.
pub fn picture(width: usize, height: usize) -> Stream {
    let about = dictionary! {
        "Subtype" => "Image", "Width" => width as i64, "Height" => height as i64,
        "BitsPerComponent" => 8, "ColorSpace" => "DeviceGray",
    };
    Stream::new(about, [vec![0; width / 2], vec![255; width / 2]].concat().repeat(height))
}

pub fn saved(mut pdf: Document) -> Vec<u8> {
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes).unwrap();
    bytes
}

pub fn content(pdf: Document) -> Result<String, FileError> {
    read(&saved(pdf)).map(|reading| reading.content)
}

fn locked(user_password: &str) -> Document {
    let mut pdf = pdf(&[TEXT]);
    pdf.trailer.set("ID", vec![Object::string_literal("id"), Object::string_literal("id")]);
    let permissions = Permissions::empty();
    let version =
        EncryptionVersion::V2 { document: &pdf, owner_password: "owner", user_password, key_length: 128, permissions };
    let state = EncryptionState::try_from(version).unwrap();
    pdf.encrypt(&state).unwrap();
    pdf
}

#[test]
fn headings_paragraphs_tables_and_properties_are_found() {
    let mut pdf = pdf(&["BT /F 24 Tf 72 760 Td (Fares) Tj /F 12 Tf
        0 -40 Td (The ferry leaves the north quay every hour until the riv-) Tj 0 -14 Td (er freezes.) Tj
        0 -40 Td (Route) Tj 150 0 Td (Ticket) Tj 150 0 Td (Fare) Tj
        -300 -20 Td (North Quay) Tj 150 0 Td (Adult) Tj 150 0 Td (410) Tj /F 0.1 Tf (unseen) Tj ET"]);
    let (author, date) = (Object::string_literal("A. Wren"), Object::string_literal("D:20240301120000Z"));
    let info = pdf.add_object(dictionary! { "Author" => author, "CreationDate" => date });
    pdf.trailer.set("Info", info);
    assert_eq!(
        read(&saved(pdf)).unwrap().markdown(),
        "---\ntitle: Fares\nauthor: A. Wren\ndate: 2024-03-01\n---\n\n# Fares\n\n\
         The ferry leaves the north quay every hour until the river freezes.\n\n\
         | Route | Ticket | Fare |\n| --- | --- | --- |\n| North Quay | Adult | 410 |\n"
    );
}

#[test]
fn a_page_that_loops_is_named_and_the_rest_are_kept() {
    assert_eq!(
        content(pdf(&["BT /Missing 12 Tf 72 700 Td (No font.) Tj ET", "/Loop Do", TEXT])).unwrap(),
        "## (Page 1)\n\nNo font.\n\n## (Page 2 could not be read)\n\n## (Page 3)\n\nThe ferry sails."
    );
}

#[test]
fn the_operators_that_start_a_line_lose_none() {
    let lines = "BT /F 12 Tf 14 TL 72 700 Td (One.) Tj (Two.) ' 0 0 (Three.) \" ET";
    assert_eq!(content(pdf(&[lines])).unwrap(), "One.  \nTwo.  \nThree.");
}

#[test]
fn white_or_unpainted_text_is_read_only_with_something_behind_it() {
    let is_read = |before: &str| {
        let page = format!("BT /F 12 Tf 72 500 Td (Plain.) Tj ET {before} BT /F 12 Tf 72 700 Td (Pale.) Tj ET");
        content(pdf(&[&page])).unwrap().contains("Pale.")
    };
    for hiding in [
        "1 g",
        "1 1 1 rg",
        "0 0 0 0 k",
        "3 Tr",
        "1 g 0 0 595 842 re f",
        "0 0 595 99 re f 1 g",
        "/Clear gs",
        "0 0 595 842 re f 3 Tr",
    ] {
        assert!(!is_read(hiding), "{hiding}");
    }
    for showing in
        ["q 1 g Q", "1 g 2 Tr", "0 0 1 rg 60 690 200 30 re f* 1 g", "q 595 0 0 842 0 0 cm /Scan Do Q 3 Tr", "1 g 1 Tr"]
    {
        assert!(is_read(showing), "{showing}");
    }
}

#[test]
fn text_under_a_strip_of_paint_is_not_read_unless_it_shows_through() {
    let (fare, strip) = ("BT /F 12 Tf 72 700 Td (Fare:) Tj 32 0 Td (40) Tj ET", "103 697 16 13 re f");
    let with = |paint: &str| content(pdf(&[&format!("{fare} {paint}")])).unwrap();
    assert_eq!(with(&format!("/Solid gs {strip}")), "Fare: ██");
    assert_eq!(with(&format!("0 0 m 595 0 l 595 800 l 0 842 l W n 300 697 16 13 re {strip}")), "Fare: ██");
    assert_eq!(with(&format!("1 g {strip} 0 g BT /F 12 Tf 104 700 Td (55) Tj ET")), "Fare: 55");
    for sheer in ["/Faint gs", "/Marker gs", "/Pattern cs /Hatch scn"] {
        assert_eq!(with(&format!("{sheer} {strip}")), "Fare: 40", "{sheer}");
    }
    for other in [
        "102 696 18 15 re 103 697 16 13 re f*",
        "103 703 16 1 re f",
        "103 686 16 13 re f",
        "0 0 9 9 re W n 0 0 595 842 re f",
    ] {
        assert_eq!(with(other), "Fare: 40", "{other}");
    }
}

#[test]
fn text_that_a_clip_cuts_away_is_not_read() {
    let page = "60 690 50 30 re W n BT /F 12 Tf 72 700 Td (Starts in its cell.) Tj 0 -100 Td (Cropped.) Tj ET";
    assert_eq!(content(pdf(&[page])).unwrap(), "Starts in its cell.");
    assert_eq!(content(pdf(&["90 690 90 30 re W n BT /F 12 Tf 72 700 Td (-1,234,567) Tj ET"])).unwrap(), "-1,234,567");
}

#[test]
fn text_that_is_filled_and_outlined_is_read_once() {
    assert_eq!(content(pdf(&[&format!("2 Tr {TEXT}")])).unwrap(), "The ferry sails.");
}

/// Draws each text at its place, in this order.
pub fn drawn(texts: &[(u32, u32, &str)]) -> String {
    let page: String = texts.iter().map(|(x, y, text)| format!("BT /F 10 Tf {x} {y} Td ({text}) Tj ET ")).collect();
    content(pdf(&[&page])).unwrap()
}

#[test]
fn columns_are_read_one_after_the_other_however_they_were_drawn() {
    let title = (72, 740, "A line that runs across the whole of the page, above both of its two columns of text.");
    let left = [(72, 700, "The cable was replaced last autumn"), (72, 688, "after the inspector found some wear")];
    let right =
        [(310, 700, "near the drum, and the fares will not"), (310, 688, "change before the ice has gone out.")];
    let expected = format!("{}\n\n{} {} {} {}", title.2, left[0].2, left[1].2, right[0].2, right[1].2);
    assert_eq!(drawn(&[title, left[0], right[0], left[1], right[1]]), expected);
    assert_eq!(drawn(&[right[0], right[1], left[0], left[1], title]), expected);
}

#[test]
fn a_table_keeps_its_empty_and_its_wrapped_cells_even_if_drawn_by_column() {
    let routes = [(72, 700, "Route"), (72, 680, "North"), (72, 669, "Quay"), (72, 650, "Weir")];
    let rest = [(200, 700, "Note"), (200, 650, "Fog"), (300, 700, "Fare"), (300, 680, "410"), (305, 650, "95")];
    assert_eq!(
        drawn(&[&routes[..], &rest].concat()),
        "| Route | Note | Fare |\n| --- | --- | --- |\n| North Quay |  | 410 |\n| Weir | Fog | 95 |"
    );
    assert!(!drawn(&[(72, 700, "1."), (100, 700, "Cable"), (72, 680, "2."), (100, 680, "Ramp")]).contains('|'));
}

#[test]
fn a_wrapped_cell_stays_whole_wherever_its_neighbours_stand() {
    for lower in [0, 6, 12] {
        let row = |top, code| {
            [(72, top - lower, code), (150, top, "wraps in"), (150, top - 12, "its cell"), (300, top - lower, "1.00")]
        };
        let header = [(72, 700, "Code"), (150, 700, "Text"), (300, 700, "Price")];
        let table = drawn(&[&header[..], &row(680, "A1"), &row(648, "A2")].concat());
        assert!(table.ends_with("| A1 | wraps in its cell | 1.00 |\n| A2 | wraps in its cell | 1.00 |"), "{table}");
    }
}

#[test]
fn a_table_goes_on_overleaf() {
    let row = |(y, name): (u32, &str)| format!("BT /F 10 Tf 72 {y} Td ({name}) Tj 200 0 Td ({name}s) Tj ET ");
    let page = |names: [&str; 2]| [700, 680].into_iter().zip(names).map(row).collect::<String>();
    let table = content(pdf(&[&page(["Kind", "Rope"]), &page(["Kind", "Net"]), &page(["Oar", "Sail"])])).unwrap();
    assert!(table.ends_with("| Rope | Ropes |\n| Net | Nets |\n| Oar | Oars |\n| Sail | Sails |"), "{table}");
}

#[test]
fn a_superscript_changes_no_number() {
    let page = "BT /F 10 Tf 72 700 Td (10) Tj /F 7 Tf 5 Ts (12) Tj /F 10 Tf 0 Ts ( t of CO) Tj /F 7 Tf -3 Ts (2) Tj ET";
    assert_eq!(content(pdf(&[page])).unwrap(), "10^12 t of CO2");
}

#[test]
fn a_second_payment_of_a_day_has_a_row_of_its_own() {
    let header = [(72, 700, "Day"), (130, 700, "What"), (300, 700, "Out"), (400, 700, "In")];
    let rows = [(72, 688, "1 May"), (130, 688, "Rent"), (300, 688, "500"), (130, 676, "Refund"), (400, 676, "30")];
    assert!(drawn(&[&header[..], &rows].concat()).ends_with("| 1 May | Rent | 500 |  |\n|  | Refund |  | 30 |"));
}

#[test]
fn a_sum_that_stands_under_no_other_has_a_column_of_its_own() {
    let rows = [(72, 700, "Rent"), (300, 700, "500"), (72, 688, "Refund"), (400, 688, "30")];
    assert_eq!(drawn(&rows), "| Rent | 500 |  |\n| --- | --- | --- |\n| Refund |  | 30 |");
}

#[test]
fn what_is_filled_in_is_read_and_what_is_off_the_paper_is_not() {
    let mut pdf = pdf(&["BT /F 10 Tf 72 700 Td (Name:) Tj -900 0 Td (gone) Tj ET"]);
    let field = |(left, flags, value)| {
        let (place, value) = ([left, 695, left + 90, 712].map(Object::from).to_vec(), Object::string_literal(value));
        dictionary! { "Subtype" => "Widget", "FT" => "Tx", "Ff" => flags, "Rect" => place, "V" => value }
    };
    let fields = [(104, 0, "A. Wren"), (300, 1 << 13, "gone")].map(field).map(|it| Object::from(pdf.add_object(it)));
    pdf.get_dictionary_mut(pdf.get_pages()[&1]).unwrap().set("Annots", fields.to_vec());
    assert_eq!(content(pdf).unwrap(), "Name: A. Wren");
}

#[test]
fn only_a_password_to_open_keeps_the_reader_out() {
    assert_eq!(content(locked("secret")), Err(FileError::Locked));
    assert_eq!(content(locked("")).unwrap(), "The ferry sails.");
    let with =
        |password: &str| Source { password: Some(password.into()), ..Source::default() }.read(&saved(locked("secret")));
    assert_eq!(with("secret").unwrap().reading.content, "The ferry sails.");
    assert_eq!(with("guess").unwrap_err(), FileError::Locked);
    assert_eq!(with("owner").unwrap().reading.content, "The ferry sails.");
}

#[test]
fn an_oversized_file_is_refused() {
    assert_eq!(read(&[b"%PDF-".to_vec(), vec![0; MAX_FILE_BYTES]].concat()), Err(FileError::TooLarge));
}

#[test]
fn an_object_stream_that_unpacks_past_the_limit_is_refused() {
    let mut file = ZlibEncoder::new(
        b"%PDF-1.5\n1 0 obj <</Type/ObjStm/Filter/FlateDecode>> stream\n".to_vec(),
        Compression::fast(),
    );
    file.write_all(&vec![0; MAX_FILE_BYTES * 2 + 1]).unwrap();
    assert_eq!(read(&file.finish().unwrap()), Err(FileError::UnpacksTooLarge));
}

#[test]
fn damage_anywhere_never_panics() {
    let sound = saved(pdf(&[TEXT]));
    assert_eq!(read(&sound[..20]), Err(FileError::DamagedPdf));
    assert!((1..sound.len() / 3).contains(&survivors(&sound)));
}

#[test]
fn a_pdf_is_known_by_its_bytes_more_than_by_its_label() {
    let is_page = |bytes, label: &str| Source { content_type: Some(label.into()), ..Source::default() }.is_page(bytes);
    assert!(!is_page(b"%PDF-1.7", "application/octet-stream") && is_page(b"<html>Sign in", "application/pdf"));
}

#[test]
fn a_form_is_read_where_it_is_put() {
    let mut pdf = pdf(&["q 1 0 0 1 0 -200 cm /Loop Do Q BT /F 12 Tf 72 600 Td (Above.) Tj ET"]);
    let is_form = |stream: &&mut Stream| stream.dict.get(b"Subtype").is_ok_and(|kind| *kind == "Form".into());
    pdf.objects.values_mut().filter_map(|it| it.as_stream_mut().ok()).find(is_form).unwrap().set_content(TEXT.into());
    assert_eq!(content(pdf).unwrap(), "Above.\n\nThe ferry sails.");
}

#[test]
fn a_page_that_a_browser_has_printed_keeps_its_words_its_columns_and_its_table() {
    expect_test::expect_file!["printed.md"].assert_eq(&read(include_bytes!("printed.pdf")).unwrap().content);
}
