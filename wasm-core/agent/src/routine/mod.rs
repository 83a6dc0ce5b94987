//! Routines, apart from any page or store: how a task becomes one, and how a step finds its element and is checked.
//!
//! While a task runs, [`picking`] and [`effect`] note each call as a `Trace`. [`compile`] turns those into steps.
//! At a replay, [`aim`] finds each element again, and [`effect`] says whether the step did what it had done.

pub mod aim;
pub mod banner;
pub mod compile;
mod dead_ends;
pub mod effect;
pub mod grants;
mod inputs;
pub mod picking;
pub mod progress;
pub mod receipt;
pub mod words;
