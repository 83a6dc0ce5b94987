//! The one way out to the network.

use std::time::{Duration, SystemTime};

#[derive(Clone)]
pub struct HttpRequest {
    pub url: url::Url,
    pub headers: Vec<(&'static str, String)>,
    /// A request with a body is a POST, and one without is a GET.
    pub body: Option<String>,
}

/// The connection failed or broke. Browsers do not say why.
#[derive(Debug, Clone, Copy)]
pub struct Disconnected;

#[expect(async_fn_in_trait, reason = "the futures run on one thread, and need not be Send")]
pub trait Transport {
    type Response: HttpResponse;

    /// Dropping the future, or the response, aborts the request.
    async fn send(&self, request: HttpRequest) -> Result<Self::Response, Disconnected>;

    async fn pause(&self, length: Duration);
}

#[expect(async_fn_in_trait, reason = "the futures run on one thread, and need not be Send")]
pub trait HttpResponse {
    fn status(&self) -> u16;

    fn header(&self, name: &str) -> Option<String>;

    /// The moment in a header such as `date`, which is the only clock that this crate has.
    fn time(&self, name: &str) -> Option<SystemTime> {
        httpdate::parse_http_date(&self.header(name)?).ok()
    }

    /// The next bytes of the body, or `None` at its end.
    async fn chunk(&mut self) -> Result<Option<Vec<u8>>, Disconnected>;
}
