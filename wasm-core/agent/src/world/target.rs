//! What the policy needs to know about an element.

use url::Url;

#[derive(Debug, Clone, Default, PartialEq, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Target {
    /// The address of its document. For `srcdoc` and `about:blank`, that of the one that made it.
    pub frame_url: Option<Url>,
    /// Its visible text or label.
    pub label: String,
    pub kind: TargetKind,
    /// Where the link that it is in leads, or what the frame that it is shows.
    pub leads_to: Option<Url>,
    pub form: Option<Form>,
    /// It shows a sign of opening a list, so its words may be only the list's value.
    pub looks_like_list: bool,
    /// The field inside it that typing would reach, if it is not one itself.
    pub field: Option<Box<Target>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum TargetKind {
    Link,
    /// A button that submits its form.
    Submit,
    /// A checkbox, radio button, switch, select, option or tab.
    Choice,
    /// One line of text, in which Enter submits.
    Field,
    /// A text area or a rich editor.
    Editor,
    /// A password, one-time-code or card field.
    Secret,
    FileInput,
    Frame,
    #[default]
    Other,
}

#[derive(Debug, Clone, Default, PartialEq, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Form {
    pub posts: bool,
    pub action: Option<Url>,
    /// The label of its default button.
    pub submit_label: String,
    /// Its visible fields.
    pub fields: Vec<Field>,
}

#[derive(Debug, Clone, Default, PartialEq, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Field {
    pub label: String,
    /// An input's `type`, or `textarea`, `select`, `card` or `one-time-code`.
    pub kind: String,
    /// Empty for a secret.
    pub value: String,
}
