//! Messages between the extension, the native host and the interfaces.
