//! The runner page: the agent, driven from the command line.

fn main() {}
