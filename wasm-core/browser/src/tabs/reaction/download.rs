//! Finds out which files an action downloaded, and gets copies. No extension can read the download itself.
//!
//! Three witnesses each know a part. The page has the files that it made, and the names that its links
//! give. `traffic` has the servers' answers, but in Chromium not those to links with `download`. The debugger
//! names every download, and says nothing of how it was asked for.

use std::cell::{Cell, RefCell};

use base64::{Engine, prelude::BASE64_STANDARD};
use gannet_llm::Blob;
use gannet_protocol::{
    address::is_web,
    download::{Content, Download, Head, MAX_DOWNLOAD_BYTES, Missing, name_in},
    tab::TabId,
};
use serde::Deserialize;
use url::Url;
use wasm_bindgen::JsValue;

use super::{tee::Tee, traffic};
use crate::{
    api,
    tabs::{
        barrier::Fetched,
        clock::{Stopwatch, within},
        hands::Hands,
        script::Frame,
        strip,
    },
};

/// What has been heard of a tab's downloads since the last result.
#[derive(Default)]
pub struct Downloads {
    pub tee: Tee,
    made: RefCell<Vec<Download<Blob>>>,
    /// Links with `download` that lead to a server.
    linked: RefCell<Vec<Named>>,
    begun: RefCell<Vec<Named>>,
    /// How many of the files that the page made the debugger has yet to name.
    unconfirmed: Cell<usize>,
    last_link: Cell<Option<Stopwatch>>,
}

#[derive(Debug, Deserialize)]
pub struct Named {
    /// For a file that the page made, only what `Downloads.read` finds it by.
    url: Url,
    #[serde(alias = "suggestedFilename")]
    name: String,
}

#[derive(Deserialize)]
#[serde(tag = "is", rename_all = "camelCase")]
enum Made {
    Read { r#type: String, base64: String },
    TooLarge,
    Gone,
}

const MOST_DOWNLOADS: usize = 8;
const ANSWER_PATIENCE_MS: u32 = 10_000;
const FETCH_LIMIT_MS: u32 = 60_000;

impl Downloads {
    pub fn hear_debugger(&self, tab: TabId, method: &str, details: &JsValue) {
        match method {
            "Page.downloadWillBegin" => self.begun.borrow_mut().extend(api::from_js(details.clone())),
            "Fetch.requestPaused" => self.tee.hear_paused(tab, details.clone()),
            _ => {}
        }
    }

    /// Whether a link has asked a server for a file, which has yet to answer.
    pub fn awaits_answer(&self, tab: TabId) -> bool {
        self.last_link.get().is_some_and(|since| since.elapsed() < ANSWER_PATIENCE_MS)
            && self.begun.borrow().is_empty()
            && !traffic::has_answer(tab, |_| true)
    }

    pub fn any(&self, tab: TabId) -> bool {
        let is_heard = !(self.made.borrow().is_empty() && self.begun.borrow().is_empty());
        is_heard || self.last_link.get().is_some() || traffic::has_answer(tab, traffic::Answer::is_file)
    }

