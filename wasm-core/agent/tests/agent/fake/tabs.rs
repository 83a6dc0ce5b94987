//! A browser whose every page has the same controls, and text that depends on how often "Next" was clicked.

use std::cell::{Cell, RefCell};

use gannet_agent::world::{Action, Control, Dialog, Inspection, ListEntry, Origin, Reaction, Screenshot, Spot, Tabs};
use gannet_input::mouse::Point;
use gannet_llm::Blob;
use gannet_page::{
    Document, Handle, Reading,
    document::{Builder, Name},
    facts::{Facts, Flags, Live},
};
use gannet_protocol::{
    download::Missing,
    link::File,
    tab::{Tab, TabError, TabId, WindowId},
};
use url::Url;

pub const SHOP: &str = "https://shop.com/";

/// On the first page, these get the refs `e1` to `e4`.
const CONTROLS: [(&str, &str); 4] = [("Next", "button"), ("Idle", "button"), ("Pay now", "button"), ("PIN", "input")];

/// Elements 5 and 6, which only a point or a menu reaches.
const UNLISTED: [(&str, &str); 2] = [("Delete", "button"), ("", "iframe")];

pub struct Browser {
    pub tabs: RefCell<Vec<Tab>>,
    pub actions: RefCell<Vec<Action>>,
    /// Lines of text on a page.
    pub length: Cell<usize>,
    /// An action takes effect, and then never returns.
    pub hangs: Cell<bool>,
    /// So many tabs fail to load.
    pub outages: Cell<usize>,
    pub released: Cell<usize>,
    /// What follows the words on "Pay now".
    pub price: Cell<&'static str>,
    /// The next action opens a `confirm` that asks this.
    pub question: Cell<Option<&'static str>>,
    /// The frame that it comes from, if not the page itself.
    pub asker: Cell<Option<&'static str>>,
    /// The next action leads on to this address.
    pub redirect: Cell<Option<&'static str>>,
    dialog: RefCell<Option<Dialog>>,
    held: RefCell<Option<Url>>,
    screen: Cell<usize>,
    echo: RefCell<String>,
}

impl Default for Browser {
    fn default() -> Self {
        let tabs = RefCell::new(vec![Tab { id: 7, url: SHOP.into(), title: "Shop".into() }]);
        let (actions, hangs, released, price, question, screen, echo) = Default::default();
        let (asker, redirect, dialog, held, length) =
            (Cell::new(None), Cell::new(None), None.into(), None.into(), 3.into());
        Self {
            outages: 0.into(),
            tabs,
            length,
            actions,
            hangs,
            released,
            price,
            question,
            asker,
            redirect,
            dialog,
            held,
            screen,
            echo,
        }
    }
}

impl Browser {
    pub fn first(&self) -> Tab {
        self.tabs.borrow()[0].clone()
    }

    fn priced(&self, label: &str) -> String {
        format!("{label}{}", if label == "Pay now" { self.price.get() } else { "" })
    }

    fn lines(&self) -> impl Iterator<Item = String> {
        let screen = self.screen.get();
        let line =
            move |line| format!("Offer {line} of screen {screen}: a sturdy kettle, with a lid and a long warranty.");
        (0..self.length.get()).map(line).chain([self.echo.borrow().clone()])
    }
}

impl Tabs for Browser {
    async fn list(&self, _: Option<WindowId>) -> Vec<Tab> {
        self.tabs.borrow().clone()
    }

    async fn authorize(&self, _: &Url, _: &str) -> Option<Url> {
        None
    }

    async fn get(&self, id: TabId) -> Result<Tab, TabError> {
        self.list(None).await.into_iter().find(|tab| tab.id == id).ok_or(TabError::Closed)
    }

    async fn open(&self, url: &Url, _: Option<TabId>, _: bool) -> Result<Tab, TabError> {
        if self.outages.replace(self.outages.get().saturating_sub(1)) > 0 {
            return Err(TabError::NotLoaded { url: url.to_string() });
        }
        let tab = Tab { id: 100 + self.tabs.borrow().len() as TabId, url: url.to_string(), title: "Opened".into() };
        self.tabs.borrow_mut().push(tab.clone());
        Ok(tab)
    }

    async fn show(&self, url: &Url) -> Result<Tab, TabError> {
        self.open(url, None, false).await
    }

    async fn close(&self, id: TabId) -> Result<(), TabError> {
        self.tabs.borrow_mut().retain(|tab| tab.id != id);
        Ok(())
    }

    async fn capture(&self, id: TabId, _: &dyn Fn(&Url) -> bool) -> Result<Document, TabError> {
        let tab = self.get(id).await?;
        let mut page = Builder::new();
        let controls = CONTROLS.iter().map(|(label, _)| ("button", self.priced(label)));
        for (element, (tag, text)) in (1..=4).chain(7..).zip(controls.chain(self.lines().map(|line| ("p", line)))) {
            let facts = Facts { flags: Flags::ON_SCREEN, ..Facts::default() };
            let handle = Some(Handle { document: id as u32, element });
            page.open(Name::from(tag), [], Facts { flags: facts.flags | Flags::BLOCK, handle, ..facts });
            page.placed_text(&text, facts);
            page.close();
        }
        let mut document = page.finish();
        (document.url, document.live) = (tab.url.parse().ok(), Some(Live { title: tab.title, ..Live::default() }));
        Ok(document)
    }

