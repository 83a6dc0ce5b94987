//! What happens in a run, in plain words.

use gannet_input::mouse::{Button, Click};
use gannet_llm::Failure;
use gannet_protocol::{
    call::{Call, Destination, Direction, Excerpt, TabCall},
    journal::{Answer, Card, Ending, Intent, Limit, Step},
    web::WebProgress,
};

use super::{dollars, finding, problem};

pub fn step(Intent { step: Step { tool, subject, detail }, parsed, .. }: &Intent) -> String {
    let Some(call) = parsed else { return format!("{tool} {subject} {detail}") };
    match call {
        Call::WebSearch { .. } => t!("step_search", subject),
        Call::ReadPage { excerpt: Excerpt::Part(1), .. } => t!("step_read", subject),
        Call::ReadPage { excerpt: Excerpt::Part(part), .. } => t!("step_read_part", subject, part),
        Call::ReadPage { excerpt: Excerpt::Find(words), .. } => t!("step_read_find", subject, words),
        Call::Table { .. } => t!("step_table", subject),
        Call::Look { .. } => t!("step_look", subject),
        Call::SaveImage { .. } => t!("step_save_image", subject),
        Call::Observe { excerpt: Excerpt::Part(_) } => t!("step_observe"),
        Call::Observe { excerpt: Excerpt::Find(query) } | Call::Extract { query } => t!("step_extract", query),
        Call::Navigate { url: Destination::Back } => t!("step_back"),
        Call::Navigate { url: Destination::Forward } => t!("step_forward"),
        Call::Navigate { url: Destination::Reload } => t!("step_reload"),
        Call::Navigate { url: Destination::Url(_) } => t!("step_navigate", subject),
        Call::Click { click: how, .. } => click(subject, how),
        Call::Hover { .. } => t!("step_hover", subject),
        Call::Type { .. } => t!("step_type", detail, subject),
        Call::Select { .. } => t!("step_select", detail, subject),
        Call::Press { .. } => t!("step_press", detail),
        Call::Scroll { direction: Direction::Up | Direction::Top, .. } => t!("step_scroll_up"),
        Call::Scroll { direction: Direction::Down | Direction::Bottom, .. } => t!("step_scroll_down"),
        Call::Scroll { direction: Direction::Left | Direction::Right, .. } => t!("step_scroll_sideways"),
        Call::Drag { .. } => t!("step_drag", subject, detail),
        Call::Dialog { accept: true, .. } => t!("step_dialog_accept"),
        Call::Dialog { accept: false, .. } => t!("step_dialog_dismiss"),
        Call::Tab { call: TabCall::Open(_) } => t!("step_tab_open", subject),
        Call::Tab { call: TabCall::Switch(_) } => t!("step_tab_switch", subject),
        Call::Tab { call: TabCall::Close(_) } => t!("step_tab_close", subject),
        Call::Tab { call: TabCall::List } => t!("step_tab_list"),
        Call::Wait { text: None, .. } => t!("step_wait"),
        Call::Wait { text: Some(_), .. } => t!("step_wait_for", subject),
        Call::Watch { words, .. } => t!("step_watch", words),
        Call::PageTool { name, .. } => t!("step_page_tool", name),
        Call::ServerTool { server, name, .. } => t!("step_server_tool", name, server),
        Call::Note { .. } => t!("step_note", if subject.is_empty() { detail } else { subject }),
        Call::Recall {} => t!("step_recall"),
        Call::AskUser { .. } => t!("step_ask"),
        Call::Done { .. } => t!("step_done"),
    }
}

fn click(subject: &str, click: &Click) -> String {
    let words = match (click.button, click.count) {
        (Button::Right, _) => t!("step_click_right", subject),
        (Button::Middle, _) => t!("step_click_middle", subject),
        (Button::Left, 2) => t!("step_click_double", subject),
        (Button::Left, 3) => t!("step_click_triple", subject),
        (Button::Left, _) => t!("step_click", subject),
    };
    if click.held.is_empty() { words } else { t!("step_holding", words, click.keys()) }
}

/// `None` where the answer says it all.
pub fn ending(ending: &Ending) -> Option<String> {
    Some(match ending {
        Ending::Answered | Ending::PageShown | Ending::Done { success: true, .. } => return None,
        Ending::Done { success: false, .. } => t!("ending_unfinished"),
        Ending::OutOfBudget { limit: Limit::Steps(steps), .. } => t!("ending_steps", steps),
        Ending::OutOfBudget { limit: Limit::Cost(cost), .. } => t!("ending_cost", dollars(*cost)),
        Ending::OutOfBudget { limit: Limit::AssumedCost(cost), .. } => t!("ending_assumed_cost", dollars(*cost)),
        Ending::Replayed { rows: 1, done: 0 } => t!("ending_unfinished"),
        Ending::Replayed { rows: 1, .. } => return None,
        Ending::Replayed { done, rows } => t!("ending_rows", done, rows),
        Ending::Watched { finding: found, .. } => finding(found),
        Ending::CutOff => t!("ending_cut_off"),
        Ending::Refused => t!("ending_refused"),
        Ending::Paused => t!("ending_paused"),
        Ending::Stopped => t!("ending_stopped"),
        Ending::Failed(cause) => problem(cause),
    })
}

/// The label of a card's button.
pub fn choice(card: &Card, answer: &Answer) -> String {
    match (card, answer) {
        (Card::Handover { .. } | Card::Password { .. }, Answer::Once) => t!("continue"),
        (Card::Handover { .. } | Card::Password { .. }, Answer::Deny) => t!("cancel"),
        (_, Answer::Once) => t!("allow_once"),
        (_, Answer::ThisChat) => t!("allow_chat"),
        (_, Answer::Always) => t!("allow_always"),
        (_, Answer::Deny) => t!("deny"),
        (_, Answer::Text(text)) => text.clone(),
    }
}

pub fn verdict(card: &Card, answer: Option<&Answer>) -> String {
    answer.map_or_else(|| t!("card_withdrawn"), |answer| t!("card_answered", choice(card, answer)))
}

/// The status line, when there is more to say than that work is under way.
pub fn waiting(progress: Option<WebProgress>, retry: Option<&(u32, u64, Failure)>) -> Option<String> {
    if let Some((attempt, wait_ms, cause)) = retry {
        let cause = problem::model(cause);
        // The rest of the message is advice, and the agent is already following it.
        let cause = cause.trim_end_matches('。');
        let cause = cause.rsplit_once(". ").or(cause.rsplit_once('。')).map_or(cause, |(cause, _)| cause);
        return Some(t!("status_retrying", cause, wait_ms.div_ceil(1000), attempt));
    }
    Some(match progress? {
        WebProgress::Queued => t!("status_queued"),
        WebProgress::OpeningBrowser => t!("status_opening_browser"),
        WebProgress::WaitingForPage => t!("status_waiting_for_page"),
        WebProgress::AskingJina => t!("status_asking_jina"),
    })
}
