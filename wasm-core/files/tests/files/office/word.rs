//! DOCX.

use expect_test::expect;

use super::{columns, relations};
use crate::{read, survivors, zipped};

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

        Paint it in **June**[1] [(plan)](https://a.test/)

        1. Cable
           - Grease

        Between.

        2. Ramp

        | Day | Boat |
        | --- | --- |
        | Monday | Tern |
        | Monday | Skua |

        ## (Notes)

        \[1] If dry."#]]
    .assert_eq(&read(&minutes()).unwrap().content);
    assert!(survivors(&minutes()) > 0);
}

/// Each part is a kind and its XML.
fn with_parts(body: &str, parts: &[(&str, &str)]) -> Vec<u8> {
    let links = relations(&parts.iter().map(|(kind, _)| (*kind, *kind)).collect::<Vec<_>>());
    let (root, text) = (relations(&[("officeDocument", "d.xml")]), format!("<document><body>{body}</body></document>"));
    zipped(&[&[("_rels/.rels", &*root), ("_rels/d.xml.rels", &links), ("d.xml", &text)], parts].concat())
}

fn run(properties: &str, text: &str) -> String {
    format!("<r><rPr>{properties}</rPr><t>{text}</t></r>")
}

fn paragraph(text: &str) -> String {
    format!("<p>{}</p>", run("", text))
}

#[test]
fn a_documents_list_is_its_table_and_not_what_follows_its_text() {
    let row = |cells: [&str; 2]| format!("<tr>{}</tr>", cells.map(|it| format!("<tc>{}</tc>", paragraph(it))).concat());
    let table = format!("<tbl>{}</tbl>", [["Day", "Boat"], ["Monday", "Tern"], ["Friday", "Skua"]].map(row).concat());
    let note = |n| {
        let link = format!("<fldSimple instr='HYPERLINK \"https://a.test/{n}\"'><r><t>Report {n}</t></r></fldSimple>");
        format!("<footnote id='{n}'><p>{link}<r><t>, on the state of the harbour, page {n}.</t></r></p></footnote>")
    };
    let marks: String = (1..200).map(|n| format!("<r><footnoteReference id='{n}'/></r>")).collect();
    let notes = format!("<footnotes>{}</footnotes>", (1..200).map(note).collect::<String>());
    assert_eq!(columns(&with_parts(&format!("{table}<p>{marks}</p>"), &[("footnotes", &notes)])), ["Day", "Boat"]);

    let comments = format!("<comments><comment author='Bob'>{}</comment></comments>", paragraph("Agreed"));
    let [header, footer] = ["Harbour board", "Page 1"].map(|text| format!("<part>{}</part>", paragraph(text)));
    let file = with_parts(&table, &[("comments", &comments), ("header", &header), ("footer", &footer)]);
    assert_eq!(columns(&file), ["Day", "Boat"]);
}

