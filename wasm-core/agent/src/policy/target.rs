//! What an element is, as far as the policy cares. It has the name that the snapshot gave it.

use gannet_page::secrets::{Clues, Secret};
use url::Url;

use crate::world::{Control, FormFacts};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Target {
    /// The address of its document.
    pub frame_url: Option<Url>,
    pub words: Words,
    pub kind: TargetKind,
    /// Its `role`, or else its tag.
    pub role: String,
    /// What it holds, unless that is a secret.
    pub value: String,
    /// Where the link that it is in leads, or what the frame that it is shows.
    pub leads_to: Option<Url>,
    pub form: Option<Form>,
    /// The texts of its dialog or its row, and those just above it.
    pub surroundings: Vec<String>,
    /// It shows a sign of opening a list, so its words may be only the list's value.
    pub looks_like_list: bool,
}

/// Either may be the one that says "Pay".
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Words {
    pub written: String,
    pub name: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum TargetKind {
    Link,
    Button,
    /// A button that submits its form.
    Submit,
    /// A checkbox, radio button, switch, select, option or tab.
    Choice,
    /// One line of text, in which Enter submits.
    Field,
    /// A text area or a rich editor.
    Editor,
    Secret,
    FileInput,
    Frame,
    #[default]
    Other,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Form {
    pub posts: bool,
    pub action: Option<Url>,
    /// Those of its default button.
    pub submit: Words,
    pub fields: Vec<Field>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Field {
    pub label: String,
    pub is_search: bool,
    /// A text area or a rich editor.
    pub is_message: bool,
    pub secret: Option<Secret>,
    /// Empty for a secret.
    pub value: String,
}

/// The name that the snapshot has for an element of the inspected document.
pub type NameOf<'a> = &'a dyn Fn(u32) -> String;

/// In characters.
const LONGEST_LABEL: usize = 160;

impl Target {
    pub fn new(control: Control, frame_url: Option<Url>, name_of: NameOf<'_>) -> Self {
        let kind = kind_of(&control);
        Self {
            frame_url,
            surroundings: Vec::new(),
            words: Words::of(&control, name_of),
            kind,
            looks_like_list: looks_like_list(&control),
            role: if control.role.is_empty() { control.tag } else { control.role },
            value: if kind == TargetKind::Secret { String::new() } else { control.value },
            leads_to: control.leads_to,
            form: control.form.map(|form| Form::new(*form, name_of)),
        }
    }

    pub fn takes_text(&self) -> bool {
        matches!(self.kind, TargetKind::Field | TargetKind::Editor | TargetKind::Secret)
    }
}

impl Words {
    fn of(control: &Control, name_of: NameOf<'_>) -> Self {
        Self { written: control.written.clone(), name: name_of(control.element) }
    }

    pub fn both(&self) -> [&str; 2] {
        [&self.written, &self.name]
    }

    /// For a card. It is cut short, so no rule may go by it.
    pub fn label(&self) -> String {
        let Self { written, name } = self;
        let label = match (name.contains(written), written.contains(name)) {
            (true, _) => name.clone(),
            (_, true) => written.clone(),
            _ => format!("{written} ({name})"),
        };
        format!("{label:.LONGEST_LABEL$}")
    }
}

impl Form {
    fn new(FormFacts { method, action, submitter, fields }: FormFacts, name_of: NameOf<'_>) -> Self {
        let field = |control: Control| {
            let secret = control.clues.as_ref().and_then(Clues::secret);
            let label = Words::of(&control, name_of).label();
            let is_message = kind_of(&control) == TargetKind::Editor;
            let value = if secret.is_some() { String::new() } else { control.value };
            Field { label, is_search: control.r#type == "search", is_message, secret, value }
        };
        Self {
            posts: method.eq_ignore_ascii_case("post"),
            action,
            submit: submitter.map(|button| Words::of(&button, name_of)).unwrap_or_default(),
            fields: fields.into_iter().map(field).collect(),
        }
    }
}

fn kind_of(control: &Control) -> TargetKind {
    const CHOICES: [&str; 8] = ["checkbox", "radio", "switch", "option", "tab", "listbox", "combobox", "radiogroup"];
    match (control.tag.as_str(), control.r#type.as_str()) {
        ("iframe" | "frame" | "object" | "embed", _) => TargetKind::Frame,
        _ if control.chooses_files => TargetKind::FileInput,
        _ if control.clues.as_ref().and_then(Clues::secret).is_some() => TargetKind::Secret,
        (tag, _) if tag == "textarea" || control.is_editable => TargetKind::Editor,
        ("button" | "input", "submit" | "image") if control.form.is_some() => TargetKind::Submit,
        ("input", "checkbox" | "radio") | ("select" | "option", _) => TargetKind::Choice,
        ("input", "submit" | "image" | "button" | "reset") => TargetKind::Button,
        ("input", _) => TargetKind::Field,
        _ if CHOICES.contains(&control.role.as_str()) => TargetKind::Choice,
        ("a" | "area", _) if control.leads_to.is_some() => TargetKind::Link,
        (tag, _) if tag == "button" || matches!(&*control.role, "button" | "menuitem") => TargetKind::Button,
        _ => TargetKind::Other,
    }
}

fn looks_like_list(control: &Control) -> bool {
    let classes = control.classes.to_lowercase().replace("selected", "");
    control.has_popup
        || control.written.contains(['▾', '▼', '▿', '⌄'])
        || ["dropdown", "select", "picker", "combo"].iter().any(|word| classes.contains(word))
}

#[cfg(test)]
mod tests {
    use super::{TargetKind::*, *};

    fn kind(tag: &str, r#type: &str, role: &str) -> TargetKind {
        kind_of(&Control { tag: tag.into(), r#type: r#type.into(), role: role.into(), ..Control::default() })
    }

    #[test]
    fn an_element_is_of_the_kind_that_its_markup_makes_it() {
        assert_eq!([kind("input", "email", ""), kind("input", "text", "combobox")], [Field; 2]);
        assert_eq!([kind("button", "submit", ""), kind("div", "", "button")], [Button; 2]);
        assert_eq!([kind("button", "button", "switch"), kind("select", "", "")], [Choice; 2]);
        assert_eq!(kind("a", "", ""), Other);

        let clues = Some(Clues { kind: "text".into(), names: vec!["cvc".into()], ..Clues::default() });
        assert_eq!(kind_of(&Control { tag: "input".into(), clues, ..Control::default() }), Secret);
    }
}
