//! What only a browser knows about a page. A parsed page has the default of each.

/// An element's computed style and layout.
///
/// The state of a live control is not here: the capture writes it over the attributes `value`,
/// `checked`, `selected` and `open`, so that both views read parsed and live pages alike.
#[derive(Debug, Default, Clone, Copy)]
pub struct Facts {
    pub flags: Flags,
}

bitflags::bitflags! {
    #[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
    pub struct Flags: u32 {
        /// Nothing in this subtree is shown.
        const UNRENDERED = 1;
        /// The element's own text cannot be seen, though a descendant's may be.
        const INVISIBLE = 1 << 1;
        /// Starts a line of its own.
        const BLOCK = 1 << 2;
        /// Spaces and line breaks in its text count.
        const PREFORMATTED = 1 << 3;
        /// Fixed to the screen, as banners and overlays are.
        const FIXED = 1 << 4;
        /// Hidden only until someone opens it: closed `<details>`, `hidden="until-found"`.
        const COLLAPSED = 1 << 5;
    }
}

/// A page as a browser showed it.
#[derive(Debug, Default, Clone)]
pub struct Live {
    pub title: String,
}
