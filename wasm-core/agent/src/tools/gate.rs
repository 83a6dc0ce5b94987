//! Puts effects to the policy, and its cards to the user.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeSet, HashMap},
    rc::Rc,
};

use futures::{channel::oneshot, lock::Mutex};
use gannet_protocol::{
    address,
    journal::{Answer, Card, Record},
    link::Event,
    problem::StoreError,
    settings::Settings,
    web::{WebError, WebRequest},
};
use url::Url;

use super::ToolError;
use crate::{
    chat::Chat,
    policy::{Effect, Refusal, Scope, Verdict, judge, site_of},
    routine::grants,
    world::{Store, Web, World},
};

pub struct Gate<W: World> {
    world: Rc<W>,
    chat: Rc<Chat<W>>,
    pub settings: Settings,
    allows_cards: bool,
    may_look: Cell<bool>,
    granted: RefCell<Vec<String>>,
    /// What the user has allowed during this call, which holds for just what each card showed.
    approved: RefCell<Vec<Card>>,
    /// What a routine was allowed at the step under way.
    held: RefCell<Vec<Card>>,
    /// The control with which the last call paid, sent, published or deleted.
    committed: RefCell<Option<String>>,
    was_denied: Cell<bool>,
    /// Calls that run side by side take turns at the user.
    turn: Mutex<()>,
    open: RefCell<Option<OpenCard>>,
    /// For each origin, whether its name leads into a private network.
    resolved: RefCell<HashMap<url::Origin, Result<(), Refusal>>>,
}

struct OpenCard {
    /// In the journal.
    index: usize,
    card: Card,
    answer: oneshot::Sender<Answer>,
}

/// Admits frames during a capture, without cards, and keeps the sites of all that got in.
pub struct Admission<'g, W: World> {
    gate: &'g Gate<W>,
    sites: RefCell<BTreeSet<String>>,
}

impl<W: World> Gate<W> {
    pub fn new(world: Rc<W>, chat: Rc<Chat<W>>, settings: Settings, allows_cards: bool) -> Self {
        let (may_look, approved, held, committed, was_denied, turn, open, resolved) = Default::default();
        let granted = RefCell::new(settings.granted_sites.clone());
        Self {
            world,
            chat,
            settings,
            allows_cards,
            may_look,
            granted,
            approved,
            held,
            committed,
            was_denied,
            turn,
            open,
            resolved,
        }
    }

    pub async fn pass(&self, effect: Effect<'_>) -> Result<(), ToolError> {
        let _turn = self.turn.lock().await;
        let look_flag = format!("look:{}", self.chat.id);
        if matches!(effect, Effect::Look { .. }) {
            self.may_look.set(self.world.store().recall(&look_flag).await.is_some());
        }
        if let Effect::Commit { control, .. } = effect {
            self.committed.replace(Some(control.to_owned()));
        }
        let card = match self.verdict(effect) {
            Verdict::Allow => return Ok(()),
            Verdict::Refuse(refusal) => return Err(self.refuse(refusal)),
            Verdict::Ask(card) if self.held.borrow().iter().any(|held| grants::covers(held, &card)) => return Ok(()),
            Verdict::Ask(card) if self.approved.borrow().contains(&card) => return Ok(()),
            Verdict::Ask(card) => card,
        };
        match (self.show(card.clone()).await?, card.clone()) {
            (Answer::Deny | Answer::Text(_), card) => return Err(self.refuse(Refusal::of_denied(&card))),
            (Answer::ThisChat, Card::Look { .. }) => self.world.store().remember(&look_flag, "set").await,
            (Answer::Always, Card::Site { site, .. }) => self.grant(site).await?,
            _ => {}
        }
        self.approved.borrow_mut().push(card);
        Ok(())
    }

    pub fn begin_call(&self) {
        self.approved.take();
        self.committed.take();
        self.was_denied.take();
    }

    pub fn committed(&self) -> Option<String> {
        self.committed.borrow().clone()
    }

    /// Whether the last call met a card that the user has denied.
    pub fn was_denied(&self) -> bool {
        self.was_denied.get()
    }

    pub fn hold(&self, approvals: Vec<Card>) {
        self.held.replace(approvals);
    }

    pub fn hold_sites(&self, sites: &[String]) {
        self.granted.borrow_mut().extend_from_slice(sites);
    }

    /// How many cards the user has allowed during this call.
    pub fn approvals(&self) -> usize {
        self.approved.borrow().len()
    }

    pub fn revoke(&self, sites: &[String]) {
        self.granted.borrow_mut().retain(|site| !sites.contains(site));
    }

    /// Clears a page in the user's browser for reading and acting.
    pub async fn enter(&self, page: &Url) -> Result<(), ToolError> {
        self.pass(Effect::Use(page)).await?;
        // After the card, since even a look-up tells a name's owner something.
        Ok(self.resolve(page).await?)
    }

    /// Clears an address that the model chose for loading in the user's browser.
    pub async fn navigate(&self, page: &Url) -> Result<(), ToolError> {
        if let Verdict::Refuse(refusal) = self.verdict(Effect::Use(page)) {
            return Err(refusal.into());
        }
        self.pass(Effect::Navigate(page)).await?;
        self.enter(page).await
    }

