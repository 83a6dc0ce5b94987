//! Calls into the content scripts, which are put into a document when it is first needed.

use gannet_protocol::tab::{TabError, TabId};
use gannet_webext::{self as api, ApiError};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wasm_bindgen::JsValue;

use super::{
    line::{HearAhead, Line},
    messages::Identity,
};
use crate::{clock::within, tabs::chrome::FrameId};

/// A frame of a tab.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Frame {
    pub tab: TabId,
    pub id: FrameId,
    /// When set, calls are stale once the frame shows any other document.
    pub document: Option<u32>,
}

/// Those that read are under half of all, and a page takes them that much sooner.
#[derive(Clone, Copy)]
pub enum Scripts {
    Reading,
    All,
}

const TIME_LIMIT_MS: u32 = 20_000;

impl Scripts {
    fn with(script: &str) -> Self {
        if matches!(script, "Reading" | "Frames") { Self::Reading } else { Self::All }
    }

    fn files(self) -> &'static [&'static str] {
        match self {
            Self::Reading => &["/content/reading.js"],
            Self::All => &["/content/reading.js", "/content/acting.js"],
        }
    }
}

impl Frame {
    pub fn top(tab: TabId) -> Self {
        Self { tab, id: 0, document: None }
    }

    pub fn is_top(self) -> bool {
        self.id == 0
    }

    /// Tied to the document that it is known to show, with no need to ask. Only Chromium has those.
    pub fn connected(self) -> Option<Self> {
        Line::document_in(self.tab, self.id).map(|document| Self { document: Some(document), ..self })
    }

    /// For `calls`, which gives each function its types.
    pub(super) async fn call<T: DeserializeOwned>(
        self,
        script: &'static str,
        method: &'static str,
        arguments: Value,
        hear_ahead: Option<HearAhead<'_>>,
    ) -> Result<T, TabError> {
        tracing::debug!(script, method, "page call");
        let message = json!({
            "script": script, "method": method, "args": arguments,
            "document": self.document, "hearsAhead": hear_ahead.is_some(),
        });
        let exchange = self.exchange(&message, Scripts::with(script), hear_ahead);
        // Every action awaits many of these, and an unoptimised build copies a future onto the stack at each.
        let reply = Box::pin(within(TIME_LIMIT_MS, exchange)).await.ok_or(TabError::Unresponsive)??;
        api::from_js(reply).or(Err(TabError::Stale))
    }

    /// Apart from `call`, so that it is compiled once and not for each type of reply.
    async fn exchange(
        self,
        message: &Value,
        scripts: Scripts,
        hear_ahead: Option<HearAhead<'_>>,
    ) -> Result<JsValue, TabError> {
        match self.send(message, hear_ahead).await {
            None if self.document.is_some() => return Err(TabError::Stale),
            reply if let Some(outcome) = reply.as_ref().and_then(outcome) => return outcome,
            _ => {}
        }
        let injected = self.inject(scripts.files(), "ISOLATED").await;
        let reply = self.send(message, hear_ahead).await;
        reply.as_ref().and_then(outcome).unwrap_or_else(|| injected.and(Err(TabError::Stale)))
    }

    /// `None` if no script is there to answer.
    async fn send(self, message: &Value, hear_ahead: Option<HearAhead<'_>>) -> Option<JsValue> {
        // Only Chromium is known to close the port of a page that it keeps for going back to.
        match self.document.filter(|_| api::has_debugger()) {
            Some(document) => Line::to(self.tab, self.id, document)?.ask(message, hear_ahead).await,
            None => {
                let sent = api::start("tabs.sendMessage", (self.tab, message, json!({ "frameId": self.id }))).ok()?;
                api::settled(sent).await.ok()
            }
        }
    }

    /// For a document that is new, and would be asked in vain whether it has them. They say what it is.
    pub(super) async fn inject_scripts(self, scripts: Scripts) -> Result<Identity, TabError> {
        let results =
            within(TIME_LIMIT_MS, self.inject(scripts.files(), "ISOLATED")).await.ok_or(TabError::Unresponsive)??;
        api::from_js(api::field(&api::field(&results, "0"), "result")).or(Err(TabError::Stale))
    }

    /// Puts the hooks among the page's own scripts.
    pub async fn inject_hooks(self) -> Result<(), TabError> {
        within(TIME_LIMIT_MS, self.inject(&["/content/hooks.js"], "MAIN"))
            .await
            .ok_or(TabError::Unresponsive)?
            .map(drop)
    }

    async fn inject(self, files: &[&str], world: &str) -> Result<JsValue, TabError> {
        // Without `injectImmediately`, Chromium waits for ever on a lazy frame that is off the screen.
        let target = json!({ "tabId": self.tab, "frameIds": [self.id] });
        let injection = json!({ "target": target, "files": files, "world": world, "injectImmediately": true });
        let started = api::start("scripting.executeScript", [injection]).map_err(refusal)?;
        api::settled(started).await.map_err(refusal)
    }
}

/// `None` if the page lacks the script that was called.
fn outcome(reply: &JsValue) -> Option<Result<JsValue, TabError>> {
    match api::field(reply, "Ok") {
        value if value.is_undefined() => api::from_js(api::field(reply, "Err")).ok().map(Err),
        value => Some(Ok(value)),
    }
}

/// Browsers give their reasons only in words.
fn refusal(ApiError(reason): ApiError) -> TabError {
    let says = |words: &[&str]| words.iter().any(|word| reason.contains(word));
    if says(&["No tab with id", "Invalid tab ID"]) {
        TabError::Closed
    } else if says(&["No frame with id", "was removed", "Invalid frame ID"]) {
        TabError::Stale
    } else {
        TabError::Restricted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_is_known_by_either_browsers_words() {
        let reasons = ["No tab with id: 4.", "Invalid frame ID: 9", "Missing host permission for the tab"];
        let errors = reasons.map(|reason| refusal(ApiError(reason.into())));
        assert_eq!(errors, [TabError::Closed, TabError::Stale, TabError::Restricted]);
    }
}
