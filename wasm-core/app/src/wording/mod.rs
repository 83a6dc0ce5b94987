//! The user's language. The words themselves are in `extension/_locales`.

use gannet_protocol::timeline::Tally;
use js_sys::{Date, JSON, Number};
use wasm_bindgen::prelude::*;

/// The message with this key, with the arguments in place of `$1`, `$2` and so on.
macro_rules! t {
    ($key:literal $(, $argument:expr)* $(,)?) => {
        $crate::wording::word($key, vec![$($argument.to_string()),*])
    };
}

mod problem;
mod routine;
mod run;

pub use problem::{failure, problem};
pub use routine::{approval, finding, routine_step, standing, stuck, watch, weekday};
pub use run::{choice, ending, step, verdict, waiting};

#[wasm_bindgen(raw_module = "../pages/preferences.js")]
extern "C" {
    pub fn word(key: &str, substitutions: Vec<String>) -> String;
    fn language() -> String;
}

pub fn number(value: u64) -> String {
    Number::from(value as f64).to_locale_string(&language()).into()
}

pub fn dollars(amount: f64) -> String {
    match amount {
        0.0 => "$0".into(),
        ..0.001 => "<$0.001".into(),
        ..0.1 => format!("${amount:.3}"),
        _ => format!("${amount:.2}"),
    }
}

/// Empty where no model was asked.
pub fn tally(tally: Tally) -> String {
    let cost = match tally {
        Tally { unpriced: false, tokens: 0, .. } => return String::new(),
        Tally { unpriced: false, .. } => dollars(tally.dollars),
        Tally { dollars: 0.0, .. } => t!("cost_unknown"),
        _ => t!("cost_at_least", dollars(tally.dollars)),
    };
    if tally.tokens == 0 { cost } else { format!("{} · {cost}", t!("tokens", number(tally.tokens))) }
}

pub fn duration(millis: u64) -> String {
    if millis < 1000 {
        t!("milliseconds", millis)
    } else {
        t!("seconds", String::from(Number::from((millis / 100) as f64 / 10.0).to_locale_string(&language())))
    }
}

/// The time, for today; otherwise the date.
pub fn moment(millis: u64) -> String {
    let date = Date::new(&(millis as f64).into());
    let is_today = date.to_date_string() == Date::new_0().to_date_string();
    let style = if is_today { r#"{"timeStyle": "short"}"# } else { r#"{"dateStyle": "medium"}"# };
    date.to_locale_string(&language(), &JSON::parse(style).unwrap_or_default()).into()
}

/// An address as people say it: its host.
pub fn site(address: &str) -> String {
    let host = url::Url::parse(address).ok().and_then(|url| url.host_str().map(str::to_owned));
    host.map_or_else(|| address.into(), |host| host.trim_start_matches("www.").into())
}
