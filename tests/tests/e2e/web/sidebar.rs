//! Searching, reading, looking and saving images from the real sidebar, through the real host.

use std::{fs, sync::mpsc};

use anyhow::{Context, Result};
use axum::{
    Json,
    http::StatusCode,
    response::{Html, IntoResponse},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use gannet_protocol::settings::{Settings, WebAccess};
use gannet_tests::{
    Answer, Browser, Key, Kind, Launch, Model, Provider, Request, Running, Site, View, eventually, in_both_browsers,
};
use serde_json::{Value, json};

use super::{PNG, held::Held, shell};

in_both_browsers!(the_assistant_searches_and_reads_without_logins, the_assistant_looks_at_pages_and_saves_images);

async fn the_assistant_searches_and_reads_without_logins(kind: Kind) -> Result<()> {
    let browser = Launch::new(kind).with_host().start().await?;
    let (site, jina) = (Held::start()?, Site::pages([("/", "")])?);
    let chat = Chat::open(&browser, Provider::Custom, |settings| settings.web.jina_base_url = jina.url("")).await?;

    chat.lists_a_local_server(&site).await?;
    chat.searches_with_a_service(&site).await?;
    chat.outlives_its_host(&browser, &site).await?;
    chat.reads_side_by_side_and_shows_progress(&browser, &site).await?;
    chat.shares_only_an_attached_tab(&browser, &jina).await
}

async fn the_assistant_looks_at_pages_and_saves_images(kind: Kind) -> Result<()> {
    let site = Site::answering(|visit| match visit.path.as_str() {
        "/blue" => PNG.into_response(),
        _ => ([("set-cookie", "login=1")], Html(shell("return 'A page to look at.'"))).into_response(),
    })?;
    let browser = Launch::new(kind).with_host().start().await?;
    browser.open(&site.url("/login")).await?;
    let list = |settings: &mut Settings| settings.web.local_servers.add(&site.address()).unwrap();
    let chat = Chat::open(&browser, Provider::Anthropic, list).await?;

    chat.asks_before_looking(&site).await?;
    chat.saves_images(&browser, &site).await?;
    let mut by_the_host = site.visits().into_iter().filter(|visit| ["/page", "/blue"].contains(&visit.path.as_str()));
    assert!(by_the_host.all(|visit| visit.header("cookie").is_none()));
    chat.looks_at_an_attached_tab().await?;
    chat.searches_with_the_provider().await?;

    drop(chat);
    let browser = browser.restart().await?;
    Chat::open(&browser, Provider::Anthropic, list).await?.keeps_previews_but_not_permission(&site).await
}

#[tokio::test]
async fn with_web_access_off_the_model_has_no_web_tools() -> Result<()> {
    let (browser, site) = (Launch::new(Kind::Chromium).with_host().start().await?, Site::pages([("/", "Unread")])?);
    let chat = Chat::open(&browser, Provider::Anthropic, |settings| {
        settings.connections[0].web_access = WebAccess::Off;
        settings.web.local_servers.add(&site.address()).unwrap();
    });
    let chat = chat.await?;
    let url = json!({ "url": site.url("/") });
    let calls = Answer::call("read_page", url.clone()).and_call("look", url.clone()).and_call("save_image", url);
    chat.send("Try", [calls.and_call("web_search", json!({ "query": "tides" })), Answer::text("Could not.")]).await?;

    let request = chat.ends_with("Could not.").await?;
    assert!(!request.tools.iter().any(|tool| tool == "web_search" || tool == "save_image"), "{:?}", request.tools);
    assert_eq!((request.news().matches("Error:").count(), site.connections()), (4, 0));
    Ok(())
}

/// A status line may be gone before a test can look.
const RECORD_WHAT_IS_SHOWN: &str = "const { body } = document;
    const record = () => body.dataset.shown += body.innerText.slice(-500);
    new MutationObserver(record).observe(body, { subtree: true, childList: true, characterData: true });";

/// A sidebar, and a model that says what each step of the test has lined up.
struct Chat<'b> {
    sidebar: View<'b>,
    model: Model,
    answers: mpsc::Sender<Answer>,
}

