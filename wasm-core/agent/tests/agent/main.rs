//! The whole agent, driven by commands, in a world that lives in memory.

mod approvals;
mod batches;
mod chatting;
mod engine;
mod fake;
mod history;
mod interruptions;
mod losses;
mod memory;
mod routines;
mod secrets;
mod tasks;
