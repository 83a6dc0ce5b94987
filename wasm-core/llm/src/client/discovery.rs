//! Learns what a server has: its models, their limits, and whether it answers at all.

use std::{pin::pin, time::Duration};

use futures::future::{Either, join_all, select};
use serde_json::{Value, json};
use url::Url;

use super::{Client, question};
use crate::{
    Endpoint, Failure, Listed, Overrides, Price, Provider, Secret, Transport,
    address::Base,
    catalogue::OLLAMA_CONTEXT,
    complaint::not_an_api,
    wire::{Json, Purpose},
};

const LOCAL_PATIENCE: Duration = Duration::from_secs(5);
/// Where llama-server listens in newer builds. The preset keeps the older port, which is what a
/// stored endpoint without an address means.
const NEWER_LLAMA_CPP: &str = "http://localhost:9931/v1";
/// Lists mix in models that cannot chat, and tell them apart by name alone.
const NOT_FOR_CHAT: [&str; 11] = [
    "embed",
    "rerank",
    "whisper",
    "tts",
    "transcribe",
    "realtime",
    "moderation",
    "dall-e",
    "-image",
    "imagine",
    "sora-",
];

/// Whether a question about a model may make the server load it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Loading {
    Never,
    IfNeeded,
}

/// Those of the `candidates` that list a model, each set to its first. No model is loaded or run.
pub async fn find_local(transport: &impl Transport, candidates: &[Endpoint]) -> Vec<Endpoint> {
    let find = async |candidate: &Endpoint| {
        let client = Client::new(transport, candidate);
        match select(pin!(client.described(Loading::Never)), pin!(transport.pause(LOCAL_PATIENCE))).await {
            Either::Left((found, _)) => found.ok(),
            Either::Right(_) => None,
        }
    };
    join_all(candidates.iter().map(find)).await.into_iter().flatten().collect()
}

impl Endpoint {
    /// Where the local presets listen unless told otherwise.
    pub fn local_defaults() -> Vec<Self> {
        let local = Provider::ALL.into_iter().filter(|provider| provider.is_local());
        let presets = local.map(|provider| Self { provider, ..Self::default() });
        presets.flat_map(|preset| [preset.at_newer_port(), Some(preset)]).flatten().collect()
    }

    /// The address below which its calls lie.
    pub fn api(&self) -> Result<Url, Failure> {
        Ok(Base::of(self)?.join(""))
    }

    fn at_newer_port(&self) -> Option<Self> {
        (self.provider == Provider::LlamaCpp && self.base_url.trim().is_empty())
            .then(|| Self { base_url: NEWER_LLAMA_CPP.into(), ..self.clone() })
    }
}

