//! Ends a run softly when it has spent its steps or its money.

use gannet_protocol::{
    journal::{Ending, Limit, Record},
    settings::Budget,
};

use crate::{context::fold::scratchpad, records::Records};

/// A step is one request to the model. Where the price is unknown, only steps can be counted.
pub fn spent(records: &Records, start: usize, budget: Budget) -> Option<Ending> {
    let (mut steps, mut cost) = (0, 0.0);
    for record in records.since(start) {
        match record {
            Record::Reply { reply, .. } => (steps, cost) = (steps + 1, cost + reply.cost.unwrap_or_default()),
            Record::Outcome(outcome) => cost += outcome.spent.and_then(|spent| spent.cost).unwrap_or_default(),
            _ => {}
        }
    }
    let limit = if steps >= budget.max_steps.max(1) {
        Limit::Steps(budget.max_steps)
    } else if cost > 0.0 && cost >= budget.max_cost_usd {
        Limit::Cost(budget.max_cost_usd)
    } else {
        return None;
    };
    Some(Ending::OutOfBudget { limit, found: found_so_far(records) })
}

/// The notes, the model's last words and the page it had reached. Asking the model for a summary
/// would spend past the budget.
fn found_so_far(records: &Records) -> String {
    let latest_first = || records.since(records.answer_start()).rev();
    let last_words = latest_first().find_map(|record| match record {
        Record::Reply { reply, .. } => Some(reply.text.trim().to_owned()).filter(|text| !text.is_empty()),
        _ => None,
    });
    let last_page = latest_first().find_map(|record| match record {
        Record::Outcome(outcome) => Some(format!("<{}>", outcome.for_model.place.as_ref()?.tabs.last()?.url)),
        _ => None,
    });
    let notes: Vec<String> = scratchpad(records).map(|note| format!("- {note}")).collect();
    let notes = (!notes.is_empty()).then(|| notes.join("\n"));
    [notes, last_words, last_page].into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}
