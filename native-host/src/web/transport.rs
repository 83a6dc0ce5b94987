//! Requests to the services that the user chose. They follow no redirect, which would take a key to another server.

use std::time::Duration;

use gannet_llm::{Disconnected, HttpRequest, HttpResponse, Transport};
use gannet_protocol::address::is_local;

use super::http;

pub struct Unguarded;

pub struct Response(reqwest::Response);

impl Transport for Unguarded {
    type Response = Response;

    async fn send(&self, HttpRequest { url, headers, body }: HttpRequest) -> Result<Response, Disconnected> {
        let client = if is_local(&url) { http::client_for(&url).no_proxy() } else { http::client_for(&url) };
        let client = client.build().or(Err(Disconnected))?;
        let request = match body {
            Some(body) => client.post(url).body(body),
            None => client.get(url),
        };
        let request = headers.into_iter().fold(request, |request, (name, value)| request.header(name, value));
        request.send().await.map(Response).or(Err(Disconnected))
    }

    async fn pause(&self, length: Duration) {
        tokio::time::sleep(length).await;
    }
}

impl HttpResponse for Response {
    fn status(&self) -> u16 {
        self.0.status().as_u16()
    }

    fn header(&self, name: &str) -> Option<String> {
        self.0.headers().get(name)?.to_str().ok().map(str::to_owned)
    }

    async fn chunk(&mut self) -> Result<Option<Vec<u8>>, Disconnected> {
        Ok(self.0.chunk().await.or(Err(Disconnected))?.map(Vec::from))
    }
}
