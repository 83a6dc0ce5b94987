//! Shows the model the task's page: whole, or as what an action changed.

use std::time::Duration;

use gannet_page::{Snapshot, tokens};
use gannet_protocol::{
    journal::{Fold, Outcome, PageState, Told},
    tab::{Tab, TabError},
};
use url::Url;

use super::{
    Performed, ToolError, Tools,
    call::Excerpt,
    task::{Base, Seen},
};
use crate::{
    policy::{Refusal, site_of},
    world::{Action, Reaction, Tabs, World},
};

const REFLECTION: &str = "[reflection] Nothing changed: not the address, the title, the content or any control. \
    The action may have had no effect, so consider another element or another way.";

/// How often a page may move on while it is being captured.
const ATTEMPTS: usize = 3;

impl<W: World> Tools<W> {
    pub(super) async fn observe(&self, excerpt: &Excerpt) -> Result<Told, ToolError> {
        let seen = self.capture().await?;
        let budget = self.room.get().for_snapshot();
        let body = match excerpt {
            Excerpt::Part(1) => return Ok(self.show(seen, "", None)),
            Excerpt::Part(part) => {
                seen.snapshot.part(*part, budget).map_err(|error| ToolError::NoSuchPart(error.to_string()))?
            }
            Excerpt::Find(words) => seen.snapshot.find(words, budget),
        };
        // Differences stay relative to the page as the model last saw it whole.
        let base =
            self.task.borrow().seen.as_ref().filter(|last| last.is_same_as(&seen)).and_then(|last| last.base.clone());
        Ok(self.tell(Seen { base, ..seen }, "", &body))
    }

    pub async fn show_afresh(&self, lead: &str) -> Result<Told, ToolError> {
        Ok(self.show(self.capture().await?, lead, None))
    }

    /// The last snapshot again, if the fold has taken what the model had of it.
    pub fn show_after(&self, fold: &Fold) -> Option<Told> {
        let is_folded = |seen: &mut Seen| seen.base.as_ref().is_none_or(|base| base.at < fold.snapshots_before);
        let seen = self.task.borrow_mut().seen.take_if(is_folded)?;
        Some(self.show(seen, "The page as you last saw it:", None))
    }

    /// What an action did to the page at `url`, after `lead`.
    pub(super) async fn show_effect(&self, lead: &str, url: &Url) -> Performed {
        let unseen = |text: String| super::outcome(Told { text, private_to: vec![site_of(url)], ..Told::default() });
        let seen = match self.capture().await {
            Ok(seen) => seen,
            // The action did happen, so this must not read as its failure.
            Err(ToolError::Tab(error)) => {
                let why = ToolError::Tab(error).told(self.fence());
                return Ok(unseen(format!("{lead}\nThe page could not be observed afterwards. {why}")));
            }
            Err(error) => return Err(error),
        };
        let (mut outcome, changed) = self.compare(seen, lead);
        if !changed {
            outcome.told.text += &format!("\n{REFLECTION}");
        }
        Ok(outcome)
    }

    pub(super) async fn wait(&self, text: Option<String>, limit: Duration) -> Performed {
        let deadline = self.world.now() + limit.as_millis() as u64;
        loop {
            let seen = self.capture().await?;
            let left = Duration::from_millis(deadline.saturating_sub(self.world.now()));
            match &text {
                Some(text) if seen.snapshot.contains_text(text) => return Ok(self.compare(seen, "It has appeared.").0),
                Some(_) if left.is_zero() => return Err(ToolError::NeverAppeared),
                None if left.is_zero() => return Ok(self.compare(seen, "Waited.").0),
                _ => {}
            }
            let reaction = self.world.tabs().act(seen.tab, &Action::AwaitChange(left)).await?;
            if reaction != Reaction::default() {
                return self.report(reaction).await;
            }
        }
    }

