//! A list as a table, over all the ways in which it can go on.

use anyhow::Result;
use axum::{
    http::StatusCode,
    response::{Html, IntoResponse},
};
use gannet_tests::{Answer, Browser, Gannet, Key, Kind, Model, Provider, Site, in_both_browsers};
use serde_json::{Value, json};

use super::picture;
use crate::{
    interface::{downloaded, ends_with, start_task},
    web::{fails_with, on_page},
};

in_both_browsers!(a_task_turns_the_pages_of_its_tab_and_the_rows_never_reach_the_model);

const PER_PAGE: usize = 20;
const PAGES: usize = 4;

fn cards(page: usize) -> String {
    let card = |n| {
        let name = if n == 2 { "=1+1".to_owned() } else { format!("Kettle {n}") };
        format!("<li style=height:80px><h3><a href=/p/{n}>{name}</a></h3><span class=price>€{n}</span>")
    };
    if page > PAGES { String::new() } else { ((page - 1) * PER_PAGE + 1..=page * PER_PAGE).map(card).collect() }
}

fn shop() -> Result<Site> {
    Site::answering(|visit| {
        let page = visit.parameter("page").and_then(|page| page.parse().ok()).unwrap_or(1);
        let more = "let page = 1, isBusy;
            const more = async () => { if (isBusy) return; isBusy = true;
                list.insertAdjacentHTML('beforeend', await (await fetch('/cards?page=' + ++page)).text()); isBusy = false };";
        let rest = match visit.path.as_str() {
            "/cards" => return Html(cards(page)).into_response(),
            "/broken" if page == 3 => return StatusCode::TOO_MANY_REQUESTS.into_response(),
            "/paged" | "/broken" if page < PAGES => format!("<a href=?page={}>Next</a>", page + 1),
            "/button" => format!("<button onclick=more()>Load more</button><script>{more}</script>"),
            "/endless" => format!(
                "<script>{more} onscroll = () => scrollY + innerHeight + 100 > list.offsetHeight && more()</script>"
            ),
            _ => String::new(),
        };
        Html(format!("<!doctype html><meta charset=utf-8><title>Shop</title><ul id=list>{}</ul>{rest}", cards(page)))
            .into_response()
    })
}

#[tokio::test]
async fn a_command_follows_links_buttons_and_endless_scrolling_for_so_many_pages() -> Result<()> {
    let (site, gannet) = (shop()?, Gannet::new()?);
    let first = on_page(&gannet, &["read", "--table"], &site, "/paged").await?.success()?;
    let start = format!("\"Title\",\"Price\",\"Link\"\n\"Kettle 1\",\"€1\",\"{}\"\n\"'=1+1\",", site.url("/p/1"));
    assert!(first.starts_with(&start) && first.lines().count() == 1 + PER_PAGE, "{first}");
    for path in ["/paged", "/button", "/endless"] {
        for (pages, rows) in [("3", 3 * PER_PAGE), ("9", PAGES * PER_PAGE)] {
            let csv = on_page(&gannet, &["read", "--table", "--pages", pages], &site, path).await?.success()?;
            assert!(csv.lines().count() == 1 + rows && csv.ends_with(&format!("/p/{rows}\"\n")), "{path}: {csv}");
        }
    }
    let broken = on_page(&gannet, &["read", "--table", "--pages", "9"], &site, "/broken").await?;
    assert_eq!(broken.stdout.lines().count(), 1 + 2 * PER_PAGE);
    fails_with(broken, "stops after 40 rows")?;
    fails_with(gannet.run_with_input(&["read", "-", "--table"], b"<p>Only prose.").await?, "no list")
}

async fn a_task_turns_the_pages_of_its_tab_and_the_rows_never_reach_the_model(kind: Kind) -> Result<()> {
    let site = shop()?;
    let (table, go) = (
        || Answer::call("table", json!({"pages": 3})),
        |path| Answer::call("navigate", json!({"url": site.url(path)})),
    );
    let model =
        Model::answering([table(), go("/button"), table(), go("/endless"), table(), Answer::done("Here they are.")])?;
    let browser = Browser::start(kind).await?;
    browser.configure(&model.settings(Provider::Anthropic)).await?;
    browser.open(&site.url("/paged")).await?;
    let sidebar = browser.open_sidebar().await?;
    start_task(&sidebar, "Shop", "List the kettles").await?;
    ends_with(&sidebar, "Here they are.").await?;
    for request in [1, 3, 5] {
        let news = model.request(request).await?.news();
        assert!(news.contains("all 60 rows") && !news.contains("Kettle 4"), "{request}: {news}");
    }
    picture(&sidebar, &format!("table-{}", kind.name())).await?;
    sidebar.click("name=Download CSV").await?;
    let csv = downloaded(&browser, "List-the-kettles.csv").await?;
    assert!(csv.lines().count() == 61 && csv.contains("\"'=1+1\""), "{csv}");

    sidebar.click("figure.gathered button").await?;
    sidebar.shows("Copied").await?;
    sidebar.type_in("#box", &format!("{}v", Key::Control)).await?;
    let pasted = sidebar.until("document.querySelector('#box').value").await?;
    let pasted = pasted.as_str().unwrap_or_default();
    assert!(pasted.lines().count() == 61 && pasted.contains("\n'=1+1\t€2\t"), "{pasted}");
    Ok(())
}

#[tokio::test]
async fn a_chat_on_the_command_line_gives_the_table_with_its_answer() -> Result<()> {
    let site = shop()?;
    let table = Answer::call("table", json!({"url": site.url("/paged"), "pages": 9}));
    let model = Model::answering([table, Answer::text("Here.")])?;
    let gannet = Gannet::new()?.model(&model, Provider::Anthropic);
    let report = gannet.run_in(Kind::Chromium, &[&site], &["ask", "List them", "--json"]).await?.success()?;
    assert_eq!(serde_json::from_str::<Value>(&report)?["tables"][0]["rows"][79][0], "Kettle 80");
    Ok(())
}

#[tokio::test]
async fn a_list_is_found_in_a_frame_and_behind_a_button_with_no_script_of_its_own() -> Result<()> {
    let menu = "<nav><a href=/a>Home</a> <a href=/b>About us</a> <a href=/c>Contact</a></nav>";
    let site = Site::pages([
        ("/framed", format!("{menu}<h1>Shop</h1><iframe src=/first height=2000></iframe>")),
        ("/first", format!("<ul>{}</ul><button onclick=\"location = '/second'\">Next</button>", cards(1))),
        ("/second", format!("<ul>{}</ul>", cards(2))),
    ])?;
    let gannet = Gannet::new()?;
    for (arguments, path, last) in [
        (&["read"][..], "/framed", "Kettle 20"),
        (&["read", "--render", "never"], "/framed", "[Embedded]"),
        (&["read", "--table"], "/framed", "Kettle 20"),
        (&["read", "--table", "--pages", "2"], "/first", "Kettle 40"),
    ] {
        let printed = on_page(&gannet, arguments, &site, path).await?.success()?;
        assert!(printed.contains(last), "{arguments:?}: {printed}");
    }
    let no_browser = gannet.env("GANNET_CHROMIUM", "absent");
    let printed = on_page(&no_browser, &["read"], &site, "/framed").await?.success()?;
    assert!(printed.contains(&format!("[Embedded]({})", site.url("/first"))), "{printed}");
    Ok(())
}
