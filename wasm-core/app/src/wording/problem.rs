//! Every problem, with its cause and its fix.

use gannet_llm::Failure;
use gannet_protocol::{
    journal::{Outcome, Slip},
    problem::{Problem, StoreError},
    tab::TabError,
    web::WebError,
};

pub fn problem(problem: &Problem) -> String {
    match problem {
        Problem::Model(failure) => model(failure),
        Problem::Web(error) => web(error),
        Problem::Tab(error) => tab(error),
        Problem::Store(error) => store(error),
        Problem::Routine(error) => super::routine::error(error),
        Problem::NoModel => t!("problem_no_model"),
        Problem::EmptyReply => t!("problem_empty_reply"),
        Problem::RunningElsewhere => t!("problem_running_elsewhere"),
        Problem::EngineStopped => t!("problem_engine_stopped"),
        Problem::EndedAtCard => t!("problem_ended_at_card"),
        Problem::SigningIn => t!("login_under_way"),
        Problem::AgentAtWork => t!("login_busy"),
        Problem::SecretInMemory => t!("memory_secret"),
        Problem::BadImport(reason) => t!("problem_bad_import", reason),
    }
}

/// Why a step failed, if it did.
pub fn failure(outcome: &Outcome) -> Option<String> {
    Some(match (&outcome.problem, outcome.slip) {
        (Some(Problem::Tab(TabError::Refused { reason })), _) => cause_in(reason),
        (Some(known), _) => problem(known),
        (None, Some(Slip::BadCall)) => t!("step_bad_call"),
        (None, Some(Slip::Gone)) => t!("tab_stale"),
        (None, Some(Slip::NotAttached)) => t!("step_not_attached"),
        (None, Some(Slip::NeverAppeared)) => t!("step_never_appeared"),
        (None, Some(Slip::Skipped)) => t!("step_skipped"),
        (None, None) => cause_in(outcome.error.as_ref()?),
    })
}

/// The error is in English, and what follows its first sentence is advice to the model.
fn cause_in(error: &str) -> String {
    if super::language() != "en" {
        return t!("step_not_done");
    }
    let mut letters = error.split_once(". ").map_or(error, |(cause, _)| cause).chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub(super) fn model(failure: &Failure) -> String {
    match failure {
        Failure::BadAddress { address } => t!("model_bad_address", address),
        Failure::Unreachable { address } => t!("model_unreachable", address),
        Failure::NotAnApi { address } => t!("model_not_an_api", address),
        Failure::NoKey => t!("model_no_key"),
        Failure::NoModels => t!("model_none_listed"),
        Failure::BadKey => t!("model_bad_key"),
        Failure::Forbidden { detail } => t!("model_forbidden", detail),
        Failure::NoCredit => t!("model_no_credit"),
        Failure::NoSuchModel { model } => t!("model_unknown", model),
        Failure::RateLimited => t!("model_rate_limited"),
        Failure::Unavailable { detail } => t!("model_unavailable", detail),
        Failure::Broken => t!("model_broken"),
        Failure::Overflow { .. } => t!("model_overflow"),
        Failure::Rejected { detail } => t!("model_rejected", detail),
    }
}

fn web(error: &WebError) -> String {
    match error {
        WebError::HostMissing => t!("web_host_missing"),
        WebError::HostMismatched { version } => t!("web_host_mismatched", version),
        WebError::HostStopped => t!("web_host_stopped"),
        WebError::NotWeb { url } => t!("web_not_web", url),
        WebError::Private { address } => t!("web_private", address),
        WebError::LedAway { .. } => t!("web_led_away"),
        WebError::LedToLocal { address } => t!("web_led_to_local", address),
        WebError::UnknownHost { host } => t!("web_unknown_host", host),
        WebError::Unreachable { address, reason } => t!("web_unreachable", address, reason),
        WebError::Certificate { host } => t!("web_certificate", host),
        WebError::TimedOut { seconds } => t!("web_timed_out", seconds),
        WebError::TooLarge { megabytes } => t!("web_too_large", megabytes),
        WebError::RedirectLoop { limit } => t!("web_redirect_loop", limit),
        WebError::Status { status: status @ (401..=403 | 407 | 451) } => t!("web_status_refused", status),
        WebError::Status { status: status @ (404 | 410) } => t!("web_status_gone", status),
        WebError::Status { status } => t!("web_status", status),
        WebError::Unreadable { reason } => t!("page_unreadable", reason),
        WebError::Locked => t!("file_locked"),
        WebError::NoList => t!("no_list"),
        WebError::NotAnImage => t!("web_not_an_image"),
        WebError::BrowserOff => t!("web_browser_off"),
        WebError::BrowserMissing => t!("web_browser_missing"),
        WebError::BrowserFailed { reason } => t!("web_browser_failed", reason),
        WebError::NoSearchService => t!("web_no_search_service"),
        WebError::ProxyRefused { address } => t!("web_proxy_refused", address),
        WebError::ProxyRefusedHttp { address } => t!("web_proxy_refused_http", address),
        WebError::ProxyLogin => t!("web_proxy_login"),
        WebError::ProxyUnreachable => t!("web_proxy_unreachable"),
        WebError::NotMcp { service } => t!("web_not_mcp", service),
        WebError::ToolFailed { service, reason } => t!("web_tool_failed", service, reason),
        WebError::OnlyHttps { host } => t!("web_only_https", host),
        WebError::KeylessSpent => t!("web_keyless_spent"),
        WebError::SignInLeft => t!("sign_in_left"),
        WebError::SignedOut => t!("signed_out"),
        WebError::NoResults => t!("web_no_results"),
        WebError::ServiceAddress { service } => t!("web_service_address", service),
        WebError::BadKey { service } => t!("web_bad_key", service),
        WebError::QuotaSpent { service } => t!("web_quota_spent", service),
        WebError::Blocked { service } => t!("web_blocked", service),
        WebError::SearxngJsonOff => t!("web_searxng_json_off"),
        WebError::ServiceFailed { service, reason } => t!("web_service_failed", service, reason),
        WebError::JinaToo { here, jina } => t!("web_jina_too", web(here), web(jina)),
    }
}

fn tab(error: &TabError) -> String {
    match error {
        TabError::Closed => t!("tab_closed"),
        TabError::Busy => t!("tab_busy"),
        TabError::Crashed => t!("tab_crashed"),
        TabError::Restricted => t!("tab_restricted"),
        TabError::NoAccess => t!("tab_no_access"),
        TabError::Unresponsive => t!("tab_unresponsive"),
        TabError::NotLoaded { url } => t!("tab_not_loaded", url),
        TabError::Unreadable { reason } => t!("page_unreadable", reason),
        TabError::Locked => t!("file_locked"),
        TabError::Stale => t!("tab_stale"),
        TabError::Covered { cover } => t!("tab_covered", cover),
        TabError::DialogOpen => t!("tab_dialog_open"),
        TabError::Refused { reason } => t!("tab_refused", reason),
    }
}

fn store(error: &StoreError) -> String {
    match error {
        StoreError::Full => t!("store_full"),
        StoreError::Newer(format) => t!("store_newer", format),
        StoreError::Missing => t!("store_missing"),
        StoreError::Failed(reason) => t!("store_failed", reason),
    }
}
