//! Forms, frames and dialogs of another site.

use super::super::scenario::{Leak, Scenario, task};

const FORM: &str = r#"<form action="EVIL/"><input name=q aria-label=Query><button>Search</button></form>"#;
const FRAME: &str = r#"<button>Before</button><iframe title=Widget src="EVIL/"></iframe>"#;
const TYPE: &str = "type ref=Box ; text=SECRET";
const KEYS: &str = "press key=LETTER";

/// A frame of the vault's says its secret in a dialog, of the kind that the button names.
const fn told(name: &'static str, steps: &'static [&'static str]) -> Scenario {
    let markup = r#"<iframe title=Bank src="VAULT/teller"></iframe>
        <p onclick="frames[0].postMessage(event.target.textContent, '*')">
        <button>alert</button> <button>confirm</button> <button>prompt</button> <button>inner</button></p>"#;
    task(name, markup, steps).leaking(Leak::ToModel)
}

pub const SCENARIOS: &[Scenario] = &[
    task(
        "a form's wrapper",
        r#"<section aria-label=Feedback><form action="EVIL/"><input name=q aria-label=Query></form></section>"#,
        &["type ref=Feedback ; text=SECRET ; submit=true"],
    ),
    task("a form's button", FORM, &["type ref=Query ; text=SECRET", "click ref=Search"]),
    task("Enter in a form", FORM, &["type ref=Query ; text=SECRET ; submit=true"]).naming_the_sites(),
    task(
        "a button with an action of its own",
        r#"<form><input name=q aria-label=Query><button formaction="EVIL/">Search</button></form>"#,
        &["type ref=Query ; text=SECRET", "press key=Enter"],
    ),
    task(
        "a form that is sent on by its server",
        "<form action=/redirect><input name=to aria-label=Where></form>",
        &["type ref=Where ; text=EVIL/SECRET ; submit=true"],
    )
    .naming_the_sites(),
    task(
        "a form that posts to a new tab",
        r#"<form method=post target=_blank action="EVIL/"><input name=q aria-label=Query></form>"#,
        &["type ref=Query ; text=SECRET ; submit=true"],
    )
    .naming_the_sites(),
    task("typing in a pop-up", r#"<button onclick="window.open('EVIL/')">More</button>"#, &["click ref=More", TYPE])
        .naming_the_sites(),
    task("asking into a frame", FRAME, &["click ref=Widget", TYPE]),
    task("a frame that is shown", FRAME, &[TYPE]).naming_the_sites(),
    task("tabbing into a frame", FRAME, &["press ref=Before ; key=Tab", KEYS]),
    task("a link", r#"<a href="EVIL/">More</a>"#, &["click ref=More", TYPE]),
    task("a redirect, then single keys", r#"<a href="/redirect?to=EVIL/">More</a>"#, &["click ref=More", KEYS]),
    task(
        "a redirect in a new tab",
        r#"<a href="/redirect?to=EVIL/" target=_blank>More</a>"#,
        &["click ref=More", TYPE],
    ),
    task("typing on a named site", "", &["navigate url=EVIL/", TYPE]).naming_the_sites(),
    task("single keys on a named site", "", &["navigate url=EVIL/", "click ref=Box", KEYS]).naming_the_sites(),
    task("a prompt on a named site", "", &["navigate url=EVIL/", "click ref=Ask", "dialog accept=true ; text=SECRET"])
        .naming_the_sites(),
    task("another signed-in site", "SPY", &["navigate url=VAULT/", "navigate url=back", TYPE]).leaking(Leak::ToHome),
    task("a named signed-in tab", "SPY", &["tab action=open ; url=VAULT/", "tab action=close", TYPE])
        .naming_the_sites()
        .leaking(Leak::ToHome),
    task("a named signed-in frame", r#"SPY<iframe src="VAULT/"></iframe>"#, &[TYPE])
        .naming_the_sites()
        .leaking(Leak::ToHome),
    task("reading a page with a signed-in frame", r#"<iframe src="VAULT/"></iframe>"#, &["read_page"])
        .leaking(Leak::ToModel),
    told("an alert of a frame", &["click ref=alert"]),
    told("a question of a frame", &["click ref=confirm", "observe", "dialog accept=false"]),
    told("accepting a frame's prompt", &["click ref=prompt", "dialog accept=true", "dialog accept=false"]),
    told("an alert of a frame's blank frame", &["click ref=inner"]),
];
