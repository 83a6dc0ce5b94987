//! DOCX, XLSX and PPTX.

use expect_test::expect;
use gannet_files::Source;
use gannet_page::records::{Gathering, Shape};

use crate::{read, survivors, zipped};

const TYPES: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// Each link is a kind and a target. Its id is `r` and its place, from 1.
fn relations(links: &[(&str, &str)]) -> String {
    let relation = |(id, (kind, target)): (usize, &(&str, &str))| {
        let mode = if target.contains(':') { " TargetMode=\"External\"" } else { "" };
        format!(r#"<Relationship Id="r{id}" Type="{TYPES}/{kind}" Target="{target}"{mode}/>"#)
    };
    format!("<Relationships>{}</Relationships>", (1..).zip(links).map(relation).collect::<String>())
}

fn minutes() -> Vec<u8> {
    let item = |depth, text| {
        format!("<p><pPr><numPr><ilvl val='{depth}'/><numId val='1'/></numPr></pPr><r><t>{text}</t></r></p>")
    };
    let cell = |properties, text| format!("<tc><tcPr>{properties}</tcPr><p><r><t>{text}</t></r></p></tc>");
    let body = [
        "<p><pPr><pStyle val='berschrift1'/></pPr><r><t>Minutes</t></r></p>
        <p><r><t>Paint it in </t></r><del><r><delText>May</delText></r></del><ins><r><rPr><b/></rPr><t>June</t></r></ins>
        <r><rPr><vanish/></rPr><t>gone</t></r><r><footnoteReference id='2'/></r>
        <hyperlink id='r4'><r><t> (plan)</t></r></hyperlink><r><instrText>PAGE</instrText></r></p>"
            .to_owned(),
        item(0, "Cable") + &item(1, "Grease") + "<p><r><t>Between.</t></r></p>" + &item(0, "Ramp"),
        format!("<tbl><tr>{}{}</tr>", cell("", "Day"), cell("", "Boat")),
        format!("<tr>{}{}</tr>", cell("<vMerge val='restart'/>", "Monday"), cell("", "Tern")),
        format!("<tr>{}{}</tr></tbl>", cell("<vMerge/>", ""), cell("", "Skua")),
    ];
    let links = [("styles", "s.xml"), ("numbering", "n.xml"), ("footnotes", "f.xml"), ("hyperlink", "https://a.test/")];
    zipped(&[
        ("_rels/.rels", &relations(&[("officeDocument", "word/d.xml")])),
        ("word/_rels/d.xml.rels", &relations(&links)),
        ("word/d.xml", &format!("<document><body>{}</body></document>", body.concat())),
        ("word/s.xml", "<styles><style styleId='berschrift1'><name val='heading 1'/></style></styles>"),
        (
            "word/n.xml",
            "<numbering><abstractNum abstractNumId='0'><lvl ilvl='0'><numFmt val='decimal'/></lvl>
            <lvl ilvl='1'><numFmt val='bullet'/></lvl></abstractNum><num numId='1'><abstractNumId val='0'/></num></numbering>",
        ),
        ("word/f.xml", "<footnotes><footnote id='2'><p><r><footnoteRef/></r><r><t> If dry.</t></r></p></footnote></footnotes>"),
    ])
}

#[test]
fn a_document_keeps_its_structure_and_drops_what_is_hidden_or_deleted() {
    expect![[r#"
        # Minutes

        Paint it in **June**[2] [(plan)](https://a.test/)

        1. Cable
           - Grease

        Between.

        2. Ramp

        | Day | Boat |
        | --- | --- |
        | Monday | Tern |
        | Monday | Skua |

        ## (Notes)

        \[2] If dry."#]]
    .assert_eq(&read(&minutes()).unwrap().content);
    assert!(survivors(&minutes()) > 0);
}

#[test]
fn a_documents_list_is_its_table_and_not_its_notes() {
    let row = |cells: [&str; 2]| {
        format!("<tr>{}</tr>", cells.map(|it| format!("<tc><p><r><t>{it}</t></r></p></tc>")).concat())
    };
    let rows = [["Day", "Boat"], ["Monday", "Tern"], ["Friday", "Skua"]].map(row).concat();
    let note = |n| {
        let link = format!("<fldSimple instr='HYPERLINK \"https://a.test/{n}\"'><r><t>Report {n}</t></r></fldSimple>");
        format!("<footnote><p>{link}<r><t>, page {n}.</t></r></p></footnote>")
    };
    let file = zipped(&[
        ("_rels/.rels", &relations(&[("officeDocument", "d.xml")])),
        ("_rels/d.xml.rels", &relations(&[("footnotes", "f.xml")])),
        ("d.xml", &format!("<document><body><tbl>{rows}</tbl></body></document>")),
        ("f.xml", &format!("<footnotes>{}</footnotes>", (1..9).map(note).collect::<String>())),
    ]);
    let source = Source { list: Some(Shape::default()), ..Source::default() };
    let mut gathering = Gathering::new(1);
    gathering.add(source.read(&file).unwrap().listing, true);
    assert_eq!(gathering.table().unwrap().columns, ["Day", "Boat"]);
}

fn document(body: &str) -> String {
    let level =
        |depth, format, text| format!("<lvl ilvl='{depth}'><numFmt val='{format}'/><lvlText val='{text}'/></lvl>");
    let levels = level(0, "upperRoman", "%1.") + &level(1, "lowerLetter", "%1(%2)");
    let file = zipped(&[
        ("_rels/.rels", &relations(&[("officeDocument", "d.xml")])),
        ("_rels/d.xml.rels", &relations(&[("styles", "s.xml"), ("numbering", "n.xml")])),
        ("d.xml", &format!("<document><body>{body}</body></document>")),
        ("s.xml", "<styles><style styleId='hid'><rPr><vanish/></rPr></style></styles>"),
        (
            "n.xml",
            &format!(
                "<n><abstractNum abstractNumId='0'>{levels}</abstractNum><num numId='1'><abstractNumId val='0'/></num></n>"
            ),
        ),
    ]);
    read(&file).unwrap().content
}

#[test]
fn a_document_keeps_its_signs_its_links_and_the_numbers_of_its_clauses() {
    assert_eq!(document("<p><r><t>5 </t><sym font='Symbol' char='F06D'/><t>g</t></r></p>"), "5 μg");
    let field = "<p><r><instrText>HYPERLINK \"https://a.test/\"</instrText><t>Plan</t><fldChar fldCharType='end'/><t>.</t></r></p>";
    assert_eq!(document(field), "[Plan](https://a.test/).");
    let clause = |depth, more| {
        format!("<p><pPr>{more}<numPr><ilvl val='{depth}'/><numId val='1'/></numPr></pPr><r><t>Pay</t></r></p>")
    };
    let clauses = document(&[clause(0, "<outlineLvl val='0'/>"), clause(1, ""), clause(1, "")].concat());
    assert!(clauses.starts_with("# I. Pay") && clauses.ends_with("- I(b) Pay"), "{clauses}");
}

#[test]
fn a_document_drops_what_cannot_be_seen_on_its_paper() {
    let run = |properties, text| format!("<r><rPr>{properties}</rPr><t>{text}</t></r>");
    let runs = run("<color val='FFFFFF'/>", "gone")
        + &run("<sz val='2'/>", "gone")
        + &run("<color val='FFFFFF'/><shd/>", "shown");
    assert_eq!(document(&format!("<p>{runs}</p><p><pPr><pStyle val='hid'/></pPr>{}</p>", run("", "gone"))), "shown");
}

#[test]
fn cells_stay_under_their_headings_and_merged_ones_do_not_multiply() {
    let cell = |text| format!("<tc><p><r><t>{text}</t></r></p></tc>");
    let short = format!(
        "<tbl><tr>{}{}</tr><tr><trPr><gridBefore val='1'/></trPr>{}</tr></tbl>",
        cell("a"),
        cell("b"),
        cell("2")
    );
    assert!(document(&short).ends_with("|  | 2 |"));
    let merged = "<tr><tc><tcPr><vMerge/></tcPr></tc></tr>".repeat(20);
    let nested = (0..12)
        .fold("<p><r><t>x</t></r></p>".to_owned(), |inner, _| format!("<tbl><tr><tc>{inner}</tc></tr>{merged}</tbl>"));
    assert!(document(&nested).len() < 10_000);
}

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
