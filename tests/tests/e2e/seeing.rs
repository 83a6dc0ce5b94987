//! The capture scripts in real browsers: what is seen, what is not, and what it is called.

use std::{collections::HashMap, env, fs, path::PathBuf};

use anyhow::{Context, Result};
use gannet_page::{
    Document, Reading, Refs, Snapshot,
    aria::{self, Semantics},
    capture::{self, Frame, Purpose, Taking},
};
use gannet_test_data::needs_test_data;
use gannet_tests::{Browser, Kind, Site, View, in_both_browsers, project};
use serde::Deserialize;
use serde_json::json;

in_both_browsers!(pages_are_seen_as_a_person_sees_them);

async fn pages_are_seen_as_a_person_sees_them(kind: Kind) -> Result<()> {
    let site = Site::folder(project("tests/sites/seeing"))?;
    let browser = Browser::start(kind).await?;
    hidden_text_reaches_neither_view(&Page::open(&browser, &site.url("/hidden.html")).await?).await?;
    secrets_never_leave_the_page(&Page::open(&browser, &site.url("/secrets.html")).await?).await?;
    every_kind_of_control_has_a_ref(&Page::open(&browser, &site.url("/controls.html")).await?).await?;
    a_dialog_is_modal_once_it_has_a_backdrop(&Page::open(&browser, &site.url("/modal.html")).await?).await?;
    what_an_app_draws_is_seen_for_what_it_is(&Page::open(&browser, &site.url("/app.html")).await?).await
}

async fn hidden_text_reaches_neither_view(page: &Page<'_>) -> Result<()> {
    let source = fs::read_to_string(project("tests/sites/seeing/hidden.html"))?.replace("&#x200b;", "");
    for view in [page.snapshot().await?, page.reading().await?] {
        let missing: Vec<_> = marks(&source, "SHOWN-").into_iter().filter(|mark| !view.contains(mark)).collect();
        assert_eq!((marks(&view, "HIDDEN-"), missing), (vec![], vec![]), "{view}");
        assert!(!view.contains(aria::is_invisible), "{view:?}");
    }
    Ok(())
}

async fn secrets_never_leave_the_page(page: &Page<'_>) -> Result<()> {
    page.capture(Purpose::Act).await?;
    page.0.run("change()").await?;
    for purpose in [Purpose::Act, Purpose::Read] {
        let capture = page.answers(purpose).await?.concat();
        assert!(!capture.contains("HIDDEN-") && !capture.contains("4242 "), "{capture:?}");
        assert_eq!(marks(&capture, "SHOWN-"), ["SHOWN-name", "SHOWN-passenger", "SHOWN-postal"]);
    }
    assert!(page.snapshot().await?.contains("- textbox \"Key\" [secret] [filled] [ref="));
    Ok(())
}

async fn every_kind_of_control_has_a_ref(page: &Page<'_>) -> Result<()> {
    assert_eq!(page.snapshot().await?, fs::read_to_string(project("tests/sites/seeing/controls.yaml"))?);
    Ok(())
}

async fn a_dialog_is_modal_once_it_has_a_backdrop(page: &Page<'_>) -> Result<()> {
    assert!(page.snapshot().await?.contains("Erase"));
    page.0.run("change()").await?;
    let modal = "- dialog\n  - button \"Agree\" [ref=e1]\n- menu\n  - menuitem \"Later\" [ref=e2]\n";
    assert_eq!(page.snapshot().await?, modal);
    assert!(page.reading().await?.contains("The story goes on."));
    Ok(())
}

async fn what_an_app_draws_is_seen_for_what_it_is(page: &Page<'_>) -> Result<()> {
    let app = fs::read_to_string(project("tests/sites/seeing/app.yaml"))?;
    assert_eq!(page.snapshot().await?, app);

    let (shade, panel) =
        ("position: fixed; inset: 0; background: #0006", "position: fixed; top: 40%; background: white");
    let content = "<h3>Rename</h3><button>Keep</button>";
    let nested = format!("<div style='{shade}'><div style='background: white'>{content}</div></div>");
    let side_by_side = format!("<div style='{shade}'></div><div style='{panel}'>{content}</div>");
    let stacked = format!("{}{side_by_side}", nested.replace("Rename", "Earlier"));
    for modal in [nested, side_by_side, stacked] {
        page.0.run(&format!("change({})", json!(format!("<div id=layer>{modal}</div>")))).await?;
        assert_eq!(page.snapshot().await?, "- dialog \"Rename\"\n  - button \"Keep\" [ref=e1]\n", "{modal}");
        page.0.run("layer.remove()").await?;
    }
    Ok(())
}

#[needs_test_data]
#[tokio::test]
async fn names_and_roles_follow_the_web_platform_tests_in_chromium() -> Result<()> {
    names_and_roles_follow_the_web_platform_tests(&Browser::start(Kind::Chromium).await?).await
}

#[needs_test_data]
#[tokio::test]
async fn names_and_roles_follow_the_web_platform_tests_in_firefox() -> Result<()> {
    names_and_roles_follow_the_web_platform_tests(&Browser::start(Kind::Firefox).await?).await
}

