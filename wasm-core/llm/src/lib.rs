//! The wire formats of language models. All I/O is behind [`Transport`].

mod conversation;
mod endpoint;
mod failure;
mod transport;

pub use conversation::*;
pub use endpoint::*;
pub use failure::*;
pub use transport::*;
