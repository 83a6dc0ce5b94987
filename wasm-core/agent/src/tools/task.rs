//! A task's tabs, and what the model has seen of them.

mod closing;

use gannet_page::Refs;
use gannet_protocol::{
    call::TabCall,
    download::Download,
    journal::{ModelInput, Place},
    tab::{Tab, TabError, TabId},
};
use url::Url;

use super::{Performed, ToolError, Tools, observing::Observation, outcome, repeats::Repeats, saying, typed::Typed};
use crate::{
    policy::{check_web, site_of},
    world::{Action, Reaction, Store, Tabs, World},
};

#[derive(Default)]
pub struct Task {
    /// The current one is last.
    tabs: Vec<Tab>,
    /// All that it has had, in the order in which it came by them. A routine knows a tab by its place here.
    history: Vec<TabId>,
    /// What it has typed, chosen or picked a row by.
    pub values: Vec<String>,
    pub repeats: Repeats,
    pub refs: Refs,
    /// The latest capture, which the model may not have been shown yet.
    pub seen: Option<Observation>,
    /// The last action has left a dialog open.
    pub has_dialog: bool,
    pub has_closed_dialog: bool,
    /// What the last action's card showed. A dialog may ask about that again.
    pub just_committed: Option<String>,
    pub typed: Typed,
    /// Those of this answer. A call that fails afterwards does not get them into the journal.
    pub downloads: Vec<Download>,
    /// The current tab has closed, and the model has yet to hear that another is current.
    has_returned: bool,
}

impl Task {
    pub fn place(&self) -> Place {
        Place { tabs: self.tabs.clone(), next_ref: self.refs.next_unused() }
    }

    pub fn turn_to(&mut self, tab: Tab) {
        self.forget(tab.id);
        self.history.extend((!self.history.contains(&tab.id)).then_some(tab.id));
        self.tabs.push(tab);
    }

    /// From 1.
    pub fn number_of(&self, tab: TabId) -> usize {
        self.history.iter().position(|id| *id == tab).map_or(0, |index| index + 1)
    }

    pub fn tab_numbered(&self, number: usize) -> Option<TabId> {
        self.history.get(number.checked_sub(1)?).copied()
    }

    pub fn replace_current(&mut self, tab: Tab) {
        self.tabs.pop();
        self.turn_to(tab);
    }

    pub fn tab_ids(&self) -> Vec<TabId> {
        self.tabs.iter().map(|tab| tab.id).collect()
    }

    pub fn forget(&mut self, id: TabId) {
        self.tabs.retain(|tab| tab.id != id);
    }
}

impl<W: World> Tools<W> {
    /// Takes up the tabs where the chat's last task left them, or those that the user handed over.
    pub async fn take_up_tabs(&self) {
        let (place, handed) = self.chat.read(|records| {
            let place = records.iter().rev().find_map(|record| record.for_model()?.place.clone());
            let handed = records.request().map(|(_, message)| message.tabs.clone());
            (place.unwrap_or_default(), handed.unwrap_or_default())
        });
        let open = self.world.tabs().list(None).await;
        // Ids are dealt anew when the browser restarts, and an old one may now be any other tab.
        let flag = self.browser_flag();
        let same_browser = self.world.store().recall(&flag).await.is_some();
        self.world.store().remember(&flag, "set").await;
        let find = |old: &Tab| {
            let same_page = || open.iter().find(|tab| !same_browser && tab.url == old.url);
            open.iter().find(|tab| tab.id == old.id && (same_browser || tab.url == old.url)).or_else(same_page).cloned()
        };

        let mut task = self.task.borrow_mut();
        task.refs = Refs::starting_at(place.next_ref.max(1));
        place.tabs.iter().filter_map(find).for_each(|tab| task.turn_to(tab));
        let is_new = |handed: &&Tab| !place.tabs.iter().any(|known| known.id == handed.id);
        for tab in handed.iter().rev().filter(is_new).filter_map(|handed| still_handed(handed, &open)) {
            task.turn_to(tab);
        }
    }