impl<'b> Chat<'b> {
    async fn open(browser: &'b Browser, provider: Provider, adjust: impl FnOnce(&mut Settings)) -> Result<Self> {
        let (answers, lined_up) = mpsc::channel();
        let model = Model::scripted(move |_| lined_up.try_recv().unwrap_or_else(|_| Answer::error(400, "unscripted")))?;
        let mut settings = model.settings(provider);
        adjust(&mut settings);
        browser.configure(&settings).await?;
        Ok(Self { sidebar: browser.open_sidebar().await?, model, answers })
    }

    async fn send(&self, text: &str, answers: impl IntoIterator<Item = Answer>) -> Result<()> {
        for answer in answers {
            self.answers.send(answer)?;
        }
        self.sidebar.type_in("#box", &format!("{text}{}", Key::Enter)).await
    }

    /// Waits for the run to end, and gives the model's last request.
    async fn ends_with(&self, words: &str) -> Result<Request> {
        self.sidebar
            .until(&format!("document.querySelector('.thread:not(.running)')?.innerText.includes({})", json!(words)))
            .await?;
        self.model.requests().pop().context("the model was not asked")
    }

    async fn all(&self, selector: &str, property: &str) -> Result<Value> {
        self.sidebar
            .run(&format!("return [...document.querySelectorAll('{selector}')].map((it) => it.{property})"))
            .await
    }

    async fn open_settings(&self, screen: &str) -> Result<()> {
        self.sidebar.click("name=Settings").await?;
        self.sidebar.click(&format!("name={screen}")).await
    }

    async fn lists_a_local_server(&self, site: &Site) -> Result<()> {
        self.send("Read it", [read(site, "/quick"), Answer::text("Not listed.")]).await?;
        assert!(self.ends_with("Not listed.").await?.news().contains("private network"));
        assert_eq!(site.connections(), 0);

        self.open_settings("Assistant").await?;
        self.sidebar.shows("The native host is connected.").await?;
        self.sidebar.shows("A page can ask the assistant to open a listed address").await?;
        self.sidebar.fill("[name=local-servers]", "localhost:1\n\nrouter").await?;
        self.sidebar.click("name=Save addresses").await?;
        self.sidebar.shows("Line 3, “router”").await?;
        self.sidebar.fill("[name=local-servers]", &format!("\n {} ", site.url("/"))).await?;
        self.sidebar.click("name=Save addresses").await?;
        self.sidebar.shows("Saved.").await?;
        assert_eq!(self.sidebar.text("[name=local-servers]").await?, site.address());
        assert_eq!(self.sidebar.run("return await chrome.storage.sync.get(null)").await?, json!({}));
        self.sidebar.click("name=Back to the chat").await
    }

    async fn searches_with_a_service(&self, site: &Site) -> Result<()> {
        let hits = json!({ "results": [{ "title": "Tides", "url": site.url("/quick"), "content": "High at noon" }] });
        let service = Site::answering(move |visit| match visit.header("authorization") {
            Some("Bearer good") => Json(hits.clone()).into_response(),
            _ => StatusCode::UNAUTHORIZED.into_response(),
        })?;
        self.open_settings("Models").await?;
        self.sidebar.select("[name=search]", "Tavily").await?;
        self.sidebar.fill("[name=search-address]", &service.url("")).await?;
        for (key, verdict) in [("bad", "Tavily did not accept the key"), ("good", "Tavily works, and is saved.")] {
            self.sidebar.fill("[name=search-key]", &format!("{key}{}", Key::Enter)).await?;
            self.sidebar.shows(verdict).await?;
        }
        self.sidebar.click("name=Back to the chat").await?;

        let search = Answer::call("web_search", json!({ "query": "tides" }));
        let answer = Answer::text("At noon [1], or so I made up [7].");
        self.send("My diary says Tuesday. When is high water?", [search, answer]).await?;
        assert!(self.ends_with("or so I made up").await?.news().contains("High at noon"));
        assert_eq!(service.visits().pop().context("no search")?.json(), json!({ "query": "tides", "max_results": 8 }));
        assert_eq!(self.all(".sources a", "href").await?, json!([site.url("/quick")]));
        assert_eq!(self.all(".prose a", "textContent").await?, json!(["1"]));
        Ok(())
    }

