//! DOCX, XLSX and PPTX.

mod drawings;
mod equations;
mod line;
mod shapes;
mod sheets;
mod slides;
mod symbols;
mod tree;
mod word;

use std::collections::HashMap;

use gannet_page::Document;

use crate::{
    FileError,
    package::{self, Package, Xml},
    writer::Writer,
};

/// What a part links to.
#[derive(Default)]
struct Relations {
    all: Vec<Relation>,
    places: HashMap<String, usize>,
}

struct Relation {
    id: String,
    /// The last word of its type, such as `slide`.
    kind: String,
    /// A path in the package, or an address outside it.
    target: String,
}

pub fn open(package: &mut Package, bytes: &[u8]) -> Result<Document, FileError> {
    let (relations, mut writer) = (Relations::of(package, ""), Writer::default());
    let main = relations.of_kind("officeDocument").next().ok_or(FileError::Archive)?;
    if let Some(path) = relations.of_kind("core-properties").next() {
        write_properties(&package.text(path).unwrap_or_default(), &mut writer);
    }
    let xml = package.text(main)?;
    let tree = package::parse(&xml)?;
    match tree.root_element().name() {
        "document" => word::write(tree.root_element(), main, package, &mut writer)?,
        "workbook" => sheets::write(tree.root_element(), main, package, bytes, &mut writer)?,
        "presentation" => slides::write(tree.root_element(), main, package, &mut writer)?,
        _ => return Err(FileError::Archive),
    }
    Ok(writer.finish())
}

fn write_properties(xml: &str, writer: &mut Writer) {
    let Ok(tree) = package::parse(xml) else { return };
    for (tag, name) in [("title", "og:title"), ("creator", "author"), ("created", "date")] {
        tree.root_element().child(tag).and_then(|it| it.text()).inspect(|value| writer.property(name, value));
    }
}

impl Relations {
    fn of(package: &mut Package, part: &str) -> Self {
        let (folder, name) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
        let xml = package.text(&format!("{folder}_rels/{name}.rels")).unwrap_or_default();
        let Ok(tree) = package::parse(&xml) else { return Self::default() };
        let relation = |node: roxmltree::Node| {
            let target = node.attribute("Target")?;
            let is_outside = node.attribute("TargetMode") == Some("External");
            Some(Relation {
                id: node.attribute("Id")?.to_owned(),
                kind: node.attribute("Type")?.rsplit('/').next()?.to_owned(),
                target: if is_outside { target.to_owned() } else { package::resolve(part, target)? },
            })
        };
        let all: Vec<_> = tree.descendants().filter_map(relation).collect();
        Self { places: all.iter().enumerate().map(|(place, it)| (it.id.clone(), place)).collect(), all }
    }

    fn of_kind(&self, kind: &str) -> impl Iterator<Item = &str> {
        self.all.iter().filter(move |relation| relation.kind == kind).map(|relation| relation.target.as_str())
    }

    fn target(&self, id: &str) -> Option<&str> {
        self.places.get(id).map(|place| self.all[*place].target.as_str())
    }

    /// The text of the first part of this kind, or none.
    fn text_of(&self, kind: &str, package: &mut Package) -> Result<String, FileError> {
        self.of_kind(kind).find(|path| package.has(path)).map_or(Ok("<none/>".to_owned()), |path| package.text(path))
    }
}
