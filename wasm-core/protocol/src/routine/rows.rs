//! A CSV file as the inputs of many runs. Its first line names them.

use csv::{ReaderBuilder, StringRecord, Trim};

use super::{Inputs, MOST_BYTES, Routine, RoutineError};

pub const MOST_ROWS: usize = 2000;

/// Columns that name no input are left out, unless one may be a slip for an input that has no column and
/// is not `given` otherwise.
pub fn parse(text: &str, routine: &Routine, given: &Inputs) -> Result<Vec<Inputs>, RoutineError> {
    let refusal = |why: String| RoutineError::Rows(why);
    if text.len() > MOST_BYTES {
        return Err(refusal(format!("the file is larger than {} MB. Split it", MOST_BYTES >> 20)));
    }
    if text.contains(['\0', '\u{fffd}']) {
        return Err(refusal("the file is not text that can be read. Save it as \"CSV UTF-8\"".into()));
    }
    let text = text.trim_start_matches('\u{feff}');
    // Excel's hint is blanked and not dropped, so that lines keep their numbers.
    let text = text.strip_prefix("sep=").and_then(|rest| rest.get(1..)).unwrap_or(text);
    // Spreadsheets part their cells as their language has it.
    let named = |&delimiter: &u8| {
        lines(text, delimiter).next().map(|header| header.1.iter().filter_map(|it| routine.input_called(it)).count())
    };
    // The last wins a tie, which is a file of one column. A comma there is a part of its cell.
    let cells = |&delimiter: &u8| lines(text, delimiter).next().map(|header| header.1.len());
    let delimiter = [b',', b';', b'\t'].into_iter().max_by_key(|it| (named(it), cells(it))).unwrap_or(b',');
    let mut lines = lines(text, delimiter);
    let (_, header) = lines.next().ok_or_else(|| refusal("the file is empty".into()))?;
    let columns: Vec<Option<&String>> = header.iter().map(|name| routine.input_called(name)).collect();
    let has_unset = routine
        .inputs
        .keys()
        .any(|name| !routine.secrets.contains(name) && !given.contains_key(name) && !columns.contains(&Some(name)));
    let stray = header.iter().zip(&columns).find(|(name, column)| column.is_none() && !name.is_empty());
    if let Some((name, _)) = stray.filter(|_| has_unset || columns.iter().all(Option::is_none)) {
        return Err(routine.no_such_input(name));
    }
    if let Some(twice) =
        columns.iter().flatten().find(|name| columns.iter().flatten().filter(|it| it == name).count() > 1)
    {
        return Err(refusal(format!("two columns are called \"{twice}\"")));
    }
    if text.matches('"').count() % 2 == 1
        && text.split(['\n', delimiter.into()]).any(|cell| cell.starts_with('"') && cell.matches('"').count() == 1)
    {
        return Err(refusal("a quote is opened and never closed".into()));
    }
    let row = |(line, cells): (u64, StringRecord)| {
        if cells.len() < columns.len() || cells.iter().skip(columns.len()).any(|cell| !cell.is_empty()) {
            return Err(refusal(format!(
                "line {line} has {} cells, and the first line has {}",
                cells.len(),
                columns.len()
            )));
        }
        Ok(columns.iter().zip(&cells).filter_map(|(name, cell)| Some(((*name)?.clone(), cell.to_owned()))).collect())
    };
    let rows: Vec<Inputs> = lines.take(MOST_ROWS + 1).map(row).collect::<Result<_, _>>()?;
    match rows.len() {
        0 => Err(refusal("there is no line under the first, which names the inputs".into())),
        1..=MOST_ROWS => Ok(rows),
        _ => Err(refusal(format!("there are more than {MOST_ROWS} rows. Split the file"))),
    }
}

/// Those that are not blank, with their numbers.
fn lines(text: &str, delimiter: u8) -> impl Iterator<Item = (u64, StringRecord)> {
    let reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .from_reader(text.as_bytes());
    let records = reader.into_records().flatten().filter(|cells| cells.iter().any(|cell| !cell.is_empty()));
    records.map(|cells| (cells.position().map_or(0, |at| at.line()), cells))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str) -> Result<Vec<String>, String> {
        let rows = parse(text, &Routine::parse(include_str!("format-1.json")).unwrap(), &Inputs::new())
            .map_err(|error| error.to_string())?;
        Ok(rows.iter().map(|row| row.values().cloned().collect::<Vec<_>>().join("|")).collect())
    }

    #[test]
    fn a_file_reads_the_same_however_a_spreadsheet_saved_it() {
        for text in [
            "amount,customer\n\"4,5\",Ann\n7,Bo\n",
            "\u{feff}Amount;Customer;Note;\r\n4,5;Ann;late;\r\n;;;\r\n7; Bo ;;\r\n",
            "sep=;\r\namount;customer\r\n4,5;Ann\r\n7;Bo",
            "customer\tamount\nAnn\t4,5\n\nBo\t7",
        ] {
            assert_eq!(rows(text), Ok(vec!["4,5|Ann".into(), "7|Bo".into()]), "{text}");
        }
    }

    #[test]
    fn a_single_column_keeps_its_commas() {
        assert_eq!(rows("amount\n4,5\n\"7,5\""), Ok(vec!["4,5".into(), "7,5".into()]));
    }

    #[test]
    fn a_column_is_no_slip_for_an_input_that_is_given() {
        let routine = Routine::parse(include_str!("format-1.json")).unwrap();
        let read = |given: Inputs| parse("customer,email\nAnn,a@b.c", &routine, &given).is_ok();
        assert_eq!([Inputs::new(), [("amount".into(), "4".into())].into()].map(read), [false, true]);
    }

    #[test]
    fn a_file_that_could_be_misread_is_refused_with_its_cause() {
        for (text, cause) in [
            ("amount,custmer\n1,Ann", "no input \"custmer\""),
            ("Ann,4\nBo,7", "no input \"Ann\""),
            ("amount,customer\n1,Lee, Ann", "line 2 has 3 cells"),
            ("amount,customer\n1,\"Ann\n2,Bo", "never closed"),
            ("amount,Amount\n1,2", "two columns"),
            ("amount,customer\n", "no line under"),
            ("", "empty"),
        ] {
            assert!(rows(text).is_err_and(|error| error.contains(cause)), "{text}: {:?}", rows(text));
        }
    }
}
