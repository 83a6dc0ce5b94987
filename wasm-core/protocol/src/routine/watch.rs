//! A watch: a part of a page that is checked on a schedule, with no model.

use std::fmt;

use serde::{Deserialize, Serialize};
use url::Url;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Watch {
    pub url: Url,
    /// Those by which the user pointed the part out. Empty for the whole page.
    pub words: String,
    pub condition: Condition,
    pub anchor: Anchor,
    /// The lines of the part at the last check that could read it.
    pub baseline: Vec<String>,
    /// Lines that come and go from one load to the next.
    pub noise: Vec<String>,
    /// The condition held at that check, and the user has been told.
    pub is_met: bool,
    /// Checks in a row that could not read it.
    pub misses: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    Changes,
    Below(f64),
    Above(f64),
}

/// How the part is found again, whatever it has come to say.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Anchor {
    pub title: String,
    /// The heading that it stands under.
    pub heading: Option<String>,
    /// For a part of one line, that line with `#` for each number.
    pub shape: Option<String>,
    /// No other line under its heading had that shape.
    pub is_sole: bool,
    /// The line before that one, likewise.
    pub label: String,
    /// What its markup calls it.
    pub key: String,
    /// Which of the line's numbers is meant.
    pub nth: usize,
    /// The page had a password field even then.
    pub has_sign_in: bool,
}

/// Why a check says nothing about the part.
#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unreadable {
    #[error("the page did not load, or is an error page")]
    Failed,
    #[error("the site wants you to sign in")]
    SignIn,
    #[error("the page does not show that part. Give words that stand in it or just before it")]
    Missing,
    #[error("those words stand in several places. Give more of them")]
    Ambiguous,
    #[error("there is no number at those words")]
    NoNumber,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    /// With the number's line, if it is one that is watched.
    Quiet(String),
    /// The condition has come to hold, in this line.
    Met(String),
    Changed {
        added: Vec<String>,
        removed: Vec<String>,
    },
    Unreadable(Unreadable),
}

impl Condition {
    pub fn between(below: Option<f64>, above: Option<f64>) -> Self {
        below.map(Self::Below).or(above.map(Self::Above)).unwrap_or(Self::Changes)
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Changes => formatter.write_str("changes"),
            Self::Below(limit) => write!(formatter, "is below {limit}"),
            Self::Above(limit) => write!(formatter, "is above {limit}"),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Quiet(line) if line.is_empty() => formatter.write_str("no change"),
            Self::Quiet(line) => write!(formatter, "no news: {line}"),
            Self::Met(line) => write!(formatter, "the condition holds: {line}"),
            Self::Changed { added, removed } => {
                let lines =
                    added.iter().map(|line| format!("+ {line}")).chain(removed.iter().map(|line| format!("- {line}")));
                write!(formatter, "changed:\n{}", lines.collect::<Vec<_>>().join("\n"))
            }
            Self::Unreadable(why) => write!(formatter, "not checked, because {why}"),
        }
    }
}
