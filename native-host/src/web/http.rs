//! What every HTTP request shares: no cookies, no redirects of its own, limits, and plain errors.

use std::{error::Error, io, time::Duration};

use gannet_protocol::{address::server_of, web::WebError};
use reqwest::{ClientBuilder, Response, redirect::Policy};
use url::Url;

pub const MEGABYTE: usize = 1 << 20;
const CONNECT_LIMIT: Duration = Duration::from_secs(15);
const USER_AGENT: &str = concat!("Mozilla/5.0 (compatible; Gannet/", env!("CARGO_PKG_VERSION"), ")");

pub fn client_for(url: &Url) -> ClientBuilder {
    // This fails only when it has been done before.
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but the alternative takes minutes to build")]
    rustls::crypto::ring::default_provider().install_default().ok();
    let builder = ClientBuilder::new().redirect(Policy::none()).connect_timeout(CONNECT_LIMIT).user_agent(USER_AGENT);
    // Loading the system's certificates would take longer than a request to a local server.
    if url.scheme() == "http" { builder.tls_certs_only([]) } else { builder }
}

/// The limit is on the unpacked size, so it stops compression bombs as well as endless bodies.
pub async fn body(mut response: Response, megabytes: usize) -> Result<Vec<u8>, WebError> {
    let fits = |bytes: usize| (bytes <= megabytes * MEGABYTE).then_some(()).ok_or(WebError::TooLarge { megabytes });
    fits(response.content_length().unwrap_or_default().try_into().unwrap_or(usize::MAX))?;
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|error| failure(response.url(), &error))? {
        fits(body.len() + chunk.len())?;
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

pub async fn within<T>(limit: Duration, work: impl Future<Output = Result<T, WebError>>) -> Result<T, WebError> {
    tokio::time::timeout(limit, work).await.unwrap_or(Err(WebError::TimedOut { seconds: limit.as_secs() }))
}

/// Reports the root cause alone. The outer errors quote the URL, which may hold a query.
pub fn failure(url: &Url, error: &reqwest::Error) -> WebError {
    let cause = root_cause(error);
    match cause.downcast_ref() {
        Some(rustls::Error::InvalidCertificate(_)) => {
            WebError::Certificate { host: url.host_str().unwrap_or_default().to_owned() }
        }
        _ => WebError::Unreachable { address: server_of(url), reason: cause.to_string() },
    }
}

fn root_cause<'e>(error: &'e (dyn Error + 'static)) -> &'e (dyn Error + 'static) {
    // An I/O error's `source` skips the error that it wraps.
    match error.downcast_ref::<io::Error>().and_then(io::Error::get_ref) {
        Some(wrapped) => root_cause(wrapped),
        None => error.source().map_or(error, root_cause),
    }
}
