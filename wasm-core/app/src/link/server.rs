//! The addresses of `gannet serve`, and the few plain requests that the Web UI makes to it.

use leptos::prelude::window;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{RequestInit, Response};

/// The agent's browser, as noVNC shows it.
pub const SCREEN: &str = "/vnc";
const SESSION: &str = "/session";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Admission {
    Granted,
    Refused,
    Unreachable,
}

pub fn socket_address() -> String {
    format!("{}/link", window().location().origin().unwrap_or_default().replacen("http", "ws", 1))
}

/// Whether this browser has given the secret before.
pub async fn admission() -> Admission {
    request(SESSION, None).await
}

pub async fn present(secret: &str) -> Admission {
    request(SESSION, Some(secret.trim())).await
}

/// Has the agent's browser write its cookies to disk.
pub async fn keep_logins() -> bool {
    request("/signed-in", Some("")).await == Admission::Granted
}

async fn request(path: &str, posted: Option<&str>) -> Admission {
    let options = RequestInit::new();
    if let Some(body) = posted {
        options.set_method("POST");
        options.set_body(&body.into());
    }
    let response = JsFuture::from(window().fetch_with_str_and_init(path, &options)).await;
    match response.map(|response| response.unchecked_into::<Response>().status()) {
        Ok(200..300) => Admission::Granted,
        Ok(401) => Admission::Refused,
        _ => Admission::Unreachable,
    }
}
