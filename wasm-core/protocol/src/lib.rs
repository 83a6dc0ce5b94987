//! Messages between the extension, the native host and the interfaces, and the formats they store.

pub mod address;
pub mod call;
pub mod chunk;
pub mod download;
pub mod host;
mod intent;
pub mod journal;
pub mod link;
pub mod number;
pub mod placeholder;
pub mod problem;
pub mod relay;
pub mod remembering;
pub mod routine;
pub mod settings;
pub mod tab;
pub mod timeline;
pub mod web;
