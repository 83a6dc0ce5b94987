//! Gannet's command line and native host.

pub mod messaging;
pub mod web;
