//! All that a routine may do without asking.

use gannet_protocol::routine::{Approval, Grants};
use leptos::prelude::*;

use crate::{views::controls::hint, wording};

pub fn grants(Grants { sites, approvals }: &Grants) -> AnyView {
    if sites.is_empty() && approvals.is_empty() {
        return hint(t!("grants_none"));
    }
    let sites = sites.iter().map(|site| t!("grant_site", site));
    let approvals: Vec<String> = approvals.iter().map(|Approval { card, .. }| wording::approval(card)).collect();
    let has_inputs = approvals.iter().any(|words| words.contains("{{"));
    view! {
        <div class="grants">
            <small class="label">{t!("grants")}</small>
            <ul>{sites.chain(approvals).map(|words| view! { <li dir="auto">{words}</li> }).collect_view()}</ul>
            {has_inputs.then(|| hint(t!("grants_any")))}
            {hint(t!("grants_hint"))}
        </div>
    }
    .into_any()
}
