//! Tables as CSV files in which no cell is a formula.

const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Starts with a byte order mark, without which Excel does not read the file as UTF-8.
pub fn write(rows: &[Vec<String>]) -> String {
    let line = |row: &Vec<String>| row.iter().map(|text| cell(text)).collect::<Vec<_>>().join(",") + "\r\n";
    std::iter::once("\u{feff}".to_owned()).chain(rows.iter().map(line)).collect()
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
    fn signed_numbers_stay_numbers() {
        check(&["-5", "+1.5"], "-5,+1.5");
    }
}
