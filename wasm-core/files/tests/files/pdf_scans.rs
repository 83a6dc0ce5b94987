//! Pages of a PDF whose words are not there as text.

use base64::{Engine, prelude::BASE64_STANDARD};
use gannet_files::FileError;
use gannet_page::{Reading, reader::MAX_SCANS};
use lopdf::{Document, Stream};

use crate::{
    pdf::{TEXT, content, pdf, picture, saved},
    read,
};

const SCAN: &str = "q 80 0 0 842 0 0 cm /Scan Do Q";

fn with_picture(contents: &[&str], mut new: Stream) -> Document {
    let mut pdf = pdf(contents);
    let is_picture = |stream: &&mut Stream| stream.dict.get(b"Subtype").is_ok_and(|kind| *kind == "Image".into());
    new.compress().unwrap();
    *pdf.objects.values_mut().filter_map(|it| it.as_stream_mut().ok()).find(is_picture).unwrap() = new;
    pdf
}

/// The pages are narrow, since an unoptimised build draws them slowly.
fn scanned(contents: &[&str], new: Stream, width: i32, turn: i32) -> Reading {
    let mut pdf = with_picture(contents, new);
    for page in pdf.get_pages().into_values() {
        let page = pdf.get_dictionary_mut(page).unwrap();
        page.set("MediaBox", [0, 0, width, 842].map(Into::into).to_vec());
        page.set("Rotate", turn);
    }
    read(&saved(pdf)).unwrap()
}

#[test]
fn a_blank_file_is_not_called_a_scan() {
    assert_eq!(content(pdf(&["", "9 9 99 99 re S"])), Err(FileError::BlankPdf));
}

#[test]
fn a_scan_comes_as_a_viewer_shows_it() {
    let left_and_right = |turn| {
        let reading = scanned(&[SCAN], picture(400, 300), 80, turn);
        assert!(reading.is_scan());
        let shown = image::load_from_memory(&BASE64_STANDARD.decode(&reading.scans[0].base64).unwrap()).unwrap();
        let shown = shown.into_luma8();
        [10, shown.width() - 10].map(|x| shown.get_pixel(x, 100).0[0] > 127)
    };
    assert_eq!([0, 180].map(left_and_right), [[false, true], [true, false]]);
}

#[test]
fn a_scan_among_pages_of_text_is_named_and_keeps_its_stamp() {
    let reading = scanned(&[TEXT, &format!("{SCAN} {TEXT}")], picture(800, 600), 80, 0);
    assert!(reading.content.ends_with("(Page 2 is a scan or a picture)\n\nThe ferry sails."), "{}", reading.content);
    assert!(matches!(&reading.scans[..], [scan] if scan.page == 2));
}

#[test]
fn a_scan_may_be_in_strips_or_in_outlines() {
    assert!(scanned(&[&SCAN.repeat(10)], picture(400, 30), 80, 0).is_scan());
    assert!(scanned(&[&"9 9 m 20 30 l 30 9 l f ".repeat(200)], picture(2, 2), 80, 0).is_scan());
}

#[test]
fn a_scan_past_a_limit_is_named() {
    let many = scanned(&[SCAN; MAX_SCANS + 1], picture(2, 2), 2, 0);
    assert!(many.content.ends_with("(Page 61 is a scan or a picture that Gannet cannot show)"));
    let mut swollen = picture(400, 300);
    swollen.set_content(vec![0; 2 << 20]);
    assert_eq!(content(with_picture(&[SCAN], swollen)), Err(FileError::Scanned));
}
