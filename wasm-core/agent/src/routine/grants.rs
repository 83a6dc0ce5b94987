//! What a routine may do unasked: use the sites that the user gave its task, and repeat each approval at its own step.

use gannet_protocol::{
    journal::Card,
    routine::{Approval, Grants, Inputs, Routine, template},
    settings::Settings,
};

use super::words;
use crate::{
    policy::Scope,
    records::Records,
    watch::{clock, number},
};

/// Of the sites that were used since the record at `from`. `--yes` and "Always" give the routine none.
pub fn sites_given(records: &Records, from: usize) -> Vec<String> {
    let settings = Settings::default();
    let scope = Scope::new(records, &settings);
    let used = records.since(from).filter_map(|record| record.for_model()).flat_map(|input| &input.private_to);
    let mut sites: Vec<String> = used.filter(|site| scope.may_use(site)).cloned().collect();
    sites.sort();
    sites.dedup();
    sites
}

/// The card with each of its texts rewritten, if it is of a kind that a routine can hold.
pub fn reworded(card: &Card, reword: &dyn Fn(&str) -> String) -> Option<Card> {
    Some(match card.clone() {
        Card::Consequence { site, control, fields, amounts } => Card::Consequence {
            site,
            control: reword(&control),
            fields: fields.into_iter().map(|(label, value)| (label, reword(&value))).collect(),
            amounts: amounts.iter().map(|amount| reword(amount)).collect(),
        },
        Card::Publish { site, field, text } => Card::Publish { site, field, text: reword(&text) },
        Card::Transfer { from, to, .. } => Card::Transfer { from, to, text: String::new() },
        _ => return None,
    })
}

/// The cards that count as allowed at this step, with these inputs.
pub fn standing(grants: &Grants, step: usize, inputs: &Inputs) -> Vec<Card> {
    let holds = |approval: &&Approval| approval.step == step || matches!(approval.card, Card::Transfer { .. });
    grants
        .approvals
        .iter()
        .filter(holds)
        .filter_map(|it| reworded(&it.card, &|text| template::fill(text, inputs)))
        .collect()
}

/// Whether `card` asks for just what was allowed: the same control, sums and fields, whatever today's date is.
pub fn covers(allowed: &Card, card: &Card) -> bool {
    let sums = |amounts: &[String]| amounts.iter().map(|text| number::price_in(text)).collect::<Vec<_>>();
    let is_same = |(ours, theirs): (&(String, String), &(String, String))| {
        ours.0 == theirs.0
            && (words::are_same(&ours.1, &theirs.1) || (clock::is_date(&ours.1) && clock::is_date(&theirs.1)))
    };
    match (allowed, card) {
        (
            Card::Consequence { site, control, fields, amounts },
            Card::Consequence { site: at, control: pressed, fields: now, amounts: asked },
        ) => {
            site == at
                && words::are_same(control, pressed)
                && sums(amounts) == sums(asked)
                && fields.len() == now.len()
                && fields.iter().zip(now).all(is_same)
        }
        (Card::Transfer { from, to, .. }, Card::Transfer { from: sources, to: receiver, .. }) => {
            to == receiver && sources.iter().all(|it| from.contains(it))
        }
        _ => allowed == card,
    }
}

/// Those that still hold for `new`, at the steps that are unchanged.
pub fn carried_over(grants: &Grants, old: &Routine, new: &Routine) -> Grants {
    let moved = |approval: &Approval| {
        let step = old.steps.get(approval.step)?;
        let earlier = old.steps[..approval.step].iter().filter(|it| *it == step).count();
        let (step, _) = new.steps.iter().enumerate().filter(|(_, it)| *it == step).nth(earlier)?;
        Some(Approval { step, card: approval.card.clone() })
    };
    Grants { sites: grants.sites.clone(), approvals: grants.approvals.iter().filter_map(moved).collect() }
}

pub fn is_same_kind(one: &Card, other: &Card) -> bool {
    std::mem::discriminant(one) == std::mem::discriminant(other)
}