    fn last_address(&self, _: TabId) -> Option<Url> {
        None
    }

    async fn is_as_captured(&self, _: TabId, _: std::num::NonZeroU32) -> bool {
        false
    }

    async fn read(&self, id: TabId, _: &dyn Fn(&Url) -> bool, _: Option<&str>) -> Result<Reading, TabError> {
        let text = self.lines().collect::<Vec<_>>().join("\n\n");
        Ok(Reading::from_markdown(&text, self.get(id).await?.url.parse().ok()))
    }

    async fn document(&self, id: TabId, may_enter: &dyn Fn(&Url) -> bool) -> Result<Document, TabError> {
        self.capture(id, may_enter).await
    }

    async fn screenshot(&self, _: TabId, _: &dyn Fn(&Url) -> bool) -> Result<Screenshot, TabError> {
        Ok(Screenshot {
            picture: Blob { media_type: "image/png".into(), base64: "U0NSRUVO".into() },
            width: 800,
            height: 600,
        })
    }

    async fn read_file(&self, file: &File, _: Option<&str>) -> Result<Reading, TabError> {
        Ok(Reading::from_markdown(&format!("The words of {}.", file.name), None))
    }

    async fn fit_picture(&self, picture: Blob) -> Result<Blob, TabError> {
        Ok(picture)
    }

    async fn fetch_file(&self, _: &Url) -> Result<Blob, Missing> {
        Err(Missing::Withheld)
    }

    async fn inspect(&self, tab: TabId, element: Option<Handle>) -> Result<Inspection, TabError> {
        let control = element.map(|Handle { element, .. }| {
            let (label, tag) = CONTROLS.into_iter().chain(UNLISTED).nth(element as usize - 1).unwrap();
            Control {
                element,
                tag: tag.into(),
                written: self.priced(label),
                is_editable: tag == "input",
                clues: (tag == "input").then(|| serde_json::from_str(r#"{"kind": "password"}"#).unwrap()),
                leads_to: (tag == "iframe").then(|| "https://bank.com/".parse().unwrap()),
                ..Control::default()
            }
        });
        let frame_url = self.get(tab).await?.url.parse().ok();
        Ok(Inspection { document: tab as u32, frame_url, control, field: None })
    }

    /// Whatever it is measured from, a point's `x` is the number of the element at it.
    async fn locate(&self, tab: TabId, _: Origin, point: Point) -> Result<Spot, TabError> {
        Ok(Spot { element: Handle { document: tab as u32, element: point.x as u32 }, offset: Some(point) })
    }

    /// Every control opens a menu of them all.
    async fn entry_found(&self, _: TabId, list: Handle) -> Option<ListEntry> {
        let Some(Action::Select { option, .. }) = self.actions.borrow().last().cloned() else { return None };
        let (element, _) = (1..).zip(CONTROLS.into_iter().chain(UNLISTED)).find(|(_, (label, _))| *label == option)?;
        Some(ListEntry { element: Handle { element, ..list }, label: option })
    }

    async fn act(&self, id: TabId, action: &Action) -> Result<Reaction, TabError> {
        self.actions.borrow_mut().push(action.clone());
        match action {
            Action::Click(Spot { element: Handle { element: 1, .. }, .. }, _) => {
                self.screen.update(|screen| screen + 1)
            }
            Action::Type { text, .. } => drop(self.echo.replace(format!("You typed {text}"))),
            Action::Go(url) | Action::Depart { to: url, is_allowed: true } => {
                self.tabs.borrow_mut().iter_mut().filter(|tab| tab.id == id).for_each(|tab| tab.url = url.to_string());
            }
            _ => {}
        }
        if self.hangs.take() {
            std::future::pending::<()>().await;
        }
        let from = vec![self.asker.get().unwrap_or(SHOP).parse().unwrap()];
        let dialog =
            self.question.take().map(|message| Dialog { kind: "confirm".into(), message: message.into(), from });
        self.dialog.replace(dialog.clone());
        self.held.replace(self.redirect.take().map(|url| url.parse().unwrap()));
        Ok(Reaction { dialog, ..Reaction::default() })
    }

    fn hurry(&self, _: TabId, _: bool) {}

    async fn http_status(&self, _: TabId) -> Option<u16> {
        Some(200)
    }

    async fn dialog(&self, _: TabId) -> Option<Dialog> {
        self.dialog.borrow().clone()
    }

    fn departure(&self, _: TabId) -> Option<Url> {
        self.held.borrow().clone()
    }

    async fn release(&self, _: TabId) {
        self.released.update(|count| count + 1);
    }
}
