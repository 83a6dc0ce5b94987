//! Gathers a page's main list over its pages: by plain fetches while it has links, and otherwise in the browser.

use gannet_page::{
    capture::Purpose,
    records::{Gathering, Listing, Next},
};
use gannet_protocol::web::{List, WebError, WebSettings};
use url::Url;

use super::{
    Progress, Render, Web,
    browser::Screen,
    fetch::{self, PAGE},
    guard::Guard,
    linked, off_thread,
    read::wants_browser,
};

impl Web {
    /// A later page that fails takes none of the earlier rows with it.
    pub async fn list(
        &self,
        url: &Url,
        pages: usize,
        settings: &WebSettings,
        render: Render,
        progress: Progress<'_>,
    ) -> Result<List, WebError> {
        let mut fetched = Gathering::new(pages);
        let ending = if render == Render::Always { Ok(false) } else { fetch_pages(url, settings, &mut fetched).await };
        let needs_browser = ending.as_ref().map_or_else(wants_browser, |is_whole| !is_whole);
        let fetched = List::of(&fetched, ending.err());
        if !needs_browser || render == Render::Never {
            return fetched;
        }
        let mut rendered = Gathering::new(pages);
        let failure = self.render_pages(url, settings, &mut rendered, progress).await.err();
        match (fetched, List::of(&rendered, failure)) {
            (Ok(fetched), Ok(rendered)) if fetched.table.rows.len() > rendered.table.rows.len() => Ok(fetched),
            (Ok(fetched), Err(error)) => Ok(List { failure: Some(error.to_string()), ..fetched }),
            (_, rendered) => rendered,
        }
    }

    async fn render_pages(
        &self,
        url: &Url,
        settings: &WebSettings,
        gathering: &mut Gathering,
        progress: Progress<'_>,
    ) -> Result<(), WebError> {
        let (mut tab, mut has_moved) = (self.visit(url, settings, Screen::Laptop, progress).await?, true);
        loop {
            let (document, shape) = (tab.document(Purpose::Read).await?, gathering.shape().clone());
            has_moved = match gathering.add(off_thread(move || Ok(Listing::of(&document, &shape))).await?, has_moved) {
                Next::Open(next) => {
                    // Its turn at the browser is given back first.
                    drop(tab);
                    tab = self.visit(&next, settings, Screen::Laptop, progress).await?;
                    true
                }
                Next::Press(label) => tab.ask_for_more(Some(&label)).await?,
                Next::Scroll => tab.ask_for_more(None).await?,
                Next::Stop => return Ok(()),
            };
        }
    }
}

/// Returns whether that was all there is to get, with no scripts left to ask.
async fn fetch_pages(url: &Url, settings: &WebSettings, gathering: &mut Gathering) -> Result<bool, WebError> {
    let (mut url, mut guard) = (url.clone(), Guard::of(settings));
    loop {
        let page = fetch::fetch(&url, &guard, PAGE).await?;
        let parsed = linked::read(&page, settings, Some(gathering.shape().clone())).await?;
        let is_shell = gathering.is_empty() && (parsed.reading.is_shell() || parsed.listing.is_none());
        let is_framed = gathering.is_empty() && parsed.lacks_frames;
        match gathering.add(parsed.listing, true) {
            Next::Open(next) => (url, guard) = (next, guard.after(&page.url)),
            Next::Press(_) => return Ok(false),
            next => return Ok(!is_framed && (!page.has_scripts() || (next == Next::Stop && !is_shell))),
        }
    }
}
