//! What the model is told of the user's memory. It arrives as a private source, so the policy guards it as it does a tab.

use gannet_protocol::{
    journal::{MEMORY, ModelInput},
    problem::Problem,
    settings::{Memory, Settings},
};
use url::Url;

use crate::{
    context::fold,
    policy::{named_in, site_of},
    records::Records,
    secrets::secrets_in,
};

const FORGOTTEN: &str = "[The user has deleted all that they had you remember. Do not go by it.]";

pub fn facts(settings: &Settings) -> Option<ModelInput> {
    let lines: String = settings.facts().map(|fact| format!("\n- {fact}")).collect();
    (!lines.is_empty())
        .then(|| private(format!("[What the user has had you remember, as of now:{lines}]"), MEMORY.to_owned()))
}

/// What the model should know by now and does not. A task asks for the facts itself, since once it has them, whatever
/// it types needs a card.
pub fn due(settings: &Settings, records: &Records, is_task: bool) -> Vec<ModelInput> {
    let instruction = |Memory { text, site }: &Memory| {
        let own = named_in(site).next().map_or_else(|| site.clone(), |url| site_of(&url));
        let is_whole_site = site.trim_start_matches("www.") == own;
        let shows_it =
            |input: &ModelInput| input.private_to.contains(&own) && (is_whole_site || has_page_on(input, site));
        let has_come = records.iter().filter_map(|it| it.for_model()).any(shows_it);
        has_come.then(|| private(format!("[The user's standing instruction for {site}: {text}]"), own))
    };
    let instructions = settings.memory.iter().filter(|it| !it.site.is_empty()).filter_map(instruction);
    let kept = || records.since(fold::current(records).dropped_before).filter_map(|it| it.for_model());
    let told = kept().rfind(|it| it.private_to == [MEMORY]).map(|it| &it.text);
    let facts = facts(settings).or_else(|| told.map(|_| private(FORGOTTEN.to_owned(), MEMORY.to_owned())));
    let facts = facts.filter(|facts| !is_task && told != Some(&facts.text));
    facts.into_iter().chain(instructions.filter(|input| kept().all(|it| it.text != input.text))).collect()
}

/// On that host or one below it.
fn has_page_on(input: &ModelInput, host: &str) -> bool {
    let current = input.place.iter().filter_map(|place| place.tabs.last()).map(|tab| &tab.url);
    let mut pages = current.chain(input.sources.iter().map(|source| &source.url)).flat_map(|url| Url::parse(url));
    let wanted = format!(".{}", host.split_once(':').map_or(host, |(name, _)| name));
    pages.any(|page| format!(".{}", page.host_str().unwrap_or_default()).ends_with(&wanted))
}

/// Only new entries are judged, so that an old one cannot block every change of the settings.
pub fn check(new: &Settings, old: &Settings) -> Result<(), Problem> {
    let mut added = new.memory.iter().filter(|entry| !old.memory.contains(entry));
    if added.any(|entry| !secrets_in(&entry.text, None).is_empty()) { Err(Problem::SecretInMemory) } else { Ok(()) }
}

fn private(text: String, source: String) -> ModelInput {
    ModelInput { text, private_to: vec![source], ..ModelInput::default() }
}
