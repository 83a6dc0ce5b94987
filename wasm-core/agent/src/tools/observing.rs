//! Shows the model the task's page: whole, or as what an action changed.

use std::{num::NonZeroU32, rc::Rc, time::Duration};

use gannet_page::{Recollection, Snapshot, tokens};
use gannet_protocol::{
    call::Excerpt,
    journal::{Fold, ModelInput, Outcome, PageState},
    settings::OutsideTool,
    tab::{Tab, TabError, TabId},
};
use url::Url;

use super::{Performed, ToolError, Tools, batch::Halt, outside};
use crate::{
    policy::{Refusal, site_of},
    web_tools::caption,
    world::{Action, Reaction, Tabs, World},
};

const NOTHING_CHANGED: &str = "[reflection] Nothing changed: not the address, the title, the content or any control.";
const TRY_ANOTHER_WAY: &str = "The action may have had no effect, so consider another element or another way.";
const CHANGED_EARLIER: &str = "That is, at this call. Any change that is shown came before it.";
const LOOK_AT_CANVAS: &str = "Only `look` shows what is drawn on a canvas.";

/// How often a page may move on while it is being captured.
const ATTEMPTS: usize = 3;
const LONGEST_WAIT_SECONDS: f64 = 60.0;

/// The page at one moment.
#[derive(Clone)]
pub struct Observation {
    pub tab: TabId,
    pub state: PageState,
    pub snapshot: Rc<Snapshot>,
    /// Milliseconds since 1970.
    pub at: u64,
    pub stamp: Option<NonZeroU32>,
    sites: Vec<String>,
    pub tools: Rc<[OutsideTool]>,
}

/// What the model has been shown of the task's pages, and still has.
#[derive(Default)]
pub struct ShownPages {
    pub recollection: Recollection,
    /// No later than the index in the journal of the last page that it was shown.
    at: usize,
    /// The latest capture has changes that it has not been shown.
    pub is_behind: bool,
    /// There has been an action since the page was last checked for a late reaction.
    pub may_say_more: bool,
    /// The title and address that it was told last.
    caption: String,
    tools: Rc<[OutsideTool]>,
}

impl<W: World> Tools<W> {
    pub(super) async fn observe(&self, excerpt: &Excerpt) -> Result<ModelInput, ToolError> {
        let seen = self.capture().await?;
        let budget = self.room.get().for_snapshot();
        let body = match excerpt {
            Excerpt::Part(1) => return Ok(self.show_whole(seen, "")),
            Excerpt::Part(part) => {
                seen.snapshot.part(*part, budget).map_err(|error| ToolError::NoSuchPart(error.to_string()))?
            }
            Excerpt::Find(words) => seen.snapshot.find(words, budget),
        };
        Ok(self.tell(seen, "", &body, false))
    }

    pub async fn show_afresh(&self, lead: &str) -> Result<ModelInput, ToolError> {
        Ok(self.show_whole(self.capture().await?, lead))
    }

    /// For a model that has seen none of what a routine was shown.
    pub fn forget_shown(&self) {
        self.shown.take();
    }

    /// The last snapshot again, if the fold has taken what the model had of it.
    pub fn show_after(&self, fold: &Fold) -> Option<ModelInput> {
        let ShownPages { recollection, at, is_behind, may_say_more, .. } = self.shown.take();
        self.shown.borrow_mut().may_say_more = may_say_more;
        let seen = self.task.borrow().seen.clone()?;
        let for_model = self.show_whole(seen, "The page as you last saw it:");
        let has_it_still = recollection.is_self_contained() && at >= fold.snapshots_before && !is_behind;
        if has_it_still {
            self.shown.borrow_mut().at = at;
        }
        (!has_it_still).then_some(for_model)
    }

    /// What the model has yet to see of the latest capture, because its batch was cut short.
    pub(super) fn show_unshown(&self) -> Option<ModelInput> {
        let seen = self.task.borrow().seen.clone().filter(|_| self.shown.borrow().is_behind)?;
        Some(self.show_news(seen, "The page now:"))
    }

    pub(super) fn add_unshown(&self, for_model: &mut ModelInput) {
        if let Some(page) = self.show_unshown() {
            let after_error = |page: String| format!("{}\n{page}", for_model.text);
            *for_model = ModelInput { folded: page.folded.map(after_error), text: after_error(page.text), ..page };
        }
    }

