//! The presets: who serves models, where, and in which format.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// No server: the browser's transport answers for it.
pub const BUILT_IN_ADDRESS: &str = "http://built-in.invalid/v1";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    #[default]
    Anthropic,
    OpenAi,
    Gemini,
    Xai,
    Kimi,
    OpenRouter,
    DeepSeek,
    Ollama,
    LlamaCpp,
    LmStudio,
    #[serde(rename = "openai-compatible")]
    Custom,
    /// A ChatGPT plan. Its key is a token that the host gives out for a while.
    ChatGpt,
    /// The model that the browser itself runs.
    #[serde(rename = "built-in")]
    BuiltIn,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("\"{0}\" is not a provider. Choose one of {names}", names = Provider::ALL.map(Provider::name).join(", "))]
pub struct UnknownProvider(String);

impl Provider {
    /// Those that an address and a key are enough for.
    pub const ALL: [Self; 11] = [
        Self::Anthropic,
        Self::OpenAi,
        Self::Gemini,
        Self::Xai,
        Self::Kimi,
        Self::OpenRouter,
        Self::DeepSeek,
        Self::Ollama,
        Self::LlamaCpp,
        Self::LmStudio,
        Self::Custom,
    ];

    /// As in `LLM_PROVIDER`.
    pub fn name(self) -> &'static str {
        self.preset().name
    }

    pub fn label(self) -> &'static str {
        self.preset().label
    }

    /// Empty for a custom endpoint.
    pub fn default_base_url(self) -> &'static str {
        self.preset().base_url
    }

    /// Empty where only the server knows.
    pub fn default_model(self) -> &'static str {
        self.preset().model
    }

    /// The environment variables in which this provider's own tools look for a key.
    pub fn key_variables(self) -> &'static [&'static str] {
        self.preset().key_variables
    }

    pub fn needs_key(self) -> bool {
        !self.key_variables().is_empty()
    }

    /// Whether the user can sign in to it, in place of giving a key.
    pub fn signs_in(self) -> bool {
        matches!(self, Self::OpenRouter | Self::ChatGpt)
    }

    /// Whether this is a program that people run themselves, at no cost.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Ollama | Self::LlamaCpp | Self::LmStudio | Self::BuiltIn)
    }

    /// Whether any model may be behind it, with a chat template that lets raw markup through.
    pub(crate) fn is_self_hosted(self) -> bool {
        self.is_local() || self == Self::Custom
    }

    fn preset(self) -> Preset {
        let (name, label, base_url, model, key_variables): (_, _, _, _, &[_]) = match self {
            Self::Anthropic => {
                ("anthropic", "Anthropic", "https://api.anthropic.com/v1", "claude-sonnet-4-6", &["ANTHROPIC_API_KEY"])
            }
            Self::OpenAi => ("openai", "OpenAI", "https://api.openai.com/v1", "gpt-6.2-sol", &["OPENAI_API_KEY"]),
            Self::Gemini => (
                "gemini",
                "Gemini",
                "https://generativelanguage.googleapis.com/v1beta",
                "gemini-3.8-flash",
                &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
            ),
            Self::Xai => ("xai", "xAI", "https://api.x.ai/v1", "grok-4.7", &["XAI_API_KEY"]),
            Self::Kimi => {
                ("kimi", "Kimi", "https://api.moonshot.ai/v1", "kimi-k3.1-pro", &["MOONSHOT_API_KEY", "KIMI_API_KEY"])
            }
            Self::OpenRouter => (
                "openrouter",
                "OpenRouter",
                "https://openrouter.ai/api/v1",
                "anthropic/claude-sonnet-4.6",
                &["OPENROUTER_API_KEY"],
            ),
            Self::DeepSeek => {
                ("deepseek", "DeepSeek", "https://api.deepseek.com", "deepseek-flash", &["DEEPSEEK_API_KEY"])
            }
            Self::Ollama => ("ollama", "Ollama", "http://localhost:11434", "", &[]),
            Self::LlamaCpp => ("llamacpp", "llama.cpp", "http://localhost:8080/v1", "", &[]),
            Self::LmStudio => ("lmstudio", "LM Studio", "http://localhost:1234/v1", "", &[]),
            Self::Custom => ("openai-compatible", "OpenAI-compatible", "", "", &[]),
            Self::ChatGpt => ("chatgpt", "ChatGPT", "https://api.openai.com/v1", "", &[]),
            Self::BuiltIn => ("built-in", "Built-in", BUILT_IN_ADDRESS, "", &[]),
        };
        Preset { name, label, base_url, model, key_variables }
    }
}

impl FromStr for Provider {
    type Err = UnknownProvider;

    /// Ignores case and punctuation, so that `llama.cpp` and `LM Studio` are understood.
    fn from_str(name: &str) -> Result<Self, UnknownProvider> {
        let letters = |name: &str| name.to_lowercase().replace(|sign: char| !sign.is_alphanumeric(), "");
        let known = Self::ALL.into_iter().find(|provider| letters(provider.name()) == letters(name));
        known.ok_or_else(|| UnknownProvider(name.to_owned()))
    }
}

struct Preset {
    name: &'static str,
    label: &'static str,
    base_url: &'static str,
    model: &'static str,
    key_variables: &'static [&'static str],
}

#[cfg(test)]
mod tests {
    use super::Provider;

    #[test]
    fn a_provider_is_stored_under_its_name_and_known_by_its_label() {
        for provider in Provider::ALL {
            assert_eq!(serde_json::json!(provider), provider.name());
            assert_eq!(provider.label().parse(), Ok(provider));
        }
    }

    #[test]
    fn an_unknown_name_gets_the_list_of_known_ones() {
        let message = "claude".parse::<Provider>().unwrap_err().to_string();
        assert!(message.starts_with("\"claude\" is not a provider. Choose one of anthropic, openai, "), "{message}");
    }
}
