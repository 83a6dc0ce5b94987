//! Keeps the screen, the browser and the connection to its engine alive, and starts again whichever dies.

use std::{convert::Infallible, pin::pin, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use gannet_protocol::link::Event;
use tokio::{
    sync::{broadcast, watch},
    time::sleep,
};

use super::screen::{Display, Screen};
use crate::{
    browser::{Browser, Launch, Logins},
    commands::session::Overlay,
    relay::Engine,
    terminal,
};

/// A page that falls further behind than this is hung up on, and reloads its chat.
const BACKLOG: usize = 4096;
const RESTART_DELAY: Duration = Duration::from_secs(1);

/// The running stack, as the routes use it. It outlives any one visit, and so does a task.
pub struct Live {
    pub engine: Engine,
    pub events: broadcast::Receiver<Event>,
    pub display: Display,
    pub logins: Logins,
}

pub struct Stack {
    launch: Launch,
    overlay: Overlay,
    live: watch::Sender<Option<Live>>,
    browser: Option<Browser>,
    screen: Option<Screen>,
}

impl Stack {
    pub fn new(launch: Launch, overlay: Overlay) -> (Self, watch::Receiver<Option<Live>>) {
        let (live, watched) = watch::channel(None);
        (Self { launch, overlay, live, browser: None, screen: None }, watched)
    }

    /// A failure is fatal only before the stack has first been `ready`.
    pub async fn run(mut self, ready: impl FnOnce() -> Result<()>, stop: impl Future<Output = ()>) -> Result<()> {
        let result = tokio::select! {
            failure = self.supervise(ready) => failure.map(drop),
            () = stop => Ok(()),
        };
        self.live.send_replace(None);
        if let Some(browser) = self.browser {
            browser.close().await;
        }
        if let Some(screen) = self.screen {
            screen.server.stop().await;
        }
        result
    }

    async fn supervise(&mut self, ready: impl FnOnce() -> Result<()>) -> Result<Infallible> {
        let mut ready = Some(ready);
        loop {
            let Err(cause) = self.serve(|| ready.take().map_or(Ok(()), |ready| ready())).await;
            self.live.send_replace(None);
            if ready.is_some() {
                return Err(cause);
            }
            terminal::note(&format!("Restarting: {cause}"));
            sleep(RESTART_DELAY).await;
            self.forget_the_dead().await;
        }
    }

    /// Starts what is not running, and returns when something has died.
    async fn serve(&mut self, ready: impl FnOnce() -> Result<()>) -> Result<Infallible> {
        let screen = match &mut self.screen {
            Some(screen) => screen,
            none => none.insert(Screen::start(&self.launch.gannet).await?),
        };
        let browser = match &mut self.browser {
            Some(browser) => browser,
            none => none.insert(open(&self.launch, &screen.display).await?),
        };
        let (engine, mut events) = browser.socket().connect().await?;
        self.overlay.lend(&engine).await?;
        let (announce, announced) = broadcast::channel(BACKLOG);
        let (display, logins) = (screen.display.clone(), browser.logins());
        self.live.send_replace(Some(Live { engine, events: announced, display, logins }));
        ready()?;

        let mut screen_exited = pin!(screen.server.exited());
        loop {
            tokio::select! {
                event = events.recv() => drop(announce.send(event.context("the browser or its extension closed")?)),
                _ = &mut screen_exited => bail!("Xvfb ended"),
            }
        }
    }

    async fn forget_the_dead(&mut self) {
        self.screen.take_if(|screen| screen.server.has_exited());
        let Some(browser) = self.browser.take() else { return };
        if self.screen.is_some() && browser.socket().is_open().await {
            self.browser = Some(browser);
        } else {
            browser.close().await;
        }
    }
}

async fn open(launch: &Launch, display: &Display) -> Result<Browser> {
    let mut launch = launch.clone();
    launch.variables.extend(display.0.clone());
    let browser = Browser::open(&launch).await?;
    ensure!(
        !browser.is_borrowed(),
        "another gannet has the profile {} open. Stop it, or choose another with --profile",
        launch.profile.display()
    );
    Ok(browser)
}
