//! A page in an endless script.

use std::sync::{Mutex, mpsc::sync_channel};

use anyhow::{Result, ensure};
use axum::{http::StatusCode, response::Html};
use gannet_tests::{Kind, Site, in_both_browsers};
use serde_json::json;

use super::puppet;

in_both_browsers!(a_stuck_tab_is_replaced_and_the_task_goes_on);

/// It hangs when the test says, so that no step has to wait it out.
const HOME: &str = r#"<title>Home</title><button onclick="this.textContent = 'Counted'">Count</button>
    <script>setInterval(() => {
        const request = new XMLHttpRequest();
        request.open('GET', '/order', false);
        request.send();
        while (request.status === 200);
    }, 100)</script>"#;

async fn a_stuck_tab_is_replaced_and_the_task_goes_on(kind: Kind) -> Result<()> {
    let (order, orders) = sync_channel(0);
    let orders = Mutex::new(orders);
    let site = Site::answering(move |visit| match visit.path.as_str() {
        "/order" if orders.lock().unwrap().try_recv().is_err() => Err(StatusCode::NO_CONTENT),
        _ => Ok(Html(HOME)),
    })?;
    let other = site.url("/other");
    puppet::run(kind, &site.url("/"), move |puppet| {
        for destination in [other.as_str(), "reload"] {
            order.send(())?;
            let result = puppet.call("navigate", json!({ "url": destination }))?;
            ensure!(result.contains("its tab was replaced") && result.contains("/other>"), "{result}");
            puppet.play(r#"click | button "Count" => Counted"#)?;
        }
        let tabs = puppet.call("tab", json!({ "action": "list" }))?;
        ensure!(tabs.matches("Home <").count() == 1, "{tabs}");
        Ok(())
    })
    .await
}
