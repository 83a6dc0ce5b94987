//! PPTX.

use super::relations;
use crate::{read, zipped};

#[test]
fn slides_come_in_their_order_with_their_titles_and_notes() {
    let shape = |kind, text| format!("<sp><ph {kind}/><txBody><p><r><t>{text}</t></r></p></txBody></sp>");
    let file = zipped(&[
        ("_rels/.rels", &relations(&[("officeDocument", "p.xml")])),
        ("_rels/p.xml.rels", &relations(&[("slide", "1.xml"), ("slide", "2.xml"), ("slide", "3.xml")])),
        ("_rels/2.xml.rels", &relations(&[("notesSlide", "n.xml")])),
        (
            "p.xml",
            "<presentation xmlns:r='r'><sldIdLst><sldId id='7' r:id='r2'/><sldId r:id='r3'/><sldId r:id='r1'/></sldIdLst>
            <sldSz cx='900' cy='500'/></presentation>",
        ),
        ("_rels/1.xml.rels", &relations(&[("chart", "c.xml")])),
        (
            "1.xml",
            &format!(
                "<sld>{}<grpSp><cNvPr hidden='1'/>{}</grpSp><graphicFrame><chart id='r1'/></graphicFrame></sld>",
                shape("type='title'", "Thanks"),
                shape("", "gone")
            ),
        ),
        (
            "c.xml",
            "<c><ser><cat><pt idx='0'><v>Q1</v></pt><pt idx='1'><v>Q2</v></pt></cat><val><pt idx='1'><v>20</v></pt></val></ser>
            <ser><xVal><formatCode>yyyy-mm-dd</formatCode><v>45292</v></xVal><yVal><v>7</v></yVal></ser></c>",
        ),
        (
            "2.xml",
            &format!(
                "<sld>{}{}{}<spTree><sp><xfrm><off x='950' y='0'/></xfrm><p><t>gone</t></p></sp></spTree></sld>",
                shape("", "Fog"),
                shape("type='title'", "Risks"),
                shape("type='sldNum'", "1")
            ),
        ),
        ("3.xml", &format!("<sld show='0'>{}</sld>", shape("", "gone"))),
        ("n.xml", &format!("<notes>{}</notes>", shape("type='body'", "Pause here."))),
    ]);
    assert_eq!(
        read(&file).unwrap().content,
        "## Slide 1: Risks\n\n- Fog\n\nNotes: Pause here.\n\n## Slide 3: Thanks\n\n| Q1 | Q2 |\n| --- | --- |\n|  | 20 |\n\n| 2024-01-01 |\n| --- |\n| 7 |"
    );
}

/// The slide's `r1` is another slide, and its `r2` a chart.
fn slide_with_chart(shapes: &str, chart: &str) -> String {
    let file = zipped(&[
        ("_rels/.rels", &relations(&[("officeDocument", "p.xml")])),
        ("_rels/p.xml.rels", &relations(&[("slide", "1.xml")])),
        ("_rels/1.xml.rels", &relations(&[("slide", "2.xml"), ("chart", "c.xml")])),
        ("p.xml", "<presentation><sldIdLst><sldId id='r1'/></sldIdLst></presentation>"),
        ("1.xml", &format!("<sld>{shapes}</sld>")),
        ("c.xml", chart),
    ]);
    read(&file).unwrap().content
}

pub fn slide(shapes: &str) -> String {
    slide_with_chart(shapes, "")
}

#[test]
fn raised_and_struck_text_keeps_its_marks_wherever_it_stands() {
    let text = "<p><r><t>10</t></r><r><rPr baseline='30000'/><t>6</t></r><r><rPr baseline='0' strike='noStrike'/><t> at </t></r>\
        <r><rPr strike='sngStrike'/><t>9</t></r><r><t> 8</t></r><r><rPr baseline='30000'><hlinkClick id='r1'/></rPr><t>1</t></r></p>";
    let row = format!("<tr><tc>{text}</tc><tc>{text}</tc></tr>");
    let shapes =
        format!("<sp><ph type='title'/>{text}</sp><sp>{text}</sp><graphicFrame><tbl>{row}{row}</tbl></graphicFrame>");
    let content = slide(&shapes);
    assert_eq!(content.matches("10^6 at ~~9~~ 8[1]").count(), 6, "{content}");
}

#[test]
fn a_slides_font_of_signs_draws_only_its_own_range() {
    let run = |range, text| format!("<r><rPr><{range} typeface='Symbol'/></rPr><t>{text}</t></r>");
    assert_eq!(
        slide(&format!("<sp><p>{}{}</p></sp>", run("latin", "5 m"), run("sym", "g \u{f0b3} 2"))),
        "## Slide 1\n\n5 μg ≥ 2"
    );
}

#[test]
fn a_charts_numbers_keep_their_units() {
    let series = |code| format!("<ser><cat><v>Q1</v></cat><val><formatCode>{code}</formatCode><v>0.25</v></val></ser>");
    let chart = format!("<c>{}</c>", ["0%", "Standard"].map(series).concat());
    let content = slide_with_chart("<graphicFrame><chart id='r2'/></graphicFrame>", &chart);
    assert!(content.ends_with("| 25% |\n| 0.25 |"), "{content}");
}
