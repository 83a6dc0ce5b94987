//! A plain GET through the guard, which is asked again at each redirect.

use std::{io::ErrorKind, time::Duration};

use gannet_files::Source;
use gannet_page::reader::{MAX_FILE_BYTES, MAX_PAGE_BYTES};
use gannet_protocol::{
    address::{anonymous, server_of},
    web::WebError,
};
use reqwest::{
    Response,
    header::{ACCEPT, CONTENT_TYPE, HeaderName, LOCATION},
};
use url::Url;

use super::{
    guard::{Cleared, Guard},
    http,
    socks::Proxy,
};

pub const MAX_REDIRECTS: usize = 10;

/// What is wanted, and how long and large it may be.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub accept: &'static str,
    pub megabytes: usize,
    pub time: Duration,
}

pub const PAGE: Wanted = Wanted {
    accept: "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8",
    megabytes: MAX_FILE_BYTES / http::MEGABYTE,
    time: Duration::from_secs(30),
};

pub const IMAGE: Wanted = Wanted { accept: "image/jpeg,image/png,image/webp,image/gif", megabytes: 15, ..PAGE };

#[derive(Debug)]
pub struct Fetched {
    /// Where the redirects ended.
    pub url: Url,
    pub content_type: Option<String>,
    pub body: Vec<u8>,
}

impl Fetched {
    pub fn source(&self) -> Source {
        Source { content_type: self.content_type.clone(), url: Some(self.url.clone()), ..Source::default() }
    }

    pub fn is_html(&self) -> bool {
        self.source().is_page(&self.body) && self.content_type.as_deref().is_none_or(names_html)
    }

    pub fn has_scripts(&self) -> bool {
        self.is_html() && self.body.windows(7).any(|tag| tag.eq_ignore_ascii_case(b"<script"))
    }
}

pub async fn fetch(url: &Url, guard: &Guard, wanted: Wanted) -> Result<Fetched, WebError> {
    http::within(wanted.time, follow(url.clone(), guard.clone(), wanted)).await
}

async fn follow(mut url: Url, mut guard: Guard, wanted: Wanted) -> Result<Fetched, WebError> {
    for _ in 0..=MAX_REDIRECTS {
        url = anonymous(url);
        guard.check_site(&url)?;
        let (response, _tunnel) = get(&url, &guard, wanted.accept).await?;
        if response.status().is_success() {
            let content_type = header(&response, CONTENT_TYPE);
            let most = if content_type.as_deref().is_some_and(names_html) { MAX_PAGE_BYTES } else { MAX_FILE_BYTES };
            let body = http::body(response, wanted.megabytes.min(most / http::MEGABYTE)).await?;
            return Ok(Fetched { url, content_type, body });
        }
        let location = header(&response, LOCATION).filter(|_| response.status().is_redirection());
        let next = location.and_then(|location| url.join(&location).ok());
        guard = guard.after(&url);
        url = next.ok_or(WebError::Status { status: response.status().as_u16() })?;
    }
    Err(WebError::RedirectLoop { limit: MAX_REDIRECTS })
}

/// A client of its own for each request can dial nothing but what the guard has just cleared.
async fn get(url: &Url, guard: &Guard, accept: &str) -> Result<(Response, Option<Proxy>), WebError> {
    let (client, mut tunnel) = (http::client_for(url).no_proxy(), None);
    let refused = || proxy_refusal(url);
    let client = match guard.clear(url).await? {
        Cleared::Direct(addresses) => client.resolve_to_addrs(url.host_str().unwrap_or_default(), &addresses),
        // The library would ask the user's proxy for a plain page by name, which the proxy would resolve anew.
        Cleared::Proxied { .. } => {
            let own = tunnel.insert(Proxy::start().await.map_err(|_| refused())?);
            own.obey(guard.clone());
            client.proxy(reqwest::Proxy::all(own.local_address()).map_err(|_| refused())?)
        }
    };
    let request = async { client.build()?.get(url.clone()).header(ACCEPT, accept).send().await };
    match request.await.map_err(|error| http::failure(url, &error)) {
        Err(WebError::Unreachable { .. }) if let Some(tunnel) = &tunnel => Err(match tunnel.failure() {
            Some(ErrorKind::PermissionDenied) => WebError::ProxyLogin,
            Some(ErrorKind::NotConnected) => WebError::ProxyUnreachable,
            _ => refused(),
        }),
        response => Ok((response?, tunnel)),
    }
}

/// A plain page is asked for through a tunnel too, and proxies often allow those to port 443 alone.
fn proxy_refusal(url: &Url) -> WebError {
    let address = server_of(url);
    if url.scheme() == "http" { WebError::ProxyRefusedHttp { address } } else { WebError::ProxyRefused { address } }
}

fn names_html(content_type: &str) -> bool {
    content_type.to_lowercase().contains("html")
}

fn header(response: &Response, name: HeaderName) -> Option<String> {
    response.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
}

#[cfg(test)]
mod tests {
    use tokio::{
        io::{AsyncReadExt, AsyncWriteExt},
        net::TcpListener,
    };

    use super::*;
    use crate::web::guard::tests::scripted;

    #[test]
    fn only_a_plain_address_is_advised_to_try_https_when_the_proxy_refuses() {
        let advises = |url: &str| proxy_refusal(&url.parse().unwrap()).to_string().contains("try its https address");
        assert_eq!(["http://site.invalid/", "https://site.invalid/"].map(advises), [true, false]);
    }

    /// Fetches from a server that sends this much and then holds the connection open.
    async fn fetch_from(answer: &'static str, time: Duration) -> Result<Fetched, WebError> {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let server = format!("only.invalid.lan:{}", listener.local_addr().unwrap().port());
        tokio::spawn(async move {
            let (mut stream, _) = listener.accept().await?;
            stream.read_u8().await?;
            stream.write_all(answer.as_bytes()).await?;
            stream.read_to_end(&mut Vec::new()).await
        });
        let url = format!("http://{server}/").parse().unwrap();
        fetch(&url, &scripted(&server, &["127.0.0.1"]), Wanted { time, ..PAGE }).await
    }

    #[tokio::test]
    async fn the_address_that_was_cleared_is_dialled_without_a_second_lookup() {
        let fetched = fetch_from("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi", PAGE.time).await;
        assert_eq!(fetched.unwrap().body, b"hi");
    }

    #[tokio::test]
    async fn a_server_that_stalls_before_or_within_its_answer_runs_out_of_time() {
        for answer in ["", "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhi"] {
            let fetched = fetch_from(answer, Duration::from_secs(1)).await;
            assert_eq!(fetched.unwrap_err(), WebError::TimedOut { seconds: 1 });
        }
    }
}
