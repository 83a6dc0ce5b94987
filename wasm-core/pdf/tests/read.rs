//! Reads small PDF files that the tests write themselves.

use std::io::Write;

use flate2::{Compression, write::ZlibEncoder};
use gannet_page::reader::MAX_PDF_BYTES;
use gannet_pdf::{PdfError, read};
use pdf_extract::{Document, EncryptionState, EncryptionVersion, Object, Permissions, Stream, dictionary};

const TEXT: &str = "BT /F 12 Tf 72 700 Td (The ferry sails.) Tj ET";

/// Each page has the font `/F`, the picture `/Scan`, and the form `/Loop`, which draws itself.
fn pdf(contents: &[&str]) -> Document {
    let mut pdf = Document::with_version("1.5");
    let tree = pdf.new_object_id();
    let font = pdf.add_object(dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica" });
    let scan = pdf.add_object(Stream::new(dictionary! { "Subtype" => "Image" }, b"(\xff Tj".to_vec()));
    let form = pdf.add_object(Stream::new(dictionary! { "Subtype" => "Form" }, b"/Loop Do".to_vec()));
    let page = |content: &&str| {
        let content = pdf.add_object(Stream::new(dictionary! {}, content.as_bytes().to_vec()));
        pdf.add_object(dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => content }).into()
    };
    let pages: Vec<Object> = contents.iter().map(page).collect();
    let root = dictionary! {
        "Type" => "Pages",
        "Count" => pages.len() as i64,
        "Kids" => pages,
        "MediaBox" => [0, 0, 595, 842].map(Object::from).to_vec(),
        "Resources" => dictionary! {
            "Font" => dictionary! { "F" => font },
            "XObject" => dictionary! { "Scan" => scan, "Loop" => form },
        },
    };
    pdf.objects.insert(tree, root.into());
    let catalog = pdf.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    pdf.trailer.set("Root", catalog);
    pdf
}

fn saved(mut pdf: Document) -> Vec<u8> {
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes).unwrap();
    bytes
}

fn content(pdf: Document) -> Result<String, PdfError> {
    read(&saved(pdf), None).map(|reading| reading.content)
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
        read(&saved(pdf), None).unwrap().markdown(),
        "---\ntitle: Fares\nauthor: A. Wren\ndate: 2024-03-01\n---\n\n# Fares\n\n\
         The ferry leaves the north quay every hour until the river freezes.\n\n\
         | Route | Ticket | Fare |\n| --- | --- | --- |\n| North Quay | Adult | 410 |\n"
    );
}

#[test]
fn a_page_that_panics_or_loops_is_named_and_the_rest_are_kept() {
    assert_eq!(
        content(pdf(&["BT /Missing 12 Tf (x) Tj ET", "/Loop Do", TEXT])).unwrap(),
        "## (Page 1 could not be read)\n\n## (Page 2 could not be read)\n\n## (Page 3)\n\nThe ferry sails."
    );
}

#[test]
fn a_scan_says_that_it_is_one() {
    assert_eq!(content(pdf(&["/Scan Do"])), Err(PdfError::Scanned));
}

#[test]
fn only_a_password_to_open_keeps_the_reader_out() {
    assert_eq!(content(locked("secret")), Err(PdfError::Encrypted));
    assert_eq!(content(locked("")).unwrap(), "The ferry sails.");
}

#[test]
fn an_oversized_file_is_refused() {
    assert_eq!(read(&vec![0; MAX_PDF_BYTES + 1], None), Err(PdfError::TooLarge));
}

#[test]
fn an_object_stream_that_unpacks_past_the_limit_is_refused() {
    let mut file = ZlibEncoder::new(
        b"%PDF-1.5\n1 0 obj <</Type/ObjStm/Filter/FlateDecode>> stream\n".to_vec(),
        Compression::fast(),
    );
    file.write_all(&vec![0; MAX_PDF_BYTES + 1]).unwrap();
    assert_eq!(read(&file.finish().unwrap(), None), Err(PdfError::TooLarge));
}

#[test]
fn damage_anywhere_never_panics() {
    let sound = saved(pdf(&[TEXT]));
    assert_eq!(read(&sound[..20], None), Err(PdfError::Damaged));
    let survives = |at: &usize| read(&[&sound[..*at], b"9", &sound[at + 1..]].concat(), None).is_ok();
    let survivors = (0..sound.len()).step_by(3).filter(survives).count();
    assert!(0 < survivors && survivors < sound.len() / 3);
}
