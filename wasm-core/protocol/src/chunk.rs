//! Splits messages that are too large for native messaging, and joins them again.
