//! HTTP authentication, which is the user's alone. `traffic` keeps the browser's prompt from opening while a
//! task holds the tab, and it is brought up when the task lets go.

use gannet_protocol::tab::{TabError, TabId};

use crate::tabs::chrome::{tab_api, traffic};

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
        && tab_api::get(tab).await.is_ok_and(|state| traffic::challenge(tab, &state.url).is_some())
}

/// Lets go of the tab, and has the browser ask for the sign-in that its page wants.
pub async fn leave_to_user(tab: TabId) {
    let Some(challenge) = traffic::unfollow(tab) else { return };
    if challenge.is_get && tab_api::get(tab).await.is_ok_and(|state| state.url == challenge.url.as_str()) {
        tab_api::reload(tab).await;
    } else {
        // A reload would send the form again, and Firefox has stayed on the page before.
        tab_api::send(tab, &challenge.url).await;
    }
}

/// A challenge that did not take the page's place lapses when the task goes on without it.
pub async fn pass_over(tab: TabId) {
    if traffic::has_challenge(tab) && !is_wanted(tab).await {
        traffic::forget_challenge(tab);
    }
}

/// Tells of a challenge that did not take the page's place.
pub async fn remark(tab: TabId) -> Option<String> {
    let is_untold = traffic::take_challenged(tab) && !is_wanted(tab).await;
    is_untold.then(|| {
        if traffic::has_challenge(tab) { format!("No page came: {FOR_THE_PAGE}.") } else { FOR_A_PART.to_owned() }
    })
}
