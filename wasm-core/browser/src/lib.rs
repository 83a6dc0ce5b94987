//! The agent's world inside an extension: tabs, storage, network and host.

pub mod api;
pub mod host;
pub mod pdf;
mod store;
pub mod tabs;
mod transport;
mod world;

pub use world::{Core, start};
