//! Chromium and Firefox with the extension, and the real popup and sidebar in them.

mod chromium;
mod firefox;
mod launch;
mod session;
mod view;

use std::path::{Path, PathBuf};

use anyhow::Result;
use gannet_protocol::settings::Settings;
pub use launch::{Kind, Launch};
use serde_json::json;
use session::{Place, Session};
pub use view::View;

use crate::{Process, Running, eventually};

pub struct Browser {
    // In this order, so that the processes have gone before their home is deleted.
    session: Session,
    driver: Process,
    launch: Launch,
    surroundings: launch::Surroundings,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Panel {
    Popup,
    Sidebar,
}

impl Browser {
    /// In English, in light colours, and without the native host. [`Launch`] offers the rest.
    pub async fn start(kind: Kind) -> Result<Self> {
        Launch::new(kind).start().await
    }

    pub fn kind(&self) -> Kind {
        self.launch.kind
    }

    /// Loads the address in the first tab, and brings that to the front.
    pub async fn open(&self, url: &str) -> Result<View<'_>> {
        let tab = self.session.first_tab();
        self.session.enter(&tab).await?.goto(url).await?;
        Ok(View::new(self, tab))
    }

    /// Loads the address in a new tab, in front.
    pub async fn open_tab(&self, url: &str) -> Result<View<'_>> {
        let tab = Place::Tab(self.session.new_tab().await?);
        self.session.enter(&tab).await?.goto(url).await?;
        Ok(View::new(self, tab))
    }

    /// Opens the popup from the toolbar. As for a user, it closes when a tab is used.
    pub async fn open_popup(&self) -> Result<View<'_>> {
        self.open_panel(Panel::Popup).await
    }

    pub async fn open_sidebar(&self) -> Result<View<'_>> {
        self.open_panel(Panel::Sidebar).await
    }

    /// Waits for the sidebar that the extension opens itself.
    pub async fn sidebar(&self) -> Result<View<'_>> {
        self.panel(Panel::Sidebar).await
    }

    /// Has every page that opens from now on use these settings, until the browser restarts.
    pub async fn configure(&self, settings: &Settings) -> Result<()> {
        let settings = json!({"lent_settings": serde_json::to_string(settings)?});
        let lend = format!("await chrome.storage.session.set({settings})");
        match self.kind() {
            Kind::Chromium => chromium::as_extension(&self.session, &lend, None).await,
            Kind::Firefox => firefox::store_for_session(&self.session, settings).await,
        }
    }

    pub async fn close_popup(&self) -> Result<()> {
        match self.kind() {
            Kind::Chromium => chromium::close(&self.session, Panel::Popup).await,
            Kind::Firefox => firefox::close_popup(&self.session).await,
        }
    }

    pub async fn close_sidebar(&self) -> Result<()> {
        match self.kind() {
            Kind::Chromium => chromium::close(&self.session, Panel::Sidebar).await,
            Kind::Firefox => firefox::close_sidebar(&self.session).await,
        }
    }

    /// The address of one of the extension's files, such as `pages/sidebar.html`.
    pub fn extension_url(&self, path: &str) -> String {
        match self.kind() {
            Kind::Chromium => format!("{}/{path}", chromium::ORIGIN),
            Kind::Firefox => format!("moz-extension://{}/{path}", firefox::UUID),
        }
    }

    /// The `HOME` that it runs with.
    pub fn home(&self) -> &Path {
        self.surroundings.home()
    }

    /// Where downloads land.
    pub fn downloads(&self) -> PathBuf {
        self.surroundings.downloads()
    }

    /// Quits in good order, and starts again on the same profile.
    pub async fn restart(self) -> Result<Self> {
        let Self { session, driver, launch, surroundings } = self;
        session.quit().await?;
        drop(driver);
        launch.start_in(surroundings).await
    }

    /// Kills all of its process group, and starts again on the same profile once nothing of it is left.
    pub async fn crash(self) -> Result<Self> {
        let Self { session, driver, launch, surroundings } = self;
        drop((driver, session));
        Running::none_left(surroundings.home()).await?;
        launch.start_in(surroundings).await
    }

    /// Ends the extension's service worker, or in Firefox its background page.
    pub async fn kill_worker(&self) -> Result<()> {
        match self.kind() {
            Kind::Chromium => chromium::kill_worker(&self.session).await,
            Kind::Firefox => firefox::kill_worker(&self.session).await,
        }
    }

    /// Does what the system does when the user clicks the extension's notification with this id.
    pub async fn click_notification(&self, id: &str) -> Result<()> {
        match self.kind() {
            Kind::Chromium => {
                self.run_in_worker(&format!("chrome.notifications.onClicked.dispatch({})", json!(id))).await
            }
            Kind::Firefox => firefox::click_notification(&self.session, id).await,
        }
    }

    /// Starts a script in Chromium's service worker.
    pub async fn run_in_worker(&self, script: &str) -> Result<()> {
        chromium::run_in_worker(&self.session, script).await
    }

    /// Waits for a tab or window whose address holds these words.
    pub async fn window_at(&self, address: &str) -> Result<View<'_>> {
        eventually(address, async || {
            for handle in self.session.enter(&self.session.first_tab()).await?.windows().await? {
                let place = Place::Tab(handle);
                let Ok(client) = self.session.enter(&place).await else { continue };
                if client.current_url().await.is_ok_and(|url| url.as_str().contains(address)) {
                    return Ok(Some(View::new(self, place)));
                }
            }
            Ok(None)
        })
        .await
    }

    /// Ends the process that shows the first tab.
    pub async fn kill_tab(&self) -> Result<()> {
        match self.kind() {
            Kind::Chromium => chromium::kill_tab(&self.session).await,
            Kind::Firefox => firefox::kill_tab(&self.session).await,
        }
    }

    /// Answers Firefox's own question whether the extension may have more permissions.
    pub async fn grant_permissions(&self) -> Result<()> {
        firefox::grant_permissions(&self.session).await
    }

    async fn open_panel(&self, panel: Panel) -> Result<View<'_>> {
        match self.kind() {
            Kind::Chromium => chromium::open(&self.session, panel).await?,
            Kind::Firefox => firefox::open(&self.session, panel).await?,
        }
        self.panel(panel).await
    }

    async fn panel(&self, panel: Panel) -> Result<View<'_>> {
        eventually(&format!("the {panel:?}"), async || {
            let place = match self.kind() {
                Kind::Chromium => chromium::find(&self.session, panel).await?,
                Kind::Firefox => Some(Place::FirefoxPanel(panel)),
            };
            let Some(view) = place.map(|place| View::new(self, place)) else { return Ok(None) };
            let ready = "return location.protocol.includes('extension') && document.readyState === 'complete'";
            Ok((view.run(ready).await? == true).then_some(view))
        })
        .await
    }
}
