//! XLSX.

use super::{TYPES, relations};
use crate::{read, zipped};

#[test]
fn a_workbook_gives_each_visible_sheet_as_a_person_sees_its_values() {
    let text = |place, text| format!(r#"<c r="{place}" t="inlineStr"><is><t>{text}</t></is></c>"#);
    let rows = [
        text("A1", "Takings"),
        text("A2", "Day") + &text("B2", "Share") + &text("C2", "gone") + &text("XFD2", "Sum"),
        r#"<c r="A3" s="1"><v>45352</v></c><c r="B3" s="2"><v>0.07</v></c><c r="D3" s="4"><v>9</v></c>
        <c r="XFD3" s="3"><f>0.1+0.2</f><v>0.30000000000000004</v></c>"#
            .to_owned(),
    ];
    let sheet = |rows: &[String]| {
        format!(
            r#"<worksheet><cols><col min="3" max="3" hidden="1"/></cols><sheetData><row>{}</row></sheetData></worksheet>"#,
            rows.join("</row><row>")
        )
    };
    let file = zipped(&[
        ("_rels/.rels", &relations(&[("officeDocument", "xl/workbook.xml")])),
        (
            "xl/_rels/workbook.xml.rels",
            &relations(&[("worksheet", "worksheets/a.xml"), ("worksheet", "worksheets/b.xml")]),
        ),
        (
            "xl/workbook.xml",
            &format!(
                r#"<workbook xmlns:r="{TYPES}"><sheets><sheet name="March" sheetId="1" r:id="r1"/>
                <sheet name="gone" sheetId="2" state="hidden" r:id="r2"/></sheets></workbook>"#
            ),
        ),
        (
            "xl/styles.xml",
            r#"<styleSheet><numFmts><numFmt numFmtId="170" formatCode="0.0%_);(0.0%)"/><numFmt numFmtId="171" formatCode="0.00 [$€-407]"/>
            <numFmt numFmtId="172" formatCode=";;;"/></numFmts>
            <cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="170"/><xf numFmtId="171"/><xf numFmtId="172"/></cellXfs></styleSheet>"#,
        ),
        ("xl/worksheets/a.xml", &sheet(&rows)),
        ("xl/worksheets/b.xml", &sheet(&[text("A1", "gone")])),
    ]);
    assert_eq!(
        read(&file).unwrap().content,
        "## March\n\nTakings\n\n| Day | Share | Sum |\n| --- | --- | --- |\n| 2024-03-01 | 7% | 0.3 € |\n\n(Cells left out, in hidden rows or columns: 1)"
    );
}
