//! What models can do and what they cost: `catalogue.json`, then the user's overrides.

use std::{collections::HashMap, sync::LazyLock, time::SystemTime};

use serde::Deserialize;

use crate::{Abilities, Endpoint, Price, Provider, Usage};

/// Ollama allocates all of the context that it is asked for, so more would cost memory and speed.
pub const OLLAMA_CONTEXT: usize = 16_384;
const LOCAL_CONTEXT: usize = 8_192;
const FEWEST_BILLIONS: f64 = 7.0;
const HOSTED_CONTEXT: usize = 128_000;

/// Those who report writes to the cache charge this much more for them than for input.
const CACHE_WRITE_FACTOR: f64 = 1.25;
const FREE: Price = Price { input: 0.0, cached: 0.0, output: 0.0 };

/// OpenRouter's models whose makers have a search of their own.
const SEARCHING_FAMILIES: [&str; 5] = ["anthropic/", "openai/gpt-", "google/gemini", "x-ai/", "perplexity/"];

impl Endpoint {
    pub fn abilities(&self) -> Abilities {
        let entry = self.entry();
        let context = match self.provider {
            Provider::Ollama => OLLAMA_CONTEXT,
            provider if provider.is_local() => LOCAL_CONTEXT,
            _ => entry.map_or(HOSTED_CONTEXT, |entry| entry.context),
        };
        let price = match self.provider {
            provider if provider.is_local() => Some(FREE),
            Provider::ChatGpt => Some(FREE),
            Provider::Custom => None,
            _ => entry.map(|entry| entry.price),
        };
        let vision = entry.map_or_else(|| self.is_of_frontier_family(), |entry| entry.vision);
        Abilities {
            context: self.overrides.context.filter(|&context| context > 0).unwrap_or(context),
            vision: self.overrides.vision.unwrap_or(vision),
            searches: self.searches(),
            price: self.overrides.price.or(price),
        }
    }

    /// Whether it is so small that it will lose its way in a task. Names give the size, as in `qwen3:1.7b`.
    pub fn is_weak(&self) -> bool {
        let name = self.model_name().to_lowercase();
        let billions = |word: &str| match word.strip_suffix('m') {
            Some(millions) => Some(millions.parse::<f64>().ok().filter(|millions| *millions >= 100.0)? / 1000.0),
            None => word.strip_suffix('b')?.parse().ok(),
        };
        let size = name.split([':', '-', '_', '/']).filter_map(billions).reduce(f64::max);
        self.provider == Provider::BuiltIn
            || self.abilities().context < LOCAL_CONTEXT
            || size.is_some_and(|size| size < FEWEST_BILLIONS)
    }

    /// Whether the model may be asked for its reasoning.
    pub(crate) fn thinks(&self) -> bool {
        self.entry().map_or_else(|| self.is_of_frontier_family(), |entry| entry.thinks)
    }

    pub(crate) fn cost(&self, usage: Usage, searches: u64, sent: Option<SystemTime>) -> Option<f64> {
        let price = self.abilities().price?;
        let [input, read, written, output] =
            [usage.input, usage.cache_read, usage.cache_write, usage.output].map(|tokens| tokens as f64);
        let listed = self.entry().filter(|_| self.overrides.price.is_none());
        let rise = listed.and_then(|entry| entry.rise.as_ref()?.at(sent?)).unwrap_or(1.0);
        let (input_factor, output_factor) = listed
            .and_then(|entry| entry.surcharge)
            .filter(|surcharge| input + read + written > surcharge.above)
            .map_or((1.0, 1.0), |surcharge| (surcharge.input, surcharge.output));
        let prompt = (input + written * CACHE_WRITE_FACTOR) * price.input + read * price.cached;
        let tokens = (prompt * input_factor + output * price.output * output_factor) / 1e6;
        Some(tokens * rise + searches as f64 * search_fee(self.provider))
    }

    fn searches(&self) -> bool {
        match self.provider {
            Provider::Gemini => self.model_name().contains("gemini"),
            Provider::OpenRouter => {
                let model = self.model_name();
                SEARCHING_FAMILIES.iter().any(|family| model.starts_with(family)) && !model.contains("gpt-oss")
            }
            provider => CATALOGUE.search_fees.contains_key(&provider),
        }
    }

    /// A model of these families that the catalogue lacks is most likely newer than it, and so
    /// sees and thinks as its elders do.
    fn is_of_frontier_family(&self) -> bool {
        let name = canonical(self.model_name());
        let is_of = |families: &[&str]| families.iter().any(|family| name.starts_with(family));
        !self.provider.is_self_hosted()
            && is_of(&["claude-", "gpt-", "gemini-", "grok-", "kimi-"])
            && !is_of(&["claude-3", "gpt-3", "gpt-4", "gpt-oss"])
    }

    fn entry(&self) -> Option<&'static Entry> {
        let name = canonical(self.model_name());
        let known = CATALOGUE.models.iter().find(|(known, _)| known.replace('.', "-") == name);
        known.filter(|_| !self.provider.is_local()).map(|(_, entry)| entry)
    }
}

/// In US dollars, for one search.
pub fn search_fee(provider: Provider) -> f64 {
    CATALOGUE.search_fees.get(&provider).copied().unwrap_or_default()
}

