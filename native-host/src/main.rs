//! Gannet's command line and native host.

fn main() {}
