//! What only a browser knows about a page. A parsed page has the default of each.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

/// A node's computed style and layout.
///
/// The state of a live control is not here: the capture writes it over the attributes `value`,
/// `checked`, `selected` and `open`, so that both views read parsed and live pages alike.
#[derive(Debug, Default, Clone, Copy)]
pub struct Facts {
    pub flags: Flags,
    /// Present on the elements of a page that was captured for acting, and on frame elements.
    pub handle: Option<Handle>,
    /// Which tree of its document the element is in: 0 is the main one, the rest are shadow trees.
    pub scope: u32,
}

/// What the content script calls an element.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Handle {
    /// Drawn at random for each document in each frame, so a navigation makes handles stale.
    pub document: u32,
    pub element: u32,
}

bitflags::bitflags! {
    #[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
    pub struct Flags: u32 {
        /// Nothing in this subtree is shown.
        const UNRENDERED = 1;
        /// This text, or this element's box and own text, cannot be seen, though a descendant may be.
        const INVISIBLE = 1 << 1;
        /// Starts a line of its own.
        const BLOCK = 1 << 2;
        /// Spaces and line breaks in its text count.
        const PREFORMATTED = 1 << 3;
        /// Fixed to the screen, as banners and overlays are.
        const FIXED = 1 << 4;
        /// Hidden only until someone opens it: closed `<details>`, `hidden="until-found"`.
        const COLLAPSED = 1 << 5;
        /// A box within a line, whose text does not run into its neighbours'.
        const BOXED = 1 << 6;
        /// Text, controls and pictures have this or the next; other elements are not measured.
        const ON_SCREEN = 1 << 7;
        /// Scrolled past.
        const ABOVE = 1 << 8;
        /// Its cursor, a handler attribute or its class suggests that it takes clicks.
        const CLICKABLE = 1 << 9;
        const DRAGGABLE = 1 << 10;
        const DROP_ZONE = 1 << 11;
        const FOCUSED = 1 << 12;
        /// A password, one-time-code or card field. Its value was not captured.
        const SECRET = 1 << 13;
        /// A secret field that is not empty.
        const FILLED = 1 << 14;
        /// Nothing in this subtree takes input, except a modal dialog.
        const INERT = 1 << 15;
        /// An open modal dialog, or something that lies over one. The rest of its frame is inert.
        const FOREMOST = 1 << 16;
        /// Invisible through `visibility`, which unlike other tricks also keeps it out of names.
        const CONCEALED = 1 << 17;
        /// A word that an icon font draws as a picture.
        const ICON = 1 << 18;
        /// Hidden until the pointer is over what holds it.
        const ON_HOVER = 1 << 19;
        /// The modal dialog itself, which may have no role that says so.
        const DIALOG = 1 << 20;
        /// A code editor's box, which draws what is typed into an unseen text area within it.
        const EDITOR = 1 << 21;
        /// Its style strikes its text through. A capture for acting does not say.
        const STRUCK = 1 << 22;
    }
}

/// A page as a browser showed it.
#[derive(Debug, Default, Clone)]
pub struct Live {
    pub title: String,
    /// What it offers through WebMCP, as JSON. Only a capture for acting has that.
    pub tools: String,
    /// By which the page can say that it has not changed since. One with frames cannot.
    pub stamp: Option<NonZeroU32>,
}
