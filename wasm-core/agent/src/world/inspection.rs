//! What a page says of an element that an input is aimed at. These are bare facts, which the policy interprets.

use gannet_page::secrets::Clues;
use serde::Deserialize;
use url::Url;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Inspection {
    /// The `document` of the handles of all these elements.
    #[serde(skip)]
    pub document: u32,
    /// The address of that document. For `srcdoc` and `about:blank`, that of the one that made it.
    #[serde(skip)]
    pub frame_url: Option<Url>,
    /// The control that a press works. None for the page itself.
    pub control: Option<Control>,
    /// The field inside it that typing would reach, if it is not one itself.
    pub field: Option<Control>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Control {
    pub element: u32,
    pub tag: String,
    /// The `type` of an input or a button.
    pub r#type: String,
    pub role: String,
    /// The words on it.
    pub written: String,
    /// Its own, and its parent's.
    pub classes: String,
    pub is_editable: bool,
    /// It has `aria-haspopup` or `aria-expanded`.
    pub has_popup: bool,
    /// It is a file input, or has been seen to open one.
    pub chooses_files: bool,
    pub clues: Option<Clues>,
    /// Empty for a secret.
    pub value: String,
    /// Where the link that it is in leads, or what the frame that it is shows.
    pub leads_to: Option<Url>,
    pub form: Option<Box<FormFacts>>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct FormFacts {
    pub method: String,
    pub action: Option<Url>,
    /// The button that would send it.
    pub submitter: Option<Control>,
    /// Its visible fields.
    pub fields: Vec<Control>,
}
