//! The sidebar and the popup.

fn main() {}
