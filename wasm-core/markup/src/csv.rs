//! Tables as CSV files in which no cell is a formula.

const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Starts with a byte order mark, without which Excel does not read the file as UTF-8.
pub fn write(rows: &[Vec<String>]) -> String {
    let line = |row: &Vec<String>| row.iter().map(|text| cell(&kept_whole(text))).collect::<Vec<_>>().join(",");
    rows.iter().fold("\u{feff}".to_owned(), |file, row| file + &line(row) + "\r\n")
}

/// For a terminal or another program.
pub fn plain<'r>(rows: impl IntoIterator<Item = &'r Vec<String>>) -> String {
    rows.into_iter().map(|row| row.iter().map(|text| cell(text)).collect::<Vec<_>>().join(",") + "\n").collect()
}

/// For the clipboard, from which a spreadsheet takes a cell at each tab.
pub fn tabbed(rows: &[Vec<String>]) -> String {
    let cell = |text: &String| match text.split_whitespace().collect::<Vec<_>>().join(" ") {
        text if is_number(&text) => text,
        text if text.starts_with('"') => format!("\"{}\"", defuse(&text).replace('"', "\"\"")),
        text => defuse(&kept_whole(&text)),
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
    text.ends_with(|letter: char| letter.is_ascii_digit()) && text.parse::<f64>().is_ok() && !is_code(text)
}

/// Such as a postcode, a phone number or a long id, of which a spreadsheet's number would lose a part.
fn is_code(text: &str) -> bool {
    let digits = text.strip_prefix('+').unwrap_or(text);
    let longest = if digits == text { 15 } else { 6 };
    digits.bytes().all(|digit| digit.is_ascii_digit())
        && (digits.len() > longest || (digits.len() > 1 && digits.starts_with('0')))
}

fn kept_whole(text: &str) -> String {
    if is_code(text) { format!("'{text}") } else { text.into() }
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
    fn codes_keep_all_their_digits() {
        check(&["00120", "+4917012345", "4111111111111111", "0"], r#""'00120","'+4917012345","'4111111111111111",0"#);
    }

    #[test]
    fn signed_numbers_stay_numbers() {
        check(&["-5", "+1.5"], "-5,+1.5");
    }
}
