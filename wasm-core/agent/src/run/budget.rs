//! Ends a run softly when it has spent its steps or its money.

use gannet_llm::{Price, Usage};
use gannet_protocol::{
    journal::{Ending, Limit, Outcome, Record},
    settings::Budget,
};

use crate::{context::fold::scratchpad, records::Records};

/// For a model whose price is unknown. It is a dear model's, so that the limit comes early rather than never.
const ASSUMED: Price = Price { input: 5.0, cached: 0.5, output: 25.0 };

/// A step is one request to the model.
pub fn spent(records: &Records, start: usize, budget: Budget) -> Option<Ending> {
    let (mut steps, mut cost, mut assumed) = (0, 0.0, 0.0);
    for record in records.since(start) {
        steps += u32::from(matches!(record, Record::Reply { .. }));
        let (usage, known) = match record {
            Record::Reply { reply, .. } => (reply.usage, reply.cost),
            Record::Outcome(Outcome { spent: Some(spent), .. }) => (spent.usage, spent.cost),
            _ => continue,
        };
        match known {
            Some(known) => cost += known,
            None => assumed += assumed_cost(usage),
        }
    }
    let limit = if steps >= budget.max_steps.max(1) {
        Limit::Steps(budget.max_steps)
    } else if cost > 0.0 && cost >= budget.max_cost_usd {
        Limit::Cost(budget.max_cost_usd)
    } else if assumed > 0.0 && cost + assumed >= budget.max_cost_usd {
        Limit::AssumedCost(budget.max_cost_usd)
    } else {
        return None;
    };
    Some(Ending::OutOfBudget { limit, found: found_so_far(records) })
}

fn assumed_cost(Usage { input, cache_read, cache_write, output }: Usage) -> f64 {
    let prompt = (input as f64 + cache_write as f64) * ASSUMED.input + cache_read as f64 * ASSUMED.cached;
    (prompt + output as f64 * ASSUMED.output) / 1e6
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
