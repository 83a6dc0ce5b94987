//! Web servers on loopback that remember what they received.

use std::{
    collections::HashMap,
    fs,
    net::TcpListener,
    path::PathBuf,
    sync::{Arc, Mutex},
    thread,
};

use anyhow::Result;
use axum::{
    Extension, Router,
    body::{Body, Bytes, to_bytes},
    extract::Request,
    http::{HeaderMap, StatusCode, header::CONTENT_TYPE},
    middleware::{Next, from_fn},
    response::{IntoResponse, Response},
    serve::ListenerExt,
};
use serde_json::Value;
use tokio::sync::oneshot;

use crate::eventually;

/// Each runs on a thread of its own, so a test that blocks does not hold it up.
pub struct Site {
    port: u16,
    log: Arc<Mutex<Log>>,
    _running: oneshot::Sender<()>,
}

#[derive(Debug, Clone)]
pub struct Visit {
    pub method: String,
    pub path: String,
    pub query: String,
    pub headers: HeaderMap,
    pub body: Bytes,
}

#[derive(Default)]
struct Log {
    connections: usize,
    visits: Vec<Visit>,
}

impl Site {
    /// Serves each text at its path: as HTML, unless the path's ending says otherwise.
    pub fn pages<P: Into<String>, T: Into<String>>(pages: impl IntoIterator<Item = (P, T)>) -> Result<Self> {
        let pages: HashMap<String, String> = pages.into_iter().map(|(path, text)| (path.into(), text.into())).collect();
        Self::answering(move |visit| file(&visit.path, pages.get(&visit.path).map(|text| text.clone().into())))
    }

    /// Serves the files of a folder, such as `project("tests/sites/shop")`.
    pub fn folder(folder: PathBuf) -> Result<Self> {
        Self::answering(move |visit| {
            let index = if visit.path.ends_with('/') { "index.html" } else { "" };
            let path = format!(".{}{index}", visit.path);
            file(&path, (!path.contains("..")).then(|| fs::read(folder.join(&path)).ok()).flatten())
        })
    }

    pub fn answering<R>(answer: impl Fn(&Visit) -> R + Send + Sync + 'static) -> Result<Self>
    where
        R: IntoResponse + 'static,
    {
        let answer = Arc::new(answer);
        Self::routing(
            Router::new().fallback(async move |Extension(visit): Extension<Visit>| answer(&visit).into_response()),
        )
    }

    pub fn routing(router: Router) -> Result<Self> {
        let log = Arc::new(Mutex::new(Log::default()));
        let (visits, connections) = (log.clone(), log.clone());
        let router = router.layer(from_fn(move |request, next| record(visits.clone(), request, next)));
        let listener = TcpListener::bind("127.0.0.1:0")?;
        listener.set_nonblocking(true)?;
        let port = listener.local_addr()?.port();
        let (running, dropped) = oneshot::channel();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        thread::spawn(move || {
            runtime.block_on(async {
                let listener = tokio::net::TcpListener::from_std(listener).expect("the listener does not block");
                let listener = listener.tap_io(move |_| connections.lock().unwrap().connections += 1);
                tokio::spawn(axum::serve(listener, router).into_future());
                dropped.await.ok();
            });
        });
        Ok(Self { port, log, _running: running })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// `127.0.0.1:PORT`, as `--local` takes it.
    pub fn address(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }

    pub fn url(&self, path: &str) -> String {
        self.url_at("127.0.0.1", path)
    }

    /// The same server as another site: `localhost`, or in a [`crate::Browser`] also `a.test` and `b.test`.
    pub fn url_at(&self, host: &str, path: &str) -> String {
        format!("http://{host}:{}{path}", self.port)
    }

    pub fn visits(&self) -> Vec<Visit> {
        self.log.lock().unwrap().visits.clone()
    }

    /// Counts also those that never sent a request.
    pub fn connections(&self) -> usize {
        self.log.lock().unwrap().connections
    }

    /// Waits for the first visit to this path.
    pub async fn visited(&self, path: &str) -> Result<Visit> {
        eventually(&format!("a visit to {path}"), async || {
            Ok(self.visits().into_iter().find(|visit| visit.path == path))
        })
        .await
    }
}

impl Visit {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The value of a parameter in the query.
    pub fn parameter(&self, name: &str) -> Option<String> {
        url::form_urlencoded::parse(self.query.as_bytes()).find(|(key, _)| key == name).map(|(_, value)| value.into())
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into()
    }

    /// Null if the body is not JSON.
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }
}

async fn record(log: Arc<Mutex<Log>>, request: Request, next: Next) -> Response {
    let (mut head, body) = request.into_parts();
    let body = to_bytes(body, usize::MAX).await.unwrap_or_default();
    let visit = Visit {
        method: head.method.to_string(),
        path: head.uri.path().into(),
        query: head.uri.query().unwrap_or_default().into(),
        headers: head.headers.clone(),
        body: body.clone(),
    };
    log.lock().unwrap().visits.push(visit.clone());
    head.extensions.insert(visit);
    next.run(Request::from_parts(head, Body::from(body))).await
}

fn file(path: &str, content: Option<Vec<u8>>) -> Response {
    let media_type = match path.rsplit('.').next().unwrap_or_default() {
        "css" => "text/css",
        "js" | "mjs" => "text/javascript",
        "json" => "application/json",
        "pdf" => "application/pdf",
        "png" => "image/png",
        "svg" => "image/svg+xml",
        "txt" => "text/plain; charset=utf-8",
        _ => "text/html; charset=utf-8",
    };
    content.map(|content| ([(CONTENT_TYPE, media_type)], content)).ok_or(StatusCode::NOT_FOUND).into_response()
}
