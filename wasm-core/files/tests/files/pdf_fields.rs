//! What is filled into a PDF, and what is off its paper.

use lopdf::{Dictionary, Document, Object, dictionary};

use crate::{
    pdf::{content, pdf, saved},
    read,
};

fn place(corners: [i32; 4]) -> Vec<Object> {
    corners.map(Object::from).to_vec()
}

fn entry(corners: [i32; 4], value: &str) -> Dictionary {
    dictionary! { "Subtype" => "Widget", "FT" => "Tx", "Rect" => place(corners), "V" => Object::string_literal(value) }
}

fn form(labels: &[(i32, i32, &str)], key: &str, value: Vec<Object>) -> Document {
    let page: String = labels.iter().map(|(x, y, text)| format!("BT /F 12 Tf {x} {y} Td ({text}) Tj ET ")).collect();
    let mut pdf = pdf(&[&page]);
    pdf.get_dictionary_mut(pdf.get_pages()[&1]).unwrap().set(key, value);
    pdf
}

fn filled(labels: &[(i32, i32, &str)], fields: &[Dictionary]) -> String {
    content(form(labels, "Annots", fields.iter().cloned().map(Object::from).collect())).unwrap()
}

#[test]
fn a_field_stays_with_the_label_beside_it() {
    let tick =
        dictionary! { "Subtype" => "Widget", "FT" => "Btn", "AS" => "Yes", "Rect" => place([120, 645, 140, 665]) };
    let mut city = entry([120, 590, 220, 610], "osl");
    city.set("FT", "Ch");
    city.set("Opt", vec![["osl", "Oslo"].map(Object::string_literal).to_vec().into()]);
    assert_eq!(
        filled(
            &[(50, 700, "Name:"), (50, 650, "Smoker"), (50, 600, "City:")],
            &[entry([120, 680, 220, 710], "Ann\rLee"), tick, city]
        ),
        "Name: Ann Lee\n\nSmoker ☑\n\nCity: Oslo"
    );
}

#[test]
fn a_field_stays_with_the_label_above_it() {
    let fields = [entry([50, 675, 200, 695], "Oslo"), entry([250, 675, 400, 695], "0150")];
    assert_eq!(filled(&[(50, 700, "City"), (250, 700, "Code")], &fields), "City: Oslo Code: 0150");
}

#[test]
fn a_typed_note_is_read_even_with_a_stray_word_in_it() {
    let note = dictionary! {
        "Subtype" => "FreeText", "DA" => Object::string_literal("/F 9 Tf"), "Rect" => place([50, 500, 200, 520]),
        "Contents" => Object::string_literal("Paid."),
    };
    assert_eq!(filled(&[(50, 700, "Bill")], std::slice::from_ref(&note)), "Bill\n\nPaid.");
    let mut pdf = form(&[(50, 700, "Bill")], "Annots", vec![(99, 0).into()]);
    pdf.max_id = 99;
    pdf.objects.insert((99, 0), note.into());
    let mut file = saved(pdf);
    let at = file.windows(9).position(|it| it == b"(/F 9 Tf)").unwrap();
    file[at..at + 9].copy_from_slice(b" /F 9 Tf ");
    assert_eq!(read(&file).unwrap().content, "Bill\n\nPaid.");
}

#[test]
fn nothing_that_starts_off_the_paper_is_read() {
    let texts = [(50, 700, "Kept"), (50, -20, "below"), (50, 850, "above"), (-60, 500, "left"), (600, 400, "right")];
    assert_eq!(filled(&texts, &[entry([50, -60, 200, -40], "field")]), "Kept");
    assert_eq!(filled(&[(570, 700, "Runs past the edge")], &[]), "Runs past the edge");
    let cropped = form(&[(50, 700, "Kept"), (50, 20, "slug")], "CropBox", place([0, 60, 595, 842]));
    assert_eq!(content(cropped).unwrap(), "Kept");
    let mut uncropped = form(&[(50, 700, "City:")], "Annots", vec![entry([120, 690, 220, 710], "Oslo").into()]);
    uncropped.get_dictionary_mut(uncropped.get_pages()[&1]).unwrap().set("CropBox", place([0; 4]));
    assert_eq!(content(uncropped).unwrap(), "City: Oslo");
}
