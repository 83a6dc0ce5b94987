//! What the interface tells the user in passing.

use gannet_protocol::problem::Problem;
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use crate::wording;

const TOAST_MS: u32 = 1800;

#[derive(Clone, Copy, Default)]
pub struct Notices {
    /// Stays until it is dismissed, or the user moves on.
    pub error: RwSignal<Option<String>>,
    pub toast: RwSignal<String>,
    /// For screen readers alone.
    pub spoken: RwSignal<String>,
}

impl Notices {
    pub fn report(self, problem: &Problem) {
        self.error.set(Some(wording::problem(problem)));
    }

    /// Runs `work` in the background, and reports its failure.
    pub fn attempt<T>(self, work: impl Future<Output = Result<T, Problem>> + 'static) {
        spawn_local(async move {
            if let Err(problem) = work.await {
                self.report(&problem);
            }
        });
    }

    pub fn confirm(self, text: String) {
        self.toast.set(text.clone());
        spawn_local(async move {
            TimeoutFuture::new(TOAST_MS).await;
            if self.toast.get_untracked() == text {
                self.toast.set(String::new());
            }
        });
    }

    pub fn copy(self, text: &str) {
        // A Web UI that is served over plain HTTP from another computer has no clipboard.
        let written = window().is_secure_context().then(|| window().navigator().clipboard().write_text(text));
        spawn_local(async move {
            match written {
                Some(written) if JsFuture::from(written.clone()).await.is_ok() => self.confirm(t!("copied")),
                _ => self.error.set(Some(t!("copy_failed"))),
            }
        });
    }
}
