//! What a task does with tabs as a whole: new ones, pictures, PDFs and pages that do not load.

mod downloads;
mod frames;
mod popups;
mod sign_in;
mod stuck;

use anyhow::{Context, Result, ensure};
use axum::{
    http::{StatusCode, header},
    response::{Html, IntoResponse, Redirect, Response},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use gannet_tests::{Browser, Kind, Model, Provider, Site, View, Visit, in_both_browsers};
use serde_json::json;

use super::puppet::{self, Puppet};
use crate::interface::send;

in_both_browsers!(a_new_tab_is_pictured_and_its_pdf_is_read);

const FORM: &str = r#"<!doctype html><title>Form</title>
    <style>body { margin: 0 } input, iframe { position: absolute; left: 0; width: 100vw; height: 25vh; border: 0 }</style>
    <input aria-label="Name" style="top: 0">
    <input aria-label="Password" type="password" style="top: 25vh">
    <iframe style="top: 50vh" srcdoc="<input autocomplete=cc-number style='position: fixed; top: 0; width: 100%; height: 50%'>"></iframe>
    <a href="/statement" style="position: absolute; top: 90vh">Statement</a>"#;

const STATEMENT: &str = "%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 100]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>> endobj
4 0 obj <</Length 49>> stream
BT /F 12 Tf 20 50 Td (The balance is 412.) Tj ET
endstream endobj
5 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica>> endobj
";

async fn a_new_tab_is_pictured_and_its_pdf_is_read(kind: Kind) -> Result<()> {
    let site = Site::answering(answer)?;
    let endless = site.url("/endless");
    puppet::run(kind, &site.url("/"), move |puppet| {
        puppet.play(r#"click | link "Form" => new tab"#)?;
        secret_fields_are_masked(puppet)?;

        puppet.play(r#"click | link "Statement" => PDF"#)?;
        let reading = puppet.call("read_page", json!({}))?;
        ensure!(reading.contains("The balance is 412."), "{reading}");

        puppet.play(&format!("navigate | {endless} => Error: could not be loaded"))
    })
    .await
}

/// Starts a task in the sidebar, on a page of `a.test` that is titled "Home". `b.test` needs a card.
pub async fn start_in_sidebar<'b>(browser: &'b Browser, model: &Model, site: &Site) -> Result<View<'b>> {
    let mut settings = model.settings(Provider::Anthropic);
    settings.web.local_servers.add(&format!("b.test:{}", site.port()))?;
    browser.configure(&settings).await?;
    browser.open(&site.url_at("a.test", "/")).await?;
    let sidebar = browser.open_sidebar().await?;
    sidebar.click("name=Do a task").await?;
    sidebar.shows("Home").await?;
    send(&sidebar, "Do the chore").await?;
    Ok(sidebar)
}

fn secret_fields_are_masked(puppet: &mut Puppet) -> Result<()> {
    let result = puppet.call("look", json!({}))?;
    let picture = image::load_from_memory(&BASE64_STANDARD.decode(puppet.last_image().context(result)?)?)?.to_luma8();
    let is_black = |percent: u32| picture.get_pixel(picture.width() / 2, picture.height() * percent / 100).0[0] < 30;
    // The name, the password, the card number in the frame, and the rest of the frame.
    ensure!([12, 37, 56, 70].map(is_black) == [false, true, true, false], "{:?}", [12, 37, 56, 70].map(is_black));
    Ok(())
}

fn answer(visit: &Visit) -> Response {
    let home = r#"<title>Home</title><a href="/form" target="_blank">Form</a>"#;
    match visit.path.as_str() {
        "/" => ([(header::SET_COOKIE, "user=ada; HttpOnly; SameSite=Lax")], Html(home)).into_response(),
        "/endless" => Redirect::temporary("/endless").into_response(),
        "/form" => Html(FORM).into_response(),
        "/statement" if visit.header("cookie") == Some("user=ada") => {
            ([(header::CONTENT_TYPE, "application/pdf"), (header::CACHE_CONTROL, "no-store")], pdf()).into_response()
        }
        _ => StatusCode::FORBIDDEN.into_response(),
    }
}

fn pdf() -> String {
    let offset = |object| format!("{:010} 00000 n \n", STATEMENT.find(&format!("\n{object} 0 obj")).unwrap_or(0) + 1);
    let table: String = (1..=5).map(offset).collect();
    let trailer = format!("trailer <</Size 6/Root 1 0 R>>\nstartxref\n{}\n%%EOF", STATEMENT.len());
    format!("{STATEMENT}xref\n0 6\n0000000000 65535 f \n{table}{trailer}")
}
