//! The tools that need only the host. They are the agent's own, with no browser in between.

use std::hash::{BuildHasher, RandomState};

use anyhow::Result;
use gannet_agent::{
    Fence,
    web_tools::{Host, Picture, WebTools},
};
use gannet_markup::csv;
use gannet_page::{reader::PART_TOKENS, records::Table};
use gannet_protocol::{
    call::{Call, Excerpt, Page},
    web::{WebError, WebReply, WebRequest, WebSettings},
};
use rmcp::model::{ContentBlock, ResourceContents};

use crate::web::Web;

pub struct HostTools {
    web: Web,
    settings: WebSettings,
    tools: WebTools,
}

impl HostTools {
    pub fn new(settings: WebSettings) -> Self {
        Self { web: Web::new(), settings, tools: WebTools::default() }
    }

    /// `None` for a call that needs the extension.
    pub async fn perform(&self, call: Call) -> Result<Option<Vec<ContentBlock>>> {
        let fence = Fence::new(RandomState::new().hash_one(()));
        Ok(Some(vec![match call {
            Call::WebSearch { query } => {
                let hits = self.web.search(&query, &self.settings).await?;
                ContentBlock::text(self.tools.list_hits("", &hits, PART_TOKENS, fence)?.text)
            }
            Call::ReadPage { page: ref page @ Page::Url(ref url), excerpt } => {
                // A client may stay for days, so only the page being read is kept, and only for its later parts.
                self.tools.forget(|kept| kept != page || excerpt == Excerpt::Part(1));
                let loaded = self.tools.page(page.clone(), WebTools::fetch(self, url.clone())).await?;
                ContentBlock::text(self.tools.excerpt(&loaded, &excerpt, PART_TOKENS, fence)?.text)
            }
            Call::Table { page: Page::Url(url), pages } => {
                let list = WebTools::list(self, url.clone(), pages.unwrap_or(1)).await?;
                let sample = ContentBlock::text(self.tools.sample(&list, url.as_str(), fence).text);
                return Ok(Some(vec![sample, csv_file(&list.table)]));
            }
            Call::Look { page: Page::Url(url) } => image(WebTools::picture(self, WebRequest::Shot(url)).await?),
            Call::SaveImage { url } => image(WebTools::picture(self, WebRequest::Image(url)).await?),
            _ => return Ok(None),
        }]))
    }

    pub async fn close(&self) {
        self.web.close().await;
    }
}

impl Host for HostTools {
    async fn ask(&self, request: WebRequest) -> Result<WebReply, WebError> {
        self.web.answer(request, &self.settings, &drop).await
    }
}

/// A resource, which a client can hand to its user without showing it to its model.
pub fn csv_file(table: &Table) -> ContentBlock {
    let text = csv::plain(table.lines());
    ContentBlock::resource(ResourceContents::text(text, "gannet:table.csv").with_mime_type("text/csv"))
}

fn image(Picture { original, smaller }: Picture) -> ContentBlock {
    let blob = smaller.unwrap_or(original);
    ContentBlock::image(blob.base64, blob.media_type)
}
