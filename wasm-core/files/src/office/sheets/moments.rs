//! Dates and times in ISO's order, which reads the same in every country.

use calamine::ExcelDateTime;

use super::codes::{Section, Token};

const DAY: u64 = 86_400_000;
const HOUR: u64 = 3_600_000;
/// Under a format without a date, fewer days than these are what a sum of times ran over, and no day in 1900.
const FIRST_LIKELY_DAY: u64 = 366;

pub fn printed(moment: &ExcelDateTime, format: &Section) -> String {
    let milliseconds = (moment.as_f64().abs() * DAY as f64).round() as u64;
    let is_clock = (format.has_unit('h') || format.has_unit('s')) && !format.has_unit('d') && !format.has_unit('y');
    let time = milliseconds % DAY;
    if moment.as_f64() < 0.0 {
        return format!("-{}", clock(milliseconds, format));
    } else if moment.is_duration() {
        return clock(milliseconds, format);
    } else if milliseconds < DAY || (is_clock && milliseconds / DAY < FIRST_LIKELY_DAY) {
        return clock(time, format);
    }
    let (year, month, day, ..) = moment.to_ymd_hms_milli();
    match time {
        ..1000 if decimals(format) == 0 || time == 0 => format!("{year}-{month:02}-{day:02}"),
        _ => format!("{year}-{month:02}-{day:02} {}", clock(time, format)),
    }
}

fn clock(milliseconds: u64, format: &Section) -> String {
    let (hours, minutes, seconds) = (milliseconds / HOUR, milliseconds / 60_000 % 60, milliseconds / 1000 % 60);
    let thousandths = format!("{:03}", milliseconds % 1000);
    match decimals(format) {
        0 if seconds == 0 && !format.has_unit('s') => format!("{hours:02}:{minutes:02}"),
        0 => format!("{hours:02}:{minutes:02}:{seconds:02}"),
        decimals => {
            let fraction = format!("{:0<decimals$}", thousandths.trim_end_matches('0'));
            // The fraction shows that these are seconds, so a lap's time needs no hours.
            let hours = if hours == 0 && !format.has_unit('h') { String::new() } else { format!("{hours:02}:") };
            format!("{hours}{minutes:02}:{seconds:02}.{fraction}")
        }
    }
}

/// Of a second.
fn decimals(format: &Section) -> usize {
    let after_seconds = format.tokens.iter().skip_while(|token| **token != Token::Unit('s'));
    after_seconds.filter(|token| **token == Token::Digit('0')).count()
}
