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
    download::{Content, Download, MAX_DOWNLOAD_BYTES, Missing, name_in},
    tab::TabId,
};
use gannet_webext as api;
use url::Url;
use wasm_bindgen::JsValue;

use crate::{
    clock::{Stopwatch, within},
    tabs::{
        chrome::{download_copier::DownloadCopier, traffic, user_fetch::UserFetch},
        page::messages::NamedFile,
    },
};

/// What has been heard of a tab's downloads since the last result.
#[derive(Default)]
pub struct Downloads {
    pub copier: DownloadCopier,
    pub made: RefCell<Vec<Download<Blob>>>,
    /// Links with `download` that lead to a server.
    pub linked: RefCell<Vec<NamedFile>>,
    pub begun: RefCell<Vec<NamedFile>>,
    /// How many of the files that the page made the debugger has yet to name.
    pub unconfirmed: Cell<usize>,
    pub last_link: Cell<Option<Stopwatch>>,
}

const ANSWER_PATIENCE_MS: u32 = 10_000;
const FETCH_LIMIT_MS: u32 = 60_000;

impl Downloads {
    pub fn hear_debugger(&self, method: &str, details: &JsValue) {
        if method == "Page.downloadWillBegin" {
            self.begun.borrow_mut().extend(api::from_js(details.clone()));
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
        let mut begun: Vec<NamedFile> = self.begun.borrow_mut().extract_if(.., |named| is_web(&named.url)).collect();
        let take =
            |all: &mut Vec<NamedFile>, url: &Url| Some(all.remove(all.iter().position(|it| it.url == *url)?).name);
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
            let content = self.copier.take(&answer.url).or(answer.head.obstacle().map(Content::Missing));
            let name = name.unwrap_or_else(|| name_in(&answer.url));
            downloads.push(Download { name, from: answer.url, content: content.unwrap_or(otherwise) });
        }
        for NamedFile { url, name } in if begun.is_empty() && downloads.is_empty() { linked } else { begun } {
            let content = self.copier.take(&url).unwrap_or(Content::AtAddress);
            downloads.push(Download { name: if name.is_empty() { name_in(&url) } else { name }, from: url, content });
        }
        downloads
    }
}

/// Asks again for a file that the browser got with a GET.
pub async fn fetch(url: &Url) -> Result<Blob, Missing> {
    let fetched = UserFetch::start(url, "no-store").await.filter(UserFetch::is_ok).ok_or(Missing::Withheld)?;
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

#[cfg(test)]
mod tests {
    use super::*;

    fn named(url: &str, name: &str) -> NamedFile {
        NamedFile { url: url.parse().unwrap(), name: name.into() }
    }

    fn names(downloads: &Downloads) -> Vec<String> {
        downloads.take_served(1).into_iter().map(|download| download.name).collect()
    }

    #[test]
    fn a_file_is_told_once_under_the_name_that_the_browser_gave_it() {
        let downloads = Downloads::default();
        downloads.linked.replace(vec![named("https://a.test/export", "rows.csv")]);
        downloads
            .begun
            .replace(vec![named("https://a.test/export", "rows (1).csv"), named("blob:https://a.test/7", "made")]);
        assert_eq!(names(&downloads), ["rows (1).csv"]);
        assert!(names(&downloads).is_empty());
    }

    #[test]
    fn a_link_that_gives_no_name_has_that_of_its_address() {
        let downloads = Downloads::default();
        downloads.linked.replace(vec![named("https://a.test/files/march.pdf?v=2", "")]);
        assert_eq!(names(&downloads), ["march.pdf"]);
    }
}
