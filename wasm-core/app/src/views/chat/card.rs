//! A question that the run has put to the user. What it quotes is always plain text.

use gannet_protocol::{
    journal::{Answer, Card, MEMORY, OWN_WORDS},
    timeline::CardState,
};
use gloo::timers::callback::Timeout;
use leptos::prelude::*;

use crate::{
    page,
    state::{App, BOX},
    views::controls::{button, field, hint, icon, input, submitted},
    wording,
};

const FRESH_MS: u32 = 400;

pub fn card(app: App, index: usize, card: &Card, state: &CardState) -> AnyView {
    let (title, body) = content(card);
    let answer = match state {
        CardState::Awaited => return awaited(app, index, card, title, body),
        CardState::Given(answer) => Some(answer),
        CardState::Withdrawn => None,
    };
    let title = if let Card::Question { question } = card { question.clone() } else { title };
    view! {
        <details class="step asked">
            <summary>
                {icon("shield")}
                <span class="what" dir="auto">{title}</span>
                <span class="result" dir="auto">{wording::verdict(card, answer)}</span>
            </summary>
            <div class="detail">{body}</div>
        </details>
    }
    .into_any()
}

/// It does not take the focus: a key that was meant for something else must not answer it.
fn awaited(app: App, index: usize, card: &Card, title: String, body: AnyView) -> AnyView {
    let choice = |(rank, answer): (usize, &'static Answer)| {
        button(if rank == 0 { "primary" } else { "secondary" }, wording::choice(card, answer), move || {
            app.chat.answer(index, answer.clone());
            page::focus(BOX);
        })
    };
    // Nor must a click that was meant for the card before it.
    let fresh = RwSignal::new(true);
    Timeout::new(FRESH_MS, move || _ = fresh.try_set(false)).forget();
    let choices = card.choices().iter().enumerate().map(choice).collect_view();
    let choices = match card {
        Card::Question { .. } => hint(t!("card_question_hint")),
        Card::Password { .. } => password_form(app, index),
        _ => view! { <fieldset class="actions" disabled=fresh>{choices}</fieldset> }.into_any(),
    };
    view! {
        <div class="card">
            <div class="stack" role="alert"><h2>{icon("shield")}<span>{title}</span></h2>{body}</div>
            {choices}
        </div>
    }
    .into_any()
}

fn password_form(app: App, index: usize) -> AnyView {
    let password = RwSignal::new(String::new());
    let answer = move |answer| {
        app.chat.answer(index, answer);
        page::focus(BOX);
    };
    view! {
        <form class="stack" on:submit=submitted(move || answer(Answer::Text(password.get())))>
            {field(t!("password"), input("file-password", "password", password, String::new().into()))}
            <div class="actions">
                <button type="submit" class="primary">{t!("continue")}</button>
                {button("secondary", t!("cancel"), move || answer(Answer::Deny))}
            </div>
        </form>
    }
    .into_any()
}

fn content(card: &Card) -> (String, AnyView) {
    match card {
        Card::Site { site, url } => (t!("card_site", site), (line(t!("card_site_detail")), quote(url)).into_any()),
        Card::Transfer { from, to, text } => {
            let named = |source: &String| if source == MEMORY { t!("card_your_memory") } else { source.clone() };
            let detail = if *from == [OWN_WORDS] {
                t!("card_transfer_own")
            } else {
                t!("card_transfer_detail", from.iter().map(named).collect::<Vec<_>>().join(", "))
            };
            (t!("card_transfer", to), (line(detail), quote(text)).into_any())
        }
        Card::Consequence { site, control, fields, amounts } => {
            let field = |(name, value): &(String, String)| view! { <dt>{name.clone()}</dt><dd>{value.clone()}</dd> };
            let fields = (!fields.is_empty()).then(|| view! { <dl>{fields.iter().map(field).collect_view()}</dl> });
            let amounts = (!amounts.is_empty()).then(|| quote(&amounts.join("\n")));
            (t!("card_consequence", control, site), (line(t!("card_consequence_detail")), amounts, fields).into_any())
        }
        Card::Publish { site, field, text } => {
            (t!("card_publish", field, site), (line(t!("card_publish_detail")), quote(text)).into_any())
        }
        Card::Secret { site, field, is_given } => {
            let detail = if *is_given { t!("card_secret_given") } else { t!("card_secret_detail") };
            (t!("card_secret", field, site), line(detail))
        }
        Card::Look { url, signed_in } => {
            let view = if *signed_in { t!("card_look_signed_in") } else { t!("card_look_public") };
            (t!("card_look"), (quote(url), line(view)).into_any())
        }
        Card::Watch { url, words } => {
            (t!("card_watch"), (quote(&format!("{url}\n{words}")), line(t!("card_watch_detail"))).into_any())
        }
        Card::Tool { owner, name, arguments } => {
            (t!("card_tool", name, owner), (line(t!("card_consequence_detail")), quote(arguments)).into_any())
        }
        Card::Password { file, was_wrong } => {
            let detail = if *was_wrong { t!("card_password_wrong") } else { t!("card_password_detail") };
            (t!("card_password"), (quote(file), line(detail)).into_any())
        }
        Card::Question { question } => (t!("card_question"), line(question.clone())),
        Card::Handover { request, url } => {
            (t!("card_handover"), (line(request.clone()), quote(url), hint(t!("card_handover_detail"))).into_any())
        }
    }
}

fn line(text: String) -> AnyView {
    view! { <p dir="auto">{text}</p> }.into_any()
}

fn quote(text: &str) -> AnyView {
    view! { <pre class="quoted" tabindex="0">{text.to_owned()}</pre> }.into_any()
}
