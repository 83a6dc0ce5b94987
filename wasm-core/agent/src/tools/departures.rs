//! A page that leads on to another site: by a redirect, a script or a new tab. That site hears nothing until
//! the policy has agreed.

use gannet_protocol::tab::TabId;
use url::Url;

use super::{ToolError, Tools};
use crate::{
    policy::site_of,
    world::{Action, Reaction, Tabs, World},
};

/// In one call, for sites that send one another on without end.
const MOST_DEPARTURES: usize = 20;

impl<W: World> Tools<W> {
    pub(super) fn is_leaving(&self) -> bool {
        self.next_departure().is_some()
    }

    /// Lets one request go on, if any is held, and returns what came of it. `done` tells of the action.
    pub(super) async fn judge_departures(&self, done: &str) -> Result<Option<Reaction>, ToolError> {
        let Some((tab, to)) = self.next_departure() else { return Ok(None) };
        self.departures.update(|count| count + 1);
        let verdict = match self.departures.get() {
            ..=MOST_DEPARTURES => self.gate.follow(&to).await,
            _ => Err(ToolError::EndlessRedirects),
        };
        let (site, tabs) = (site_of(&to), self.world.tabs());
        let reaction = tabs.act(tab, &Action::Depart { to, is_allowed: verdict.is_ok() }).await;
        let then = match verdict {
            Ok(()) => return Ok(Some(reaction?)),
            Err(ToolError::Refused(why)) => ToolError::HeldBack { site, why },
            Err(error) => error,
        };
        // A new tab that never had a page is gone.
        if tabs.get(tab).await.is_err() {
            tabs.release(tab).await;
            self.task.borrow_mut().forget(tab);
            return Err(ToolError::Afterwards { done: String::new(), then: Box::new(then) });
        }
        Err(ToolError::Afterwards { done: done.to_owned(), then: Box::new(then) })
    }

    fn next_departure(&self) -> Option<(TabId, Url)> {
        let own = self.task.borrow().tab_ids().into_iter().rev().filter(|&tab| !self.lease.is_anothers(tab));
        own.into_iter().find_map(|tab| Some((tab, self.world.tabs().departure(tab)?)))
    }
}
