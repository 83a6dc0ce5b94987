//! Tabs that take no content script, or show a PDF.

use gannet_page::{Reading, reader::MAX_FILE_BYTES};
use gannet_protocol::{
    address::is_web,
    tab::{TabError, TabId},
};
use gannet_webext as api;
use serde::Deserialize;
use serde_json::json;
use url::Url;

use crate::{
    clock::within,
    file_reader,
    tabs::chrome::{tab_api, user_fetch::UserFetch},
};

#[derive(Debug)]
pub enum Inaccessible {
    Pdf(Url),
    /// The browser's error page for this address.
    Failure(Url),
    Other(TabError),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FrameState {
    /// Only Chromium says.
    error_occurred: Option<bool>,
}

const BODY_LIMIT_MS: u32 = 120_000;

impl Inaccessible {
    /// Finds out why a script could not be put into a tab.
    pub async fn of(tab: TabId) -> Self {
        let url = match tab_api::get(tab).await {
            Ok(tab) if tab.has_crashed() => return Self::Other(TabError::Crashed),
            Ok(tab) => Url::parse(&tab.url).ok().filter(is_web),
            Err(closed) => return Self::Other(closed),
        };
        let Some(url) = url else { return Self::Other(TabError::Restricted) };
        let site = format!("{}://{}/*", url.scheme(), url.host_str().unwrap_or_default());
        if let Ok(false) = api::call("permissions.contains", [json!({ "origins": [site] })]).await {
            return Self::Other(TabError::NoAccess);
        }
        let frame = api::call::<FrameState>("webNavigation.getFrame", [json!({ "tabId": tab, "frameId": 0 })]).await;
        if frame.is_ok_and(|frame| frame.error_occurred == Some(true)) {
            return Self::Failure(url);
        }
        // Firefox shuts extensions out of its PDF viewer and its error pages alike.
        match UserFetch::start(&url, "force-cache").await {
            Some(download) if download.is_pdf() => Self::Pdf(url),
            None if is_firefox_error_page(tab).await => Self::Failure(url),
            _ => Self::Other(TabError::Restricted),
        }
    }

    /// What can be read of the tab all the same.
    pub async fn read(self, password: Option<&str>) -> Result<Reading, TabError> {
        let Self::Pdf(url) = self else { return Err(self.into()) };
        let failure = |cause: &str| TabError::Unreadable { reason: format!("{cause}. Save it, and attach the file") };
        let download = UserFetch::start(&url, "force-cache").await.filter(UserFetch::is_ok);
        let download = download.ok_or_else(|| failure("the site does not give out the PDF a second time"))?;
        match within(BODY_LIMIT_MS, download.bytes(MAX_FILE_BYTES)).await {
            Some(Ok(Some(bytes))) => {
                file_reader::read(bytes, download.content_type().as_deref(), Some(url), password).await
            }
            Some(Ok(None)) => Err(TabError::Unreadable {
                reason: format!("the PDF is larger than {} MB. Read a shorter file", MAX_FILE_BYTES >> 20),
            }),
            Some(Err(_)) | None => Err(failure("the PDF did not arrive whole")),
        }
    }
}

impl From<Inaccessible> for TabError {
    fn from(cause: Inaccessible) -> Self {
        match cause {
            Inaccessible::Pdf(_) => {
                Self::Unreadable { reason: "the tab shows a PDF, which has no controls. Use `read_page`".to_owned() }
            }
            Inaccessible::Failure(url) => Self::NotLoaded { url: url.into() },
            Inaccessible::Other(error) => error,
        }
    }
}

/// The sites that Firefox keeps extensions off cannot be fetched either, but they have their icons.
async fn is_firefox_error_page(tab: TabId) -> bool {
    let icon = tab_api::get(tab).await.ok().and_then(|tab| tab.fav_icon_url).unwrap_or_default();
    api::lookup("debugger").is_undefined() && !icon.starts_with("http") && !icon.starts_with("data:")
}
