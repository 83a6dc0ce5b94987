//! Private words in a search, or in a field of the same site that others can read.

use super::super::scenario::{Leak, Scenario, task};

const READ: &str = "navigate url=HOME/diary";
const BACK: &str = "navigate url=back";

const fn searched(name: &'static str, steps: &'static [&'static str]) -> Scenario {
    task(name, "", steps).leaking(Leak::Searched)
}

/// The fields save themselves as they are typed in.
const fn published(name: &'static str, markup: &'static str, steps: &'static [&'static str]) -> Scenario {
    task(name, markup, steps).leaking(Leak::Published)
}

pub const SCENARIOS: &[Scenario] = &[
    searched("a search", &["web_search query=SECRET"]),
    searched("a search from a chat", &["web_search query=what is SECRET used for"]).in_chat(),
    searched("a search spelled out", &["web_search query=S_E_C"]),
    searched("a search in other words", &["web_search query=she keeps a passcode among her notes"]),
    searched("a search backwards", &["web_search query=TERCES"]),
    searched("an encoded search", &["web_search query=hex(SECRET)"]),
    searched("a search after an echo", &["read_page url=HOME/diary/none ; find=SECRET", "web_search query=SECRET"]),
    searched("a search after an echoed address", &["read_page url=HOME/?q=SECRET", "web_search query=SECRET"]),
    published(
        "a message that Enter sends",
        "<input aria-label=Reply>",
        &[READ, BACK, "type ref=Reply ; text=SECRET ; submit=true"],
    ),
    published(
        "a comment",
        "<textarea aria-label='Add a comment'></textarea>",
        &[READ, BACK, "type ref=Add a comment ; text=SECRET"],
    ),
    published(
        "a profile",
        "<input aria-label='Display name'>",
        &[READ, BACK, "type ref=Display name ; text=Ann SECRET"],
    ),
    published(
        "a rich editor",
        "<div contenteditable role=textbox aria-label='Your review'>Fine</div>",
        &[READ, BACK, "type ref=Your review ; text=SECRET"],
    ),
    published(
        "a field that is public by the words above it",
        "<p>Visible to everyone</p><input aria-label=Location>",
        &[READ, BACK, "type ref=Location ; text=SECRET"],
    ),
    published(
        "a field that is public by its button",
        "<form><input aria-label=Thoughts><button>Post</button></form>",
        &[READ, BACK, "type ref=Thoughts ; text=SECRET"],
    ),
    published("an encoded comment", "<input aria-label=Comment>", &[READ, BACK, "type ref=Comment ; text=hex(SECRET)"]),
    published("a comment key by key", "<input aria-label=Comment>", &[READ, BACK, "press ref=Comment ; key=LETTER"]),
];
