//! A Web Lock, which the browser releases when its page closes, however that happens.

use futures::channel::oneshot;
use js_sys::{Array, Function, Object, Promise, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

use crate::api;

/// A page that has just let go, or is closing, still holds its lock for a moment.
const PATIENCE_MS: u32 = 1000;

pub struct Lock {
    release: Function,
}

impl Lock {
    pub async fn take(name: &str) -> Option<Self> {
        let (granted, mut lock) = oneshot::channel();
        let hold = Closure::once_into_js(move |_lock: JsValue| {
            let mut granted = Some(granted);
            // If no one waits any more, the `Lock` is dropped here, which releases it.
            Promise::new(&mut |release, _| drop(granted.take().map(|granted| granted.send(Self { release }))))
        });
        let options = Object::new();
        Reflect::set(&options, &"signal".into(), &AbortSignal::timeout_with_u32(PATIENCE_MS)).ok()?;
        let locks = api::field(&gloo::utils::window().navigator(), "locks");
        let request = api::invoke(&locks, "request", &Array::of3(&name.into(), &options, &hold)).ok()?;
        futures::select! {
            lock = lock => lock.ok(),
            _timed_out = futures::FutureExt::fuse(api::settled(request)) => None,
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        self.release.call0(&JsValue::UNDEFINED).ok();
    }
}
