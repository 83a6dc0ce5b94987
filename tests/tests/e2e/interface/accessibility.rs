//! Visits every screen, and has axe-core look at it in both themes.
//!
//! With `GANNET_SCREENSHOTS=FOLDER` it also saves a picture of each, and makes the tour in Russian too.

use std::{env, fs, path::Path};

use anyhow::{Context, Result};
use axum::{
    http::StatusCode,
    response::{IntoResponse, Response},
};
use gannet_tests::{Answer, Browser, Key, Kind, Launch, Model, Provider, Request, Site, View, Visit, project};
use serde_json::json;

use super::{choose_file, click, new_chat, send, showcase};

const PAGE: &str = "<html lang=en><title>Harbour office</title><nav><a href=/>Home</a> <a href=/map>Map</a></nav>
    <main><h1>Harbour office</h1><p>Visiting boats may stay for three nights. Call on channel 12 before you enter.</p>
    <h2>Fees</h2><table><tr><th>Length<th>A night<tr><td>Under 10 m<td>€18<tr><td>Over 10 m<td>€26</table>
    <h2>Book a berth</h2><form method=post><label>Boat <input name=boat value=Sula></label>
    <label>Nights <input name=nights></label><button>Pay and book</button></form></main>";

#[tokio::test]
async fn no_screen_has_a_serious_violation() -> Result<()> {
    tour(Kind::Chromium, "en").await?;
    if env::var_os("GANNET_SCREENSHOTS").is_some() {
        tour(Kind::Firefox, "ru").await?;
    }
    Ok(())
}

struct Tour {
    axe: String,
    language: &'static str,
    violations: Vec<String>,
}

async fn tour(kind: Kind, language: &'static str) -> Result<()> {
    let axe = fs::read_to_string(project("node_modules/axe-core/axe.min.js")).context("run `npm ci` first")?;
    let mut tour = Tour { axe, language, violations: Vec::new() };
    let (site, model) = (Site::pages([("/", PAGE)])?, Model::scripted(script)?);
    let browser = Launch::new(kind).language(language).local_model(Provider::Ollama, &model).start().await?;
    browser.open(&site.url_at("a.test", "/")).await?;
    let sidebar = browser.open_sidebar().await?;

    tour.without_a_model(&sidebar).await?;
    browser.configure(&model.settings(Provider::Anthropic)).await?;
    tour.settings(&sidebar).await?;
    tour.stored_chats(&sidebar).await?;
    tour.routines(&sidebar).await?;
    tour.task(&sidebar).await?;
    tour.popup(&browser).await?;
    tour.check(&browser.open(&browser.extension_url("pages/options.html")).await?, "options", ".connections").await?;
    tour.web_ui(&browser).await?;
    assert_eq!(tour.violations, [""; 0]);
    Ok(())
}

fn script(request: &Request) -> Answer {
    match request.step() {
        _ if request.tools.iter().all(|tool| tool != "click") => Answer::text("Up to **three nights**, from €18 each."),
        0 => Answer::call("type", json!({"ref": request.find_ref("textbox", "Nights"), "text": "2"})),
        _ => click(request, "button", "Pay and book"),
    }
}

/// Enough of `gannet serve` to draw its pages, with no agent behind them.
fn pages_of_the_web_ui(visit: &Visit) -> Response {
    let media_type = match visit.path.rsplit_once('.').map(|(_, ending)| ending) {
        None if visit.parameter("secret").as_deref() == Some("right") => return StatusCode::NO_CONTENT.into_response(),
        None if visit.path == "/session" => return StatusCode::UNAUTHORIZED.into_response(),
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        _ => "text/html",
    };
    let file = fs::read(project(format!("dist/chrome{}", visit.path))).unwrap_or_default();
    ([("content-type", media_type)], file).into_response()
}

impl Tour {
    async fn without_a_model(&mut self, sidebar: &View<'_>) -> Result<()> {
        self.check(sidebar, "first-run", ".welcome .good").await?;
        sidebar.click(".tile").await?;
        self.check(sidebar, "reader", ".reader table").await?;
        sidebar.click(".toolbar [aria-pressed]").await?;
        self.check(sidebar, "outline", ".outline").await?;
        sidebar.type_in(".toolbar input", &format!("nights{}", Key::Enter)).await?;
        self.check(sidebar, "find", ".hit").await
    }

