//! Why a model gave no reply.

use serde::{Deserialize, Serialize};

/// Each message names the cause and the fix. `detail` is mostly the provider's own words, less the key.
#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Failure {
    #[error("\"{address}\" is not a web address. Give the endpoint as http://host:port/v1")]
    BadAddress { address: String },
    #[error("{address} could not be reached. Check the address, and that the server is running")]
    Unreachable { address: String },
    #[error("{address} answers, but not as this provider's API does. Check the address and the provider")]
    NotAnApi { address: String },
    #[error("the provider needs an API key. Add one to this connection")]
    NoKey,
    #[error("the provider refused the API key. Check that it is whole and belongs to this provider")]
    BadKey,
    #[error("the provider refused access ({detail}). Check the account's settings")]
    Forbidden { detail: String },
    #[error("the account has no credit left. Add credit with the provider, or choose another model")]
    NoCredit,
    #[error("the provider has no model \"{model}\". Choose one from its list")]
    NoSuchModel { model: String },
    #[error("the server has no models. Download or load one, then try again")]
    NoModels,
    #[error("the provider is limiting requests. Wait a little, then try again")]
    RateLimited,
    #[error("the provider is overloaded or down ({detail}). Try again later")]
    Unavailable { detail: String },
    #[error("the answer broke off before its end. Check the connection, then try again")]
    Broken,
    #[error("the conversation no longer fits the model's context. Start a new chat, or choose a larger model")]
    Overflow { limit: Option<usize> },
    #[error("the provider rejected the request ({detail}). Check the endpoint and the model")]
    Rejected { detail: String },
}
