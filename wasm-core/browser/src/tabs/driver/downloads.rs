//! Collects the files that an action has downloaded.

use gannet_llm::Blob;
use gannet_protocol::{
    address::is_web,
    download::{Content, Download, Head, MAX_DOWNLOAD_BYTES, Missing},
};

use super::Driver;
use crate::{
    clock::Stopwatch,
    tabs::{
        chrome::tab_api,
        page::{
            frame::Frame,
            messages::{Made, NamedFile},
        },
    },
};

const MOST_DOWNLOADS: usize = 8;

impl Driver<'_> {
    /// Takes note of a download that a page has announced.
    pub async fn hear_download(&self, frame: Frame, named: NamedFile) {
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

    pub async fn take_downloads(&self) -> Vec<Download<Blob>> {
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

    async fn made_in(&self, frame: Frame, NamedFile { url, name }: NamedFile) -> Option<Download<Blob>> {
        let content = match frame.read_download(&url, MAX_DOWNLOAD_BYTES).await {
            Ok(Made::Read { r#type, base64 }) => match Head::of([("content-type", r#type.as_str())]).obstacle() {
                Some(obstacle) => Content::Missing(obstacle),
                None => Content::Held(Blob { media_type: r#type, base64 }),
            },
            Ok(Made::TooLarge) => Content::Missing(Missing::TooLarge),
            Ok(Made::Gone) | Err(_) => Content::Missing(Missing::Withheld),
        };
        // Whose it is goes by the frame, since a page can announce any address.
        let from = match frame.document.and_then(|document| self.frames.place(frame.tab, document).ok()) {
            Some(place) => place.url,
            None => tab_api::get(frame.tab).await.ok()?.url.parse().ok()?,
        };
        Some(Download { name, from, content })
    }
}