    async fn outlives_its_host(&self, browser: &Browser, site: &Held) -> Result<()> {
        self.send("Wait for it", [read(site, "/held")]).await?;
        self.sidebar.shows("could carry something that you wrote").await?;
        self.sidebar.click("name=Allow for this chat").await?;
        site.holds(1).await?;
        self.sidebar.click("name=Stop").await?;
        site.holds(0).await?;

        self.send("Again", [read(site, "/held"), read(site, "/quick"), Answer::text("It came back.")]).await?;
        site.holds(1).await?;
        Running::kill_those(browser.home(), Running::is_host)?;
        let request = self.ends_with("It came back.").await?;
        assert!(request.text().contains("the native host stopped") && request.news().contains("Quick"));
        Ok(())
    }

    async fn reads_side_by_side_and_shows_progress(&self, browser: &Browser, site: &Held) -> Result<()> {
        browser.open(&site.url("/quick")).await?.run("document.cookie = 'login=1'").await?;
        let (before, both) =
            (site.visits().len(), read(site, "/held").and_call("read_page", json!({ "url": site.url("/shell") })));
        self.sidebar.run(RECORD_WHAT_IS_SHOWN).await?;
        self.send("Read both", [both, Answer::text("Both read.")]).await?;
        site.holds(2).await?;
        site.release();

        assert_eq!(self.ends_with("Both read.").await?.news().matches("Released").count(), 2);
        let shown = self.sidebar.run("return document.body.dataset.shown").await?.to_string();
        let (_, later) = shown.split_once("Opening the page in the background browser…").context("no status")?;
        assert!(later.contains("Waiting for the page to finish loading…"));
        let mut pages = site.visits().into_iter().skip(before).filter(|visit| visit.path != "/favicon.ico");
        assert!(pages.all(|visit| visit.header("cookie").is_none()));
        Ok(())
    }

    async fn shares_only_an_attached_tab(&self, browser: &Browser, jina: &Site) -> Result<()> {
        self.open_settings("Assistant").await?;
        self.sidebar.click("name=Always use Jina Reader").await?;
        self.sidebar.click("name=Back to the chat").await?;
        let account = Site::pages([("/", "<title>Account</title><p>Balance: 512 crowns")])?;
        browser.open(&account.url_at("a.test", "/")).await?;
        self.send("Hello", [Answer::text("Nothing attached.")]).await?;
        let sent = self.ends_with("Nothing attached.").await?.visit.text();
        assert!(!sent.contains("crowns") && !sent.contains("a.test"));

        self.sidebar.click(".chip.offer[title=Account]").await?;
        let tab = self.sidebar.run("return (await chrome.tabs.query({ title: 'Account' }))[0].id").await?;
        self.send("How much?", [Answer::call("read_page", json!({ "tab": tab })), Answer::text("Enough.")]).await?;
        assert!(self.ends_with("Enough.").await?.text().contains("512 crowns"));
        assert_eq!(jina.connections(), 0);

        let public = "https://news.invalid/";
        self.send(public, [Answer::call("read_page", json!({ "url": public })), Answer::text("Asked Jina.")]).await?;
        self.ends_with("Asked Jina.").await?;
        jina.visited(&format!("/{public}")).await.map(drop)
    }

    async fn asks_before_looking(&self, site: &Site) -> Result<()> {
        let look = || Answer::call("look", json!({ "url": site.url("/page") }));
        self.send("Look twice", [look(), look(), Answer::text("Denied.")]).await?;
        self.sidebar.shows("The assistant wants to look at this page").await?;
        assert_eq!(self.sidebar.text(".card .quoted").await?, site.url("/page"));
        assert_eq!(self.all(".card button", "innerText").await?, json!(["Allow once", "Allow for this chat", "Deny"]));
        self.sidebar.click("name=Deny").await?;
        assert!(self.ends_with("Denied.").await?.images().is_empty());
        assert!(site.visits().iter().all(|visit| visit.path != "/page"));

        self.send("Look now", [look(), Answer::text("Seen once.")]).await?;
        self.sidebar.click("name=Allow once").await?;
        let request = self.ends_with("Seen once.").await?;
        assert!(request.images() == [self.last_picture().await?], "the preview is not what the model got");

        self.send("And again", [look(), Answer::text("Seen again.")]).await?;
        self.sidebar.click("name=Allow for this chat").await?;
        self.ends_with("Seen again.").await?;
        self.send("Without asking", [look(), Answer::text("Seen freely.")]).await?;
        assert_eq!(self.ends_with("Seen freely.").await?.images().len(), 1, "earlier pictures were sent again");
        Ok(())
    }