    /// Returns whether the tab that a routine was cut short in is still there.
    pub async fn take_up_tabs_of_job(&self) -> bool {
        let is_same_browser = self.world.store().recall(&self.browser_flag()).await.is_some();
        if is_same_browser {
            self.take_up_tabs().await;
        }
        !self.task.borrow().tabs.is_empty()
    }

    /// Leaves a routine with its first tab alone. Returns whether it has none yet.
    pub async fn begin_row(&self) -> bool {
        self.world.store().remember(&self.browser_flag(), "set").await;
        let (first, tabs) = (self.task.borrow().tab_numbered(1), self.task.borrow().tab_ids());
        for tab in tabs.iter().filter(|&&tab| Some(tab) != first) {
            self.world.tabs().close(*tab).await.ok();
            self.task.borrow_mut().forget(*tab);
        }
        if let Some(tab) = first.filter(|_| self.task.borrow().has_dialog) {
            self.world.tabs().act(tab, &Action::Dialog { accept: false, text: None }).await.ok();
        }
        let mut task = self.task.borrow_mut();
        (task.history, task.has_dialog) = (task.tab_ids(), false);
        task.tabs.is_empty()
    }

    pub async fn start_in(&self, tab: Tab) -> Result<ModelInput, ToolError> {
        self.task.borrow_mut().turn_to(tab);
        let page = self.show_afresh("").await?;
        // No model needs it, unless one takes over, and is then shown the page as it is.
        Ok(ModelInput { text: String::new(), folded: None, ..page })
    }

    pub fn has_dialog(&self) -> bool {
        self.task.borrow().has_dialog
    }

    pub async fn close_tabs(&self) {
        let tabs = std::mem::take(&mut self.task.borrow_mut().tabs);
        futures::future::join_all(tabs.iter().map(|tab| self.world.tabs().close(tab.id))).await;
    }

    /// It is remembered only for as long as the browser runs.
    fn browser_flag(&self) -> String {
        format!("tabs:{}", self.chat.id)
    }

    /// Adds tabs that the user attached in mid-run, without leaving the current one.
    pub async fn add_tabs(&self, handed: &[Tab]) {
        let open = self.world.tabs().list(None).await;
        let mut task = self.task.borrow_mut();
        for tab in handed.iter().filter_map(|handed| still_handed(handed, &open)) {
            if !task.tabs.iter().any(|ours| ours.id == tab.id) {
                task.tabs.insert(0, tab);
            }
        }
    }

    /// Lets go of the tabs, until the next action.
    pub fn release_tabs(&self) -> impl Future<Output = ()> + use<W> {
        let (world, mut tabs) = (self.world.clone(), self.task.borrow().tabs.clone());
        tabs.retain(|tab| !self.lease.is_anothers(tab.id));
        async move {
            futures::future::join_all(tabs.iter().map(|tab| world.tabs().release(tab.id))).await;
        }
    }

    /// The current tab as it is now. Once that has closed, the one before it is current again.
    pub(super) async fn current_tab(&self) -> Result<Tab, ToolError> {
        loop {
            let id = self.task.borrow().tabs.last().ok_or(ToolError::NoTab)?.id;
            self.lease.claim(id)?;
            match self.world.tabs().get(id).await {
                Err(TabError::Closed) => self.world.tabs().release(id).await,
                tab => {
                    let tab = tab?;
                    self.chat.secrets().note_address(&tab.url);
                    self.task.borrow_mut().turn_to(tab.clone());
                    return Ok(tab);
                }
            }
            let mut task = self.task.borrow_mut();
            task.forget(id);
            task.has_returned = !task.tabs.is_empty();
            if !task.has_returned {
                return Err(TabError::Closed.into());
            }
        }
    }

    /// The same with no need to ask the browser, while it shows a page that the task is known to be let into.
    pub(super) fn assumed_tab(&self) -> Option<(Tab, Url)> {
        let tab = self.task.borrow().tabs.last()?.clone();
        let url = self.world.tabs().last_address(tab.id).filter(|url| self.gate.may_use(url))?;
        Some((tab, url))
    }

