//! What the two ports serve.

use std::{
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use axum::{
    Router,
    extract::{
        self, Request, State, WebSocketUpgrade,
        ws::{Message, WebSocket},
    },
    http::{HeaderName, HeaderValue, StatusCode, header},
    middleware::{Next, from_fn, from_fn_with_state},
    response::{Html, IntoResponse, Redirect, Response},
    routing::{get, post},
};
use futures::{StreamExt, stream::FuturesUnordered};
use gannet_protocol::{
    link::{Event, WEB_UI_PATH},
    relay::{self, Notice},
};
use tokio::sync::{broadcast, watch};

use super::{
    access::{self, Secret},
    screen::NOVNC,
    stack::Live,
};
use crate::relay::{Engine, RelayError};

/// The Web UI, within the extension's folder.
pub const PAGE: &str = "pages/web.html";

const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' data: blob:; connect-src 'self' blob:; object-src 'none'; base-uri 'self'; frame-ancestors 'self'";

const SCRIPT: [(HeaderName, &str); 1] = [(header::CONTENT_TYPE, "text/javascript")];

pub struct Site {
    pub secret: Secret,
    pub extension: PathBuf,
    pub live: watch::Receiver<Option<Live>>,
}

type Shared = State<Arc<Site>>;
type Served = Result<Response, StatusCode>;

pub fn web_ui(site: Arc<Site>) -> Router {
    let private = Router::new().route("/link", get(link)).route("/signed-in", post(signed_in));
    // The interface's own files are no secret, and they are what asks for it.
    let public = Router::new()
        .route("/", get(Redirect::to(&format!("{WEB_UI_PATH}{PAGE}"))))
        .route(&format!("{WEB_UI_PATH}{{*file}}"), get(interface))
        .route("/health", get(health));
    with_viewer(site, private, public)
}

pub fn bare_vnc(site: Arc<Site>) -> Router {
    let public = Router::new()
        .route("/", get(Html(include_str!("secret.html"))))
        .route("/secret.js", get((SCRIPT, include_str!("secret.js"))))
        .route("/vnc.html", get(Redirect::to("/")));
    with_viewer(site, Router::new(), public)
}

fn with_viewer(site: Arc<Site>, private: Router<Arc<Site>>, public: Router<Arc<Site>>) -> Router {
    let page = "/novnc/vnc.html?autoconnect=1&reconnect=1&reconnect_delay=1000&resize=scale&path=screen";
    let novnc = async |extract::Path(name): extract::Path<PathBuf>| file(NOVNC.as_ref(), &name).await;
    private
        .route("/session", get(StatusCode::NO_CONTENT))
        .route("/screen", get(screen))
        // Newer releases of noVNC take the path as relative to their page.
        .route("/novnc/screen", get(screen))
        .route_layer(from_fn_with_state(site.clone(), require_secret))
        .route("/vnc", get(Redirect::to(page)))
        .route("/novnc/{*file}", get(novnc))
        .route("/novnc/vnc.html", get(viewer_page))
        .route("/novnc/viewer.js", get((SCRIPT, include_str!("viewer.js"))))
        .merge(public)
        .layer(from_fn(require_own_request))
        .with_state(site)
}

async fn require_own_request(request: Request, next: Next) -> Response {
    if !access::is_own_request(request.headers()) {
        return (StatusCode::FORBIDDEN, "Open Gannet as http://localhost, through an SSH tunnel if need be.")
            .into_response();
    }
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    response
}

async fn require_secret(State(site): Shared, request: Request, next: Next) -> Served {
    if site.secret.admits(request.uri()) { Ok(next.run(request).await) } else { Err(StatusCode::UNAUTHORIZED) }
}

async fn health(State(site): Shared) -> Result<&'static str, StatusCode> {
    site.with_live(|_| "ok")
}

async fn signed_in(State(site): Shared) -> Result<StatusCode, StatusCode> {
    site.with_live(|live| live.logins.clone())?.save().await.map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?;
    Ok(StatusCode::NO_CONTENT)
}

async fn viewer_page() -> Result<Html<String>, StatusCode> {
    let page = tokio::fs::read_to_string(Path::new(NOVNC).join("vnc.html")).await.map_err(|_| StatusCode::NOT_FOUND)?;
    Ok(Html(page.replacen("<head>", r#"<head><script type="module" src="viewer.js"></script>"#, 1)))
}

async fn screen(State(site): Shared, upgrade: WebSocketUpgrade) -> Served {
    let display = site.with_live(|live| live.display.clone())?;
    Ok(upgrade.protocols(["binary"]).on_upgrade(async |viewer| drop(display.show(viewer).await)))
}

async fn link(State(site): Shared, upgrade: WebSocketUpgrade) -> Served {
    let (engine, events) = site.with_live(|live| (live.engine.clone(), live.events.resubscribe()))?;
    let upgrade = upgrade.max_message_size(256 << 20).max_frame_size(256 << 20);
    Ok(upgrade.on_upgrade(async move |page| _ = converse(page, &engine, events).await))
}

/// Ends when the page or the engine goes. The page then connects again.
async fn converse(mut page: WebSocket, engine: &Engine, mut events: broadcast::Receiver<Event>) -> Option<()> {
    let mut calls = FuturesUnordered::new();
    page.send(Message::text(serde_json::to_string(&Notice::Ready).ok()?)).await.ok()?;
    loop {
        let notice = tokio::select! {
            biased;
            event = events.recv() => Notice::Event { event: event.ok()? },
            Some(notice) = calls.next() => notice?,
            message = page.recv() => {
                if let Message::Text(text) = message?.ok()? {
                    calls.push(respond(engine, serde_json::from_str(&text).ok()?));
                }
                continue;
            }
        };
        page.send(Message::text(serde_json::to_string(&notice).ok()?)).await.ok()?;
    }
}

async fn respond(engine: &Engine, relay::Request { id, command }: relay::Request) -> Option<Notice> {
    match engine.call(command).await {
        Ok(response) => Some(Notice::Responded { id, responded: Ok(response) }),
        Err(RelayError::Problem(problem)) => Some(Notice::Responded { id, responded: Err(problem) }),
        Err(_) => None,
    }
}

async fn interface(State(site): Shared, extract::Path(name): extract::Path<PathBuf>) -> Served {
    file(&site.extension, &name).await
}

async fn file(root: &Path, name: &Path) -> Served {
    if !name.components().all(|part| matches!(part, Component::Normal(_))) {
        return Err(StatusCode::NOT_FOUND);
    }
    let media_type = match name.extension().and_then(|extension| extension.to_str()).unwrap_or_default() {
        "css" => "text/css; charset=utf-8",
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "json" => "application/json",
        "png" => "image/png",
        "svg" => "image/svg+xml",
        "wasm" => "application/wasm",
        _ => "application/octet-stream",
    };
    let content = tokio::fs::read(root.join(name)).await.map_err(|_| StatusCode::NOT_FOUND)?;
    Ok(([(header::CONTENT_TYPE, media_type)], content).into_response())
}

impl Site {
    fn with_live<T>(&self, take: impl FnOnce(&Live) -> T) -> Result<T, StatusCode> {
        self.live.borrow().as_ref().map(take).ok_or(StatusCode::SERVICE_UNAVAILABLE)
    }
}
