//! Packs the extension for Chrome and Firefox.

fn main() {}
