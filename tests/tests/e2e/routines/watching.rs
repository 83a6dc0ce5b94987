//! `gannet watch`, on pages that never stand still.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicUsize, Ordering},
};

use anyhow::{Context, Result};
use axum::{http::StatusCode, response::Html};
use gannet_tests::{Gannet, Kind, Site, in_both_browsers};
use serde_json::Value;

in_both_browsers!(only_the_watched_part_raises_an_alert);

/// A page whose offer a test replaces. Its clock, its advert and its tip differ at each load.
pub struct Shop {
    pub site: Site,
    offer: Arc<Mutex<(StatusCode, String)>>,
}

impl Shop {
    pub fn serve() -> Result<Self> {
        let (offer, loads) =
            (Arc::new(Mutex::new((StatusCode::OK, kettle("€59.00", "In stock")))), AtomicUsize::new(0));
        let now = offer.clone();
        let site = Site::answering(move |_| {
            let ((status, offer), load) = (now.lock().unwrap().clone(), loads.fetch_add(1, Ordering::Relaxed));
            let page = format!(
                "<meta charset=utf-8><title>Shop</title><main>{offer}<p>Updated {load} seconds ago</p>
                <div class=ad>Toasters from €{load}</div><p class='tip box'>Tip number {load}</p></main>"
            );
            (status, Html(page))
        })?;
        Ok(Self { site, offer })
    }

    pub fn show(&self, status: StatusCode, offer: &str) {
        *self.offer.lock().unwrap() = (status, offer.into());
    }
}

pub fn kettle(price: &str, stock: &str) -> String {
    format!("<h1>Kettle K2</h1><p class=price>{price}</p><p>{stock}</p><p>Shipping €4.90</p><p>It holds 2 litres.</p>")
}

async fn only_the_watched_part_raises_an_alert(kind: Kind) -> Result<()> {
    let (shop, gannet) = (Shop::serve()?, Gannet::new()?);
    // The other commands join this browser.
    let profile = gannet.home().join(format!("{}-profile", kind.name())).display().to_string();
    let mut open = gannet.command(&["open", "--headless", "--browser", kind.name(), "--profile", &profile]).spawn()?;
    crate::commands::next_line(&mut crate::commands::lines_of(&mut open.stderr)?).await?;
    let run = async |arguments: &[&str]| {
        let printed = gannet.run_in(kind, &[&shop.site], &[arguments, &["--json"]].concat()).await?.success()?;
        anyhow::Ok(serde_json::from_str::<Value>(&printed)?)
    };
    let url = shop.site.url("/");
    let (price, page) = (run(&["watch", &url, "Kettle K2", "--below", "50"]).await?, run(&["watch", &url]).await?);

    let sign_in = "<h1>Welcome</h1><input type=password aria-label=Password><p>Members pay €20</p>";
    for (status, offer, of_price, of_page) in [
        (StatusCode::OK, kettle("€59.00", "In stock"), "no news: €59.00", "no change"),
        (StatusCode::SERVICE_UNAVAILABLE, "<h1>Kettle K2</h1><p>€1".into(), "not checked", "not checked"),
        (StatusCode::OK, sign_in.into(), "not checked, because the site wants you to sign in", "not checked"),
        (
            StatusCode::OK,
            kettle("<s>€59.00</s> €45.00", "In stock"),
            "the condition holds",
            "changed:\n+ €45.00\n- €59.00",
        ),
        (StatusCode::OK, kettle("€45.00", "In stock"), "no news", "no change"),
    ] {
        shop.show(status, &offer);
        for (watch, expected) in [(&price, of_price), (&page, of_page)] {
            let checked = run(&["routines", "check", watch["id"].as_str().context("no id")?]).await?;
            assert!(checked["last"].as_str().is_some_and(|last| last.starts_with(expected)), "{offer}: {checked:#}");
        }
    }
    Ok(())
}