async fn names_and_roles_follow_the_web_platform_tests(browser: &Browser) -> Result<()> {
    let data = PathBuf::from(env::var_os("GANNET_TEST_DATA").context("GANNET_TEST_DATA is not set")?);
    let mut cases: Vec<Case> = serde_json::from_slice(&fs::read(data.join("corpus/wpt-aria/cases.json"))?)?;
    // Those that go by an id are WPT's old manual tests, which browsers no longer agree with.
    cases.retain(|case| !case.selector.starts_with('#'));
    let policy = r#"<meta http-equiv="Content-Security-Policy" content="default-src data: 'unsafe-inline'">"#;
    let site = Site::pages([("/", format!("<!doctype html>{policy}<body>"))])?;
    let page = Page::open(browser, &site.url("/")).await?;
    let (mut names, mut roles) = (Score::default(), Score::default());
    for case in cases {
        let expectations = case.load(&page).await?;
        let document = page.document(Purpose::Act).await?;
        let semantics = Semantics::new(&document);
        for Expectation { id, title, name, role } in expectations {
            let node = document.nodes().find(|node| node.facts().handle.is_some_and(|handle| handle.element == id));
            if let Some(name) = name {
                names.add(&title, &aria::tidy(&name), &node.map(|node| semantics.name(node)).unwrap_or_default());
            }
            if let Some(role) = role.or(case.role.clone()) {
                roles.add(&title, usual(&role), usual(node.map_or("none", |node| semantics.role(node).as_str())));
            }
        }
    }
    eprintln!("{}: names {}, roles {}", browser.kind().name(), names.summary(), roles.summary());
    assert!(names.reaches(97) && roles.reaches(92), "{:#?}\n{:#?}", names.misses, roles.misses);
    Ok(())
}

/// A tab with the capture scripts in it.
struct Page<'b>(View<'b>);

impl<'b> Page<'b> {
    async fn open(browser: &'b Browser, url: &str) -> Result<Self> {
        let view = browser.open(url).await?;
        // Twice, as may happen to a real tab.
        let source = json!(capture::SOURCE.repeat(2));
        view.run(&format!("document.head.appendChild(document.createElement('script')).append({source})")).await?;
        Ok(Self(view))
    }

    async fn capture(&self, purpose: Purpose) -> Result<String> {
        self.answers(purpose).await?.pop().context("no capture")
    }

    /// All that the page sends for one capture: its questions about secrets, and then the capture.
    async fn answers(&self, purpose: Purpose) -> Result<Vec<String>> {
        let (mut taking, mut answers) = (Taking::default(), Vec::<String>::new());
        while let Some((rulings, may_ask)) = taking.next_call(answers.last().map_or("", String::as_str)) {
            let call = format!("return gannet.capture(...{})", json!([purpose.as_str(), rulings, may_ask]));
            answers.push(self.0.run(&call).await?.as_str().context("no answer")?.to_owned());
        }
        Ok(answers)
    }

    async fn document(&self, purpose: Purpose) -> Result<Document> {
        Ok(capture::stitch(Frame::decode(&self.capture(purpose).await?)?, &HashMap::new()))
    }

    async fn snapshot(&self) -> Result<String> {
        Ok(Snapshot::new(&self.document(Purpose::Act).await?, &mut Refs::default()).whole())
    }

    async fn reading(&self) -> Result<String> {
        Ok(Reading::of(&self.document(Purpose::Read).await?).markdown())
    }
}

#[derive(Deserialize)]
struct Case {
    html: String,
    selector: String,
    role: Option<String>,
}

#[derive(Deserialize)]
struct Expectation {
    id: u32,
    title: String,
    name: Option<String>,
    role: Option<String>,
}

impl Case {
    async fn load(&self, page: &Page<'_>) -> Result<Vec<Expectation>> {
        let (html, selector) = (json!(self.html), json!(self.selector));
        let script = format!(
            "document.body.innerHTML = {html};
            return JSON.stringify([...document.querySelectorAll({selector})].map((element) => {{
                const {{ testname = '', expectedlabel, expectedrole }} = element.dataset;
                return {{ id: gannet.idOf(element), title: testname, name: expectedlabel, role: expectedrole }};
            }}))"
        );
        Ok(serde_json::from_str(page.0.run(&script).await?.as_str().context("no expectations")?)?)
    }
}

#[derive(Default)]
struct Score {
    total: usize,
    misses: Vec<String>,
}

impl Score {
    fn add(&mut self, title: &str, expected: &str, found: &str) {
        self.total += 1;
        self.misses.extend((expected != found).then(|| format!("{title}: '{found}', not '{expected}'")));
    }

    fn reaches(&self, percent: usize) -> bool {
        self.total > 0 && (self.total - self.misses.len()) * 100 >= self.total * percent
    }

    fn summary(&self) -> String {
        format!("{} of {}", self.total - self.misses.len(), self.total)
    }
}

/// Of two words that the tests take for the same role.
fn usual(role: &str) -> &str {
    match role {
        "image" => "img",
        "none" => "generic",
        role => role,
    }
}

/// The words of `text` that start with `prefix`.
fn marks<'t>(text: &'t str, prefix: &str) -> Vec<&'t str> {
    text.split(|character: char| !character.is_ascii_alphabetic() && character != '-')
        .filter(|word| word.starts_with(prefix))
        .collect()
}