    /// What an action did to the tab that has just been entered, after `lead`. It may have had an effect `elsewhere`.
    pub(super) async fn show_effect(&self, lead: &str, (tab, url): (Tab, Url), elsewhere: bool) -> Performed {
        let private_to = vec![site_of(&url)];
        let seen = match self.capture_entered((tab, url)).await {
            Ok(seen) => seen,
            // The action did happen, so this must not read as its failure.
            Err(ToolError::Tab(error)) => {
                self.batch.borrow_mut().halt(Halt::NewPage);
                (self.task.borrow_mut().seen, self.shown.borrow_mut().recollection) = Default::default();
                let why = ToolError::Tab(error).for_model(self.fence());
                let text = format!("{lead}\nThe page could not be observed afterwards. {why}");
                let mut for_model = ModelInput { text, private_to, ..ModelInput::default() };
                self.add_open_dialog(&mut for_model).await;
                return Ok(super::outcome(for_model));
            }
            Err(error) => return Err(error),
        };
        let is_same = self.task.borrow().seen.as_ref().is_some_and(|last| last.is_same_as(&seen));
        let advice = match self.shown.borrow().is_behind {
            _ if seen.snapshot.has_canvas() => LOOK_AT_CANVAS,
            true => CHANGED_EARLIER,
            false => TRY_ANOTHER_WAY,
        };
        let mut outcome = self.compare(seen, lead);
        if is_same && !elsewhere {
            outcome.for_model.text += &format!("\n{NOTHING_CHANGED} {advice}");
        }
        Ok(outcome)
    }

