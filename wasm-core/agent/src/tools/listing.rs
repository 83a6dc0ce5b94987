//! Gives the user a page's list as a table. The model is shown only its first rows.

use gannet_page::records::{Gathering, Listing, Next};
use gannet_protocol::{
    call::{Call, Direction, Page, Place},
    journal::Outcome,
    tab::{Tab, TabError},
    web::List,
};

use super::{Performed, ToolError, Tools};
use crate::{
    policy::{Effect, Sightings},
    web_tools::WebTools,
    world::{Action, Tabs, World},
};

const ONLY_IN_A_TASK: &str = "a chat cannot turn a tab's pages. Give its `url`, or have the user start a task";

impl<W: World> Tools<W> {
    pub(super) async fn table(&self, page: Page, pages: usize) -> Performed {
        let (list, url, private_to) = match page {
            Page::Url(url) => {
                let list = self.fetch(url.clone(), async |host, url| WebTools::list(host, url, pages).await).await?;
                (list, url.into(), Vec::new())
            }
            Page::Tab(id) => {
                let (tab, mut sites) = (self.known_tab(id)?, Vec::new());
                (self.list_in(&tab, pages, &mut sites).await?, tab.url, sites)
            }
            Page::File(_) => return Err(ToolError::NotAttached),
        };
        let mut for_model = self.web_tools.sample(&list, &url, self.fence());
        let may_echo = !private_to.is_empty() && self.chat.read(|records| Sightings::of(records).has_written);
        for_model.private_to = private_to;
        Ok(Outcome { for_model, may_echo, table: Some(list.table), ..Outcome::default() })
    }

    async fn list_in(&self, tab: &Tab, pages: usize, sites: &mut Vec<String>) -> Result<List, ToolError> {
        let may_turn = self.is_task() && self.task.borrow().tab_ids().last() == Some(&tab.id);
        if may_turn && pages > 1 {
            let (_, page) = self.enter_tab(tab).await?;
            self.gate.pass(Effect::Choose { page: &page, control: &format!("1–{pages}") }).await?;
        }
        let mut gathering = Gathering::new(if may_turn { pages } else { 1 });
        let mut failure = Box::pin(self.gather(tab, &mut gathering, sites)).await.err();
        if pages > 1 && !may_turn {
            failure.get_or_insert(TabError::refused(ONLY_IN_A_TASK).into());
        }
        List::of(&gathering, failure)
    }

    async fn gather(&self, tab: &Tab, gathering: &mut Gathering, sites: &mut Vec<String>) -> Result<(), ToolError> {
        let mut has_moved = true;
        loop {
            let (tab, url) = self.enter_tab(tab).await?;
            let admission = self.gate.admission(&url);
            let document = self.world.tabs().document(tab.id, &|frame| admission.admit(frame)).await?;
            document.url.as_ref().filter(|url| admission.admit(url)).ok_or(TabError::Stale)?;
            sites.extend(admission.sites().into_iter().filter(|site| !sites.contains(site)).collect::<Vec<_>>());
            has_moved = match gathering.add(Listing::of(&document, gathering.shape()), has_moved) {
                Next::Open(next) => self.turn(&tab, Action::Go(next)).await?,
                Next::Scroll => self.turn(&tab, Action::Scroll { element: None, direction: Direction::Down }).await?,
                Next::Press(label) => Box::pin(self.press_labelled(&label)).await?,
                Next::Stop => return Ok(()),
            };
        }
    }

    /// Returns whether the page has moved: the browser has a remark to make only if it has not.
    async fn turn(&self, tab: &Tab, action: Action) -> Result<bool, ToolError> {
        self.forget_tab_readings();
        self.has_acted.set(true);
        self.lease.claim(tab.id)?;
        let reaction = self.world.tabs().act(tab.id, &action).await?;
        Box::pin(self.judge_departures("")).await?;
        Ok(reaction.remarks.is_empty())
    }

    /// As a click of the model's own, since a page may call any button "Next".
    async fn press_labelled(&self, label: &str) -> Result<bool, ToolError> {
        let seen = self.capture().await?;
        let button = seen.snapshot.outline().filter(|line| line.name == label).filter_map(|line| line.target).last();
        self.task.borrow_mut().seen = Some(seen);
        let Some(element) = button else { return Ok(false) };
        let at = Place { element: Some(element), point: None };
        let click = Call::Click { at, click: Default::default(), consequential: false };
        let pressed = self.input(self.resolve(&click).await?, &click).await;
        // What the click showed goes to nobody.
        self.forget_shown();
        pressed.map(|_| true)
    }
}