    /// Clears an address that a link or a redirect leads to. One card is enough, as each shows the address.
    pub async fn follow(&self, page: &Url) -> Result<(), ToolError> {
        let shows_it = |card: &Card| matches!(card, Card::Site { url, .. } if url == page.as_str());
        if self.may_use(page) && !self.approved.borrow().iter().any(shows_it) {
            self.pass(Effect::Follow(page)).await?;
        }
        self.enter(page).await
    }

    /// Whether an address is of the model's own making, at a time when that could give something away.
    pub fn could_smuggle(&self, page: &Url) -> bool {
        self.with_scope(|scope| !scope.allows_cards && !scope.sightings().has(page) && scope.knows_anything())
    }

    pub fn admission(&self, page: &Url) -> Admission<'_, W> {
        Admission { gate: self, sites: RefCell::new([site_of(page)].into()) }
    }

    pub fn may_use(&self, page: &Url) -> bool {
        self.verdict(Effect::Use(page)) == Verdict::Allow
    }

    pub async fn ask(&self, card: Card) -> Result<Answer, StoreError> {
        let _turn = self.turn.lock().await;
        if matches!(card, Card::Password { .. }) && self.with_scope(|scope| scope.has_denied(&card)) {
            return Ok(Answer::Deny);
        }
        self.show(card).await
    }

    /// With its index in the journal.
    pub fn open_card(&self) -> Option<(usize, Card)> {
        self.open.borrow().as_ref().map(|open| (open.index, open.card.clone()))
    }

    /// An answer that the open card does not offer is a denial.
    pub fn answer(&self, index: usize, answer: Answer) {
        let open = self.open.borrow_mut().take_if(|open| open.index == index);
        let Some(OpenCard { card, answer: waiting, .. }) = open else { return };
        let offered =
            if matches!(answer, Answer::Text(_)) { card.takes_text() } else { card.choices().contains(&answer) };
        waiting.send(if offered { answer } else { Answer::Deny }).ok();
    }

    fn refuse(&self, refusal: Refusal) -> ToolError {
        self.was_denied.set(matches!(refusal, Refusal::Denied | Refusal::SecretDenied));
        refusal.into()
    }

    fn verdict(&self, effect: Effect) -> Verdict {
        self.with_scope(|scope| judge(effect, scope))
    }

    fn with_scope<T>(&self, decide: impl FnOnce(&Scope) -> T) -> T {
        self.chat.read(|records| {
            let granted = self.granted.borrow();
            let mut scope = Scope::new(records, &self.settings);
            scope.granted = &granted;
            (scope.allows_cards, scope.may_look) = (self.allows_cards, self.may_look.get());
            decide(&scope)
        })
    }

    async fn show(&self, card: Card) -> Result<Answer, StoreError> {
        let (sender, answer) = oneshot::channel();
        let kind: &str = (&card).into();
        self.open.replace(Some(OpenCard { index: self.chat.entries().len(), card: card.clone(), answer: sender }));
        if let Err(error) = self.chat.append(Record::Card(card.clone())).await {
            self.open.take();
            return Err(error);
        }
        let answer = match (answer.await.unwrap_or(Answer::Deny), &card) {
            (Answer::Text(words), Card::Question { question } | Card::Handover { request: question, .. }) => {
                Answer::Text(self.chat.conceal(&words, self.with_scope(|scope| scope.own_site()), Some(question)))
            }
            (answer, _) => answer,
        };
        tracing::info!(kind, answer = <&str>::from(&answer), "card");
        let is_password = matches!((&card, &answer), (Card::Password { .. }, Answer::Text(_)));
        self.chat.append(Record::Answer(if is_password { Answer::Once } else { answer.clone() })).await?;
        Ok(answer)
    }

    async fn grant(&self, site: String) -> Result<(), StoreError> {
        self.granted.borrow_mut().push(site.clone());
        let mut settings = self.world.store().settings().await?;
        if !settings.granted_sites.contains(&site) {
            settings.granted_sites.push(site);
        }
        self.world.store().save_settings(&settings).await?;
        self.world.emit(Event::SettingsChanged);
        Ok(())
    }

    /// A public-looking name may lead to a private address. Only the host can tell, if it is there.
    async fn resolve(&self, page: &Url) -> Result<(), Refusal> {
        if address::is_local(page) || self.with_scope(|scope| scope.may_be_local(page)) {
            return Ok(());
        }
        if let Some(known) = self.resolved.borrow().get(&page.origin()) {
            return known.clone();
        }
        let verdict = match self.world.web().request(WebRequest::Check(page.clone()), &self.settings.web, |_| ()).await
        {
            Err(WebError::Private { address }) => Err(Refusal::Private(address)),
            _ => Ok(()),
        };
        self.resolved.borrow_mut().insert(page.origin(), verdict.clone());
        verdict
    }
}

impl<W: World> Admission<'_, W> {
    pub fn admit(&self, frame: &Url) -> bool {
        let allowed = self.gate.may_use(frame);
        self.sites.borrow_mut().extend(allowed.then(|| site_of(frame)));
        allowed
    }

    pub fn sites(self) -> Vec<String> {
        self.sites.into_inner().into_iter().collect()
    }
}
