//! DOCX, XLSX and PPTX.

mod equations;
mod sheets;
mod slides;
mod word;

use gannet_files::Source;
use gannet_page::records::{Gathering, Shape};

const TYPES: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// Each link is a kind and a target. Its id is `r` and its place, from 1.
fn relations(links: &[(&str, &str)]) -> String {
    let relation = |(id, (kind, target)): (usize, &(&str, &str))| {
        let mode = if target.contains(':') { " TargetMode=\"External\"" } else { "" };
        format!(r#"<Relationship Id="r{id}" Type="{TYPES}/{kind}" Target="{target}"{mode}/>"#)
    };
    format!("<Relationships>{}</Relationships>", (1..).zip(links).map(relation).collect::<String>())
}

/// Those of the file's list of records.
fn columns(file: &[u8]) -> Vec<String> {
    let source = Source { list: Some(Shape::default()), ..Source::default() };
    let mut gathering = Gathering::new(1);
    gathering.add(source.read(file).unwrap().listing, true);
    gathering.table().unwrap().columns
}