/// `anthropic/claude-haiku-4.5:beta` and `claude-haiku-4-5-20251001` are both `claude-haiku-4-5`.
fn canonical(model: &str) -> String {
    let name = model.rsplit('/').next().and_then(|name| name.split(':').next()).unwrap_or(model);
    let is_date = |word: &str| word.len() >= 4 && word.bytes().all(|byte| byte.is_ascii_digit());
    let words: Vec<_> = name.split(['-', '.']).take_while(|&word| word != "latest" && !is_date(word)).collect();
    words.join("-").to_lowercase()
}

static CATALOGUE: LazyLock<Catalogue> =
    LazyLock::new(|| serde_json::from_str(include_str!("../catalogue.json")).expect("catalogue.json is well formed"));

#[derive(Deserialize)]
struct Catalogue {
    search_fees: HashMap<Provider, f64>,
    models: HashMap<String, Entry>,
}

#[derive(Deserialize)]
struct Entry {
    context: usize,
    vision: bool,
    thinks: bool,
    price: Price,
    surcharge: Option<Surcharge>,
    rise: Option<Rise>,
}

/// A factor on the price that the provider has announced, `from` an HTTP date.
#[derive(Deserialize)]
struct Rise {
    from: String,
    factor: f64,
}

impl Rise {
    fn at(&self, moment: SystemTime) -> Option<f64> {
        (moment >= httpdate::parse_http_date(&self.from).ok()?).then_some(self.factor)
    }
}

/// Factors on the price of a request whose prompt has more than `above` tokens.
#[derive(Clone, Copy, Deserialize)]
struct Surcharge {
    above: f64,
    input: f64,
    output: f64,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Overrides;

    fn endpoint(provider: Provider, model: &str) -> Endpoint {
        Endpoint { provider, model: model.into(), ..Endpoint::default() }
    }

    #[test]
    fn every_default_model_has_a_price() {
        for provider in Provider::ALL {
            assert_eq!(
                endpoint(provider, "").abilities().price.is_some(),
                provider != Provider::Custom,
                "{provider:?}"
            );
        }
    }

    #[test]
    fn a_model_is_known_under_its_dated_and_routed_names() {
        let haiku = endpoint(Provider::Anthropic, "claude-haiku-4-5").abilities();
        assert_eq!(haiku.context, 200_000);
        assert_eq!(endpoint(Provider::Anthropic, "claude-haiku-4-5-20251001").abilities(), haiku);
        assert_eq!(endpoint(Provider::OpenRouter, "anthropic/claude-haiku-4.5:nitro").abilities(), haiku);
    }

    #[test]
    fn a_newer_model_does_not_inherit_the_price_of_an_older_one() {
        let unknown = Abilities { context: HOSTED_CONTEXT, vision: true, searches: true, price: None };
        assert_eq!(endpoint(Provider::Anthropic, "claude-sonnet-5-6").abilities(), unknown);
    }

    #[test]
    fn an_announced_price_applies_from_its_date() {
        let usage = Usage { input: 1_000_000, ..Usage::default() };
        for model in ["gemini-3.6-flash", "gemini-3.7-flash", "gemini-3.8-flash"] {
            let cost = |date| endpoint(Provider::Gemini, model).cost(usage, 0, httpdate::parse_http_date(date).ok());
            assert_eq!(
                ["Thu, 31 Dec 2026 23:59:59 GMT", "Fri, 01 Jan 2027 00:00:00 GMT"].map(cost),
                [Some(0.75), Some(1.5)]
            );
        }
    }

    #[test]
    fn a_small_model_is_known_by_its_name() {
        let is_weak = |model| endpoint(Provider::Ollama, model).is_weak();
        assert!(["qwen3:1.7b", "Llama-3.2-3B-Instruct", "smollm2:135m"].into_iter().all(is_weak));
        assert!(!["qwen3:30b-a3b", "llama3.1:8b", "mistral", "qwen2.5-14b-1m"].into_iter().any(is_weak));
    }

    #[test]
    fn overrides_win() {
        let overrides = Overrides { context: Some(9), vision: Some(false), price: Some(FREE) };
        let abilities = Endpoint { overrides, ..Endpoint::default() }.abilities();
        assert_eq!(abilities, Abilities { context: 9, vision: false, searches: true, price: Some(FREE) });
    }

    #[test]
    fn cost_counts_the_cache_searches_and_long_prompts() {
        let cents = |model, usage, searches| {
            endpoint(Provider::Anthropic, model).cost(usage, searches, None).map(|dollars| (dollars * 100.0).round())
        };
        let usage = Usage { input: 1_000_000, cache_read: 1_000_000, cache_write: 1_000_000, output: 1_000_000 };
        assert_eq!(cents("claude-sonnet-4-6", usage, 2), Some(300.0 + 30.0 + 375.0 + 1500.0 + 2.0));
        assert_eq!(cents("claude-haiku-5-5", Usage { input: 100_000, ..Usage::default() }, 0), Some(1.0));
        assert_eq!(cents("claude-haiku-5-5", Usage { input: 200_000, ..Usage::default() }, 0), Some(10.0));
    }
}
