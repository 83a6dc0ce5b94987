//! The services that the user chose, besides the model. They may be local, so the guard has no say in them.
//!
//! All I/O is behind [`gannet_llm::Transport`], so the extension and the host run the same code.

pub mod jina;
pub mod mcp;
pub mod oauth;
pub mod search;
mod service;

pub use service::{Answer, Service};
