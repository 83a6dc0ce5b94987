//! The engine in the extension's background, and its world: tabs, storage, network and host.

mod background;
mod canvas;
mod clock;
mod file_reader;
mod globals;
mod host;
mod log;
mod store;
mod tabs;
mod transport;
mod world;

pub use background::Background;
