//! Tables that a PDF draws with rules.

use crate::pdf::{content, pdf};

/// Its left, bottom, width and height, and its lines.
type Cell = ([u32; 4], &'static str);

const TERMS: [Cell; 6] = [
    ([50, 700, 40, 16], "Term"),
    ([90, 700, 150, 16], "Meaning"),
    ([50, 672, 40, 28], "Draught"),
    ([90, 672, 150, 28], "The depth down to the\nlowest point."),
    ([50, 656, 40, 16], "Knot"),
    ([90, 656, 150, 16], "Speed."),
];
const TERMS_READ: &str =
    "| Term | Meaning |\n| --- | --- |\n| Draught | The depth down to the lowest point. |\n| Knot | Speed. |";

fn stroked([x, y, width, height]: [u32; 4]) -> String {
    format!("{x} {y} {width} {height} re S ")
}

/// Each cell's lines stand at its left edge, midway up.
fn page(cells: &[Cell], border: impl Fn([u32; 4]) -> String) -> String {
    let cell = |&(place @ [x, y, _, height], text): &Cell| {
        let top = y + height / 2 + 6 * text.lines().count() as u32 + 3;
        let lines: String = text.lines().map(|line| format!("({line}) ' ")).collect();
        format!("{} BT /F 10 Tf 12 TL {} {top} Td {lines} ET ", border(place), x + 2)
    };
    cells.iter().map(cell).collect()
}

fn read(page: &str) -> String {
    content(pdf(&[page])).unwrap()
}

#[test]
fn rules_part_the_cells_however_they_are_drawn() {
    let filled = |[x, y, w, h]: [u32; 4]| {
        format!("{x} {y} {w} 1 re {x} {y} 1 {h} re f {x} {} {w} 1 re f {} {y} 1 {h} re f ", y + h, x + w)
    };
    let outlined = |[x, y, w, h]: [u32; 4]| format!("1 g {x} {y} {w} {h} re B 0 g ");
    let doubled = |[x, y, w, h]: [u32; 4]| stroked([x + 1, y + 1, w - 2, h - 2]);
    for border in [stroked, filled, outlined, doubled] {
        assert_eq!(read(&page(&TERMS, border)), TERMS_READ);
    }
    assert_eq!(read(&format!("0 1 -1 0 800 0 cm {}", page(&TERMS, stroked))), TERMS_READ);
}

#[test]
fn a_merged_cell_is_repeated_and_a_stacked_header_joined() {
    let cells = [
        ([50, 684, 50, 32], "Region"),
        ([100, 700, 80, 16], "2023"),
        ([100, 684, 40, 16], "H1"),
        ([140, 684, 40, 16], "H2"),
        ([50, 652, 50, 32], "North"),
        ([100, 668, 40, 16], "1"),
        ([140, 668, 40, 16], ""),
        ([100, 652, 40, 16], "3"),
        ([140, 652, 40, 16], "4"),
    ];
    assert_eq!(
        read(&page(&cells, stroked)),
        "| Region | 2023 / H1 | 2023 / H2 |\n| --- | --- | --- |\n| North | 1 |  |\n| North | 3 | 4 |"
    );
}

#[test]
fn rows_with_no_rule_between_them_stay_apart() {
    let cells = [
        ([50, 700, 50, 16], "What"),
        ([100, 700, 50, 16], "Sum"),
        ([50, 670, 50, 30], "Rent\nTea"),
        ([100, 670, 50, 30], "500\n3"),
    ];
    assert_eq!(read(&page(&cells, stroked)), "| What | Sum |\n| --- | --- |\n| Rent | 500 |\n| Tea | 3 |");
}

#[test]
fn a_frame_or_a_chart_is_no_table() {
    let framed = [([50, 700, 300, 16], "News"), ([50, 600, 150, 100], "Left."), ([200, 600, 150, 100], "")];
    assert_eq!(read(&page(&framed, stroked)), "News\n\nLeft.");
    let chart: Vec<_> =
        (0..36).map(|at| ([50 + at % 6 * 40, 400 + at / 6 * 40, 40, 40], if at == 8 { "Peak" } else { "" })).collect();
    assert_eq!(read(&page(&chart, stroked)), "Peak");
}

#[test]
fn a_ruled_table_goes_on_overleaf() {
    let page = page(&TERMS, stroked);
    assert!(content(pdf(&[&page, &page])).unwrap().contains("| Knot | Speed. |\n| Draught |"));
}

#[test]
fn a_page_of_countless_rules_keeps_its_text() {
    let mesh: String = (0..3000).map(|at| format!("0 {0} m 15000 {0} l {0} 0 m {0} 15000 l S ", at * 5)).collect();
    assert_eq!(read(&format!("{mesh} BT /F 10 Tf 72 700 Td (Map) Tj ET")), "Map");
}

#[test]
fn a_table_does_not_break_into_the_prose_beside_it() {
    let prose =
        "BT /F 10 Tf 12 TL 300 730 Td (The cable was replaced last autumn) ' (after the inspector found some wear) '
        (near the drum, and the fares will not) ' ET";
    let text = read(&format!("{} {prose}", page(&TERMS, stroked)));
    assert!(text.starts_with(TERMS_READ) && text.contains("autumn after the inspector found some wear near"), "{text}");
}

#[test]
fn figures_keep_their_columns_where_only_groups_of_them_are_ruled() {
    let frame = [[50, 700, 60, 16], [110, 700, 80, 16], [50, 640, 60, 60], [110, 640, 80, 60]].map(stroked).concat();
    let row = |(y, name): (u32, &str), figures| format!("BT /F 10 Tf 52 {y} Td ({name}) Tj 62 0 Td [{figures}] TJ ET ");
    let body = [(688, "Tern"), (674, "Skua"), (660, "Auk"), (646, "Gull")].map(|it| row(it, "(120) -800 (345)"));
    let table = read(&[frame, row((704, "Boat"), "(In) -1600 (Out)"), body.concat()].concat());
    assert!(table.starts_with("| Boat | In | Out |\n| --- | --- | --- |\n| Tern | 120 | 345 |\n"), "{table}");
}
