//! The harness of the end-to-end tests: real browsers, loopback sites and a scripted model.
//!
//! It tests what is in `dist/`, and builds nothing. Whatever it starts ends when it is dropped.

mod browser;
mod changes;
mod command;
mod export;
mod model;
mod process;
mod running;
mod site;
mod wait;

use std::path::{Path, PathBuf};

pub use browser::{Browser, Kind, Launch, View};
pub use changes::{Changes, Score};
pub use command::{Gannet, Ran};
pub use export::{answered, export_of, exported_chat};
pub use fantoccini::key::Key;
pub use gannet_llm::Provider;
pub use model::{Answer, Call, Format, Gate, Model, Request, Role, Turn};
pub use process::Process;
pub use running::Running;
pub use site::{Site, Visit};
pub use wait::{PATIENCE, eventually};

/// A path below the project's root.
pub fn project(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("").join(path)
}

/// Declares `NAME::chromium` and `NAME::firefox` for each `async fn NAME(kind: Kind) -> Result<()>`.
#[macro_export]
macro_rules! in_both_browsers {
    ($($name:ident),+ $(,)?) => {$(
        mod $name {
            #[tokio::test]
            async fn chromium() -> anyhow::Result<()> {
                super::$name($crate::Kind::Chromium).await
            }

            #[tokio::test]
            async fn firefox() -> anyhow::Result<()> {
                super::$name($crate::Kind::Firefox).await
            }
        }
    )+};
}
