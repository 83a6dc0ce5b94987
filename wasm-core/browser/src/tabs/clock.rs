//! Timers that keep time in a background tab, where the page's own fire once a second at best.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    pin::pin,
};

use futures::{
    channel::oneshot,
    future::{Either, select},
};
use gloo::{events::EventListener, timers::future::TimeoutFuture};
use js_sys::{Array, Date};
use web_sys::Worker;

use crate::api;

pub async fn sleep(milliseconds: u32) {
    let alarm = CLOCK.with(|clock| clock.as_ref().map(|clock| clock.set(milliseconds)));
    // The page's timer stands by for a worker that did not start.
    let backup = TimeoutFuture::new(milliseconds);
    match alarm {
        Some(alarm) => drop(select(alarm, backup).await),
        None => backup.await,
    }
}

/// `None` if the time ran out first.
pub async fn within<T>(milliseconds: u32, work: impl Future<Output = T>) -> Option<T> {
    match select(pin!(work), pin!(sleep(milliseconds))).await {
        Either::Left((outcome, _)) => Some(outcome),
        Either::Right(_) => None,
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Stopwatch(f64);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Date::now())
    }

    pub fn elapsed(self) -> u32 {
        (Date::now() - self.0) as u32
    }
}

struct Clock {
    worker: Worker,
    last_id: Cell<u32>,
}

thread_local! {
    static CLOCK: Option<Clock> = Clock::start();
    static ALARMS: RefCell<HashMap<u32, oneshot::Sender<()>>> = RefCell::default();
}

impl Clock {
    fn start() -> Option<Self> {
        let worker = Worker::new("/clock.js").ok()?;
        EventListener::new(&worker, "message", |message| {
            let id = api::field(message, "data").as_f64().unwrap_or_default() as u32;
            if let Some(alarm) = ALARMS.with_borrow_mut(|alarms| alarms.remove(&id)) {
                alarm.send(()).ok();
            }
        })
        .forget();
        Some(Self { worker, last_id: Cell::new(0) })
    }

    fn set(&self, milliseconds: u32) -> oneshot::Receiver<()> {
        let (alarm, ring) = oneshot::channel();
        self.last_id.update(|id| id.wrapping_add(1));
        ALARMS.with_borrow_mut(|alarms| alarms.insert(self.last_id.get(), alarm));
        self.worker.post_message(&Array::of2(&self.last_id.get().into(), &milliseconds.into())).ok();
        ring
    }
}
