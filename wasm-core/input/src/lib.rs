//! The rules of working a page that need no browser, kept apart so that plain `cargo test` checks them.

pub mod key;
pub mod list;
pub mod mouse;
pub mod picked;
pub mod settling;
pub mod slider;
