//! Reads pages, tabs and files, each once for an answer.

mod downloads;

use std::{cell::RefCell, collections::HashMap, rc::Rc};

use futures::lock::Mutex;
use gannet_page::{Reading, tokens};
use gannet_protocol::{
    download::Download,
    journal::{Record, Source, Stored, Told},
    link::File,
    tab::{Tab, TabError},
    web::{WebReply, WebRequest},
};
use url::Url;

use super::{
    ToolError, Tools,
    call::{Excerpt, Page},
    observing::caption,
};
use crate::{
    policy::{Effect, Refusal, site_of},
    records::Records,
    world::{Tabs, World},
};

/// The pages of this answer, and the numbers by which the whole chat cites its sources.
#[derive(Default)]
pub struct Shelf {
    /// Locked while loading, so that two parts asked for together share one load.
    pages: RefCell<HashMap<Page, Slot>>,
    sources: RefCell<Vec<Source>>,
    /// Those of this answer. A call that fails afterwards does not get them into the journal.
    downloads: RefCell<Vec<Download>>,
}

type Slot = Rc<Mutex<Option<Rc<Loaded>>>>;

pub struct Loaded {
    pub reading: Reading,
    private_to: Vec<String>,
}

impl Shelf {
    pub fn new(records: &Records) -> Self {
        let sources = records.iter().filter_map(Record::told).flat_map(|told| &told.sources);
        Self { sources: RefCell::new(sources.cloned().collect()), ..Self::default() }
    }

    /// One address keeps one number.
    pub fn source(&self, title: &str, url: &str) -> Source {
        let mut sources = self.sources.borrow_mut();
        let known = sources.iter().find(|source| source.url == url).map(|source| source.number);
        let next = || sources.iter().map(|source| source.number).max().unwrap_or(0) + 1;
        let source = Source { number: known.unwrap_or_else(next), title: title.to_owned(), url: url.to_owned() };
        sources.push(source.clone());
        source
    }

    pub fn forget_tabs(&self) {
        self.pages.borrow_mut().retain(|page, _| !matches!(page, Page::Tab(_)));
    }
}

impl<W: World> Tools<W> {
    pub async fn read(&self, page: Page, excerpt: &Excerpt) -> Result<Told, ToolError> {
        if self.is_task() && matches!((&page, excerpt), (Page::Tab(_), Excerpt::Part(1))) {
            self.shelf.forget_tabs();
        }
        self.excerpt(&*self.load(page).await?, excerpt)
    }

    pub(super) async fn extract(&self, query: String) -> Result<Told, ToolError> {
        self.shelf.forget_tabs();
        self.read(Page::Tab(None), &Excerpt::Find(query)).await
    }

    pub async fn load(&self, page: Page) -> Result<Rc<Loaded>, ToolError> {
        let page = match page {
            Page::Tab(id) => Page::Tab(Some(self.known_tab(id)?.id)),
            page => page,
        };
        let slot = self.shelf.pages.borrow_mut().entry(page.clone()).or_default().clone();
        let mut slot = slot.lock().await;
        if let Some(loaded) = &*slot {
            return Ok(loaded.clone());
        }
        let loaded = match page {
            Page::Url(url) => self.fetch(url).await?,
            Page::Tab(id) => self.read_tab(self.known_tab(id)?).await?,
            Page::File(name) if self.attachment(&name).is_none() => {
                self.read_download(self.download(&name).ok_or(ToolError::NoSuchDownload)?).await?
            }
            Page::File(name) => {
                let mut reading = self.world.tabs().read_file(&self.file(&name).await?).await?;
                reading.title = name;
                Loaded { reading, private_to: Vec::new() }
            }
        };
        Ok(slot.insert(Rc::new(loaded)).clone())
    }

    pub fn excerpt(&self, loaded: &Loaded, excerpt: &Excerpt) -> Result<Told, ToolError> {
        let Loaded { reading, private_to } = loaded;
        let budget = self.room.get().for_part();
        let body = match excerpt {
            Excerpt::Part(part) => {
                reading.part(*part, budget).map_err(|error| ToolError::NoSuchPart(error.to_string()))?
            }
            Excerpt::Find(words) => reading.find(words, budget),
        };
        let url = reading.url.as_ref().map_or("", Url::as_str);
        let source = (!url.is_empty()).then(|| self.shelf.source(&reading.title, url));
        let label = source.as_ref().map_or("File".to_owned(), |source| format!("Source [{}]", source.number));
        let fence = self.fence();
        let short = fence.inline(&caption(tokens::clip(&reading.title, 15), url));
        Ok(Told {
            text: format!("{label}\n{}", fence.block(&body)),
            folded: Some(format!("[{label}, {short}, was shortened. Read it again if you need it.]")),
            private_to: private_to.clone(),
            sources: source.into_iter().collect(),
            ..Told::default()
        })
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
        self.gate.enter(&url).await?;
        Ok((tab, url))
    }

    async fn fetch(&self, url: Url) -> Result<Loaded, ToolError> {
        self.gate.pass(Effect::Fetch(&url)).await?;
        match self.host(WebRequest::Read(url)).await? {
            WebReply::Reading(reading) => Ok(Loaded { reading: *reading, private_to: Vec::new() }),
            _ => Err(ToolError::Garbled),
        }
    }

    async fn read_tab(&self, known: Tab) -> Result<Loaded, ToolError> {
        let has_moved_on =
            !self.is_task() && !self.world.tabs().get(known.id).await.is_ok_and(|tab| tab.url == known.url);
        if let Some(kept) = has_moved_on.then(|| self.kept_page(&known)).flatten() {
            return Ok(kept);
        }
        let (tab, url) = self.enter_tab(&known).await?;
        let admission = self.gate.admission(&url);
        let reading = self.world.tabs().read(tab.id, &|frame| admission.admit(frame)).await?;
        if reading.url.as_ref().is_some_and(|url| !admission.admit(url)) {
            return Err(TabError::Stale.into());
        }
        Ok(Loaded { reading, private_to: admission.sites() })
    }

    /// Follow-up questions are about the page that was read, even after the user has left it.
    fn kept_page(&self, tab: &Tab) -> Option<Loaded> {
        let url = Url::parse(&tab.url).ok()?;
        let reading = self.chat.read(|records| {
            records.iter().rev().find_map(|record| match record {
                Record::Page(reading) if reading.url.as_ref() == Some(&url) => Some((**reading).clone()),
                _ => None,
            })
        })?;
        Some(Loaded { reading, private_to: vec![site_of(&url)] })
    }
}
