//! The addresses of `gannet serve`, and the few plain requests that the Web UI makes to it.

use leptos::prelude::window;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{RequestInit, Response};

use crate::page;

/// The agent's browser, as noVNC shows it.
pub const SCREEN: &str = "/vnc";
const SESSION: &str = "/session";
/// Where the page keeps it, for noVNC too. Unlike a cookie, that is this port's alone.
const SECRET: &str = "secret";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Admission {
    Granted,
    Refused,
    Unreachable,
}

pub fn socket_address() -> String {
    let origin = window().location().origin().unwrap_or_default().replacen("http", "ws", 1);
    origin + &with_secret("/link", &page::recall(SECRET))
}

/// Whether this browser has given the secret before.
pub async fn admission() -> Admission {
    request("GET", SESSION, &page::recall(SECRET)).await
}

pub async fn present(secret: &str) -> Admission {
    let admission = request("GET", SESSION, secret.trim()).await;
    if admission == Admission::Granted {
        page::remember(SECRET, secret.trim());
    }
    admission
}

/// Has the agent's browser write its cookies to disk.
pub async fn keep_logins() -> bool {
    request("POST", "/signed-in", &page::recall(SECRET)).await == Admission::Granted
}

fn with_secret(path: &str, secret: &str) -> String {
    format!("{path}?secret={}", js_sys::encode_uri_component(secret))
}

async fn request(method: &str, path: &str, secret: &str) -> Admission {
    let options = RequestInit::new();
    options.set_method(method);
    let response = JsFuture::from(window().fetch_with_str_and_init(&with_secret(path, secret), &options)).await;
    match response.map(|response| response.unchecked_into::<Response>().status()) {
        Ok(200..300) => Admission::Granted,
        Ok(401) => Admission::Refused,
        _ => Admission::Unreachable,
    }
}
