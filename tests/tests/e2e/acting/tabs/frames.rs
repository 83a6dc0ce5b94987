//! Frames that are blocked, stop loading or go on to another page while a task looks at them.

use anyhow::{Result, ensure};
use axum::{
    http::header,
    response::{Html, IntoResponse},
};
use gannet_tests::{Kind, Site, in_both_browsers};
use serde_json::json;

use crate::acting::puppet;

in_both_browsers!(a_frame_is_seen_as_it_is_now_whatever_it_showed_before);

const HOME: &str = r#"<title>Home</title><iframe src=/blocked></iframe><iframe src=/stopped></iframe>
    <button onclick="document.querySelector('iframe').src = '/first'">Retry</button>"#;

async fn a_frame_is_seen_as_it_is_now_whatever_it_showed_before(kind: Kind) -> Result<()> {
    let site = Site::answering(|visit| match visit.path.as_str() {
        "/blocked" => ([(header::X_FRAME_OPTIONS, "DENY")], Html("Unframed")).into_response(),
        "/stopped" => Html("<p>Half a timetable</p><script>stop()</script>").into_response(),
        "/first" => Html("<a href=/second>Onward</a>").into_response(),
        "/second" => Html("The last stop").into_response(),
        _ => Html(HOME).into_response(),
    })?;
    puppet::run(kind, &site.url("/"), |puppet| {
        for tool in ["observe", "read_page", "observe"] {
            let seen = puppet.call(tool, json!({}))?;
            ensure!(seen.contains("Half a timetable") && !seen.contains("Unframed"), "{seen}");
        }
        puppet.play(r#"click | button "Retry" => Onward"#)?;
        puppet.play(r#"click | link "Onward" => The last stop"#)
    })
    .await
}
