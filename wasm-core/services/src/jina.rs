//! Jina Reader, which fetches a page from its own servers and returns Markdown.

use std::time::Duration;

use gannet_llm::Transport;
use gannet_page::Reading;
use gannet_protocol::{
    address::anonymous,
    web::{WebError, WebSettings},
};
use url::Url;

use crate::service::{Service, get};

pub async fn read(transport: &impl Transport, page: &Url, settings: &WebSettings) -> Result<Reading, WebError> {
    let service = Service { name: "Jina Reader", key: &settings.jina_key, time: Duration::from_secs(45) };
    let page = anonymous(page.clone());
    let mut url = service.base(&settings.jina_base_url, "https://r.jina.ai")?;
    url.set_path(&format!("{}/{}", url.path().trim_end_matches('/'), &page[..url::Position::AfterPath]));
    url.set_query(page.query());

    // With DNT, Jina neither caches nor logs the page.
    let headers = [("dnt", "1".into()), ("x-timeout", "30".into())].into_iter().chain(service.bearer());
    let answer = service.ask(transport, get(url, headers)).await?;
    let field = |name: &str| answer.json["data"][name].as_str();
    let (200, Some(content)) = (answer.status, field("content")) else { return Err(service.failure(&answer)) };

    // Jina answers 200 even when the site did not.
    let warning = field("warning").unwrap_or_default();
    if let Some(status) = site_status(warning) {
        return Err(WebError::Status { status });
    } else if warning.contains("CAPTCHA") {
        return Err(service.failed("the site asks for a CAPTCHA"));
    } else if content.trim().is_empty() {
        return Err(service.failed("it found no text on the page"));
    }
    let mut reading = Reading::from_markdown(content, Some(page));
    if let Some(title) = field("title").filter(|title| !title.is_empty()) {
        reading.title = title.to_owned();
    }
    Ok(reading)
}

/// Reads "Target URL returned error 404: Not Found".
fn site_status(warning: &str) -> Option<u16> {
    warning.split_once("returned error ")?.1.get(..3)?.parse().ok()
}
