//! Waiting, and measuring time.

use std::pin::pin;

use futures::future::{Either, select};
use gloo::timers::future::TimeoutFuture;
use js_sys::Date;

pub async fn sleep(milliseconds: u32) {
    TimeoutFuture::new(milliseconds).await;
}

/// `None` if the time ran out first.
pub async fn within<T>(milliseconds: u32, work: impl Future<Output = T>) -> Option<T> {
    match select(pin!(work), TimeoutFuture::new(milliseconds)).await {
        Either::Left((outcome, _)) => Some(outcome),
        Either::Right(_) => None,
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Stopwatch(f64);

impl Stopwatch {
    pub fn start() -> Self {
        Self(now())
    }

    pub fn elapsed(self) -> u32 {
        (now() - self.0) as u32
    }
}

/// In milliseconds. Unit tests run where there is no JavaScript, and time stands still for them.
pub fn now() -> f64 {
    if cfg!(target_family = "wasm") { Date::now() } else { 0.0 }
}
