//! PDFs whose sections are set in columns.

use crate::pdf::{content, pdf};

/// Its left edge, its baseline, its size and its words.
type Text = (u32, u32, u32, String);

fn column(name: char, left: u32, top: u32) -> Vec<Text> {
    (0..3).map(|line| (left, top - 12 * line, 10, format!("and the ferry sails on to {name}"))).collect()
}

fn heading(name: char, left: u32, top: u32, size: u32) -> Vec<Text> {
    vec![(left, top, size, format!("part {name}"))]
}

fn read(texts: &[Text]) -> String {
    let page: String =
        texts.iter().map(|(x, y, size, text)| format!("BT /F {size} Tf {x} {y} Td ({text}) Tj ET ")).collect();
    content(pdf(&[&page])).unwrap()
}

/// The names of the columns and headings, as they are read.
fn order(texts: &[Text]) -> String {
    let mut names: Vec<_> = read(texts).chars().filter(char::is_ascii_uppercase).collect();
    names.dedup();
    names.into_iter().collect()
}

#[test]
fn a_section_is_finished_before_the_heading_of_the_next() {
    let section =
        |names: [char; 3], top| names.into_iter().zip([50, 220, 390]).flat_map(move |(it, x)| column(it, x, top));
    for (left, size) in [(50, 14), (50, 10), (260, 14), (260, 10), (450, 14)] {
        let mut page: Vec<_> = section(['A', 'B', 'C'], 700)
            .chain(heading('D', left, 652, size))
            .chain(section(['E', 'F', 'G'], 632))
            .collect();
        assert_eq!(order(&page), "ABCDEFG", "{left} {size}");
        if size > 10 {
            page.sort_by_key(|(x, y, ..)| (1000 - y, *x));
            assert_eq!(order(&page), "ABCDEFG", "row by row, {left}");
        }
    }
}

#[test]
fn a_heading_inside_a_column_stays_there_even_beside_a_gap() {
    let left = [column('A', 50, 700), heading('B', 50, 652, 14), column('C', 50, 632)].concat();
    assert_eq!(order(&[left, column('D', 300, 700), column('E', 300, 632)].concat()), "ABCDE");
}

#[test]
fn sections_may_differ_in_their_columns() {
    let two = [column('A', 50, 700), column('B', 300, 700)].concat();
    let last_words = [(50, 664, 10, "to A".into()), (300, 664, 10, "to B".into())];
    let two = [&two[..3], &last_words[..1], &two[3..], &last_words[1..]].concat();
    let three = [column('D', 50, 620), column('E', 220, 620), column('F', 390, 620)].concat();
    assert_eq!(order(&[two, heading('C', 50, 640, 14), three].concat()), "ABCDEF");
}

#[test]
fn a_list_above_columns_does_not_hide_them() {
    let list = (0..6).flat_map(|item| heading('A', 50, 790 - 14 * item, 10)).collect();
    assert_eq!(order(&[list, column('B', 50, 700), column('C', 300, 700)].concat()), "ABC");
}

#[test]
fn a_column_that_is_mostly_formulas_is_still_a_column() {
    let with_formulas = |name, left| {
        let formula = move |top: u32| {
            [(40, 0, "x ="), (80, 10, "a"), (80, 0, "b"), (225, 0, "\\(1\\)")]
                .map(|(x, y, text)| (left + x, top + y, 10, format!("{text}{}", if x == 40 { name } else { ' ' })))
        };
        let formulas = (0..14).flat_map(move |line| formula(618 - 24 * line));
        column(name, left, 700).into_iter().chain(column(name, left, 664)).chain(formulas)
    };
    assert_eq!(order(&with_formulas('A', 50).chain(with_formulas('B', 300)).collect::<Vec<_>>()), "AB");
}

#[test]
fn narrow_columns_are_no_table() {
    let narrow = |(name, left)| (0..6).map(move |line| (left, 700 - 12 * line, 10, format!("on to {name}")));
    assert_eq!(order(&[('A', 50), ('B', 120), ('C', 190)].into_iter().flat_map(narrow).collect::<Vec<_>>()), "ABC");
}

#[test]
fn two_tables_side_by_side_stay_two_and_one_stays_one_however_it_is_drawn() {
    let table = |left: u32, rows: [[&str; 2]; 3]| {
        let cells = (0..3).flat_map(|row| [(row, 0), (row, 1)]);
        let cell = |(row, at): (u32, u32)| (left + 80 * at, 700 - 14 * row, 10, rows[row as usize][at as usize].into());
        cells.map(cell).collect::<Vec<Text>>()
    };
    let ports = table(50, [["Port", "Ships"], ["Narva", "12"], ["Kiel", "40"]]);
    let mut both = [ports.clone(), table(300, [["Cargo", "Tons"], ["Salt", "310"], ["Tar", "75"]])].concat();
    let two = read(&[vec![(50, 716, 10, "as follows.".into())], both.clone()].concat());
    assert!(two.contains("\n| Kiel | 40 |\n\n| Cargo | Tons |\n") && two.contains("\n| Tar | 75 |"), "{two}");

    both.sort_by_key(|(x, y, ..)| (1000 - y, *x));
    assert!(read(&both).contains("| Narva | 12 | Salt | 310 |"), "row by row");
    both.sort_by_key(|(x, y, ..)| (*x, 1000 - y));
    assert!(read(&both).contains("| Narva | 12 | Salt | 310 |"), "column by column");
    let filled_in = [ports, table(300, [["In", "Out"], ["7", "5"], ["22", "18"]])].concat();
    assert!(read(&filled_in).contains("| Narva | 12 | 7 | 5 |"), "figures that were added later");
}
