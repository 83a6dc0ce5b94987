//! The worker that reads one PDF.

fn main() {}
