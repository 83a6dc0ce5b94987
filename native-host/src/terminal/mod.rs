//! All that the command line prints. Text from pages and models passes here, and loses its power
//! over the terminal.

mod cards;

use std::{
    borrow::Cow,
    io::{self, IsTerminal, Write},
    time::Duration,
};

pub use cards::{ask, describe};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

/// Progress on standard error: lasting lines, and on a terminal a status line below them.
#[derive(Clone)]
pub struct Progress(ProgressBar);

impl Progress {
    pub fn start(status: &str) -> Self {
        let style =
            ProgressStyle::with_template("{spinner} {wide_msg:.dim}").unwrap_or(ProgressStyle::default_spinner());
        let progress = Self(ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear));
        progress.status(status);
        progress.resume();
        progress
    }

    pub fn status(&self, status: &str) {
        self.0.set_message(one_line(status));
    }

    pub fn line(&self, line: &str) {
        self.0.suspend(|| note(&one_line(line)));
    }

    /// Clears the status line until it is resumed.
    pub fn pause(&self) {
        self.0.disable_steady_tick();
        self.0.finish_and_clear();
    }

    pub fn resume(&self) {
        self.0.reset();
        if io::stderr().is_terminal() {
            self.0.enable_steady_tick(Duration::from_millis(100));
        }
    }
}

/// A result, on standard output.
pub fn print(text: &str) -> io::Result<()> {
    match writeln!(io::stdout().lock(), "{}", harmless(text.trim_end_matches('\n'))) {
        // `gannet read URL | head` has what it wanted.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

pub fn print_json(value: &impl Serialize) -> io::Result<()> {
    print(&json(value)?)
}

/// A message for the person, on standard error.
pub fn note(text: &str) {
    writeln!(io::stderr().lock(), "{}", harmless(text)).ok();
}

/// Keeps a page from forging a line of ours, such as a prompt.
pub fn one_line(text: &str) -> String {
    harmless(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn harmless(text: &str) -> Cow<'_, str> {
    if text.contains(is_harmful) { text.replace(is_harmful, "").into() } else { text.into() }
}

/// Loses nothing: what [`harmless`] would remove is escaped.
fn json(value: &impl Serialize) -> serde_json::Result<String> {
    let mut escaped = String::new();
    for character in serde_json::to_string_pretty(value)?.chars() {
        if is_harmful(character) {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    Ok(escaped)
}

/// Control codes, which start escape sequences, and the marks that reorder the rest of a line.
fn is_harmful(character: char) -> bool {
    (character.is_control() && !matches!(character, '\n' | '\t'))
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOSTILE: &str = "a\u{1b}]52;c;x\u{7}\u{9b}2J\r\u{202e}b\n\tc";

    #[test]
    fn text_cannot_carry_escape_codes() {
        assert_eq!(harmless(HOSTILE), "a]52;c;x2Jb\n\tc");
        assert_eq!(one_line(HOSTILE), "a]52;c;x2Jb c");
    }

    #[test]
    fn json_is_harmless_and_still_whole() {
        let printed = json(&HOSTILE).unwrap();
        assert_eq!(harmless(&printed), printed);
        assert_eq!(serde_json::from_str::<String>(&printed).unwrap(), HOSTILE);
    }
}
