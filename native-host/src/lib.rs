//! Gannet's command line and native host.

pub mod web;
