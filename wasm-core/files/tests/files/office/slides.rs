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
