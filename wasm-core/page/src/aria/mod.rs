//! Roles and accessible names, by the W3C rules.
