//! Tables as CSV files in which no cell is a formula.

const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Starts with a byte order mark, without which Excel does not read the file as UTF-8.
pub fn write(rows: &[Vec<String>]) -> String {
    format!("\u{feff}{}", lines(rows, "\r\n"))
}

/// For a terminal or another program.
pub fn plain<'r>(rows: impl IntoIterator<Item = &'r Vec<String>>) -> String {
    lines(rows, "\n")
}

fn lines<'r>(rows: impl IntoIterator<Item = &'r Vec<String>>, end: &str) -> String {
    rows.into_iter().map(|row| row.iter().map(|text| cell(text)).collect::<Vec<_>>().join(",") + end).collect()
}

/// For the clipboard, from which a spreadsheet takes a cell at each tab.
pub fn tabbed(rows: &[Vec<String>]) -> String {
    let cell = |text: &String| match text.split_whitespace().collect::<Vec<_>>().join(" ") {
        text if is_number(&text) => text,
        text if text.starts_with('"') => format!("\"{}\"", defuse(&text).replace('"', "\"\"")),
        text => defuse(&text),
    };
    rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join("\t") + "\n").collect()
}

fn cell(text: &str) -> String {
    let text = text.trim();
    if is_number(text) {
        return text.into();
    }
    // Where lists are separated by semicolons or tabs, a spreadsheet starts a new cell at each.
    let defused: String = text.split_inclusive([';', '\t', '\n', '\r']).map(defuse).collect();
    format!("\"{}\"", defused.replace('"', "\"\""))
}

fn defuse(text: &str) -> String {
    let start = text.trim_start_matches(|letter: char| letter.is_whitespace() || letter.is_control() || letter == '"');
    if start.starts_with(FORMULA_SIGNS) { format!("'{text}") } else { text.into() }
}

fn is_number(text: &str) -> bool {
    text.ends_with(|letter: char| letter.is_ascii_digit()) && text.parse::<f64>().is_ok()
}

#[cfg(test)]
mod tests {
    #[track_caller]
    fn check(cells: &[&str], expected: &str) {
        let row = cells.iter().map(|cell| cell.to_string()).collect();
        assert_eq!(super::write(&[row]), format!("\u{feff}{expected}\r\n"));
    }

    #[test]
    fn commas_quotes_and_line_breaks_stay_in_their_cell() {
        check(&["a,b", "say \"hi\"", "x\ny", ""], "\"a,b\",\"say \"\"hi\"\"\",\"x\ny\",\"\"");
    }

    #[test]
    fn no_cell_becomes_a_formula() {
        check(&["=1+1", " @SUM(A1)", "\t-2+3", "+cmd", "＝1"], r#""'=1+1","'@SUM(A1)","'-2+3","'+cmd","'＝1""#);
        check(&["a;=1+1", "-inf"], r#""a;'=1+1","'-inf""#);
    }

    #[test]
    fn no_copied_cell_becomes_a_formula_or_two_cells() {
        let row = ["=1+1", "a\t=b\nc", "-5", "\"x"].map(String::from).to_vec();
        assert_eq!(super::tabbed(&[row]), "'=1+1\ta =b c\t-5\t\"\"\"x\"\n");
    }

    #[test]
    fn signed_numbers_stay_numbers() {
        check(&["-5", "+1.5"], "-5,+1.5");
    }
}
