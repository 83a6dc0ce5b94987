//! The tools that need no tab: listing search results, and reading or picturing an address.
//!
//! The agent uses them once the policy has agreed, and `gannet mcp` uses them with no browser at all.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use gannet_llm::{Blob, Hit};
use gannet_page::{Reading, records::MOST_ROWS, tokens};
use gannet_protocol::{
    address::is_web,
    call::{Excerpt, Page},
    journal::{ModelInput, Source},
    tab::TabError,
    web::{List, WebError, WebReply, WebRequest},
};
use url::Url;

use crate::{fence::Fence, tools::ToolError};

/// The host, with the settings that its requests go by.
#[expect(async_fn_in_trait, reason = "whether the future is Send is for the implementation to say")]
pub trait Host {
    async fn ask(&self, request: WebRequest) -> Result<WebReply, WebError>;
}

/// Keeps the pages that were read, so that their parts fit together, and the numbers by which they are cited.
#[derive(Default)]
pub struct WebTools {
    pages: Mutex<HashMap<Page, Slot>>,
    sources: Mutex<Vec<Source>>,
}

/// Locked while loading, so that two parts asked for together share one load.
type Slot = Arc<futures::lock::Mutex<Option<Arc<LoadedPage>>>>;

pub struct LoadedPage {
    pub reading: Reading,
    /// The sites whose signed-in content it holds.
    pub private_to: Vec<String>,
}

pub struct Picture {
    pub original: Blob,
    /// For models, where the original is too large.
    pub smaller: Option<Blob>,
}

const MOST_HITS: usize = 10;
const SAMPLE_ROWS: usize = 3;
const SAMPLE_COLUMNS: usize = 12;
const ONLY_SCANS: &str = "the PDF has no text: it is a scan. Only a model that sees pictures can read it, part by part";

impl WebTools {
    /// `sources` have their numbers already.
    pub fn citing(sources: Vec<Source>) -> Self {
        Self { sources: Mutex::new(sources), ..Self::default() }
    }

    pub async fn fetch(host: &impl Host, url: Url) -> Result<LoadedPage, ToolError> {
        match host.ask(WebRequest::Read(url)).await? {
            WebReply::Reading(reading) => Ok(LoadedPage { reading: *reading, private_to: Vec::new() }),
            _ => Err(misfit().into()),
        }
    }

    pub async fn list(host: &impl Host, url: Url, pages: usize) -> Result<List, WebError> {
        match host.ask(WebRequest::List { url, pages }).await? {
            WebReply::List(list) => Ok(list),
            _ => Err(misfit()),
        }
    }

    /// Takes a `Shot` or an `Image`.
    pub async fn picture(host: &impl Host, request: WebRequest) -> Result<Picture, WebError> {
        match host.ask(request).await? {
            WebReply::Picture { original, for_model } => Ok(Picture { original, smaller: for_model }),
            _ => Err(misfit()),
        }
    }

    /// The page as it was last loaded, or else as `load` gives it.
    pub async fn page(
        &self,
        page: Page,
        load: impl Future<Output = Result<LoadedPage, ToolError>>,
    ) -> Result<Arc<LoadedPage>, ToolError> {
        let slot = locked(&self.pages).entry(page).or_default().clone();
        let mut slot = slot.lock().await;
        match &*slot {
            Some(loaded) => Ok(loaded.clone()),
            None => Ok(slot.insert(Arc::new(load.await?)).clone()),
        }
    }

    pub fn forget(&self, is_outdated: impl Fn(&Page) -> bool) {
        locked(&self.pages).retain(|page, _| !is_outdated(page));
    }

    pub fn excerpt(
        &self,
        page: &LoadedPage,
        excerpt: &Excerpt,
        budget: usize,
        fence: Fence,
    ) -> Result<ModelInput, ToolError> {
        let body = match excerpt {
            _ if page.reading.is_scan() => return Err(TabError::Unreadable { reason: ONLY_SCANS.to_owned() }.into()),
            Excerpt::Part(part) => {
                page.reading.part(*part, budget).map_err(|error| ToolError::NoSuchPart(error.to_string()))?
            }
            Excerpt::Find(words) => page.reading.find(words, budget),
        };
        Ok(self.quote(page, &body, fence))
    }

