//! A WebDriver session, and which page it is pointed at.

use std::cell::RefCell;

use anyhow::Result;
use fantoccini::{
    Client, ClientBuilder,
    wd::{WebDriverCompatibleCommand, WindowHandle},
};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use url::Url;

use super::Panel;
use crate::PATIENCE;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Place {
    Tab(WindowHandle),
    ChromiumPanel(WindowHandle),
    /// These have no handle, and are reached from the browser's own window.
    FirefoxPanel(Panel),
}

pub(super) struct Session {
    pub client: Client,
    first_tab: WindowHandle,
    /// The tab that the test used last.
    front: RefCell<Place>,
    current: RefCell<Place>,
}

impl Session {
    /// `options` are the capabilities that belong to this browser.
    pub async fn start(port: u16, name: &str, options: Value) -> Result<Self> {
        let patience = PATIENCE.as_millis();
        let capabilities = [
            (name.into(), options),
            ("unhandledPromptBehavior".into(), json!("ignore")),
            ("timeouts".into(), json!({"script": patience, "pageLoad": patience})),
        ];
        let mut builder = ClientBuilder::new(HttpConnector::new());
        let client = builder
            .capabilities(capabilities.into_iter().collect())
            .connect(&format!("http://127.0.0.1:{port}"))
            .await?;
        let first_tab = client.window().await?;
        let place = RefCell::new(Place::Tab(first_tab.clone()));
        Ok(Self { client, first_tab, front: place.clone(), current: place })
    }

    pub fn first_tab(&self) -> Place {
        Place::Tab(self.first_tab.clone())
    }

    pub fn front(&self) -> Place {
        self.front.borrow().clone()
    }

    pub async fn new_tab(&self) -> Result<WindowHandle> {
        Ok(self.enter(&self.front()).await?.new_window(true).await?.handle)
    }

    /// Entering a tab brings it to the front, so this does nothing where it can.
    pub async fn enter(&self, place: &Place) -> Result<&Client> {
        let left = self.current.borrow().clone();
        match (&left, place) {
            _ if left == *place => {}
            (_, Place::FirefoxPanel(_)) => drop(self.post("moz/context", json!({"context": "chrome"})).await?),
            (_, Place::Tab(handle) | Place::ChromiumPanel(handle)) => {
                if let Place::FirefoxPanel(_) = left {
                    self.post("moz/context", json!({"context": "content"})).await?;
                }
                self.client.switch_to_window(handle.clone()).await?;
            }
        }
        if let Place::Tab(_) = place {
            self.front.replace(place.clone());
        }
        self.current.replace(place.clone());
        Ok(&self.client)
    }

    /// A command that only one driver has.
    pub async fn post(&self, path: &'static str, body: Value) -> Result<Value> {
        Ok(self.client.issue_cmd(VendorCommand { path, body }).await?)
    }

    pub async fn quit(self) -> Result<()> {
        Ok(self.client.close().await?)
    }
}

#[derive(Debug)]
struct VendorCommand {
    path: &'static str,
    body: Value,
}

impl WebDriverCompatibleCommand for VendorCommand {
    fn endpoint(&self, base: &Url, session: Option<&str>) -> Result<Url, url::ParseError> {
        base.join(&format!("session/{}/{}", session.unwrap_or_default(), self.path))
    }

    fn method_and_body(&self, _: &Url) -> (http::Method, Option<String>) {
        (http::Method::POST, Some(self.body.to_string()))
    }
}