    /// The current tab, once the policy has cleared the page that it shows.
    pub(super) async fn enter_current_tab(&self) -> Result<(Tab, Url), ToolError> {
        let tab = self.current_tab().await?;
        let url = Url::parse(&tab.url).map_err(|_| Refusal::NotWeb)?;
        match self.gate.enter(&url).await {
            Err(ToolError::Refused(why)) => Err(ToolError::Strayed { site: site_of(&url), why }),
            entered => entered.map(|()| (tab, url)),
        }
    }

    async fn capture(&self) -> Result<Seen, ToolError> {
        for _ in 0..ATTEMPTS {
            let (tab, url) = self.enter_current_tab().await?;
            let admission = self.gate.admission(&url);
            let document = self.world.tabs().capture(tab.id, &|frame| admission.admit(frame)).await?;
            let Some(url) = document.url.as_ref().filter(|url| admission.admit(url)) else { continue };
            let snapshot = Snapshot::new(&document, &mut self.task.borrow_mut().refs);
            let title = document.live.as_ref().map_or(tab.title, |live| live.title.clone());
            let state = PageState { url: url.to_string(), title, size: snapshot.size() };
            return Ok(Seen { tab: tab.id, state, snapshot, sites: admission.sites(), base: None });
        }
        Err(TabError::Unresponsive.into())
    }

    /// The outcome that shows a new capture, and whether it differs from the last.
    fn compare(&self, seen: Seen, lead: &str) -> (Outcome, bool) {
        let last = self.task.borrow_mut().seen.take();
        let changed = last.as_ref().is_none_or(|last| !last.is_same_as(&seen));
        let change = (last.as_ref().map(|last| last.state.clone()).unwrap_or_default(), seen.state.clone());
        (Outcome { told: self.show(seen, lead, last), change: Some(change), ..Outcome::default() }, changed)
    }

    /// Shows only the difference from `last`, while differences add up to less than a snapshot.
    fn show(&self, mut seen: Seen, lead: &str, last: Option<Seen>) -> Told {
        let budget = self.room.get().for_snapshot();
        let difference = last.filter(|last| last.tab == seen.tab).and_then(|last| {
            let base = last.base?;
            let changes =
                seen.snapshot.changes_since(&last.snapshot, &base.told, budget.checked_sub(base.tokens_since)?)?;
            Some((Base { tokens_since: base.tokens_since + tokens::estimate(&changes), ..base }, changes))
        });
        let (mut base, body) = difference.unwrap_or_else(|| {
            let base = Base { at: self.chat.entries().len(), tokens_since: 0, told: String::new() };
            (base, seen.snapshot.part(1, budget).unwrap_or_default())
        });
        base.told += &body;
        seen.base = Some(base);
        self.tell(seen, lead, &body)
    }

    fn tell(&self, seen: Seen, lead: &str, body: &str) -> Told {
        let fence = self.fence();
        let page = fence.block(&format!("Page: {}\n{body}", caption(&seen.state.title, &seen.state.url)));
        let first_line = lead.lines().next().unwrap_or_default();
        let mut text = format!("{lead}\n{page}").trim_start().to_owned();
        let title = fence.inline(tokens::clip(&seen.state.title, 15));
        let mut folded = format!("{first_line} [Old snapshot of {title}]").trim_start().to_owned();
        let private_to = seen.sites.clone();

        let mut task = self.task.borrow_mut();
        task.seen = Some(seen);
        task.secrets.hide_in(&mut text);
        task.secrets.hide_in(&mut folded);
        Told { text, folded: Some(folded), private_to, place: Some(task.place()), ..Told::default() }
    }
}

impl Seen {
    fn is_same_as(&self, other: &Self) -> bool {
        self.tab == other.tab
            && self.state == other.state
            && self.snapshot.fingerprint() == other.snapshot.fingerprint()
    }
}

/// A page in one short line.
pub fn caption(title: &str, url: &str) -> String {
    let title = tokens::clip(title, 40).split_whitespace().collect::<Vec<_>>().join(" ");
    format!("{title} <{}>", tokens::clip(url, 120))
}
