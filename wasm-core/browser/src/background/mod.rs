//! The one engine of a browser, with its clients: the views, and the commands that come through the host.

mod clients;
mod relay;
mod timetable;
mod toolbar;

use std::{cell::RefCell, panic, rc::Rc};

use futures::{
    FutureExt, Stream, StreamExt,
    channel::mpsc,
    future::{LocalBoxFuture, Shared},
};
use gannet_agent::{ClientId, Engine, world::World};
use gannet_protocol::{
    link::{Event, RunSummary},
    relay::{ENGINE_STARTED, Notice, Request},
};
use gannet_webext::{self as api, Port};
use gloo::timers::callback::{Interval, Timeout};
use serde_json::json;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use self::{clients::Clients, relay::Relay};
use crate::{log, tabs::BrowserTabs, world::Browser};

/// Both browsers stop a background that has made no call for 30 seconds.
const KEEP_ALIVE_MS: u32 = 10_000;
/// Only an alarm wakes a background that was killed. Chrome rounds this up to half a minute in a packed extension.
const ALARM_MINUTES: f64 = 0.1;
/// A program that makes one call after another should not pay for a write at each.
const LOG_DELAY_MS: u32 = 500;

#[derive(Clone)]
pub struct Background(Rc<State>);

struct State {
    engine: Rc<Engine<Browser>>,
    clients: Rc<Clients>,
    relay: Relay,
    /// Resolves once the runs of the last engine have been taken up.
    ready: Shared<LocalBoxFuture<'static, ()>>,
    /// As the clients and the toolbar last heard of them.
    runs: RefCell<Option<Vec<RunSummary>>>,
    keep_alive: RefCell<Option<Interval>>,
    log_saving: RefCell<Option<Timeout>>,
}

impl Background {
    pub fn start() -> Self {
        panic::set_hook(Box::new(start_afresh));
        let (clients, (changed, mut changes)) = (Rc::<Clients>::default(), mpsc::unbounded());
        let listeners = clients.clone();
        let engine = Engine::new(Browser::new(move |event| {
            let is_streamed = matches!(event, Event::Streamed { .. });
            let moves_timetable =
                matches!(event, Event::LibraryChanged | Event::SettingsChanged | Event::SigningIn(None));
            if let Event::Alert { chat, title, ending } = &event {
                toolbar::alert(chat, title, ending);
            }
            listeners.tell_all(&Notice::Event { event });
            if !is_streamed {
                changed.unbounded_send(moves_timetable).ok();
            }
        }));
        let (relay, runs, keep_alive, log_saving) = Default::default();
        let ready = recover(engine.clone()).boxed_local().shared();
        let background = Self(Rc::new(State { engine, clients, relay, ready, runs, keep_alive, log_saving }));

        let this = background.clone();
        spawn_local(async move {
            this.0.ready.clone().await;
            // Views that outlived the last engine connect to this one. There may be none to hear it.
            spawn_local(api::call::<()>("runtime.sendMessage", [ENGINE_STARTED]).map(drop));
            this.take_stock();
            while let Some(moves_timetable) = changes.next().await {
                this.take_stock();
                if moves_timetable {
                    spawn_local(this.clone().keep_timetable());
                }
            }
        });
        background.wake();
        background
    }

    pub fn serve_view(&self, port: JsValue) {
        let (port, messages) = Port::new(port);
        let messages = messages.map(|message| message.as_string().unwrap_or_default());
        spawn_local(self.clone().serve(move |text| port.post(&text.into()), messages));
    }

    /// Has the host listen, unless it does already or has no reason to, and runs what is due.
    pub fn wake(&self) {
        spawn_local(relay::listen(self.clone()));
        spawn_local(self.clone().keep_timetable());
    }

    /// `send` says whether the client is still there.
    async fn serve(self, send: impl Fn(&str) -> bool + 'static, mut messages: impl Stream<Item = String> + Unpin) {
        let State { engine, clients, ready, .. } = &*self.0;
        ready.clone().await;
        let client = clients.add(send);
        if clients.tell(client, &Notice::Ready) {
            while let Some(message) = messages.next().await {
                let Ok(request) = serde_json::from_str(&message) else {
                    clients.tell(client, &Notice::Misunderstood);
                    break;
                };
                spawn_local(self.clone().answer(client, request));
            }
        }
        clients.remove(client);
        log::save();
        engine.disconnect(client).await;
        self.take_stock();
    }

    async fn answer(self, client: ClientId, Request { id, command }: Request) {
        let _awake = keep_alive();
        // Boxed, as the stack in WASM is small.
        let responded = Box::pin(self.0.engine.handle(client, command)).await;
        self.0.clients.tell(client, &Notice::Responded { id, responded });
        self.take_stock();
    }

    /// Brings the views, the toolbar and the background's lifetime into line with the runs.
    fn take_stock(&self) {
        let State { engine, clients, .. } = &*self.0;
        let runs = engine.runs();
        let is_working = runs.iter().any(|run| run.state.is_under_way());
        if !is_working && clients.is_empty() {
            engine.world().web().rest();
        }
        let before = self.0.runs.replace(Some(runs.clone()));
        if before.as_ref() == Some(&runs) {
            return;
        }
        toolbar::show(&before.unwrap_or_default(), &runs);
        clients.tell_all(&Notice::Event { event: Event::Runs(runs) });
        self.0.keep_alive.replace(is_working.then(keep_alive));
        self.set_alarm();
        if !is_working {
            self.0.log_saving.replace(Some(Timeout::new(LOG_DELAY_MS, log::save)));
        }
    }

    fn set_alarm(&self) {
        let started = if self.0.keep_alive.borrow().is_some() || self.0.relay.is_listening() {
            api::start("alarms.create", ("wake", json!({ "periodInMinutes": ALARM_MINUTES })))
        } else {
            api::start("alarms.clear", ["wake"])
        };
        started.ok();
    }
}

async fn recover(engine: Rc<Engine<Browser>>) {
    futures::join!(log::start(), BrowserTabs::take_over());
    tracing::info!("engine started");
    engine.recover().await;
}

fn keep_alive() -> Interval {
    Interval::new(KEEP_ALIVE_MS, || {
        // Any call to the browser will do.
        api::start("runtime.getPlatformInfo", [(); 0]).ok();
        log::save();
    })
}

/// After a panic this module can do no more. The journals have all that was done, and offer "Continue".
fn start_afresh(panic: &panic::PanicHookInfo) {
    // Its message may quote a page.
    let place = panic.location();
    tracing::error!(
        file = place.and_then(|it| it.file().rsplit("/src/").next()),
        line = place.map(|it| it.line()),
        "panic"
    );
    log::save();
    api::start("runtime.reload", [(); 0]).ok();
}
