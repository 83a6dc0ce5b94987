//! The Web UI's WebSocket, which reconnects for as long as the page is open.

use std::rc::Rc;

use futures::channel::mpsc::{UnboundedSender, unbounded};
use gloo::{events::EventListener, timers::future::TimeoutFuture};
use leptos::prelude::window;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{MessageEvent, WebSocket};

use super::{Exchange, News, server};

const FIRST_WAIT_MS: u32 = 250;
const LONGEST_WAIT_MS: u32 = 4000;

pub fn connect(news: UnboundedSender<News>) -> Rc<Exchange> {
    let exchange = Rc::new(Exchange::new(news));
    spawn_local(stay_connected(exchange.clone()));
    exchange
}

async fn stay_connected(exchange: Rc<Exchange>) {
    let mut wait = FIRST_WAIT_MS;
    loop {
        let was_ready = converse(&exchange).await;
        exchange.tell(News::Connected(false));
        wait = if was_ready { FIRST_WAIT_MS } else { LONGEST_WAIT_MS.min(wait * 2) };
        TimeoutFuture::new(wait).await;
        if server::admission().await == server::Admission::Refused {
            // The secret has changed, and a fresh page asks for it.
            window().location().reload().ok();
        }
    }
}

async fn converse(exchange: &Exchange) -> bool {
    let Ok(socket) = WebSocket::new(&server::socket_address()) else { return false };
    let (sender, messages) = unbounded();
    let closer = sender.clone();
    let _on_close = EventListener::once(&socket, "close", move |_| closer.close_channel());
    let _on_message = EventListener::new(&socket, "message", move |event| {
        sender.unbounded_send(event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default()).ok();
    });
    let writer = socket.clone();
    let was_ready = exchange.converse(move |text| _ = writer.send_with_str(text), messages).await;
    socket.close().ok();
    was_ready
}
