//! Reads an address: by plain fetch, in the background browser, or through Jina Reader.

use gannet_page::{Reading, capture::Purpose, reader::is_pdf};
use gannet_protocol::web::{ReadingMode, WebError, WebProgress, WebSettings};
use url::Url;

use super::{
    Progress, Web,
    browser::Screen,
    fetch::{self, Fetched},
    guard::Guard,
    off_thread,
    services::jina,
    source::Source,
};

/// When to use the background browser.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Render {
    /// When the fetched page is a shell that scripts fill in.
    #[default]
    Auto,
    Always,
    Never,
}

impl Web {
    pub async fn read(
        &self,
        url: &Url,
        settings: &WebSettings,
        render: Render,
        progress: Progress<'_>,
    ) -> Result<Reading, WebError> {
        let ask_jina = || {
            progress(WebProgress::AskingJina);
            jina::read(url, settings)
        };
        if settings.reading_mode == ReadingMode::Jina && self.is_for_jina(url, settings).await {
            return ask_jina().await;
        }
        let here = match self.read_here(url, settings, render, progress).await {
            Ok(reading) => return Ok(reading),
            Err(here) => here,
        };
        if settings.reading_mode == ReadingMode::Automatic
            && !is_refusal(&here)
            && self.is_for_jina(url, settings).await
        {
            return ask_jina().await.map_err(|jina| WebError::JinaToo { here: Box::new(here), jina: Box::new(jina) });
        }
        Err(here)
    }

    /// Jina never hears of a local server, listed or not. It may find a name that is unknown here, and
    /// follows any redirect.
    async fn is_for_jina(&self, url: &Url, settings: &WebSettings) -> bool {
        settings.confined_to.is_none()
            && !settings.local_servers.contains(url)
            && !self.check(url, settings).await.is_err_and(|error| is_refusal(&error))
    }

    async fn read_here(
        &self,
        url: &Url,
        settings: &WebSettings,
        render: Render,
        progress: Progress<'_>,
    ) -> Result<Reading, WebError> {
        let rendered = || async {
            let document = self.visit(url, settings, Screen::Tall, progress).await?.document(Purpose::Read).await?;
            let reading = off_thread(move || Ok(Reading::of(&document))).await?;
            if reading.content.is_empty() && reading.boilerplate.is_empty() {
                return Err(WebError::Unreadable { reason: "it shows nothing, even in a browser".to_owned() });
            }
            Ok(reading)
        };
        match fetch::fetch(url, &Guard::of(settings), fetch::PAGE).await {
            Ok(fetched) if render == Render::Always && is_html(&fetched) => rendered().await,
            Ok(Fetched { url, content_type, body }) => {
                let reading = Source { content_type, url: Some(url) }.read(body).await?;
                if render == Render::Auto && reading.is_shell() { rendered().await } else { Ok(reading) }
            }
            // These are how sites treat a visitor who runs no scripts or keeps no cookies.
            Err(error @ (WebError::Status { status: 403 } | WebError::RedirectLoop { .. }))
                if render != Render::Never =>
            {
                rendered().await.map_err(|_| error)
            }
            Err(error) => Err(error),
        }
    }
}

fn is_refusal(error: &WebError) -> bool {
    matches!(error, WebError::NotWeb { .. } | WebError::Private { .. } | WebError::LedToLocal { .. })
}

fn is_html(Fetched { content_type, body, .. }: &Fetched) -> bool {
    let content_type = content_type.as_deref();
    !is_pdf(body, content_type) && content_type.is_none_or(|declared| declared.to_lowercase().contains("html"))
}
