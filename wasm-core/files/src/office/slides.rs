//! A presentation's slides in their order, each with its tables, charts and notes.

use roxmltree::Node;

use super::{
    Relations, drawings, shapes,
    tree::{is_off, outermost},
};
use crate::{
    FileError,
    package::{self, Package, Xml},
    writer::Writer,
};

/// A slide's width and height.
type Size = [Option<f64>; 2];

pub fn write(root: Node, path: &str, package: &mut Package, writer: &mut Writer) -> Result<(), FileError> {
    let slides = Relations::of(package, path);
    let listed = root.child("sldIdLst").into_iter().flat_map(|list| list.all("sldId"));
    let size = root.child("sldSz").map(|size| ["cx", "cy"].map(|extent| length(size, extent)));
    for (number, path) in (1..).zip(listed.filter_map(|slide| slides.target(slide.attr("id")?))) {
        let (xml, relations) = (package.text(path)?, Relations::of(package, path));
        let slide = package::parse(&xml)?;
        if !is_off(slide.root_element().attr("show")) {
            write_slide(number, (slide.root(), size), &relations, package, writer)?;
        }
    }
    Ok(())
}

fn write_slide(
    number: usize,
    (slide, size): (Node, Option<Size>),
    relations: &Relations,
    package: &mut Package,
    writer: &mut Writer,
) -> Result<(), FileError> {
    let is_shown = |shape: &Node| {
        size.and_then(|size| is_off_the_slide(*shape, size)) != Some(true)
            && !matches!(placeholder(*shape), Some("sldNum" | "dt" | "ftr"))
    };
    let (titles, others): (Vec<_>, Vec<_>) = shapes::shown(slide)
        .into_iter()
        .filter(is_shown)
        .partition(|shape| matches!(placeholder(*shape), Some("title" | "ctrTitle")));
    writer.block("h2", |writer| {
        writer.text(&format!("Slide {number}"));
        for title in titles {
            writer.text(": ");
            shapes::text(title, relations).write(writer);
        }
    });

    for shape in others {
        if let Some(path) = shape.descendants().find_map(|node| drawings::path(node, relations)) {
            drawings::write(package::parse(&package.text(path)?)?.root(), writer);
        } else if shape.all("tbl").next().is_some() {
            let cells = |row| outermost(row, &["tc"]).map(|cell| shapes::text(cell, relations));
            writer.table(outermost(shape, &["tr"]).map(cells), |cell, writer| cell.write(writer));
        } else if let Some(picture) = shape.child("nvPicPr").and_then(|it| it.child("cNvPr")?.attr("descr")) {
            writer.line("p", &format!("(Picture: {picture})"));
        } else {
            write_text(shape, relations, writer);
        }
    }
    let notes = relations.text_of("notesSlide", package)?;
    let notes = package::parse(&notes)?;
    let notes = outermost(notes.root(), &["sp"]).filter(|shape| placeholder(*shape) == Some("body"));
    for note in notes.map(|note| shapes::text(note, &Relations::default())).filter(|note| !note.is_blank()) {
        writer.block("p", |writer| {
            writer.text("Notes: ");
            note.write(writer);
        });
    }
    Ok(())
}

fn write_text(shape: Node, relations: &Relations, writer: &mut Writer) {
    let is_body = placeholder(shape) == Some("body");
    let lines = shapes::paragraphs(shape).map(|paragraph| (paragraph, shapes::line(paragraph, relations)));
    for (paragraph, line) in lines.filter(|(_, line)| !line.is_blank()) {
        let fill = |writer: &mut Writer| line.write(writer);
        let properties = paragraph.child("pPr");
        let has = |name| properties.and_then(|it| it.child(name)).is_some();
        if has("buChar") || has("buAutoNum") || (is_body && !has("buNone")) {
            writer.item(properties.and_then(|it| it.attr("lvl")?.parse().ok()).unwrap_or(0), None, fill);
        } else {
            writer.block("p", fill);
        }
    }
}

/// The kind of box in the layout that the shape fills.
fn placeholder<'x>(shape: Node<'x, 'x>) -> Option<&'x str> {
    shape.all("ph").next().map(|placeholder| placeholder.attr("type").unwrap_or("body"))
}

/// The shapes of a group have a scale of their own.
fn is_off_the_slide(shape: Node, [width, height]: Size) -> Option<bool> {
    let frame = shape.all("xfrm").next().filter(|_| shape.parent().is_some_and(|it| it.name() == "spTree"))?;
    let is_out = |place, extent, edge: Option<f64>| {
        let start = length(frame.child("off")?, place)?;
        Some(start >= edge? || (start < 0.0 && start + length(frame.child("ext")?, extent)? <= 0.0))
    };
    Some(is_out("x", "cx", width)? || is_out("y", "cy", height)?)
}

fn length(node: Node, name: &str) -> Option<f64> {
    node.attr(name)?.parse().ok()
}
