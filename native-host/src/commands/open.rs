//! `gannet open`.

use anyhow::{Result, ensure};
use clap::Args;
use gannet_protocol::link::Command;
use serde_json::json;
use url::Url;

use super::{
    Common, interrupted,
    session::{BrowserOptions, Overlay, has_display},
    unless_interrupted, web_address,
};
use crate::{browser::Browser, terminal};

#[derive(Args)]
pub struct Open {
    /// A page to open
    #[arg(long, value_parser = web_address)]
    url: Option<Url>,
    #[command(flatten)]
    browser: BrowserOptions,
}

impl Open {
    pub(super) async fn run(self, common: &Common) -> Result<()> {
        ensure!(
            self.browser.headless || has_display(),
            "there is no display to open a window on. Run `gannet serve` to watch a browser from a web page, \
             or `gannet run TASK` to use one without a window"
        );
        let overlay = Overlay::load(common, self.browser.yes)?;
        let launch = self.browser.launch()?;
        let mut browser = unless_interrupted(async { Ok(Browser::open(&launch).await?) }).await?;
        let result = unless_interrupted(self.prepare(&browser, &overlay)).await;
        if result.is_ok() {
            let state = if browser.is_borrowed() { "was already open" } else { "is open" };
            let text = format!("{} {state} with Gannet, on the profile {}", launch.family, launch.profile.display());
            common.print(&text, &json!({"profile": launch.profile, "started": !browser.is_borrowed()}))?;
        }
        if result.is_ok() && !browser.is_borrowed() {
            terminal::note("Gannet is under the toolbar's puzzle piece. Close the browser or press Ctrl-C to end.");
            tokio::select! {
                () = browser.exited() => (),
                () = interrupted() => (),
            }
        }
        browser.close().await;
        result
    }

    async fn prepare(&self, browser: &Browser, overlay: &Overlay) -> Result<()> {
        let (engine, _) = browser.socket().connect().await?;
        overlay.lend(&engine).await?;
        if let Some(url) = &self.url {
            engine.call(Command::OpenTab(url.to_string())).await?;
        }
        Ok(())
    }
}
