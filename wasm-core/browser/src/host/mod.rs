//! The link to the native host.
