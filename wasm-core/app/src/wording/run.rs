//! What happens in a run, in plain words.

use gannet_llm::Failure;
use gannet_protocol::{
    journal::{Answer, Card, Ending, Limit, Step},
    web::WebProgress,
};

use super::{dollars, problem};

pub fn step(Step { tool, subject, detail }: &Step) -> String {
    let either = if subject.is_empty() { detail } else { subject };
    match tool.as_str() {
        "web_search" => t!("step_search", subject),
        "read_page" => match detail.strip_prefix('#') {
            _ if detail.is_empty() => t!("step_read", subject),
            Some(part) => t!("step_read_part", subject, part),
            None => t!("step_read_find", subject, detail),
        },
        "look" => t!("step_look", subject),
        "save_image" => t!("step_save_image", subject),
        "observe" if detail.is_empty() || detail.starts_with('#') => t!("step_observe"),
        "observe" | "extract" => t!("step_extract", either),
        "navigate" => match subject.as_str() {
            "back" => t!("step_back"),
            "forward" => t!("step_forward"),
            "reload" => t!("step_reload"),
            _ => t!("step_navigate", subject),
        },
        "click" => click(subject, detail),
        "hover" => t!("step_hover", subject),
        "type" => t!("step_type", detail, subject),
        "select" => t!("step_select", detail, subject),
        "press" => t!("step_press", detail),
        "scroll" => scroll(detail),
        "drag" => t!("step_drag", subject, detail),
        "dialog" if detail == "accept" => t!("step_dialog_accept"),
        "dialog" => t!("step_dialog_dismiss"),
        "tab" => match detail.as_str() {
            "open" => t!("step_tab_open", subject),
            "switch" => t!("step_tab_switch", subject),
            "close" => t!("step_tab_close", subject),
            _ => t!("step_tab_list"),
        },
        "wait" if subject.is_empty() => t!("step_wait"),
        "wait" => t!("step_wait_for", subject),
        "note" => t!("step_note", either),
        "ask_user" => t!("step_ask"),
        "done" => t!("step_done"),
        _ => format!("{tool} {either}"),
    }
}

/// `detail` is the keys that were held and then the manner, as in `Control+double`.
fn click(subject: &str, detail: &str) -> String {
    let (keys, manner) = detail.rsplit_once('+').unwrap_or(("", detail));
    let click = match manner {
        "double" => t!("step_click_double", subject),
        "triple" => t!("step_click_triple", subject),
        "right" => t!("step_click_right", subject),
        "middle" => t!("step_click_middle", subject),
        _ => t!("step_click", subject),
    };
    if keys.is_empty() { click } else { t!("step_holding", click, keys) }
}

fn scroll(direction: &str) -> String {
    match direction.to_lowercase().as_str() {
        "up" | "top" => t!("step_scroll_up"),
        "down" | "bottom" => t!("step_scroll_down"),
        _ => t!("step_scroll_sideways"),
    }
}

/// `None` where the answer says it all.
pub fn ending(ending: &Ending) -> Option<String> {
    Some(match ending {
        Ending::Answered | Ending::PageShown | Ending::Done { success: true, .. } => return None,
        Ending::Done { success: false, .. } => t!("ending_unfinished"),
        Ending::OutOfBudget { limit: Limit::Steps(steps), .. } => t!("ending_steps", steps),
        Ending::OutOfBudget { limit: Limit::Cost(cost), .. } => t!("ending_cost", dollars(*cost)),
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
        (Card::Handover { .. }, Answer::Once) => t!("continue"),
        (Card::Handover { .. }, Answer::Deny) => t!("cancel"),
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
        let cause = cause.rsplit_once(". ").map_or(cause.as_str(), |(cause, _)| cause);
        return Some(t!("status_retrying", cause, wait_ms.div_ceil(1000), attempt));
    }
    Some(match progress? {
        WebProgress::Queued => t!("status_queued"),
        WebProgress::OpeningBrowser => t!("status_opening_browser"),
        WebProgress::WaitingForPage => t!("status_waiting_for_page"),
        WebProgress::AskingJina => t!("status_asking_jina"),
    })
}
