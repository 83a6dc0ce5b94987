//! The agent: its loop, journal, context, policy and tools.
//!
//! An [`Engine`] takes commands from any number of clients. A message starts a run, which asks the model and
//! performs its calls until there is an answer. All that happens is appended to the chat's journal,
//! from which the model's context and the policy's scope are derived afresh each time.

mod archive;
mod chat;
mod context;
mod engine;
mod fence;
mod library;
mod memory;
mod policy;
mod records;
mod routine;
mod run;
mod secrets;
mod sign_in;
mod tools;
mod transcript;
mod watch;
pub mod web_tools;
pub mod world;

pub use engine::{ClientId, Engine};
pub use fence::Fence;
pub use policy::site_of;
pub use tools::{Offer, ToolError};
