//! The agent: its loop, journal, context, policy and tools.

pub mod world;
