//! A page reads the same fetched, rendered and live.

use anyhow::Result;
use axum::response::{Html, IntoResponse};
use gannet_tests::{Answer, Browser, Gannet, Kind, Model, Provider, Site, in_both_browsers};

use super::picture;
use crate::{
    interface::{ends_with, send},
    web::on_page,
};

in_both_browsers!(panels_sheets_and_captions_read_alike_in_each_way_of_loading, an_answers_formulas_are_typeset);

const PAGE: &str =
    "<!doctype html><html lang=en><title>Ferry</title><link rel=stylesheet href=/a.css><main><h1>Ferry</h1>
    <p>The ferry has crossed this bend of the river since before the road was paved, and its crew keeps careful notes.
    <p class=old>HIDDEN by a linked sheet<p class=older>HIDDEN by an imported one
    <h2><button aria-expanded=false aria-controls=a>Dogs?</button></h2>
    <div id=a hidden><p>SHOWN in an accordion<p class=old>HIDDEN within it</div>
    <h2><button aria-expanded=false>Cards?</button></h2><div class=slid><p>SHOWN in a panel of no height</div>
    <div role=tabpanel style=display:none><p>SHOWN in a tab</div>
    <button aria-haspopup=menu aria-controls=m>More</button><div id=m hidden>HIDDEN in a menu</div>
    <p class=rise>SHOWN once scrolled to<p class=wow>SHOWN by a script<p style=opacity:0>HIDDEN for good</p>
    <p class='rise toast'>HIDDEN until an event</p><button class=accordion>Ice?</button><p hidden>SHOWN by name</p>
    <p>It began in 1902. <span hidden>SHOWN on asking</span></p><div><button>Read more…</button></div>
    <dl><dt>Bikes?<dd hidden>SHOWN as an answer</dl><b data-tab=t>Fares</b><p id=t hidden>SHOWN by its tab</p>
    <div><input type=radio hidden><section hidden>SHOWN by a switch</section></div>
    <h2>Help?</h2><div hidden class=alert>HIDDEN until it is sent</div><div x-show=open hidden>SHOWN by Alpine</div>
    <div><button>Route</button><button>Crew</button></div><p id=crew hidden>SHOWN by a plain tab</p>
    <div class=crop><div class=row><p>SHOWN as a past slide<p>SHOWN as this slide<p>SHOWN as the next <b class=far>HIDDEN in it</b></div></div>
    <div class=crop><div class=row><p class='a-slide slick-cloned'>HIDDEN as a copy<p class=a-slide>SHOWN as its slide</div></div>
    <div><p class=carousel-item>SHOWN first<p class=carousel-item hidden>SHOWN in its turn</div><p class=slide hidden>HIDDEN alone
    <div><div><h3>Cars?</h3>+</div><div class=shut>SHOWN in the body of an item</div></div>
    <div><div><h3>Vans</h3>+</div><div class=shut>SHOWN in the body of the next</div></div>
    <div><button>Cabins</button><div hidden>HIDDEN, as this item is alone</div><hr></div>
    <dl><dt>Dogs<dd hidden>SHOWN under a plain term<dt>Cats<dd hidden>SHOWN too</dl>
    <div class=quote-slider><p class=quote>SHOWN as a quote<p class=quote hidden>SHOWN in the slider</div>
    <div><p hidden>HIDDEN in a teaser</p><a href=/story>Read more</a></div><h3>Was this helpful?</h3><p hidden>HIDDEN till a vote
    <div><input type=checkbox hidden><label>Bikes</label><div class=shut>SHOWN by a box that is ticked</div></div>
    <div><div class=row-head>Food</div><p hidden>SHOWN under a plain head<div class=row-head>Drink</div><p hidden>SHOWN next</div>
    <h3>More questions?</h3><p class=success hidden>HIDDEN until it is sent
    <p><span style=float:left>T</span>he fare is <span>$8<span style=position:absolute;opacity:0>.</span></span><span>25</span>
    <p popover>HIDDEN in a popover<p style='--d:none;display:var(--d)'>HIDDEN by a variable
    <p>The fare was <span style=text-decoration:line-through>$9</span> and is $7<sup>50</sup>.</p>
    <video controls><track src=/en.vtt srclang=en></video></main>";
const SHEET: &str = "@import 'b.css'; .old { display: none } .slid { height: 0; overflow: hidden; visibility: hidden }
    .rise { opacity: 0; transition: opacity 1s } .wow { visibility: hidden } .shut { max-height: 0; overflow: hidden }
    .far { position: absolute; left: -9999px }
    .crop { width: 300px; overflow: hidden } .row { display: flex; translate: -300px } .row p { flex: 0 0 300px }";
const CAPTIONS: &str = "WEBVTT\n\n00:02.000 --> 00:04.000\nCast off.\n\n01:30.000 --> 01:32.000\nMake fast.\n";

async fn panels_sheets_and_captions_read_alike_in_each_way_of_loading(kind: Kind) -> Result<()> {
    let site = Site::answering(|visit| match visit.path.as_str() {
        "/a.css" => ([("content-type", "text/css")], SHEET).into_response(),
        "/b.css" => ([("content-type", "text/css")], ".older { display: none }").into_response(),
        "/en.vtt" => ([("content-type", "text/vtt")], CAPTIONS).into_response(),
        _ => Html(PAGE).into_response(),
    })?;
    let model = Model::scripted(|_| Answer::text("Read."))?;
    let gannet = Gannet::new()?.model(&model, Provider::Anthropic);
    let fetched = on_page(&gannet, &["read", "--all", "--render", "never"], &site, "/").await?.success()?;
    assert_eq!([fetched.matches("SHOWN").count(), fetched.matches("HIDDEN").count()], [27, 0], "{fetched}");
    assert!(fetched.contains("was ~~$9~~ and is $7.50.") && fetched.contains("The fare is $8.25"), "{fetched}");
    assert!(fetched.ends_with("## Transcript\n\n[0:02] Cast off.\n\n[1:30] Make fast.\n"), "{fetched}");
    assert_eq!(on_page(&gannet, &["read", "--all", "--render", "always"], &site, "/").await?.success()?, fetched);

    let browser = Browser::start(kind).await?;
    browser.configure(&model.settings(Provider::Anthropic)).await?;
    browser.open(&site.url("/")).await?;
    browser.open_sidebar().await?.click("name=Read this page").await?;
    let (live, content) = (model.request(0).await?.text(), &fetched[fetched.find("# Ferry").unwrap_or_default()..]);
    assert!(live.contains(content.trim_end()), "{live}");
    Ok(())
}

async fn an_answers_formulas_are_typeset(kind: Kind) -> Result<()> {
    let answer = "For $5 or $6, \\(a_1 < b\\) and\n\n$$x = \\frac{-b \\pm \\sqrt{b^2 - 4ac}}{2a}$$\n\nThat is all.";
    let (model, browser) = (Model::answering([Answer::text(answer)])?, Browser::start(kind).await?);
    browser.configure(&model.settings(Provider::Anthropic)).await?;
    let sidebar = browser.open_sidebar().await?;
    send(&sidebar, "Solve it").await?;
    ends_with(&sidebar, "For $5 or $6,").await?;
    let [top, bottom] = ["first", "last"]
        .map(|end| format!("document.querySelector('mfrac').{end}ElementChild.getBoundingClientRect()"));
    sidebar.until(&format!("document.querySelectorAll('math').length === 2 && {top}.bottom <= {bottom}.top")).await?;
    picture(&sidebar, &format!("formula-{}", kind.name())).await
}
