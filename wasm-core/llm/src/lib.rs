//! The wire formats of language models. All I/O is behind [`Transport`].
//!
//! A [`Client`] turns a [`Prompt`] into well-formed turns (`history`), has a format encode them
//! (`wire`), cuts the response into events (`framing`), and collects those into a [`Reply`].

mod address;
mod catalogue;
mod client;
mod complaint;
mod conversation;
mod digest;
mod draft;
mod endpoint;
mod failure;
mod framing;
mod history;
mod markup;
mod provider;
mod transport;
mod wire;

pub use client::{Client, find_local};
pub use conversation::*;
pub use endpoint::*;
pub use failure::*;
pub use framing::Framer;
pub use provider::{BUILT_IN_ADDRESS, Provider, UnknownProvider};
pub use transport::*;