    /// The files from servers. It works for a tab that has closed, too.
    pub fn take_served(&self, tab: TabId) -> Vec<Download<Blob>> {
        self.last_link.take();
        let mut linked = self.linked.take();
        let mut begun: Vec<Named> = self.begun.borrow_mut().extract_if(.., |named| is_web(&named.url)).collect();
        let take = |all: &mut Vec<Named>, url: &Url| Some(all.remove(all.iter().position(|it| it.url == *url)?).name);
        let mut downloads = Vec::new();
        for answer in traffic::take_answers(tab) {
            let by_browser = take(&mut begun, &answer.url);
            // After a redirect, the link's address is not the answer's.
            let by_link = take(&mut linked, &answer.url).or_else(|| linked.pop().map(|link| link.name));
            if !answer.is_file() && !(answer.has_body() && (by_browser.is_some() || by_link.is_some())) {
                continue;
            }
            let name = by_browser.or(answer.head.name()).or(by_link.filter(|name| !name.is_empty()));
            let otherwise = if answer.is_get { Content::AtAddress } else { Content::Missing(Missing::Posted) };
            let content = self.tee.take(&answer.url).or(answer.head.obstacle().map(Content::Missing));
            let name = name.unwrap_or_else(|| name_in(&answer.url));
            downloads.push(Download { name, from: answer.url, content: content.unwrap_or(otherwise) });
        }
        for Named { url, name } in if begun.is_empty() && downloads.is_empty() { linked } else { begun } {
            let content = self.tee.take(&url).unwrap_or(Content::AtAddress);
            downloads.push(Download { name: if name.is_empty() { name_in(&url) } else { name }, from: url, content });
        }
        downloads
    }
}

impl Hands<'_> {
    /// Takes note of a download that a page has announced.
    pub async fn hear_download(&self, frame: Frame, named: Named) {
        let downloads = &self.session.downloads;
        if downloads.made.borrow().len() + downloads.linked.borrow().len() >= MOST_DOWNLOADS {
            return;
        }
        if is_web(&named.url) {
            downloads.linked.borrow_mut().push(named);
            downloads.last_link.set(Some(Stopwatch::start()));
        } else if let Some(download) = self.made_in(frame, named).await {
            downloads.made.borrow_mut().push(download);
        }
    }

    pub(super) async fn take_downloads(&self) -> Vec<Download<Blob>> {
        let (tab, heard) = (self.session.tab, &self.session.downloads);
        let mut downloads = heard.take_served(tab);
        let (made, begun) = (heard.made.take(), heard.begun.take());
        // The debugger may name a file only after the result that told of it.
        let told = heard.unconfirmed.get() + made.len();
        heard.unconfirmed.set(told.saturating_sub(begun.len()));
        // The page announces no file that it navigates to, nor one from a frame that is not watched.
        for named in begun.into_iter().skip(told).take(MOST_DOWNLOADS) {
            downloads.extend(self.made_in(Frame::top(tab), named).await);
        }
        downloads.extend(made);
        downloads.truncate(MOST_DOWNLOADS);
        downloads
    }

    async fn made_in(&self, frame: Frame, Named { url, name }: Named) -> Option<Download<Blob>> {
        let content = match frame.call("Downloads.read", (&url, MAX_DOWNLOAD_BYTES)).await {
            Ok(Made::Read { r#type, base64 }) => match Head::of([("content-type", r#type.as_str())]).obstacle() {
                Some(obstacle) => Content::Missing(obstacle),
                None => Content::Held(Blob { media_type: r#type, base64 }),
            },
            Ok(Made::TooLarge) => Content::Missing(Missing::TooLarge),
            Ok(Made::Gone) | Err(_) => Content::Missing(Missing::Withheld),
        };
        // Whose it is goes by the frame, since a page can announce any address.
        let from = match frame.document.and_then(|document| self.atlas.place(frame.tab, document).ok()) {
            Some(place) => place.url,
            None => strip::get(frame.tab).await.ok()?.url.parse().ok()?,
        };
        Some(Download { name, from, content })
    }
}

/// Asks again for a file that the browser got with a GET.
pub async fn fetch(url: &Url) -> Result<Blob, Missing> {
    let fetched = Fetched::start(url, "no-store").await.filter(Fetched::is_ok).ok_or(Missing::Withheld)?;
    let head = fetched.head();
    if let Some(obstacle) = head.obstacle() {
        return Err(obstacle);
    }
    // Such as "This link has expired".
    if head.is_page() && !url.path().contains(".htm") {
        return Err(Missing::Withheld);
    }
    match within(FETCH_LIMIT_MS, fetched.bytes(MAX_DOWNLOAD_BYTES)).await {
        Some(Ok(Some(bytes))) => Ok(Blob { media_type: head.content_type, base64: BASE64_STANDARD.encode(bytes) }),
        Some(Ok(None)) => Err(Missing::TooLarge),
        Some(Err(_)) | None => Err(Missing::Withheld),
    }
}
