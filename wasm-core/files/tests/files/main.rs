//! Reads small files that the tests write themselves.

mod books;
mod office;
mod pdf;
mod pdf_columns;
mod pdf_direction;
mod pdf_fields;
mod pdf_rules;
mod pdf_scans;
mod pdf_words;

use std::io::{Cursor, Write};

use gannet_files::{FileError, Source};
use gannet_page::Reading;
use zip::{ZipWriter, write::SimpleFileOptions};

fn read(bytes: &[u8]) -> Result<Reading, FileError> {
    Source::default().read(bytes).map(|parsed| parsed.reading)
}

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in parts {
        archive.start_file(*path, SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Damage makes a file unreadable or changes its text, and never panics.
fn survivors(sound: &[u8]) -> usize {
    let survives = |at: &usize| read(&[&sound[..*at], b"9", &sound[at + 1..]].concat()).is_ok();
    (0..sound.len()).step_by(3).filter(survives).count()
}

#[test]
fn a_file_that_cannot_be_read_names_the_cause() {
    let archive = zipped(&[("notes.txt", "Terns")]);
    assert_eq!(read(&archive), Err(FileError::Archive));
    assert_eq!(read(&archive[..40]), Err(FileError::Damaged));
    assert_eq!(read(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), Err(FileError::OldOffice));
}

#[test]
fn a_zip_that_states_or_unpacks_to_too_much_is_refused() {
    let mut archive = zipped(&[("word/document.xml", "Terns")]);
    let size_at = archive.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap() + 24;
    archive[size_at..size_at + 4].copy_from_slice(&(101_u32 << 20).to_le_bytes());
    assert_eq!(read(&archive), Err(FileError::UnpacksTooLarge));
}

#[test]
fn xml_is_kept_as_written_and_an_empty_file_says_that_it_is() {
    let source = Source { url: "file:///people.xml".parse().ok(), ..Source::default() };
    assert_eq!(source.read(b"<n>Ann</n><v>2</v>").unwrap().reading.content, "<n>Ann</n><v>2</v>");
    assert_eq!(read(b"").unwrap().markdown(), "[The page shows no text]\n");
}
