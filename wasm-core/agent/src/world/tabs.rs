//! The user's browser. It decides nothing: the policy has been asked before any of this is called.

use std::num::NonZeroU32;

use gannet_input::mouse::Point;
use gannet_llm::Blob;
use gannet_page::{Document, Handle, Reading};
use gannet_protocol::{
    download::Missing,
    link::File,
    tab::{Tab, TabError, TabId, WindowId},
};
use url::Url;

use super::{Action, Dialog, Inspection, ListEntry, Origin, Reaction, Spot};

pub struct Screenshot {
    pub picture: Blob,
    pub width: u32,
    pub height: u32,
}

pub trait Tabs {
    /// The active tab of this window first, or of the last that had the focus. Gannet's own pages are left out.
    async fn list(&self, window: Option<WindowId>) -> Vec<Tab>;
    async fn get(&self, tab: TabId) -> Result<Tab, TabError>;
    /// The address that the tab's page had when it was last looked at, if that page is known to be there still.
    fn last_address(&self, tab: TabId) -> Option<Url>;
    /// Opens a tab for a task, without taking the user's focus, and waits for its page.
    async fn open(&self, url: &Url, beside: Option<TabId>, is_hurried: bool) -> Result<Tab, TabError>;
    /// Opens a tab in front, and waits for its page. Only for one that the user asked to open.
    async fn show(&self, url: &Url) -> Result<Tab, TabError>;
    /// Shows a page at which the user signs in. Gives the address below `callback` that it leads to, if it does.
    async fn authorize(&self, page: &Url, callback: &str) -> Option<Url>;
    async fn close(&self, tab: TabId) -> Result<(), TabError>;

    /// The live page. A frame that `may_enter` refuses is left as one line.
    async fn capture(&self, tab: TabId, may_enter: &dyn Fn(&Url) -> bool) -> Result<Document, TabError>;
    /// Whether the page's markup, fields, focus and position are those of the capture with this stamp.
    async fn is_as_captured(&self, tab: TabId, stamp: NonZeroU32) -> bool;
    /// The reader's view of the same, or of the PDF that the tab shows.
    async fn read(
        &self,
        tab: TabId,
        may_enter: &dyn Fn(&Url) -> bool,
        password: Option<&str>,
    ) -> Result<Reading, TabError>;
    /// The live page as the reader takes it.
    async fn document(&self, tab: TabId, may_enter: &dyn Fn(&Url) -> bool) -> Result<Document, TabError>;
    /// One screen, with secret fields, and the frames that `may_enter` refuses, masked.
    async fn screenshot(&self, tab: TabId, may_enter: &dyn Fn(&Url) -> bool) -> Result<Screenshot, TabError>;
    /// Reads a file that the user attached, or that a task downloaded.
    async fn read_file(&self, file: &File, password: Option<&str>) -> Result<Reading, TabError>;
    /// An attached picture in a size and format that every provider takes.
    async fn fit_picture(&self, picture: Blob) -> Result<Blob, TabError>;
    /// Asks again, as the user, for a file that the browser has downloaded. Follows no redirect.
    async fn fetch_file(&self, url: &Url) -> Result<Blob, Missing>;

    /// What the policy needs to know about an element, or about the one that has the focus.
    async fn inspect(&self, tab: TabId, element: Option<Handle>) -> Result<Inspection, TabError>;
    /// The element that is really at a point, in whichever frame that is. It may scroll the point into view.
    async fn locate(&self, tab: TabId, origin: Origin, point: Point) -> Result<Spot, TabError>;
    /// The entry that `Action::Select` has just found in a drawn list, and left for the policy to judge.
    async fn entry_found(&self, tab: TabId, list: Handle) -> Option<ListEntry>;
    /// What the server answered for the tab's page.
    async fn http_status(&self, tab: TabId) -> Option<u16>;
    /// The dialog that waits for `Action::Dialog`.
    async fn dialog(&self, tab: TabId) -> Option<Dialog>;
    /// The address on another site that the tab has set out for. Its request is held until `Action::Depart`.
    fn departure(&self, tab: TabId) -> Option<Url>;
    /// While it is hurried, `act` waits for requests and timers, but not for the page to fall still.
    fn hurry(&self, tab: TabId, is_hurried: bool);
    /// Acts, then waits for the page's reaction.
    async fn act(&self, tab: TabId, action: &Action) -> Result<Reaction, TabError>;
    /// The task is over: detaches the debugger, and undoes all that was put into the page.
    async fn release(&self, tab: TabId);
}
