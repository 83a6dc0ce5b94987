//! Wakes the engine when a routine or a watch is due. Browsers forget alarms at an update, so each start sets it anew.

use gannet_agent::world::World;
use gannet_webext as api;
use serde_json::json;

use super::{Background, keep_alive};

const ALARM: &str = "due";
/// For a run that could not start, as while the user signs in.
const RETRY_MS: u64 = 30_000;

impl Background {
    pub(super) async fn keep_timetable(self) {
        let (engine, world) = (&self.0.engine, self.0.engine.world());
        self.0.ready.clone().await;
        // A browser that a command has started closes with that command, in the middle of whatever it does.
        if self.0.relay.is_for_commands().await && !world.store().has_lent_settings().await {
            return;
        }
        if engine.next_due().await.is_some() {
            let _awake = keep_alive();
            Box::pin(engine.run_due()).await;
        }
        let set = match engine.next_due().await {
            Some(due) => api::start(
                "alarms.create",
                (ALARM, json!({ "when": if due > world.now() { due } else { world.now() + RETRY_MS } })),
            ),
            None => api::start("alarms.clear", [ALARM]),
        };
        if set.is_err() {
            tracing::warn!("the browser refused an alarm");
        }
    }
}
