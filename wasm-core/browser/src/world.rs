//! Puts the agent together with this browser.

use std::rc::Rc;

use gannet_agent::{
    Engine,
    world::{Locale, World},
};
use gannet_protocol::link::{Command, Event, Responded};
use js_sys::Date;

use crate::{api, host::Host, store::BrowserStore, tabs::BrowserTabs, transport::Fetch};

/// The agent of one extension page.
#[derive(Clone)]
pub struct Core(Rc<Engine<Browser>>);

pub fn start(on_event: impl Fn(Event) + 'static) -> Core {
    let on_event: Rc<dyn Fn(Event)> = Rc::new(on_event);
    let on_host_event = on_event.clone();
    let host = Host::new(move |state| on_host_event(Event::Host(state)));
    let (transport, tabs, store) = Default::default();
    Core(Rc::new(Engine::new(Browser { transport, tabs, host, store, on_event })))
}

impl Core {
    /// Calls may overlap.
    pub async fn call(&self, command: Command) -> Responded {
        self.0.handle(command).await
    }
}

struct Browser {
    transport: Fetch,
    tabs: BrowserTabs,
    host: Host,
    store: BrowserStore,
    on_event: Rc<dyn Fn(Event)>,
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

    fn random(&self) -> u64 {
        let mut bytes = [0; 8];
        let filled =
            gloo::utils::window().crypto().and_then(|crypto| crypto.get_random_values_with_u8_array(&mut bytes));
        filled.expect("every extension page has Web Crypto");
        u64::from_le_bytes(bytes)
    }
}
