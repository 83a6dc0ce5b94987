//! A book's chapters, in the order of its spine.

use gannet_page::{
    Reading,
    html::{self, Linked},
};

use crate::{
    FileError,
    package::{self, Package, Xml},
};

const CONTAINER: &str = "META-INF/container.xml";
/// Fonts are often scrambled, by these.
const FONT_CIPHERS: [&str; 2] = ["http://www.idpf.org/2008/embedding", "http://ns.adobe.com/pdf/enc#RC"];
/// `<br></br>` would be two.
const VOID: [&str; 8] = ["area", "br", "col", "hr", "img", "input", "link", "meta"];

pub fn is_book(package: &Package) -> bool {
    package.has(CONTAINER)
}

pub fn read(package: &mut Package) -> Result<Reading, FileError> {
    check_unlocked(&package.text("META-INF/encryption.xml").unwrap_or_default())?;
    let container = package.text(CONTAINER)?;
    let container = package::parse(&container)?;
    let path = container.root().all("rootfile").find_map(|it| it.attr("full-path")).ok_or(FileError::Damaged)?;
    let index = package.text(path)?;
    let index = package::parse(&index)?;
    let index = index.root();

    let (mut sheets, mut chapters) = (Linked::new(), Vec::new());
    for id in index.all("itemref").filter_map(|entry| entry.attr("idref")) {
        let item = index.all("item").find(|item| item.attr("id") == Some(id));
        let chapter = item.and_then(|item| package::resolve(path, item.attr("href")?)).filter(|it| package.has(it));
        chapters.push(match chapter {
            Some(chapter) => read_chapter(&chapter, package, &mut sheets)?,
            None => "(A chapter is missing from the file)".to_owned(),
        });
    }
    chapters.retain(|chapter| !chapter.is_empty());
    let property =
        |name| index.all(name).find_map(|it| it.text()).map(|it| it.split_whitespace().collect::<Vec<_>>().join(" "));
    Ok(Reading {
        title: property("title").unwrap_or_default(),
        author: property("creator"),
        date: property("date"),
        language: property("language"),
        content: chapters.join("\n\n"),
        ..Reading::default()
    })
}

fn check_unlocked(encryption: &str) -> Result<(), FileError> {
    let Ok(tree) = package::parse(encryption) else { return Ok(()) };
    let mut ciphers = tree.root().all("EncryptionMethod").filter_map(|method| method.attr("Algorithm"));
    if ciphers.all(|cipher| FONT_CIPHERS.contains(&cipher)) { Ok(()) } else { Err(FileError::Drm) }
}

fn read_chapter(path: &str, package: &mut Package, sheets: &mut Linked) -> Result<String, FileError> {
    let (markup, address) = (with_end_tags(&package.text(path)?), package::address_of(path));
    loop {
        let document = html::parse_with(&markup, address.clone(), sheets);
        let missing = html::missing_sheets(&document, sheets);
        if missing.is_empty() {
            return Ok(Reading::of_whole(&document).content);
        }
        for sheet in missing {
            let css = package.text(&package::path_of(&sheet)).unwrap_or_default();
            sheets.insert(sheet, css);
        }
    }
}

/// To an HTML parser, XHTML's `<title/>` or `<a id="top"/>` never ends.
fn with_end_tags(xhtml: &str) -> String {
    let mut html = String::with_capacity(xhtml.len());
    for piece in xhtml.split_inclusive("/>") {
        let tag = piece.rsplit_once('<').filter(|_| piece.ends_with("/>")).map_or("", |(_, tag)| tag);
        match tag.split([' ', '\t', '\r', '\n', '/']).next().filter(|name| !name.is_empty() && !VOID.contains(name)) {
            Some(name) => html.extend([&piece[..piece.len() - "/>".len()], "></", name, ">"]),
            None => html.push_str(piece),
        }
    }
    html
}
