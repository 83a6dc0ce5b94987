//! Reads an address: by plain fetch, in the background browser, or through Jina Reader.

use gannet_files::Parsed;
use gannet_page::{Reading, capture::Purpose, reader::captions};
use gannet_protocol::web::{ReadingMode, WebError, WebProgress, WebSettings};
use gannet_services::jina;
use url::Url;

use super::{Progress, Web, browser::Screen, fetch, guard::Guard, linked, off_thread, transport::Unguarded};

/// When to use the background browser.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Render {
    /// When the fetched page is a shell that scripts fill in, or has a frame of its own.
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
            jina::read(&Unguarded, url, settings)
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
            && here != WebError::Locked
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
            let tab = self.visit(url, settings, Screen::Tall, progress).await?;
            let document = tab.document(Purpose::Read).await?;
            let transcripts =
                if captions::players(&document).next().is_some() { tab.captions().await } else { Vec::new() };
            drop(tab);
            let mut reading = off_thread(move || Ok(Reading::of(&document))).await?;
            transcripts.iter().for_each(|captions| reading.add_transcript(captions));
            if reading.content.is_empty() && reading.boilerplate.is_empty() {
                return Err(WebError::Unreadable { reason: "it shows nothing, even in a browser".to_owned() });
            }
            Ok(reading)
        };
        match fetch::fetch(url, &Guard::of(settings), fetch::PAGE).await {
            Ok(fetched) if render == Render::Always && fetched.is_html() => rendered().await,
            Ok(fetched) => {
                let Parsed { reading, lacks_frames, .. } = linked::read(&fetched, settings, None).await?;
                match render == Render::Auto && fetched.is_html() {
                    true if reading.is_shell() => rendered().await,
                    // What was fetched links to its frames.
                    true if lacks_frames => rendered().await.or(Ok(reading)),
                    _ => Ok(reading),
                }
            }
            Err(error) if wants_browser(&error) && render != Render::Never => rendered().await.map_err(|_| error),
            Err(error) => Err(error),
        }
    }
}

/// These are how sites treat a visitor who runs no scripts or keeps no cookies.
pub fn wants_browser(error: &WebError) -> bool {
    matches!(error, WebError::Status { status: 403 } | WebError::RedirectLoop { .. })
}

fn is_refusal(error: &WebError) -> bool {
    matches!(error, WebError::NotWeb { .. } | WebError::Private { .. } | WebError::LedToLocal { .. })
}
