//! What crosses between the engine and the scripts in a page. `content/act/types.d.ts` has the other side.

use gannet_input::{mouse::Point, picked::Picked, settling::Activity};
use gannet_page::secrets::Clues;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::tabs::chrome::FrameId;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Captured {
    /// Without its tree, if that was sent ahead.
    pub text: String,
    /// What the page offers through WebMCP, as JSON.
    pub tools: String,
    pub stamp: u32,
}

/// How an action begins in one document.
#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Beginning {
    pub synthetic: bool,
    /// Otherwise the last one is still going on.
    pub is_action: bool,
    pub element: Option<u32>,
    /// The action goes on with the element's successor, if the page redraws it meanwhile.
    pub remembers: bool,
    /// The document has just arrived.
    pub is_new: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Begun {
    pub has_hooks: bool,
    pub native_part: Option<NativePart>,
}

/// For the hooks among the page's own scripts.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Order {
    /// Whatever starts now is the action's doing.
    Cause,
    Poll,
}

#[derive(Serialize)]
pub struct Upload<'a> {
    pub name: &'a str,
    pub r#type: &'a str,
    pub base64: &'a str,
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct FieldArea {
    pub area: Area,
    pub clues: Clues,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Identity {
    pub document: u32,
    pub url: Url,
    pub origin: String,
    pub content_type: String,
}

#[derive(Deserialize)]
pub struct Child {
    pub element: u32,
    pub frame: Option<FrameId>,
}

#[derive(Deserialize)]
pub struct Found {
    pub element: u32,
    pub offset: Point,
    /// The same point in the viewport of the frame that the element is.
    pub inner: Option<Point>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct Masks {
    /// Of the viewport.
    pub width: f64,
    pub fields: Vec<FieldArea>,
    pub frames: Vec<FrameArea>,
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct FrameArea {
    pub element: u32,
    pub area: Area,
    /// Where the frame's own (0, 0) and (1, 1) are.
    pub origin: Point,
    pub unit: Point,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct PageDialog {
    #[serde(alias = "type")]
    pub kind: String,
    pub message: String,
    /// The address or origin of the frame that asks.
    pub url: String,
    #[serde(default, alias = "defaultPrompt")]
    pub suggestion: String,
}

#[derive(Debug, Deserialize)]
pub struct NamedFile {
    /// For a file that the page made, only what `Downloads.read` finds it by.
    pub url: Url,
    #[serde(alias = "suggestedFilename")]
    pub name: String,
}

#[derive(Deserialize)]
#[serde(tag = "is", rename_all = "camelCase")]
pub enum Made {
    Read { r#type: String, base64: String },
    TooLarge,
    Gone,
}

#[derive(Deserialize)]
pub struct Report {
    #[serde(flatten)]
    pub activity: Activity,
    /// JSON from the hooks, which the page could have written.
    pub work: Option<String>,
    pub events: Vec<PageEvent>,
}

#[derive(Deserialize)]
#[serde(tag = "is", rename_all = "camelCase")]
pub enum PageEvent {
    Leaving,
    Window,
    /// With a `link`, the page has been given a stand-in for the window.
    BlockedWindow {
        url: String,
        link: Option<String>,
    },
    Download(NamedFile),
    FileChooser,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Intent {
    Press,
    Hover,
    Drop,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "is", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Visibility {
    Clear { x: f64, y: f64, is_moving: bool, has_pointer: bool, is_stirred: bool },
    Covered { tag: String, words: String },
    Hidden,
    OutOfView,
    Disabled,
}

/// What the page's guard saw of a click.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Press {
    pub landing: Landing,
    /// A link that the browser would have opened in a new tab.
    pub link: Option<String>,
    /// The browser's own context menu would have opened.
    pub lacks_menu: bool,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Landing {
    #[default]
    Hit,
    /// Something else came under the pointer, and the press was swallowed.
    Missed,
    Unseen,
}

/// What a click would open that is no part of the page.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum NativePart {
    Frame,
    List,
    Option,
    Picker,
}

/// How an element takes a value.
#[derive(Deserialize)]
#[serde(tag = "is", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Field {
    Typed {
        element: u32,
        has_focus: bool,
        /// An `<input>` that offers no list when it is clicked.
        is_plain: bool,
    },
    Picked {
        element: u32,
        kind: Picked,
    },
    /// A slider or spin button that the page draws.
    Stepped,
    /// It puts up a text field when it is clicked.
    Opener,
    List,
    ReadOnly,
    None,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Pick {
    pub is_exact: bool,
    pub is_valid: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Typing {
    pub shape: Shape,
    /// Negative where there is no limit.
    pub max_length: i32,
    pub is_empty: bool,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Shape {
    Line,
    Area,
    Editor,
    /// An editor that keeps its text to itself, and draws only some of it.
    Code,
}

/// Where the next key would go.
#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Caret {
    InField,
    /// The page has drawn the field anew. All of its text is selected.
    Redrawn,
    Lost,
}

/// What came of leaving a field.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Leaving {
    Left,
    Stayed,
    /// It was not left, because that might cancel the edit.
    Inline,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    Same,
    Spread,
    Different,
    Unchanged,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Slider {
    pub takes_keys: bool,
    /// The least and the greatest value.
    pub range: Option<(f64, f64)>,
    /// Where in its frame's viewport those are. A spin button has no track.
    pub track: Option<(Point, Point)>,
}

/// A drawn list after an entry was clicked.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Afterwards {
    /// The words on what opens it.
    pub shows: String,
    pub is_open: bool,
    /// It stays open only so that more can be ticked.
    pub may_close: bool,
}

/// The next thing to try in closing a list.
#[derive(Deserialize)]
#[serde(tag = "is", rename_all = "camelCase")]
pub enum WayOut {
    Click {
        element: u32,
    },
    Escape,
    /// The script has tried something itself.
    Tried,
}

#[derive(Deserialize)]
#[serde(tag = "is", rename_all = "camelCase")]
pub enum Scrolled {
    Moved,
    AtEnd,
    /// What scrolls is inside this frame.
    Frame {
        element: u32,
    },
}
