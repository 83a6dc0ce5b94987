//! Turns a rendered page into a document.

use chromiumoxide::cdp::js_protocol::runtime::EvaluateParams;
use gannet_page::{Document, html};
use gannet_protocol::web::WebError;

use super::failed;
use crate::web::chromium::Cdp;

pub async fn document(page: &Cdp) -> Result<Document, WebError> {
    let read = EvaluateParams::new("[location.href, document.documentElement.outerHTML]");
    let answer = page.call(EvaluateParams { return_by_value: Some(true), ..read }).await?;
    let (url, source): (String, String) =
        serde_json::from_value(answer.result.value.unwrap_or_default()).map_err(failed)?;
    Ok(html::parse(&source, url.parse().ok()))
}
