//! The documents of a tab, and the scripts that Gannet puts into them.

mod calls;
pub mod capture;
pub mod frame;
pub mod frame_index;
pub mod inaccessible;
mod line;
pub mod messages;
pub mod points;
pub mod screenshot;
