//! What stands under an answer: pictures, sources, why the run stopped, and what can be done next.

use gannet_llm::Failure;
use gannet_markup::{citations, web_address};
use gannet_protocol::{
    journal::{Ending, Mode, Source},
    problem::Problem,
    tab::TabError,
    timeline::Summary,
};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{attachments::picture, thread::continue_button};
use crate::{
    extension, page,
    state::{App, BOX, Screen, Surface},
    views::{
        controls::{button, icon_button},
        routines::offer_to_save,
    },
    wording,
};

pub fn ending(app: App, summary: &Summary) -> AnyView {
    let pictures = summary.pictures.iter().map(|stored| picture(app, stored.clone())).collect_view();
    let answer = summary.answer.clone();
    let copy = (!answer.is_empty()).then(|| icon_button("copy", t!("copy_answer"), move || app.notices.copy(&answer)));
    let retry = move || {
        if let Some((index, message)) = app.chat.last_message() {
            app.notices.attempt(app.chat.resend(index, message));
            page::focus(BOX);
        }
    };
    let asked = app.chat.last_message().map(|(_, message)| message);
    let saving = match (&summary.ending, &asked) {
        (Ending::Replayed { .. }, _) if summary.ending.is_success() && app.chat.has_approvals() => {
            Some(t!("routine_keep"))
        }
        (Ending::Done { success: true, .. } | Ending::Answered, Some(asked))
            if asked.mode == Mode::Task && asked.job.is_none() =>
        {
            Some(t!("routine_save"))
        }
        _ => None,
    };
    let can_retry = asked.is_some_and(|asked| asked.job.is_none());
    view! {
        <div class="ending">
            <div class="pictures">{pictures}</div>
            {sources(app, summary)}
            {note(app, &summary.ending)}
            {saving.map(|label| offer_to_save(app, label))}
            <div class="footer">
                {copy}
                <span class="when-last">{can_retry.then(|| icon_button("retry", t!("retry"), retry))}</span>
                <span class="tally">{wording::tally(summary.spent)}</span>
            </div>
        </div>
    }
    .into_any()
}

/// Those that the answer cites, or else all that its run retrieved.
fn sources(app: App, summary: &Summary) -> Option<impl IntoView + use<>> {
    let cited: Vec<_> =
        citations(&summary.answer).filter_map(|number| app.chat.source(number, summary.index)).collect();
    let open = !cited.is_empty();
    let mut sources = if open { cited } else { summary.sources.clone() };
    sources.sort_by_key(|source| source.number);
    sources.dedup();
    let item = |Source { number, title, url }: Source| {
        let (href, site) = (web_address(&url)?.to_string(), wording::site(&url));
        let title = if title.is_empty() { url.clone() } else { title };
        Some(view! {
            <li>
                <a href=href title=url target="_blank" rel="noreferrer">
                    <span class="citation">{number}</span><span dir="auto">{title}</span><small>{site}</small>
                </a>
            </li>
        })
    };
    let items: Vec<_> = sources.into_iter().filter_map(item).collect();
    (!items.is_empty()).then(
        || view! { <details class="sources" open=open><summary>{t!("sources")}</summary><ul>{items}</ul></details> },
    )
}

fn note(app: App, ending: &Ending) -> Option<impl IntoView + use<>> {
    let words = wording::ending(ending)?;
    let was_reading = app.chat.last_message().is_some_and(|(_, message)| message.mode == Mode::Read);
    let (class, actions) = match ending {
        // The remedy is another tab, so trying the same one again would not do.
        Ending::Failed(Problem::Tab(TabError::Restricted | TabError::Closed)) if was_reading => {
            let read = move || spawn_local(app.read_page(None));
            ("note bad", (app.surface != Surface::Popup).then(|| (button("primary", t!("read_this_page"), read), None)))
        }
        Ending::Failed(problem) => {
            ("note bad", Some((continue_button(app.chat, t!("try_again")), remedy(app, problem))))
        }
        Ending::Watched { url, .. } => {
            let link = web_address(url)
                .map(|url| view! { <a href=url.to_string() target="_blank" rel="noreferrer">{t!("watch_open")}</a> });
            ("note lined", Some((link.into_any(), None)))
        }
        Ending::Replayed { done, rows } if done == rows => ("note", None),
        Ending::Done { .. } | Ending::Refused => ("note", None),
        _ => ("note", Some((continue_button(app.chat, t!("continue")), None))),
    };
    let actions = actions.map(|actions| view! { <div class="actions when-last">{actions}</div> });
    Some(view! { <div class=class><p>{words}</p>{actions}</div> })
}

fn remedy(app: App, problem: &Problem) -> Option<AnyView> {
    match problem {
        Problem::Tab(TabError::NoAccess) if app.surface != Surface::Web => {
            Some(button("secondary", t!("site_access_allow"), extension::request_site_access))
        }
        _ if app.surface == Surface::Popup => None,
        Problem::Model(Failure::Broken | Failure::RateLimited) => None,
        Problem::Model(_) | Problem::NoModel => {
            Some(button("secondary", t!("open_models"), move || app.show(Screen::Models)))
        }
        _ => None,
    }
}
