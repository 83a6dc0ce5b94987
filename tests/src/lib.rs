//! End-to-end tests: real browsers, loopback sites and a scripted model.