    /// A tab that the model may name, as it was last heard of: the task's own, or an attached one.
    pub(super) fn known_tab(&self, id: Option<TabId>) -> Result<Tab, ToolError> {
        let (tabs, error) = if self.is_task() {
            let tabs = self.task.borrow().tabs.iter().rev().cloned().collect();
            (tabs, if id.is_some() { ToolError::NotOurs } else { ToolError::NoTab })
        } else {
            let attached = self.chat.read(|records| records.messages().next_back().map(|message| message.tabs.clone()));
            (attached.unwrap_or_default(), ToolError::NotAttached)
        };
        Vec::into_iter(tabs).find(|tab| id.is_none_or(|id| tab.id == id)).ok_or(error)
    }

    pub(super) async fn manage_tabs(&self, call: TabCall) -> Performed {
        match call {
            TabCall::List => Ok(outcome(self.list_tabs().await)),
            TabCall::Open(url) => self.open_tab(&url).await,
            TabCall::Switch(id) => {
                let tab = self.known_tab(Some(id))?;
                self.lease.claim(id)?;
                self.task.borrow_mut().turn_to(tab);
                self.show_afresh("Switched.").await.map(outcome)
            }
            TabCall::Close(id) => {
                let id = self.known_tab(id)?.id;
                if self
                    .chat
                    .read(|records| records.messages().flat_map(|message| &message.tabs).any(|tab| tab.id == id))
                {
                    return Err(ToolError::UsersTab);
                }
                self.lease.claim(id)?;
                self.world.tabs().close(id).await?;
                self.task.borrow_mut().forget(id);
                match self.show_afresh("Closed.").await {
                    Err(ToolError::NoTab) => Ok(saying("Closed. The task has no tab now.")),
                    shown => shown.map(outcome),
                }
            }
        }
    }

    pub(super) async fn open_tab(&self, url: &Url) -> Performed {
        self.gate.navigate(url).await?;
        let beside = self.task.borrow().tabs.last().map(|tab| tab.id);
        self.has_acted.set(true);
        let tab = self.world.tabs().open(url, beside, self.is_hurried.get()).await?;
        self.report(Reaction { opened: vec![tab], ..Reaction::default() }).await
    }

    pub async fn list_tabs(&self) -> ModelInput {
        let open = self.world.tabs().list(None).await;
        let mut task = self.task.borrow_mut();
        task.tabs = task.tabs.iter().filter_map(|ours| open.iter().find(|tab| tab.id == ours.id).cloned()).collect();
        let tabs: Vec<Tab> = task.tabs.iter().rev().cloned().collect();
        self.tell_of_tabs("This task's tabs, the current one first:", &tabs)
    }

    /// A tab's title and address are its site's data too.
    pub fn tell_of_tabs(&self, heading: &str, tabs: &[Tab]) -> ModelInput {
        let mut private_to = Vec::new();
        tabs.iter().for_each(|tab| self.chat.secrets().note_address(&tab.url));
        let line = |tab: &Tab| match Url::parse(&tab.url) {
            Ok(url) if self.gate.may_use(&url) => {
                private_to.push(site_of(&url));
                format!("{}: {}", tab.id, self.caption(&tab.title, &tab.url))
            }
            _ => format!("{}: (a page that you may not use)", tab.id),
        };
        let lines: Vec<String> = tabs.iter().map(line).collect();
        let text = format!("{heading}\n{}", self.fence().block(&lines.join("\n")));
        ModelInput { text, private_to, ..Default::default() }
    }
}

/// An old message's tab id may be any tab by now, so it counts only while it is on the same site.
fn still_handed(handed: &Tab, open: &[Tab]) -> Option<Tab> {
    let site = |tab: &Tab| Url::parse(&tab.url).ok().filter(|url| check_web(url).is_ok()).map(|url| site_of(&url));
    let wanted = site(handed)?;
    let mut on_site = open.iter().filter(|tab| site(tab).as_ref() == Some(&wanted));
    on_site.clone().find(|tab| tab.id == handed.id).or_else(|| on_site.find(|tab| tab.url == handed.url)).cloned()
}
