//! XLSX.

use expect_test::expect;

use super::{TYPES, columns, relations};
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

/// Style 1 has the format. Each part is a kind and its XML, and the sheet links to it.
fn workbook(rows: &str, format: &str, strings: &str, parts: &[(&str, &str)]) -> Vec<u8> {
    let code = format.replace('<', "&lt;");
    let own = [
        ("_rels/.rels", relations(&[("officeDocument", "xl/workbook.xml")])),
        (
            "xl/_rels/workbook.xml.rels",
            relations(&[("worksheet", "worksheets/a.xml"), ("sharedStrings", "sharedStrings.xml")]),
        ),
        (
            "xl/workbook.xml",
            format!("<workbook xmlns:r='{TYPES}'><sheets><sheet name='A' r:id='r1'/></sheets></workbook>"),
        ),
        (
            "xl/styles.xml",
            format!(
                "<styleSheet><numFmts><numFmt numFmtId='170' formatCode='{code}'/></numFmts>\
                <cellXfs><xf numFmtId='0'/><xf numFmtId='170'/></cellXfs></styleSheet>"
            ),
        ),
        ("xl/sharedStrings.xml", format!("<sst>{strings}</sst>")),
        ("xl/worksheets/a.xml", format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
        (
            "xl/worksheets/_rels/a.xml.rels",
            relations(&parts.iter().map(|(kind, _)| (*kind, *kind)).collect::<Vec<_>>()),
        ),
    ];
    let linked = parts.iter().map(|(kind, xml)| (format!("xl/worksheets/{kind}"), *xml)).collect::<Vec<_>>();
    let all = own.iter().map(|(path, xml)| (*path, &**xml)).chain(linked.iter().map(|(path, xml)| (&**path, *xml)));
    zipped(&all.collect::<Vec<_>>())
}

fn shown(number: f64, format: &str) -> String {
    let file = workbook(&format!("<row><c r='A1' s='1'><v>{number}</v></c></row>"), format, "", &[]);
    read(&file).unwrap().content.trim_start_matches("## A").trim().replace('\\', "")
}

#[test]
fn a_number_keeps_its_unit_and_all_its_digits() {
    assert_eq!(shown(5.25, r#"0" kg""#), "5.25 kg");
    assert_eq!(shown(50.0, r#"0"%""#), "50%");
    assert_eq!(shown(-3.5, r"0.0\°\C"), "-3.5°C");
    assert_eq!(shown(2.5, r#"General" m;s""#), "2.5 m;s");
    assert_eq!(shown(2.5, r#"# ?/8\""#), "2.5\"");
    assert_eq!(shown(3.0, r#"$0.00"/h""#), "3 $/h");
    assert_eq!(shown(1_234_567.0, r#"#,##0,"K""#), "1234.567K");
    assert_eq!(shown(1_234_567.5, r"#\ ##0.00"), "1234567.5");
}

#[test]
fn a_code_keeps_its_mask_and_its_zeros() {
    assert_eq!(shown(12.0, r#""INV-"0000"#), "INV-0012");
    assert_eq!(shown(12_345_678.0, "000-00-0000"), "012-34-5678");
    let phone = "[<=9999999]###-####;(###) ###-####";
    assert_eq!([5_551_234.0, 4_155_551_234.0].map(|it| shown(it, phone)), ["555-1234", "(415) 555-1234"]);
}

#[test]
fn a_number_takes_the_section_for_its_sign() {
    let check = |format, expected: [&str; 3]| assert_eq!([5.0, -5.0, 0.0].map(|it| shown(it, format)), expected);
    check(r#"_("$"* #,##0.00_);_("$"* (#,##0.00);_("$"* "-"??_);_(@_)"#, ["5 $", "-5 $", "0 $"]);
    check(r#"_("kr"* 0_);_("kr"* (0);_("kr"* "-"_)"#, ["kr 5", "kr -5", "kr 0"]);
    check(r#"0" Dr";0" Cr";"nil""#, ["5 Dr", "5 Cr", "nil"]);
    check("+0;[Red]0;", ["5", "-5", ""]);
}

#[test]
fn a_time_keeps_the_fractions_of_its_seconds() {
    let time = |seconds: f64, format| shown(seconds / 86_400.0, format);
    assert_eq!(time(83.45, "mm:ss.00"), "01:23.45");
    assert_eq!(time(3683.4, "mm:ss.00"), "01:01:23.40");
    assert_eq!(time(300.0, "mm:ss"), "00:05:00");
    assert_eq!([time(108_000.0, "[h]:mm"), time(108_000.0, "h:mm")], ["30:00", "06:00"]);
    assert_eq!(shown(45_000.5 + 0.25 / 86_400.0, "d/m/yy h:mm:ss.000"), "2023-03-15 12:00:00.250");
}

#[test]
fn no_format_makes_a_workbook_unreadable() {
    let pieces = ["0", "#,", ".", ";", "\"", "\\", "[", "[<", "]", "%", "(", ")-", "é", "s", "/", "@", "_", "E+", "G"];
    for (one, other) in pieces.iter().flat_map(|one| pieces.map(|other| (one, other))) {
        shown(-1e300, &format!("{one}{other}0{other}{one}"));
    }
}

#[test]
fn a_cell_keeps_the_marks_of_its_characters() {
    let strings = "<si><t>106</t></si><si><r><t>10</t></r><r><rPr><vertAlign val='superscript'/></rPr><t>6</t></r>\
        <r><rPr><rFont val='Symbol'/></rPr><t xml:space='preserve'> W</t></r></si>";
    let rows = "<row><c r='A1' t='s'><v>0</v></c></row><row><c r='A2' t='s'><v>1</v></c></row>";
    assert_eq!(read(&workbook(rows, "0", strings, &[])).unwrap().content, "## A\n\n106\n\n10^6 Ω");
}

#[test]
fn notes_and_text_boxes_follow_their_sheet() {
    let row = |(number, [name, count]): (u32, [&str; 2])| {
        let cell = |column, text| format!("<c r='{column}{number}' t='inlineStr'><is><t>{text}</t></is></c>");
        format!(r#"<row r="{number}" hidden="{}">{}{}</row>"#, name == "gone", cell('A', name), cell('B', count))
    };
    let rows: String = (1..).zip([["Part", "Count"], ["Nut", "4"], ["Bolt", "7"], ["gone", "1"]]).map(row).collect();
    let notes = "<comments><comment ref='B2'><text><r><t>Estimate</t></r></text></comment>\
        <comment ref='A3'><text><t>[Threaded comment] gone</t></text></comment>\
        <comment ref='B4'><text><t>gone</t></text></comment></comments>";
    let threads = "<all><threadedComment ref='A3' id='1'><text>Steel?</text></threadedComment>\
        <threadedComment ref='A3' parentId='1'><text>Brass</text></threadedComment></all>";
    let drawing =
        "<wsDr><sp><p><r><t>Without VAT</t></r></p></sp><sp><cNvPr hidden='1'/><p><t>gone</t></p></sp></wsDr>";
    let file = workbook(&rows, "0", "", &[("comments", notes), ("threadedComment", threads), ("drawing", drawing)]);
    expect![[r#"
        ## A

        | Part | Count |
        | --- | --- |
        | Nut | 4 |
        | Bolt | 7 |

        (Cells left out, in hidden rows or columns: 2)

        Text box: Without VAT

        Note on A3 (Bolt): Steel?

        Reply on A3 (Bolt): Brass

        Note on B2 (Nut, 4): Estimate"#]]
    .assert_eq(&read(&file).unwrap().content);
    assert_eq!(columns(&file), ["Part", "Count"]);
}