#[test]
fn notes_are_numbered_and_listed_as_they_are_printed() {
    let part = |kind, notes: &[(u32, &str)]| {
        let note =
            |(id, text): &(u32, &str)| format!("<{kind} id='{id}'><p><r><{kind}Ref/><t> {text}</t></r></p></{kind}>");
        format!("<notes>{}</notes>", notes.iter().map(note).collect::<String>())
    };
    let footnotes = part("footnote", &[(3, "12"), (4, "gone"), (5, "† Own"), (6, "Anew"), (9, "First")]);
    let body = "<p><r><t>A</t><footnoteReference id='9'/></r><del><r><footnoteReference id='4'/></r></del>\
        <r><t> B</t><footnoteReference id='5' customMarkFollows='1'/><t>† C</t><footnoteReference id='3'/></r>\
        <r><t> D</t><endnoteReference id='3'/></r></p><p><pPr><sectPr/></pPr></p>\
        <p><r><t>E</t><footnoteReference id='6'/></r></p><sectPr><footnotePr><numFmt val='lowerLetter'/>\
        <numStart val='3'/><numRestart val='eachSect'/></footnotePr></sectPr>";
    let file = with_parts(body, &[("footnotes", &footnotes), ("endnotes", &part("endnote", &[(3, "Last")]))]);
    expect![[r#"
        A[1] B† C[2] D[i]

        E[c]

        ## (Notes)

        \[1] First

        † Own

        \[2] 12

        \[c] Anew

        ## (Endnotes)

        \[i] Last"#]]
    .assert_eq(&read(&file).unwrap().content);
}

#[test]
fn a_run_in_a_font_of_signs_reads_as_it_is_drawn() {
    let set_in =
        |font, text| document(&format!("<p>{}</p>", run(&format!("<rFonts ascii='{font}' hAnsi='{font}'/>"), text)));
    assert_eq!(set_in("Symbol", "5 m \u{f0b3} ³ μ \u{f0d6}\u{f0f2}\u{f0fe}\u{f07e}"), "5 μ ≥ ≥ μ √∫⎭∼");
    assert_eq!(set_in("Wingdings", "üJ\u{f0e0}!"), "✓☺→\u{fffd}");
    assert_eq!(set_in("Segoe UI Symbol", "m³ \u{f0b3}"), "m³ \u{fffd}");

    let styles = "<styles><style styleId='a'><rPr><rFonts ascii='Symbol'/></rPr></style>\
        <style styleId='b'><basedOn val='a'/></style></styles>";
    let body = format!("<p>{}</p>", run("<rStyle val='b'/>", "m"))
        + &format!(
            "<p><pPr><pStyle val='a'/></pPr>{}{}</p>",
            run("", "m"),
            run("<rFonts asciiTheme='minorHAnsi'/>", "m")
        );
    assert_eq!(read(&with_parts(&body, &[("styles", styles)])).unwrap().content, "μ\n\nμm");
}

#[test]
fn an_exponent_in_several_runs_is_one_exponent() {
    let raised = ["-", "1", "2"].map(|text| run("<vertAlign val='superscript'/>", text)).concat();
    assert_eq!(document(&format!("<p>{}{raised}</p>", run("", "10"))), "10^-12");
}

#[test]
fn a_form_keeps_its_answers() {
    let field = |data: &str, text| {
        document(&format!(
            "<p><r><fldChar fldCharType='begin'><ffData>{data}</ffData></fldChar></r>\
            <r><fldChar fldCharType='separate'/><t>{text}</t><fldChar fldCharType='end'/><t> now</t></r></p>"
        ))
    };
    assert_eq!(field("<checkBox><default val='0'/><checked/></checkBox>", ""), "☒ now");
    assert_eq!(field("<checkBox><default val='1'/></checkBox>", ""), "☒ now");
    assert_eq!(field("<checkBox><default val='1'/><checked val='0'/></checkBox>", ""), "☐ now");
    let list = |choice| format!("<ddList>{choice}<listEntry val='Basic'/><listEntry val='Gold'/></ddList>");
    assert_eq!(field(&list(""), ""), "Basic now");
    assert_eq!(field(&list("<result val='1'/>"), "Gold"), "Gold now");
    assert_eq!(field("<textInput/>", "Tartu"), "Tartu now");
}

#[test]
fn a_text_box_is_read_once_after_the_paragraph_that_holds_it() {
    let text_box = |state, text| {
        let content = format!("<txbxContent>{}</txbxContent>", paragraph(text));
        format!(
            "<r><rPr><b/></rPr><AlternateContent><Choice><anchor><docPr {state}/>{content}</anchor></Choice>\
            <Fallback>{content}</Fallback></AlternateContent></r>"
        )
    };
    let pieces = [run("", "Pay 1"), text_box("", "Aside"), text_box("hidden='1'", "gone"), run("", "00")];
    assert_eq!(document(&format!("<p>{}</p>", pieces.concat())), "Pay 100\n\nAside");
}

pub fn document(body: &str) -> String {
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
fn a_chart_and_a_diagram_follow_their_paragraph() {
    let body = "<p><r><t>Trips</t><drawing><chart id='r1'/></drawing><t> rose.</t></r></p>\
        <p><r><drawing><relIds dm='r2'/></drawing><drawing><chart id='r3'/></drawing></r></p>";
    let series = "<tx><v>Tern</v></tx><cat><pt idx='0'><v>May</v></pt></cat><val><pt idx='0'><v>20</v></pt></val>";
    let file = zipped(&[
        ("_rels/.rels", &relations(&[("officeDocument", "d.xml")])),
        ("_rels/d.xml.rels", &relations(&[("chart", "c.xml"), ("diagramData", "s.xml"), ("chart", "lost.xml")])),
        ("d.xml", &format!("<document><body>{body}</body></document>")),
        ("c.xml", &format!("<chartSpace><ser>{series}</ser></chartSpace>")),
        ("s.xml", "<dataModel><pt><t><p><r><t>Board</t></r></p></t></pt></dataModel>"),
    ]);
    assert_eq!(
        read(&file).unwrap().content,
        "Trips rose.\n\n|  | May |\n| --- | --- |\n| Tern | 20 |\n\nBoard\n\n(A chart or diagram could not be read)"
    );
}
