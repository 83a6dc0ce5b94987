//! The browser's own interfaces to tabs and requests. Nothing here knows of a page's scripts.

pub mod authorization;
pub mod barrier;
pub mod debugger;
pub mod departures;
pub mod download_copier;
pub mod requests;
pub mod tab_api;
pub mod traffic;
pub mod user_fetch;

/// Firefox's are too large for 32 bits.
pub type FrameId = i64;
