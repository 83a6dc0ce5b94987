//! The agent's world inside an extension: tabs, storage, network and host.

pub mod api;
pub mod host;
pub mod pdf;
pub mod tabs;
