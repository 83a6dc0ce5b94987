//! The tools that need only the host.

use std::{
    hash::{BuildHasher, RandomState},
    sync::Arc,
};

use anyhow::Result;
use base64::{Engine, prelude::BASE64_STANDARD};
use gannet_agent::{Call, Excerpt, Fence, Page};
use gannet_page::{Reading, reader::PART_TOKENS};
use gannet_protocol::web::WebSettings;
use rmcp::model::ContentBlock;
use tokio::sync::Mutex;
use url::Url;

use crate::{
    commands::web::list,
    web::{Picture, Render, Web},
};

pub struct WebTools {
    web: Web,
    settings: WebSettings,
    /// So that the later parts of a page belong to the first.
    last_read: Mutex<Option<(Url, Arc<Reading>)>>,
}

impl WebTools {
    pub fn new(settings: WebSettings) -> Self {
        Self { web: Web::new(), settings, last_read: Mutex::default() }
    }

    /// `None` for a call that needs the extension.
    pub async fn perform(&self, call: Call) -> Result<Option<ContentBlock>> {
        let Self { web, settings, .. } = self;
        Ok(Some(match call {
            Call::WebSearch(query) => data(&list(&web.search(&query, settings).await?)),
            Call::ReadPage(Page::Url(url), Excerpt::Part(part)) => {
                data(&self.read(url, part == 1).await?.part(part, PART_TOKENS)?)
            }
            Call::ReadPage(Page::Url(url), Excerpt::Find(words)) => {
                data(&self.read(url, false).await?.find(&words, PART_TOKENS))
            }
            Call::Look(Page::Url(url)) => image(web.shot(&url, settings, &drop).await?),
            Call::SaveImage(url) => {
                let (original, for_model) = web.image(&url, settings).await?;
                image(for_model.unwrap_or(original))
            }
            _ => return Ok(None),
        }))
    }

    pub async fn close(&self) {
        self.web.close().await;
    }

    async fn read(&self, url: Url, afresh: bool) -> Result<Arc<Reading>> {
        if let Some((_, reading)) = self.last_read.lock().await.as_ref().filter(|(last, _)| *last == url && !afresh) {
            return Ok(reading.clone());
        }
        let reading = Arc::new(self.web.read(&url, &self.settings, Render::Auto, &drop).await?);
        *self.last_read.lock().await = Some((url, reading.clone()));
        Ok(reading)
    }
}

fn data(text: &str) -> ContentBlock {
    ContentBlock::text(Fence::new(RandomState::new().hash_one(())).block(text))
}

fn image(picture: Picture) -> ContentBlock {
    ContentBlock::image(BASE64_STANDARD.encode(picture.bytes), picture.media_type)
}