    pub(super) async fn wait(&self, text: Option<String>, seconds: Option<f64>) -> Performed {
        let usual = if text.is_some() { 10.0 } else { 2.0 };
        let seconds = seconds.filter(|&seconds| seconds > 0.0).unwrap_or(usual).min(LONGEST_WAIT_SECONDS);
        let deadline = self.world.now() + (seconds * 1000.0) as u64;
        let mut fresh = self.task.borrow().seen.clone().filter(|_| self.replaying.get() && self.is_seen_fresh());
        loop {
            let seen = match fresh.take() {
                Some(seen) => seen,
                None => self.capture().await?,
            };
            let left = Duration::from_millis(deadline.saturating_sub(self.world.now()));
            match &text {
                Some(text) if seen.snapshot.contains_text(text) => return Ok(self.compare(seen, "It has appeared.")),
                Some(_) if left.is_zero() => return Err(ToolError::NeverAppeared),
                None if left.is_zero() => return Ok(self.compare(seen, "Waited.")),
                _ => {}
            }
            let reaction = self.world.tabs().act(seen.tab, &Action::AwaitChange(left)).await?;
            if reaction != Reaction::default() || self.is_leaving() {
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

    pub(super) async fn capture(&self) -> Result<Observation, ToolError> {
        if let Some((tab, url)) = self.assumed_tab() {
            self.lease.claim(tab.id)?;
            self.gate.enter(&url).await?;
            match self.capture_entered((tab, url)).await {
                Err(ToolError::Tab(TabError::Closed | TabError::Restricted)) => {}
                seen => return seen.inspect(|seen| self.task.borrow_mut().turn_to(seen.as_tab())),
            }
        }
        self.capture_entered(self.enter_current_tab().await?).await
    }

    async fn capture_entered(&self, entered: (Tab, Url)) -> Result<Observation, ToolError> {
        let mut entered = Some(entered);
        for _ in 0..ATTEMPTS {
            let (tab, url) = match entered.take() {
                Some(entered) => entered,
                None => self.enter_current_tab().await?,
            };
            let admission = self.gate.admission(&url);
            let document = self.world.tabs().capture(tab.id, &|frame| admission.admit(frame)).await?;
            let Some(url) = document.url.as_ref().filter(|url| admission.admit(url)) else { continue };
            self.chat.secrets().note_fields(&document);
            self.chat.secrets().note_address(url.as_str());
            let snapshot = Snapshot::new(&document, &mut self.task.borrow_mut().refs);
            let title = document.live.as_ref().map_or(tab.title, |live| live.title.clone());
            let state = PageState { url: url.to_string(), title, size: snapshot.size() };
            return Ok(Observation {
                tools: outside::offered_by(&document),
                tab: tab.id,
                state,
                snapshot: Rc::new(snapshot),
                at: self.world.now(),
                stamp: document.live.as_ref().and_then(|live| live.stamp),
                sites: admission.sites(),
            });
        }
        Err(TabError::Unresponsive.into())
    }

    /// The outcome that shows a new capture, unless a later call of the batch will.
    fn compare(&self, seen: Observation, lead: &str) -> Outcome {
        let last = self.task.borrow_mut().seen.take();
        let change = (last.as_ref().map(|last| last.state.clone()).unwrap_or_default(), seen.state.clone());
        let goes_on = self.batch.borrow_mut().goes_on_after(last.as_ref(), &seen, &self.shown.borrow().recollection);
        let mut lead = lead.to_owned() + &self.task.borrow_mut().typed.undone_in(&seen);
        let left = last.filter(|last| self.shown.borrow().is_behind && !last.snapshot.is_same_view(&seen.snapshot));
        let parting = left.and_then(|left| self.show_parting(left)).unwrap_or_default();
        lead += &parting.text;
        let mut for_model = if goes_on {
            let private_to = seen.sites.clone();
            (self.task.borrow_mut().seen, self.shown.borrow_mut().is_behind) = (Some(seen), true);
            let folded = parting.folded.and(lead.lines().next().map(str::to_owned));
            let place = self.replaying.get().then(|| self.task.borrow().place());
            ModelInput { text: lead, folded, private_to, place, ..ModelInput::default() }
        } else {
            self.show_news(seen, &lead)
        };
        for_model.private_to.extend(parting.private_to);
        Outcome { for_model, change: Some(change), ..Outcome::default() }
    }

    /// What a batch did to a page or dialog that it has now left, which no later snapshot will show.
    fn show_parting(&self, left: Observation) -> Option<ModelInput> {
        let budget = self.room.get().for_snapshot() / 4;
        let changes = self.shown.borrow_mut().recollection.show_parting(&left.snapshot, budget)?;
        let text = format!("\nBefore this call:\n{}", self.fence().block(&changes));
        Some(ModelInput { text, folded: Some(String::new()), private_to: left.sites, ..ModelInput::default() })
    }

    fn show_whole(&self, seen: Observation, lead: &str) -> ModelInput {
        self.shown.borrow_mut().tools = Rc::default();
        self.show(seen, lead, Recollection::show_whole)
    }

    fn show_news(&self, seen: Observation, lead: &str) -> ModelInput {
        self.show(seen, lead, Recollection::show_news)
    }

    fn show(
        &self,
        seen: Observation,
        lead: &str,
        print: fn(&mut Recollection, &Rc<Snapshot>, usize) -> String,
    ) -> ModelInput {
        let mut shown = self.shown.borrow_mut();
        (shown.at, shown.is_behind) = (self.chat.entries().len(), false);
        let budget = self.room.get().for_snapshot();
        let mut body = print(&mut shown.recollection, &seen.snapshot, budget);
        let told = std::mem::replace(&mut shown.tools, seen.tools.clone());
        if !seen.tools.is_empty() && told != seen.tools {
            body += &outside::listed(&seen.tools, budget / 2);
        }
        let is_difference = !shown.recollection.is_self_contained();
        drop(shown);
        self.tell(seen, lead, &body, is_difference)
    }

    /// Secrets go before it is cut short, or half of one would stay.
    pub(super) fn caption(&self, title: &str, url: &str) -> String {
        let [title, url] = [title, url].map(|text| self.chat.secrets().hidden_in(text));
        caption(&title, &url)
    }

    /// A difference names its page only if the title or the address has changed.
    fn tell(&self, seen: Observation, lead: &str, body: &str, is_difference: bool) -> ModelInput {
        let (fence, caption) = (self.fence(), self.caption(&seen.state.title, &seen.state.url));
        let is_named = std::mem::replace(&mut self.shown.borrow_mut().caption, caption.clone()) == caption;
        let (page, stub) = if is_difference && is_named {
            (if body.is_empty() { String::new() } else { fence.block(body) }, String::new())
        } else {
            let title = fence.inline(tokens::clip(&self.chat.secrets().hidden_in(&seen.state.title), 15));
            (fence.block(&format!("Page: {caption}\n{body}")), format!("[Old snapshot of {title}]"))
        };
        let text = format!("{lead}\n{page}").trim().to_owned();
        let folded = format!("{} {stub}", lead.lines().next().unwrap_or_default()).trim().to_owned();
        let private_to = seen.sites.clone();

        let mut task = self.task.borrow_mut();
        task.seen = Some(seen);
        ModelInput { text, folded: Some(folded), private_to, place: Some(task.place()), ..ModelInput::default() }
    }
}

impl Observation {
    fn as_tab(&self) -> Tab {
        Tab { id: self.tab, url: self.state.url.clone(), title: self.state.title.clone() }
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.tab == other.tab
            && self.state == other.state
            && self.snapshot.fingerprint() == other.snapshot.fingerprint()
    }
}
