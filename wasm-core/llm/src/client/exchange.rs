//! One request and its response.

use serde_json::Value;
use url::Url;

use super::Client;
use crate::{
    Delta, Failure, HttpRequest, HttpResponse, Transport,
    address::Base,
    complaint::{Complaint, not_an_api},
    draft::Draft,
    framing::{Framer, LONGEST_EVENT},
    wire::{self, Request},
};

impl<T: Transport> Client<'_, T> {
    pub(super) async fn stream(
        &self,
        request: &Request<'_>,
        on_delta: &mut dyn FnMut(Delta),
    ) -> Result<Draft, Complaint> {
        let endpoint = self.endpoint;
        let format = wire::format(endpoint.provider);
        let url = Base::of(endpoint)?.join(&format.path(endpoint.model_name()));
        let mut response = self.send(url, Some(format.body(request))).await?;

        let (mut framer, mut draft) = (Framer::default(), Draft::new(endpoint, response.time("date")));
        let read = |event: Value, draft: &mut Draft| match Complaint::from_event(&event, endpoint) {
            Some(complaint) => Err(complaint),
            None => Ok(format.read(&event, draft)?),
        };
        while !draft.closed
            && let Ok(Some(bytes)) = response.chunk().await
        {
            // What follows the end must not count just because it arrived with it.
            let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
            while let Some(line) = lines.next().filter(|_| !draft.closed) {
                framer.push(line)?.map_or(Ok(()), |event| read(event, &mut draft))?;
            }
            draft.take_deltas().into_iter().for_each(&mut *on_delta);
        }
        framer.finish().map_or(Ok(()), |event| read(event, &mut draft))?;

        if draft.stop.is_none() {
            let is_page = response.header("content-type").is_some_and(|kind| kind.starts_with("text/html"));
            return Err(if is_page { not_an_api(endpoint) } else { Failure::Broken }.into());
        }
        draft.read_markup(request.history.tools);
        draft.take_deltas().into_iter().for_each(on_delta);
        Ok(draft)
    }

    /// For the calls that answer with one JSON document.
    pub(super) async fn fetch(&self, url: Url, body: Option<Value>) -> Result<Value, Complaint> {
        let bytes = whole_body(&mut self.send(url, body).await?).await?;
        let document = serde_json::from_slice(&bytes).map_err(|_| not_an_api(self.endpoint))?;
        Complaint::from_event(&document, self.endpoint).map_or(Ok(document), Err)
    }

    async fn send(&self, url: Url, body: Option<Value>) -> Result<T::Response, Complaint> {
        // `fetch` would refuse such a header, and it would look like a dead server.
        if self.endpoint.key.reveal().contains(|sign: char| !sign.is_ascii() || sign.is_control()) {
            return Err(Failure::BadKey.into());
        }
        let mut headers = wire::headers(self.endpoint);
        headers.extend(body.is_some().then(|| ("content-type", "application/json".into())));
        let request = HttpRequest { url, headers, body: body.map(|body| body.to_string()) };
        let Ok(mut response) = self.transport.send(request).await else {
            return Err(Failure::Unreachable { address: Base::of(self.endpoint)?.shown() }.into());
        };
        if (200..300).contains(&response.status()) {
            return Ok(response);
        }
        let body = whole_body(&mut response).await.unwrap_or_default();
        Err(Complaint::from_response(&response, &body, self.endpoint))
    }
}

async fn whole_body(response: &mut impl HttpResponse) -> Result<Vec<u8>, Failure> {
    let mut body = Vec::new();
    while let Some(bytes) = response.chunk().await.map_err(|_| Failure::Broken)? {
        body.extend(bytes);
        if body.len() > LONGEST_EVENT {
            return Err(Failure::Broken);
        }
    }
    Ok(body)
}