    async fn saves_images(&self, browser: &Browser, site: &Site) -> Result<()> {
        self.sidebar.click("name=New chat").await?;
        let save = |calls: Answer, number| {
            calls.and_call("save_image", json!({ "url": site.url(&format!("/blue?{number}")) }))
        };
        self.send("Save them all", [(0..11).fold(Answer::default(), save), Answer::text("Ten saved.")]).await?;
        let request = self.ends_with("Ten saved.").await?;
        assert_eq!(request.images(), [BASE64_STANDARD.encode(PNG).as_str(); 10]);
        assert_eq!(request.news().matches("Error:").count(), 1);
        self.shows_pictures(10).await?;

        self.sidebar.click(".picture [download]").await?;
        let saved = async || {
            Ok(fs::read_dir(browser.downloads())?
                .flatten()
                .filter(|file| file.file_name().to_string_lossy().ends_with(".png"))
                .find(|file| fs::read(file.path()).is_ok_and(|bytes| bytes == PNG)))
        };
        eventually("the download", saved).await?;

        self.sidebar.click(".picture img").await?;
        self.sidebar.until("(await chrome.tabs.query({})).some((tab) => tab.url.startsWith('blob:'))").await?;
        self.sidebar
            .run(
                "await chrome.tabs.remove((await chrome.tabs.query({})).find((tab) => tab.url.startsWith('blob:')).id)",
            )
            .await
            .map(drop)
    }

    async fn looks_at_an_attached_tab(&self) -> Result<()> {
        self.sidebar.click("name=New chat").await?;
        self.sidebar.click(".chip.offer[title=Built]").await?;
        let tab = self.sidebar.run("return (await chrome.tabs.query({ title: 'Built' }))[0].id").await?;
        self.send("Look at my tab", [Answer::call("look", json!({ "tab": tab })), Answer::text("Seen yours.")]).await?;
        self.sidebar.shows("This is the signed-in view").await?;
        self.sidebar.click("name=Allow once").await?;
        let request = self.ends_with("Seen yours.").await?;
        assert!(request.images() == [self.last_picture().await?], "{}", request.news());
        Ok(())
    }

    async fn searches_with_the_provider(&self) -> Result<()> {
        self.sidebar.click("name=New chat").await?;
        let found = Answer::text("High at noon.").citing("Tides", "https://tides.invalid/");
        let answers = [Answer::call("web_search", json!({ "query": "tides" })), found, Answer::text("Noon [1].")];
        self.send("My diary says Tuesday. When is high water?", answers).await?;
        self.ends_with("Noon").await?;
        let search = self.model.requests().into_iter().find(Request::is_search).context("no built-in search")?;
        assert!(search.text().contains("tides") && !search.visit.text().contains("diary"));
        assert_eq!(self.all(".sources a", "href").await?, json!(["https://tides.invalid/"]));
        Ok(())
    }

    async fn keeps_previews_but_not_permission(&self, site: &Site) -> Result<()> {
        self.sidebar.click("name=History").await?;
        self.sidebar.click("#screen li:last-child button").await?;
        self.shows_pictures(3).await?;
        self.send("Look once more", [Answer::call("look", json!({ "url": site.url("/page") }))]).await?;
        self.sidebar.text("name=Allow for this chat").await.map(drop)
    }

    async fn shows_pictures(&self, count: usize) -> Result<()> {
        let decoded = "[...document.querySelectorAll('.picture img')].filter((it) => it.naturalWidth)";
        self.sidebar.until(&format!("{decoded}.length === {count}")).await.map(drop)
    }

    /// The bytes behind the newest preview, in base64.
    async fn last_picture(&self) -> Result<String> {
        let source = self.sidebar.until("[...document.querySelectorAll('.picture img')].at(-1)?.src").await?;
        let read = format!(
            "const bytes = await (await fetch({source})).bytes();
            return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''))"
        );
        Ok(self.sidebar.run(&read).await?.as_str().context("no picture")?.to_owned())
    }
}

fn read(site: &Site, path: &str) -> Answer {
    Answer::call("read_page", json!({ "url": site.url(path) }))
}
