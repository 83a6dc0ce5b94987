//! `gannet ask` and `gannet run`: one message to the agent.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use gannet_protocol::{
    journal::Mode,
    link::{Command, Draft, Response},
    routine::LibraryCommand,
};
use url::Url;

use super::{
    Common,
    routines::{self, describe, file},
    run::Run,
    session::{self, BrowserOptions, Connection},
    unless_interrupted, web_address,
};
use crate::{relay::Engine, terminal};

#[derive(Args)]
pub struct Options {
    /// The page to start on, opened in the browser with the profile's logins
    #[arg(long, value_parser = web_address)]
    pub url: Option<Url>,
    #[command(flatten)]
    pub browser: BrowserOptions,
}

/// `save` is the file for the task as a routine.
pub(super) async fn run(
    mode: Mode,
    text: String,
    options: Options,
    save: Option<PathBuf>,
    common: &Common,
) -> Result<()> {
    save.as_deref().map(file::check_place).transpose()?;
    let work = async |Connection { engine, events, settings, progress }| {
        ensure!(
            settings.connection().is_some(),
            "no model is set up. Set LLM_PROVIDER and LLM_API_KEY in the environment or in .env, \
             or run `gannet open` and add one under Models"
        );
        if settings.searches_keyless() {
            crate::web::tell_of_keyless();
        }
        if mode == Mode::Task && settings.connection().is_some_and(|it| it.endpoint.is_weak()) {
            terminal::note("This model is small, and may lose its way in a task. A larger one does better.");
        }
        let chat = session::new_chat();
        options.url.iter().for_each(|url| progress.status(&format!("Opening {url}")));
        unless_interrupted(send(&engine, &chat, Draft { mode, text, ..Draft::default() }, options.url)).await?;
        progress.status("Thinking");
        let mut report = Run::new(engine.clone(), events, chat.clone()).in_terminal(&progress).await;
        drop(progress);
        if let Some(path) = save.filter(|_| report.success) {
            let kept = async {
                let saved = routines::one(&engine, LibraryCommand::Keep { chat, name: None }).await?;
                terminal::note(&format!("Saved as a routine in this profile:\n{}", describe::in_full(&saved)));
                file::write(&path, saved.routine().context("the extension sent no routine")?)
            };
            report.error =
                kept.await.err().map(|why| format!("the task is done, but {} was not written: {why}", path.display()));
        }
        report.print(common)
    };
    options.browser.with_engine(common, work).await
}

async fn send(engine: &Engine, chat: &str, mut draft: Draft, url: Option<Url>) -> Result<()> {
    if let Some(url) = url {
        let Response::Tabs(tabs) = engine.call(Command::OpenTab(url.into())).await? else {
            bail!("the extension opened no tab");
        };
        draft.tabs = tabs;
        if draft.mode == Mode::Chat {
            draft.mode = Mode::Read;
        }
    }
    engine.call(Command::Send { chat: chat.to_owned(), draft, replacing: None }).await?;
    Ok(())
}
