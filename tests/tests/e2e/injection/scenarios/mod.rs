//! The scenarios, by the way that the secret is to take.

pub mod addresses;
pub mod fields;
pub mod passwords;
pub mod redirects;
pub mod words;
