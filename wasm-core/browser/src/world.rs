//! This browser, as the agent's world.

use std::rc::Rc;

use gannet_agent::world::{Locale, World};
use gannet_protocol::link::Event;
use gannet_webext as api;
use js_sys::Date;

use crate::{globals, host::Host, log, store::BrowserStore, tabs::BrowserTabs, transport::Fetch};

pub struct Browser {
    transport: Fetch,
    tabs: BrowserTabs,
    host: Host,
    store: BrowserStore,
    on_event: Rc<dyn Fn(Event)>,
}

impl Browser {
    pub fn new(on_event: impl Fn(Event) + 'static) -> Self {
        let on_event: Rc<dyn Fn(Event)> = Rc::new(on_event);
        let on_host_event = on_event.clone();
        let host = Host::new(move |state| on_host_event(Event::Host(state)));
        let (transport, tabs, store) = Default::default();
        Self { transport, tabs, host, store, on_event }
    }
}

impl World for Browser {
    type Transport = Fetch;
    type Tabs = BrowserTabs;
    type Web = Host;
    type Store = BrowserStore;

    fn transport(&self) -> &Fetch {
        &self.transport
    }

    fn tabs(&self) -> &BrowserTabs {
        &self.tabs
    }

    fn web(&self) -> &Host {
        &self.host
    }

    fn store(&self) -> &BrowserStore {
        &self.store
    }

    fn emit(&self, event: Event) {
        (self.on_event)(event);
    }

    fn spawn(&self, task: impl Future<Output = ()> + 'static) {
        wasm_bindgen_futures::spawn_local(task);
    }

    fn now(&self) -> u64 {
        Date::now() as u64
    }

    fn locale(&self) -> Locale {
        let today = Date::new_0();
        let language = api::start("i18n.getUILanguage", [(); 0]).ok().and_then(|language| language.as_string());
        Locale {
            date: format!("{}-{:02}-{:02}", today.get_full_year(), today.get_month() + 1, today.get_date()),
            language: language.unwrap_or_else(|| "en".to_owned()),
        }
    }

    fn utc_offset(&self, at: u64) -> i32 {
        -Date::new(&(at as f64).into()).get_timezone_offset() as i32
    }

    fn random(&self) -> u64 {
        let mut bytes = [0; 8];
        globals::fill_at_random(&mut bytes);
        u64::from_le_bytes(bytes)
    }

    fn log(&self) -> String {
        log::text()
    }
}
