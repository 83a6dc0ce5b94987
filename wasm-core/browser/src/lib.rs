//! The agent's world inside an extension: tabs, storage, network and host.