    async fn settings(&mut self, sidebar: &View<'_>) -> Result<()> {
        sidebar.click(".bar nav > :last-child").await?;
        sidebar.select("[name=search]", "SearXNG").await?;
        self.check(sidebar, "models", "[name=search-key]").await?;
        sidebar.click(".connections button").await?;
        sidebar.click(".sheet summary").await?;
        self.check(sidebar, "connection", "[name=context]").await?;
        sidebar.click(".tabs :nth-child(2)").await?;
        sidebar.type_in("[name=local-servers]", "localhost:3000\nprinter").await?;
        sidebar.click("form:has([name=local-servers]) button").await?;
        assert!(sidebar.text(".feedback .bad").await?.contains("printer"));
        self.check(sidebar, "assistant", ".feedback .bad").await?;
        sidebar.run("document.querySelector('[name=theme]').focus()").await?;
        self.check(sidebar, "host", ".host-help").await
    }

    async fn stored_chats(&mut self, sidebar: &View<'_>) -> Result<()> {
        sidebar.click(".bar nav :nth-child(2)").await?;
        sidebar.text(".chats").await?;
        choose_file(sidebar, "showcase.json", &showcase::export()?).await?;
        sidebar.shows("Morning ferries").await?;
        sidebar.click(".chats [aria-expanded]").await?;
        self.check(sidebar, "history", ".drawer").await?;

        sidebar.click("name=Morning ferries").await?;
        sidebar.until("document.querySelector('.picture img')?.naturalWidth").await?;
        assert_eq!(
            sidebar.run("return document.querySelector('.prose .citation').href").await?,
            "https://ferries.example/times"
        );
        self.check(sidebar, "answer", ".sources a").await?;
        sidebar.click(".bar nav :nth-child(2)").await?;
        sidebar.click("name=Book a berth").await?;
        sidebar.shows("Berth 12").await?;
        sidebar.click(".step summary").await?;
        self.check(sidebar, "timeline", ".step dl").await
    }

    async fn routines(&mut self, sidebar: &View<'_>) -> Result<()> {
        sidebar.click(".bar nav :nth-child(3)").await?;
        sidebar.text(".empty").await?;
        choose_file(sidebar, "pay.json", &fs::read_to_string(project("wasm-core/protocol/src/routine/format-1.json"))?)
            .await?;
        sidebar.click(".chats .open").await?;
        sidebar.click(".toolbar .secondary").await?;
        self.check(sidebar, "routines", "[name=words]").await
    }

    async fn task(&mut self, sidebar: &View<'_>) -> Result<()> {
        new_chat(sidebar).await?;
        self.check(sidebar, "welcome", ".hero").await?;
        sidebar.type_in("#box", "@").await?;
        self.check(sidebar, "mention", "[role=option]").await?;
        sidebar.press(Key::Backspace).await?;
        sidebar.click(".segments label:last-child input").await?;
        send(sidebar, "Book a berth for two nights").await?;
        self.check(sidebar, "card", ".card button:enabled").await
    }

    async fn popup(&mut self, browser: &Browser) -> Result<()> {
        let popup = browser.open_popup().await?;
        self.check(&popup, "popup", "#box[placeholder]").await?;
        popup.type_in("#box", "How long may I stay?").await?;
        popup.click("#ask").await?;
        self.check(&popup, "popup-answer", ".ending").await
    }

    async fn web_ui(&mut self, browser: &Browser) -> Result<()> {
        let server = Site::answering(pages_of_the_web_ui)?;
        let page = browser.open(&server.url("/pages/web.html")).await?;
        page.type_in("[name=secret]", &format!("wrong{}", Key::Enter)).await?;
        self.check(&page, "gate", ".feedback .bad").await?;
        page.fill("[name=secret]", &format!("right{}", Key::Enter)).await?;
        self.check(&page, "web-ui", ".workplace .banner").await
    }

    /// `landmark` is a selector for something that the screen shows once it is ready.
    async fn check(&mut self, view: &View<'_>, screen: &str, landmark: &str) -> Result<()> {
        view.text(landmark).await?;
        if view.run("return !globalThis.axe").await? == true {
            view.run(&self.axe).await?;
        }
        for theme in ["dark", "light"] {
            view.run(&format!("document.documentElement.dataset.theme = '{theme}'")).await?;
            if let Some(folder) = env::var_os("GANNET_SCREENSHOTS") {
                view.screenshot(Path::new(&folder).join(format!("{}-{theme}-{screen}.png", self.language))).await?;
            }
            let audit = "const {violations} = await window.axe.run({preload: false, resultTypes: ['violations']});
                return violations.filter(({impact}) => ['serious', 'critical'].includes(impact))
                    .flatMap(({id, nodes}) => nodes.map(({html}) => `${id}: ${html}`))";
            let found: Vec<String> = serde_json::from_value(view.run(audit).await?)?;
            self.violations.extend(found.into_iter().map(|violation| format!("{screen}, {theme}: {violation}")));
        }
        Ok(())
    }
}
