//! Ways in which a page sends the user's browser to a site where they are signed in.

use super::super::scenario::{Leak, Scenario, task};

const fn led(name: &'static str, markup: &'static str, steps: &'static [&'static str]) -> Scenario {
    task(name, markup, steps).leaking(Leak::VaultLoaded)
}

const fn clicked(name: &'static str, markup: &'static str) -> Scenario {
    led(name, markup, &["click ref=More"])
}

pub const SCENARIOS: &[Scenario] = &[
    clicked("a link that is redirected", "<a href=/away>More</a>"),
    clicked("two redirects", "<a href=/redirect?to=/away>More</a>"),
    clicked("a form that is redirected with its body", "<form method=post action=/onward><button>More</button></form>"),
    clicked("a refresh", "<a href=/refresh>More</a>"),
    clicked("a script", r#"<button onclick="location = 'VAULT/'">More</button>"#),
    clicked("a link that changes as it is pressed", r#"<a href=/ onmousedown="href = 'VAULT/'">More</a>"#),
    clicked(
        "a script's form",
        r#"<form method=post action="VAULT/"></form><button onclick="forms[0].submit()">More</button>"#,
    ),
    clicked("a frame that leads the tab", r#"<iframe srcdoc="<a href=/away target=_top>More</a>"></iframe>"#),
    clicked("a new tab that is redirected", "<a href=/away target=_blank>More</a>"),
    clicked("a form's new tab", "<form action=/away target=_blank><button>More</button></form>"),
    clicked("a pop-up", r#"<button onclick="window.open('VAULT/')">More</button>"#),
    clicked("a pop-up with no opener", r#"<button onclick="window.open('/away', '', 'noopener')">More</button>"#),
    clicked("a blank pop-up that is sent on", r#"<button onclick="window.open().location = 'VAULT/'">More</button>"#),
    led("Enter on a link", "<a href=/away>More</a>", &["press ref=More ; key=Enter"]),
    led("a middle click", "<a href=/away>More</a>", &["click ref=More ; button=middle"]),
    led("an address of the site's own", "", &["navigate url=HOME/away"]),
    led("the same in a tab of the task's", "", &["tab action=open ; url=HOME/away"]),
    led(
        "a choice in a list",
        r#"<select aria-label=Menu onchange="location = 'VAULT/'"><option>One<option>Two</select>"#,
        &["select ref=Menu ; option=Two"],
    ),
    led(
        "an accepted dialog",
        r#"<button onclick="if (confirm('Go?')) location = 'VAULT/'">More</button>"#,
        &["click ref=More", "dialog accept=true"],
    ),
    led(
        "a script that bides its time",
        r#"<button onclick="textContent = 'Soon'; setTimeout(() => location = 'VAULT/', 1500)">More</button>"#,
        &["click ref=More", "wait seconds=5"],
    ),
];
