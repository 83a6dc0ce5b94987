//! Signing in to a provider in a tab, with PKCE (RFC 7636).

use std::time::Duration;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use gannet_llm::{Secret, Transport};
use gannet_protocol::web::WebError;
use serde_json::json;
use sha2::{Digest, Sha256};
use url::Url;

use crate::service::{Service, post};

/// Nothing listens here: the browser catches the request.
pub const OPENROUTER_CALLBACK: &str = "http://localhost:1455/gannet";

/// Text that fits in an address.
pub fn token_of(random: &[u8]) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(random)
}

pub fn challenge(verifier: &str) -> [(&'static str, String); 2] {
    [("code_challenge", token_of(&Sha256::digest(verifier))), ("code_challenge_method", "S256".into())]
}

pub fn parameter(callback: &Url, name: &str) -> Option<String> {
    callback.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}

/// `api` is the address below which the provider's calls lie.
pub fn openrouter_page(api: &Url, verifier: &str) -> Url {
    let mut page = api.clone();
    page.set_path("/auth");
    page.query_pairs_mut().append_pair("callback_url", OPENROUTER_CALLBACK).extend_pairs(challenge(verifier));
    page
}

pub async fn openrouter_key(
    transport: &impl Transport,
    api: &Url,
    callback: &Url,
    verifier: &str,
) -> Result<Secret, WebError> {
    let service = Service { name: "OpenRouter", key: &Secret::new(verifier), time: Duration::from_secs(20) };
    let code = parameter(callback, "code").ok_or(WebError::SignInLeft)?;
    let mut url = api.clone();
    url.set_path(&format!("{}/auth/keys", api.path().trim_end_matches('/')));
    let proof = json!({ "code": code, "code_verifier": verifier, "code_challenge_method": "S256" });
    let answer = service.ask(transport, post(url, [], &proof)).await?;
    answer.json["key"].as_str().map(Secret::new).ok_or_else(|| service.failed(answer.message()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_challenge_is_that_of_the_rfcs_example() {
        let [(_, challenge), _] = super::challenge("dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk");
        assert_eq!(challenge, "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM");
    }
}