impl<T: Transport> Client<'_, T> {
    /// The chat models that the provider lists, in its own order.
    pub async fn models(&self) -> Result<Vec<Listed>, Failure> {
        Ok(self.listing().await?.iter().map(|model| listed(model, self.endpoint.provider)).collect())
    }

    /// Has the model say a few words. Returns the endpoint as it should be saved: tidied, with a
    /// model, and with what the server says about that model where the user said nothing.
    pub async fn test(&self) -> Result<Endpoint, Failure> {
        let is_absent = |outcome: &Result<Endpoint, Failure>| {
            matches!(outcome, Err(Failure::Unreachable { .. } | Failure::NotAnApi { .. }))
        };
        let outcome = self.test_address().await;
        let Some(moved) = self.endpoint.at_newer_port().filter(|_| is_absent(&outcome)) else { return outcome };
        let second = Client::new(self.transport, &moved).probe().await;
        if is_absent(&second) { outcome } else { second }
    }

    async fn test_address(&self) -> Result<Endpoint, Failure> {
        let failure = match self.probe().await {
            Err(failure @ Failure::NotAnApi { .. }) => failure,
            outcome => return outcome,
        };
        let base_url = Base::of(self.endpoint)?.alternative().spelling(self.endpoint.provider);
        match Client::new(self.transport, &Endpoint { base_url, ..self.endpoint.clone() }).probe().await {
            Err(Failure::NotAnApi { .. }) => Err(failure),
            outcome => outcome,
        }
    }

    pub(super) async fn first_model(&self) -> Result<String, Failure> {
        self.models().await?.into_iter().next().map(|model| model.id).ok_or(Failure::NoModels)
    }

    async fn probe(&self) -> Result<Endpoint, Failure> {
        let endpoint = self.described(Loading::IfNeeded).await?;
        Client::new(self.transport, &endpoint).persist(&question("", "Say OK."), Purpose::Probe, &mut |_| {}).await?;
        Ok(endpoint)
    }

    async fn described(&self, loading: Loading) -> Result<Endpoint, Failure> {
        let mut endpoint = self.endpoint.clone();
        let listing = match self.listing().await {
            // Some servers chat but have no list, and some keys may not read it.
            Err(_) if !endpoint.model_name().is_empty() => Vec::new(),
            listing => listing?,
        };
        if endpoint.provider == Provider::Custom {
            endpoint.provider = listing.iter().find_map(maker).unwrap_or(Provider::Custom);
        }
        let models: Vec<_> = listing.iter().map(|model| listed(model, endpoint.provider)).collect();
        endpoint.model = match endpoint.model_name() {
            "" => models.first().ok_or(Failure::NoModels)?.id.clone(),
            name => name.into(),
        };
        endpoint.key = Secret::new(endpoint.key.reveal());
        if !endpoint.base_url.trim().is_empty() {
            endpoint.base_url = Base::of(&endpoint)?.spelling(endpoint.provider);
        }
        let listed = models.iter().find(|model| model.id == endpoint.model).map(|model| model.facts);
        let running = Client::new(self.transport, &endpoint).running_facts(loading).await;
        endpoint.overrides = endpoint.overrides.or(running.unwrap_or_default()).or(listed.unwrap_or_default());
        Ok(endpoint)
    }

    async fn listing(&self) -> Result<Vec<Value>, Failure> {
        let (path, field) = match self.endpoint.provider {
            Provider::Anthropic => ("/models?limit=1000", "data"),
            Provider::Gemini => ("/models?pageSize=1000", "models"),
            Provider::Ollama => ("/api/tags", "models"),
            Provider::ChatGpt => ("/models", "models"),
            _ => ("/models", "data"),
        };
        let url = Base::of(self.endpoint)?.join(path);
        let document = self.fetch(url, None).await.map_err(|complaint| complaint.failure)?;
        let models = document.get(field).or(document.is_array().then_some(&document));
        Ok(models
            .ok_or_else(|| not_an_api(self.endpoint))?
            .items()
            .iter()
            .filter(|model| chats(model))
            .cloned()
            .collect())
    }

    /// What a local server says, outside its list, about the model as it will run.
    async fn running_facts(&self, loading: Loading) -> Option<Overrides> {
        let (root, model) = (Base::of(self.endpoint).ok()?.root(), self.endpoint.model_name());
        let (context, vision) = match self.endpoint.provider {
            Provider::Ollama => {
                let shown = self.fetch(root.join("/api/show"), Some(json!({"model": model}))).await.ok()?;
                let info = &shown["model_info"];
                let trained = info[format!("{}.context_length", info["general.architecture"].text())].size();
                let vision = shown["capabilities"].items().contains(&"vision".into());
                (trained.map(|trained| trained.min(OLLAMA_CONTEXT)), Some(vision))
            }
            Provider::LlamaCpp => {
                // A router knows the context only of a named model, and loads it to find out.
                let mut url = root.join("/props");
                url.query_pairs_mut().append_pair("model", model);
                if loading == Loading::Never {
                    url.query_pairs_mut().append_pair("autoload", "false");
                }
                let props = self.fetch(url, None).await.ok()?;
                (props["default_generation_settings"]["n_ctx"].size(), props["modalities"]["vision"].as_bool())
            }
            Provider::LmStudio => {
                let shown = self.fetch(root.join(&format!("/api/v0/models/{model}")), None).await.ok()?;
                (shown["loaded_context_length"].size(), Some(shown["type"] == "vlm"))
            }
            _ => return None,
        };
        Some(Overrides { context, vision, price: None })
    }
}

/// Which server is behind a custom endpoint. Ollama must not be left on its compatible API.
fn maker(model: &Value) -> Option<Provider> {
    match model["owned_by"].text() {
        "library" => Some(Provider::Ollama),
        "llamacpp" => Some(Provider::LlamaCpp),
        "organization_owner" => Some(Provider::LmStudio),
        _ => None,
    }
}

fn id(model: &Value) -> &str {
    model.get("slug").or(model.get("id")).unwrap_or(&model["name"]).text()
}

fn chats(model: &Value) -> bool {
    let name = id(model).to_lowercase();
    let methods = model.get("supportedGenerationMethods");
    !name.is_empty()
        && model.get("visibility").is_none_or(|visibility| visibility == "list")
        && !NOT_FOR_CHAT.iter().any(|word| name.contains(word))
        && methods.is_none_or(|methods| methods.items().contains(&"generateContent".into()))
}

fn listed(model: &Value, provider: Provider) -> Listed {
    let limits = ["context_length", "max_input_tokens", "inputTokenLimit", "max_model_len", "context_window"];
    let modalities = model["architecture"]["input_modalities"].as_array();
    let vision = modalities
        .map(|modalities| modalities.contains(&"image".into()))
        .or(model["capabilities"]["image_input"]["supported"].as_bool())
        .or(model["supports_image_in"].as_bool());
    let context = limits.into_iter().find_map(|field| model[field].size());
    let id = if provider == Provider::Gemini { id(model).trim_start_matches("models/") } else { id(model) };
    Listed { id: id.into(), facts: Overrides { context, vision, price: price(&model["pricing"]) } }
}

/// OpenRouter gives dollars a token, as text, and a negative number for a price that varies.
fn price(pricing: &Value) -> Option<Price> {
    let per_million = |field: &str| {
        let dollars = pricing[field].text().parse::<f64>().ok().filter(|dollars| (0.0..1.0).contains(dollars))?;
        Some((dollars * 1e12).round() / 1e6)
    };
    let input = per_million("prompt")?;
    Some(Price { input, cached: per_million("input_cache_read").unwrap_or(input), output: per_million("completion")? })
}