    /// Something from a page, under the number by which that is cited.
    pub fn quote(&self, LoadedPage { reading, private_to }: &LoadedPage, body: &str, fence: Fence) -> ModelInput {
        let url = reading.url.as_ref().map_or("", Url::as_str);
        let source = (!url.is_empty()).then(|| self.cite(&reading.title, url));
        let label = source.as_ref().map_or("File".to_owned(), |source| format!("Source [{}]", source.number));
        let short = fence.inline(&caption(tokens::clip(&reading.title, 15), url));
        ModelInput {
            text: format!("{label}\n{}", fence.block(body)),
            folded: Some(format!("[{label}, {short}, was shortened. Read it again if you need it.]")),
            private_to: private_to.clone(),
            sources: source.into_iter().collect(),
            ..ModelInput::default()
        }
    }

    /// Enough of a list to tell whether it is the one that was wanted.
    pub fn sample(&self, List { table, has_more, failure }: &List, url: &str, fence: Fence) -> ModelInput {
        let line = |row: &Vec<String>| {
            row.iter().take(SAMPLE_COLUMNS).map(|cell| tokens::clip(cell, 20)).collect::<Vec<_>>().join(" | ")
        };
        let lines: Vec<String> = table.lines().take(1 + SAMPLE_ROWS).map(line).collect();
        let end = match failure {
            Some(failure) => format!("The list may go on, but {}", fence.inline(failure)),
            None if *has_more && table.rows.len() == MOST_ROWS => "The list goes on past the most rows.".to_owned(),
            None if *has_more => "The list goes on: ask for more `pages` to get the rest.".to_owned(),
            None => String::new(),
        };
        let source = self.cite("", url);
        let (rows, sample) = (table.rows.len(), fence.block(&lines.join("\n")));
        let text = format!(
            "Source [{}]. The user now has all {rows} rows as a table, so do not repeat them. It begins:\n{sample}\n{end}",
            source.number
        );
        ModelInput { text: text.trim_end().to_owned(), sources: vec![source], ..ModelInput::default() }
    }

    pub fn list_hits(&self, summary: &str, hits: &[Hit], budget: usize, fence: Fence) -> Result<ModelInput, WebError> {
        let is_page = |hit: &&Hit| Url::parse(&hit.url).is_ok_and(|url| is_web(&url));
        let hits: Vec<&Hit> = hits.iter().filter(is_page).take(MOST_HITS).collect();
        if hits.is_empty() && summary.is_empty() {
            return Err(WebError::NoResults);
        }
        let sources: Vec<Source> = hits.iter().map(|hit| self.cite(&hit.title, &hit.url)).collect();
        let mut text = tokens::clip(summary, budget / 2).to_owned();
        for (hit, Source { number, title, url }) in hits.iter().zip(&sources) {
            let snippet = tokens::clip(&hit.snippet, budget / 2 / MOST_HITS);
            text += &format!("\n\n[{number}] {} <{url}>\n{snippet}", tokens::clip(title, 40));
        }
        let folded = Some("[Old search results were shortened.]".to_owned());
        Ok(ModelInput { text: fence.block(text.trim_start()), folded, sources, ..ModelInput::default() })
    }

    /// One address keeps one number.
    fn cite(&self, title: &str, url: &str) -> Source {
        let mut sources = locked(&self.sources);
        let known = sources.iter().find(|source| source.url == url).map(|source| source.number);
        let next = || sources.iter().map(|source| source.number).max().unwrap_or(0) + 1;
        let source = Source { number: known.unwrap_or_else(next), title: title.to_owned(), url: url.to_owned() };
        sources.extend(known.is_none().then(|| source.clone()));
        source
    }
}

/// A page in one short line.
pub fn caption(title: &str, url: &str) -> String {
    let title = tokens::clip(title, 40).split_whitespace().collect::<Vec<_>>().join(" ");
    format!("{title} <{}>", tokens::clip(url, 120))
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn misfit() -> WebError {
    WebError::Unreadable { reason: "the host's reply does not fit the request. Run `gannet doctor`".to_owned() }
}
