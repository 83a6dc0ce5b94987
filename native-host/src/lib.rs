//! Gannet's command line and native host.

mod address;
pub mod browser;
pub mod commands;
pub mod environment;
mod extension;
pub mod messaging;
mod registration;
pub mod relay;
mod terminal;
mod tether;
pub mod web;

/// Holds the lasting profiles, and whatever else `gannet` keeps for this user.
fn data_folder() -> std::path::PathBuf {
    dirs::data_local_dir().unwrap_or_else(std::env::temp_dir).join("gannet")
}
