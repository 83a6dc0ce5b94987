//! HTTP authentication, which is the user's alone. `traffic` keeps the browser's prompt from opening while a
//! task holds the tab, and it is brought up when the task lets go.

use gannet_protocol::tab::{TabError, TabId};

use super::traffic;
use crate::tabs::{session::Session, strip};

const FOR_THE_PAGE: &str = "the site wants a sign-in (HTTP authentication, status 401), which only the user can \
    give. Hand over with `ask_user` and `handover`, and the browser will ask them for the password";
const FOR_A_PART: &str = "Something that the page loads wants a sign-in (HTTP authentication). If the task needs it, \
    hand over with `ask_user` and `handover`, so that the user repeats the step and signs in.";

/// Fails while the tab has no page to show for want of a sign-in.
pub async fn check(tab: TabId) -> Result<(), TabError> {
    if is_wanted(tab).await { Err(TabError::Unreadable { reason: FOR_THE_PAGE.to_owned() }) } else { Ok(()) }
}

pub async fn is_wanted(tab: TabId) -> bool {
    traffic::has_challenge(tab)
        && strip::get(tab).await.is_ok_and(|state| traffic::challenge(tab, &state.url).is_some())
}

/// Lets go of the tab, and has the browser ask for the sign-in that its page wants.
pub async fn leave_to_user(tab: TabId) {
    let Some(challenge) = traffic::unfollow(tab) else { return };
    if challenge.is_get && strip::get(tab).await.is_ok_and(|state| state.url == challenge.url.as_str()) {
        strip::reload(tab).await;
    } else {
        // A reload would send the form again, and Firefox has stayed on the page before.
        strip::send(tab, &challenge.url).await;
    }
}

impl Session {
    /// A challenge that did not take the page's place lapses when the task goes on without it.
    pub(super) async fn pass_over_sign_in(&self) {
        if traffic::has_challenge(self.tab) && !is_wanted(self.tab).await {
            traffic::forget_challenge(self.tab);
        }
    }

    /// Tells of a challenge that did not take the page's place.
    pub(super) async fn remark_on_sign_in(&self) {
        if traffic::take_challenged(self.tab) && !is_wanted(self.tab).await {
            let is_for_the_page = traffic::has_challenge(self.tab);
            self.remark(if is_for_the_page { format!("No page came: {FOR_THE_PAGE}.") } else { FOR_A_PART.to_owned() });
        }
    }
}
