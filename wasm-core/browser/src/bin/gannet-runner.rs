//! The runner page: the agent, driven from the command line. It lives as long as its command.

use std::{cell::OnceCell, panic};

use futures::StreamExt;
use gannet_browser::{api, host::Port};
use gannet_protocol::{
    host::Purpose,
    relay::{Notice, Opening, Request},
    tab::TabId,
};
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen_futures::spawn_local;

thread_local! {
    /// Global so that the panic hook can reach the command, which would otherwise wait for ever.
    static PORT: OnceCell<Port> = const { OnceCell::new() };
}

#[derive(Deserialize)]
struct OwnTab {
    id: TabId,
}

fn main() {
    panic::set_hook(Box::new(|panic| send(&panic.to_string())));
    spawn_local(async {
        let Ok(tab) = api::call::<OwnTab>("tabs.getCurrent", [(); 0]).await else { return };
        api::start("tabs.update", (tab.id, json!({"autoDiscardable": false}))).ok();
        serve().await;
        api::start("tabs.remove", [tab.id]).ok();
    });
}

async fn serve() {
    let Ok((port, mut incoming)) = Port::open(Purpose::Relay).await else { return };
    PORT.with(|slot| slot.set(port).ok());
    let fragment = gloo::utils::window().location().hash().unwrap_or_default();
    send(&Opening::Runner { caller: fragment.trim_start_matches('#').to_owned() });
    stay_awake();

    let core = gannet_browser::start(|event| send(&Notice::Event { event }));
    while let Some(message) = incoming.next().await {
        let Request { id, command } = match serde_json::from_str(&message) {
            Ok(request) => request,
            Err(error) => return send(&format!("it is of another version than this command ({error})")),
        };
        let core = core.clone();
        spawn_local(async move { send(&Notice::Responded { id, responded: core.call(command).await }) });
    }
}

/// Chromium freezes a hidden page unless it holds a Web Lock.
fn stay_awake() {
    let locks = api::field(&gloo::utils::window().navigator(), "locks");
    let held = wasm_bindgen::closure::Closure::once_into_js(|| js_sys::Promise::new(&mut |_, _| ()));
    let name = format!("runner {}", js_sys::Math::random());
    api::invoke(&locks, "request", &js_sys::Array::of2(&name.into(), &held)).ok();
}

/// A bare string tells the command why the runner gave up.
fn send(message: &impl serde::Serialize) {
    PORT.with(|port| port.get().map(|port| port.send(message)));
}
