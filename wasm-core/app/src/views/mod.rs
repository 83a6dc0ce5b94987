//! The screens, and the parts that they share.

mod chat;
mod controls;
mod history;
mod panel;
mod popup;
mod prose;
mod reader;
mod routines;
mod settings;
mod web_ui;

pub use panel::{options, panel};
pub use popup::popup;
pub use web_ui::web_ui;
