//! A presentation's slides in their order, each with its tables, charts and notes.

use calamine::{ExcelDateTime, ExcelDateTimeType};
use roxmltree::Node;

use super::{Relations, sheets::moment_of};
use crate::{
    FileError,
    package::{self, Package, Xml},
    writer::Writer,
};

const LONGEST_GAP: usize = 100;

pub fn write(root: Node, path: &str, package: &mut Package, writer: &mut Writer) -> Result<(), FileError> {
    let slides = Relations::of(package, path);
    let listed = root.child("sldIdLst").into_iter().flat_map(|list| list.all("sldId"));
    for (number, path) in (1..).zip(listed.filter_map(|slide| slides.target(slide.attr("id")?))) {
        let (xml, relations) = (package.text(path)?, Relations::of(package, path));
        let slide = package::parse(&xml)?;
        if !is_off(slide.root_element().attr("show")) {
            write_slide(number, (slide.root(), root.child("sldSz")), &relations, package, writer)?;
        }
    }
    Ok(())
}

fn write_slide(
    number: usize,
    (slide, size): (Node, Option<Node>),
    relations: &Relations,
    package: &mut Package,
    writer: &mut Writer,
) -> Result<(), FileError> {
    let is_shown = |shape: &Node| {
        matches!(shape.name(), "sp" | "pic" | "graphicFrame")
            && !is_hidden(*shape)
            && size.and_then(|size| is_off_the_slide(*shape, size)) != Some(true)
            && !matches!(placeholder(*shape), Some("sldNum" | "dt" | "ftr"))
            && !shape
                .ancestors()
                .any(|outer| outer.name() == "Fallback" || (outer.name() == "grpSp" && is_hidden(outer)))
    };
    let (titles, shapes): (Vec<_>, Vec<_>) = slide
        .descendants()
        .filter(is_shown)
        .partition(|shape| matches!(placeholder(*shape), Some("title" | "ctrTitle")));
    let title: String = titles.into_iter().map(|title| format!(": {}", words(title))).collect();
    writer.line("h2", &format!("Slide {number}{title}"));

    for shape in shapes {
        let linked =
            shape.all("chart").filter_map(|it| it.attr("id")).chain(shape.all("relIds").filter_map(|it| it.attr("dm")));
        if let Some(path) = linked.into_iter().find_map(|id| relations.target(id)) {
            write_drawing(package::parse(&package.text(path)?)?.root(), writer);
        } else if shape.all("tbl").next().is_some() {
            writer.table(shape.all("tr").map(|row| row.all("tc").map(words).collect::<Vec<_>>()));
        } else if let Some(picture) = shape.child("nvPicPr").and_then(|it| it.child("cNvPr")?.attr("descr")) {
            writer.line("p", &format!("(Picture: {picture})"));
        } else {
            write_text(shape, relations, writer);
        }
    }
    let notes = relations.text_of("notesSlide", package)?;
    for note in package::parse(&notes)?.root().all("sp").filter(|shape| placeholder(*shape) == Some("body")) {
        Some(words(note))
            .filter(|it| !it.trim().is_empty())
            .inspect(|note| writer.line("p", &format!("Notes: {note}")));
    }
    Ok(())
}

fn write_text(shape: Node, relations: &Relations, writer: &mut Writer) {
    for paragraph in shape.all("p").filter(|paragraph| !words(*paragraph).trim().is_empty()) {
        let fill = |writer: &mut Writer| {
            for run in paragraph.children() {
                let target = run.all("hlinkClick").find_map(|link| relations.target(link.attr("id")?));
                match target.filter(|target| target.contains(':')) {
                    Some(target) => writer.within("a", &[("href", target)], |writer| writer.text(&words(run))),
                    None => writer.text(&words(run)),
                }
            }
        };
        let properties = paragraph.child("pPr");
        let has = |name| properties.and_then(|it| it.child(name)).is_some();
        if has("buChar") || has("buAutoNum") || (placeholder(shape) == Some("body") && !has("buNone")) {
            writer.item(properties.and_then(|it| it.attr("lvl")?.parse().ok()).unwrap_or(0), None, fill);
        } else {
            writer.block("p", fill);
        }
    }
}

/// The words of a diagram or a chart, and the numbers that a chart is drawn from.
fn write_drawing(root: Node, writer: &mut Writer) {
    root.all("p").for_each(|paragraph| writer.line("p", &words(paragraph)));
    let values = |series: Node, names: &[&str]| -> Vec<String> {
        let holder = names.iter().find_map(|name| series.child(name));
        let format = holder.and_then(|it| it.all("formatCode").next()?.text());
        let (has_dates, mut values) =
            (format.is_some_and(|code| code.contains("yy") || code.contains("mmm")), Vec::new());
        for value in holder.into_iter().flat_map(|it| it.all("v")) {
            // A point with no value is left out of the file.
            let place = value.parent().and_then(|point| point.attr("idx")?.parse().ok());
            let place = place.filter(|place| *place < values.len() + LONGEST_GAP).unwrap_or(values.len());
            values.resize(values.len().max(place + 1), String::new());
            let text = value.text().unwrap_or_default();
            let date = text
                .parse()
                .ok()
                .filter(|_| has_dates)
                .map(|day| moment_of(&ExcelDateTime::new(day, ExcelDateTimeType::DateTime, false)));
            values[place] = [&values[place], date.as_deref().unwrap_or(text)].join(" ").trim().to_owned();
        }
        values
    };
    let header = |series| [vec![String::new()], values(series, &["cat", "xVal"])].concat();
    let row = |series| [vec![values(series, &["tx"]).concat()], values(series, &["val", "yVal"])].concat();
    // Each series of a scatter chart has x values of its own.
    let all: Vec<_> = root.all("ser").map(|series| (header(series), row(series))).collect();
    for alike in all.chunk_by(|(one, _), (next, _)| one == next || next.len() == 1) {
        writer.table([&alike[0].0].into_iter().chain(alike.iter().map(|(_, row)| row)).cloned());
    }
}

/// The kind of box in the layout that the shape fills.
fn placeholder<'x>(shape: Node<'x, 'x>) -> Option<&'x str> {
    shape.all("ph").next().map(|placeholder| placeholder.attr("type").unwrap_or("body"))
}

fn words(node: Node) -> String {
    let pieces = node.descendants().map(|inner| match inner.name() {
        "t" => inner.text().unwrap_or_default(),
        "br" => "\n",
        "p" if inner.prev_sibling_element().is_some_and(|last| last.name() == "p") && inner != node => "\n",
        _ => "",
    });
    pieces.collect()
}

fn is_hidden(shape: Node) -> bool {
    shape.all("cNvPr").next().and_then(|it| it.attr("hidden")).is_some_and(|flag| !is_off(Some(flag)))
}

/// The shapes of a group have a scale of their own.
fn is_off_the_slide(shape: Node, size: Node) -> Option<bool> {
    let frame = shape.all("xfrm").next().filter(|_| shape.parent().is_some_and(|it| it.name() == "spTree"))?;
    let number = |node: Node, name| node.attr(name)?.parse::<f64>().ok();
    let is_out = |place, extent| {
        let start = number(frame.child("off")?, place)?;
        Some(start >= number(size, extent)? || (start < 0.0 && start + number(frame.child("ext")?, extent)? <= 0.0))
    };
    Some(is_out("x", "cx")? || is_out("y", "cy")?)
}

fn is_off(flag: Option<&str>) -> bool {
    matches!(flag, Some("0" | "false"))
}
