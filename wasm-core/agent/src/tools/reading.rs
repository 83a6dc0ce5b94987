//! Reads pages, tabs and files, each once for an answer.

mod downloads;
mod scans;

use std::sync::Arc;

use gannet_protocol::{
    call::{Excerpt, Page},
    journal::{Answer, Card, ModelInput, Record, Stored},
    link::File,
    tab::{Tab, TabError},
    web::WebError,
};
use url::Url;

use super::{ToolError, Tools};
use crate::{
    policy::{Refusal, site_of},
    web_tools::{LoadedPage, WebTools},
    world::{Tabs, World},
};

impl<W: World> Tools<W> {
    pub async fn read(&self, page: Page, excerpt: &Excerpt) -> Result<ModelInput, ToolError> {
        if self.is_task() && matches!((&page, excerpt), (Page::Tab(_), Excerpt::Part(1))) {
            self.forget_tab_readings();
        }
        self.excerpt(&*self.load(page).await?, excerpt).await
    }

    pub(super) async fn extract(&self, query: String) -> Result<ModelInput, ToolError> {
        self.forget_tab_readings();
        self.read(Page::Tab(None), &Excerpt::Find(query)).await
    }

    pub async fn load(&self, page: Page) -> Result<Arc<LoadedPage>, ToolError> {
        let page = match page {
            Page::Tab(id) => Page::Tab(Some(self.known_tab(id)?.id)),
            page => page,
        };
        self.web_tools.page(page.clone(), Box::pin(self.unlock(page))).await
    }

    pub async fn excerpt(&self, loaded: &LoadedPage, excerpt: &Excerpt) -> Result<ModelInput, ToolError> {
        if self.offer.vision && !loaded.reading.scans.is_empty() {
            return Box::pin(self.excerpt_with_scans(loaded, excerpt)).await;
        }
        self.excerpt_of_text(loaded, excerpt)
    }

    fn excerpt_of_text(&self, loaded: &LoadedPage, excerpt: &Excerpt) -> Result<ModelInput, ToolError> {
        self.web_tools.excerpt(loaded, excerpt, self.room.get().for_part(), self.fence())
    }

    /// After anything that may have changed a tab.
    pub(super) fn forget_tab_readings(&self) {
        self.web_tools.forget(|page| matches!(page, Page::Tab(_)));
    }

    /// Asks the user for a PDF's password until it fits, or they give up.
    async fn unlock(&self, page: Page) -> Result<LoadedPage, ToolError> {
        let mut password = None;
        loop {
            let locked = match self.load_afresh(page.clone(), password.as_deref()).await {
                Err(locked @ (ToolError::Tab(TabError::Locked) | ToolError::Web(WebError::Locked))) => locked,
                loaded => return loaded,
            };
            match self.gate.ask(Card::Password { file: self.name_page(&page), was_wrong: password.is_some() }).await? {
                Answer::Text(given) => password = Some(given),
                _ => return Err(locked),
            }
        }
    }

    async fn load_afresh(&self, page: Page, password: Option<&str>) -> Result<LoadedPage, ToolError> {
        match page {
            Page::Url(url) => {
                self.fetch(url, async |host, url| WebTools::fetch(&host.with_password(password), url).await).await
            }
            Page::Tab(id) => self.read_tab(self.known_tab(id)?, password).await,
            Page::File(name) if self.attachment(&name).is_none() => {
                self.read_download(self.download(&name).ok_or(ToolError::NoSuchDownload)?, password).await
            }
            Page::File(name) => {
                let mut reading = self.world.tabs().read_file(&self.file(&name).await?, password).await?;
                reading.title = name;
                Ok(LoadedPage { reading, private_to: Vec::new() })
            }
        }
    }

    fn attachment(&self, name: &str) -> Option<Stored> {
        self.chat.read(|records| {
            let mut files = records.messages().rev().flat_map(|message| &message.files);
            files.find(|file| file.name.eq_ignore_ascii_case(name.trim())).cloned()
        })
    }

    /// An attached file. A download is never one, so that no site's file can be uploaded to another.
    pub(super) async fn file(&self, name: &str) -> Result<File, ToolError> {
        let stored = self.attachment(name).ok_or(ToolError::NoSuchFile)?;
        Ok(File { content: self.chat.blob(&stored).await?, name: stored.name })
    }

    /// A known tab as it is now, once the policy has cleared the page that it shows.
    pub(super) async fn enter_tab(&self, known: &Tab) -> Result<(Tab, Url), ToolError> {
        let tab = self.world.tabs().get(known.id).await?;
        let url = Url::parse(&tab.url).map_err(|_| Refusal::NotWeb)?;
        self.chat.secrets().note_address(&tab.url);
        self.gate.enter(&url).await?;
        Ok((tab, url))
    }

    async fn read_tab(&self, known: Tab, password: Option<&str>) -> Result<LoadedPage, ToolError> {
        let has_moved_on =
            !self.is_task() && !self.world.tabs().get(known.id).await.is_ok_and(|tab| tab.url == known.url);
        if let Some(kept) = has_moved_on.then(|| self.kept_page(&known)).flatten() {
            return Ok(kept);
        }
        // A page keeps its site for life, and the policy goes by that alone.
        let url = match self.world.tabs().last_address(known.id).filter(|url| self.gate.may_use(url)) {
            Some(url) => self.gate.enter(&url).await.map(|()| url)?,
            None => self.enter_tab(&known).await?.1,
        };
        let admission = self.gate.admission(&url);
        let reading = self.world.tabs().read(known.id, &|frame| admission.admit(frame), password).await?;
        reading.url.iter().for_each(|url| self.chat.secrets().note_address(url.as_str()));
        if reading.url.as_ref().is_some_and(|url| !admission.admit(url)) {
            return Err(TabError::Stale.into());
        }
        Ok(LoadedPage { reading, private_to: admission.sites() })
    }

    /// Follow-up questions are about the page that was read, even after the user has left it. So is "Retry".
    fn kept_page(&self, tab: &Tab) -> Option<LoadedPage> {
        let url = Url::parse(&tab.url).ok()?;
        let reading = self.chat.entries().iter().rev().find_map(|entry| match &entry.record {
            Record::Page(reading) if reading.url.as_ref() == Some(&url) => Some((**reading).clone()),
            _ => None,
        })?;
        Some(LoadedPage { reading, private_to: vec![site_of(&url)] })
    }
}
