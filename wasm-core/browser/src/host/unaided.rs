//! Reads an address where there is no host, with none of the user's cookies.
//!
//! A browser does not tell where a name leads before it connects. So only HTTPS is asked for, since no private
//! server has a stranger's certificate, and an answer from a private address is thrown away unread.

use futures::{StreamExt, channel::mpsc};
use gannet_agent::site_of;
use gannet_page::{Reading, reader::MAX_FILE_BYTES};
use gannet_protocol::{
    address::{anonymous, is_local, is_public, is_web, server_of},
    tab::TabError,
    web::{WebError, WebSettings},
};
use serde_json::json;
use url::{Position, Url};
use wasm_bindgen::JsValue;

use crate::{
    clock::within,
    file_reader,
    tabs::chrome::{
        requests::{Request, RequestListener},
        user_fetch::UserFetch,
    },
};

const MOST_REDIRECTS: usize = 10;
const TIME_LIMIT_MS: u32 = 30_000;
/// A page with less text is a shell that scripts fill in.
const FEWEST_BYTES: usize = 40;

/// What only the host could do is `HostMissing`.
pub async fn read(url: Url, settings: &WebSettings) -> Result<Reading, WebError> {
    let fetched = within(TIME_LIMIT_MS, fetch(url, settings)).await;
    let (url, content_type, bytes) = fetched.ok_or(WebError::TimedOut { seconds: (TIME_LIMIT_MS / 1000).into() })??;
    let is_html = content_type.as_deref().is_some_and(|kind| kind.contains("html"));
    match file_reader::read(bytes, content_type.as_deref(), Some(url), settings.password.as_deref()).await {
        Ok(reading) if is_html && reading.content.len() < FEWEST_BYTES => Err(WebError::HostMissing),
        Ok(reading) => Ok(reading),
        Err(TabError::Locked) => Err(WebError::Locked),
        Err(TabError::Unreadable { reason }) => Err(WebError::Unreadable { reason }),
        Err(error) => Err(WebError::Unreadable { reason: error.to_string() }),
    }
}

async fn fetch(mut url: Url, settings: &WebSettings) -> Result<(Url, Option<String>, Vec<u8>), WebError> {
    let mut is_listed = true;
    for _ in 0..=MOST_REDIRECTS {
        url = anonymous(url);
        is_listed &= settings.local_servers.contains(&url);
        url = if is_listed { url } else { secured(url) };
        check(&url, is_listed, settings.confined_to.as_deref())?;
        let (response, head) = get(&url).await?;
        if !is_listed && head.ip.as_deref().and_then(|ip| ip.parse().ok()).is_some_and(|ip| !is_public(ip)) {
            return Err(WebError::HostMissing);
        }
        match (head.redirect(), head.status_code) {
            (Some(next), _) => url = next,
            (None, 200..300) => {
                let bytes = response.bytes(MAX_FILE_BYTES).await.map_err(|_| lost(&url))?;
                let bytes = bytes.ok_or(WebError::TooLarge { megabytes: MAX_FILE_BYTES >> 20 })?;
                return Ok((url, response.content_type(), bytes));
            }
            (None, status) => return Err(WebError::Status { status }),
        }
    }
    Err(WebError::RedirectLoop { limit: MOST_REDIRECTS })
}

/// Old links and redirects still say `http` of sites that have long had HTTPS.
fn secured(mut url: Url) -> Url {
    if url.scheme() == "http" && url.port().is_none() && !is_local(&url) {
        url.set_scheme("https").ok();
    }
    url
}

fn check(url: &Url, is_listed: bool, confined_to: Option<&str>) -> Result<(), WebError> {
    if !is_web(url) {
        Err(WebError::NotWeb { url: url.to_string() })
    } else if !is_listed && is_local(url) {
        Err(WebError::Private { address: server_of(url) })
    } else if confined_to.is_some_and(|site| site != site_of(url)) {
        Err(WebError::LedAway { url: url.clone() })
    } else if !is_listed && (url.scheme() != "https" || url.port().is_some()) {
        Err(WebError::HostMissing)
    } else {
        Ok(())
    }
}

/// `fetch` hides a redirect's target and the server's address, and `webRequest` tells of both.
async fn get(url: &Url) -> Result<(UserFetch, Request), WebError> {
    let (sender, mut heads) = mpsc::unbounded();
    let own = json!({ "tabId": -1, "types": ["xmlhttprequest"] });
    let _listeners = ["onBeforeRedirect", "onResponseStarted"].map(|event| {
        let (sender, url) = (sender.clone(), url.clone());
        RequestListener::new(event, own.clone(), &["responseHeaders"], move |head| {
            if head.url[..Position::AfterQuery] == url[..Position::AfterQuery] {
                sender.unbounded_send(head).ok();
            }
            JsValue::UNDEFINED
        })
    });
    let response = UserFetch::anonymous(url).await.ok_or_else(|| lost(url))?;
    Ok((response, heads.next().await.ok_or_else(|| lost(url))?))
}

fn lost(url: &Url) -> WebError {
    WebError::Unreachable { address: server_of(url), reason: "no answer came".to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_address_is_tried_over_https() {
        for (given, asked) in [("http://a.org/b", "https://a.org/b"), ("http://a.org:81/", "http://a.org:81/")] {
            assert_eq!(secured(given.parse().unwrap()).as_str(), asked);
        }
    }

    #[test]
    fn only_public_https_is_asked_for() {
        let allows = |url: &str| check(&url.parse().unwrap(), false, None).is_ok();
        assert!(allows("https://example.com/a"));
        assert!(
            !["http://example.com", "https://example.com:8443", "https://10.0.0.7", "https://nas.lan", "file:///a"]
                .into_iter()
                .any(allows)
        );
    }
}
