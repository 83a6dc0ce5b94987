//! The accessible name computation. Comments name the steps of AccName 1.2.

use super::{Role, Semantics, filled, input_type, is_invisible, is_true, tidy};
use crate::{
    document::{Node, name},
    facts::Flags,
    secrets::is_secret,
};

impl<'d> Semantics<'d> {
    /// The element's name. Text that a person cannot see makes up only a short part of it.
    pub fn name(&self, element: Node<'d>) -> String {
        self.compute(element, false)
    }

    /// The same, but from its content whatever its role.
    pub fn name_or_content(&self, element: Node<'d>) -> String {
        self.compute(element, true)
    }

    fn compute(&self, root: Node<'d>, from_content: bool) -> String {
        let mut naming = Naming {
            semantics: self,
            root,
            text: String::new(),
            used: Vec::new(),
            unseen: MOST_UNSEEN,
            steps: MOST_STEPS,
        };
        naming.element(root, Path { from_content, ..Path::default() });
        tidy(&naming.text)
    }
}

/// In characters. A name is the one place where hidden text reaches the model.
const MOST_UNSEEN: usize = 100;
const MOST_BYTES: usize = 1000;
const MOST_STEPS: usize = 2000;
const MOST_DEPTH: usize = 48;

struct Naming<'s, 'd> {
    semantics: &'s Semantics<'d>,
    root: Node<'d>,
    text: String,
    /// The elements that `aria-labelledby` has drawn on. Each counts once.
    used: Vec<usize>,
    /// What is left of each limit.
    unseen: usize,
    steps: usize,
}

/// How the computation came to a node.
#[derive(Clone, Copy, Default)]
struct Path {
    depth: usize,
    from_content: bool,
    by_reference: bool,
    /// The reference or label was itself hidden, so its hidden content counts.
    with_hidden: bool,
}

impl<'d> Naming<'_, 'd> {
    fn element(&mut self, element: Node<'d>, path: Path) {
        if path.depth > MOST_DEPTH || self.steps == 0 || self.text.len() > MOST_BYTES {
            return;
        }
        self.steps -= 1;
        let role = self.semantics.role(element);
        let is_root = element.index() == self.root.index();
        let inner = Path { depth: path.depth + 1, from_content: true, ..path };
        let _ = self.tries(|naming| naming.labelled_by(element, path))
            || (!is_root && self.embedded_control(element, role, inner))
            || self.attribute(filled(element, &name!("aria-label")).filter(|_| !element.is(&name!("slot"))))
            || (role != Role::None && self.tries(|naming| naming.host_language(element, inner)))
            || ((path.from_content || role.is_named_by_content())
                && self.tries(|naming| naming.content(element, inner)))
            || (role != Role::None && self.attribute(filled(element, &name!("title"))))
            || self.attribute(filled(element, &name!("placeholder")))
            || self
                .attribute(element.attribute_named("aria-placeholder").or(element.attribute_named("data-placeholder")));
    }

    /// Whether the step found any words. An icon font's glyph or a no-break space is none.
    fn tries(&mut self, step: impl FnOnce(&mut Self)) -> bool {
        let start = self.text.len();
        step(self);
        self.text[start..].chars().any(|character| !character.is_whitespace() && !is_invisible(character))
    }

    /// 2B.
    fn labelled_by(&mut self, element: Node<'d>, path: Path) {
        if path.by_reference {
            return;
        }
        for source in self.semantics.labellers_of(element) {
            self.follow(source, Path { by_reference: true, ..path });
            self.used.push(source.index());
        }
    }

    fn follow(&mut self, source: Node<'d>, path: Path) {
        let with_hidden = is_hidden(source) || source.facts().flags.contains(Flags::CONCEALED);
        self.text.push(' ');
        self.element(source, Path { depth: path.depth + 1, from_content: true, with_hidden, ..path });
        self.text.push(' ');
    }

    /// 2C: a control inside another's label stands for its value.
    fn embedded_control(&mut self, control: Node<'d>, role: Role, path: Path) -> bool {
        if !role.is_field() && role != Role::Listbox {
            return false;
        }
        let spoken = control.attribute(&name!("aria-valuetext")).or(control.attribute(&name!("aria-valuenow")));
        let is_chosen =
            |node: &Node| node.attribute(&name!("selected")).is_some() || is_true(*node, &name!("aria-selected"));
        let mut chosen = control.descendants().filter(is_chosen).peekable();
        if is_secret(control) {
            return true;
        }
        if let Some(value) = spoken.or(control.attribute(&name!("value"))) {
            self.attribute(Some(value));
        } else if chosen.peek().is_some() {
            chosen.for_each(|option| self.follow(option, path));
        } else if role != Role::Listbox && !control.is(&name!("select")) {
            self.content(control, path);
        }
        true
    }

    /// 2E.
    fn host_language(&mut self, element: Node<'d>, path: Path) {
        if path.depth == 1 || path.by_reference {
            let semantics = self.semantics;
            let labels = semantics.labels_of(element);
            if self.tries(|naming| labels.iter().for_each(|label| naming.follow(*label, path))) {
                return;
            }
        }
        let attribute = |name| filled(element, &name);
        let written = match (element.tag_name(), input_type(element)) {
            (_, "button") => attribute(name!("value")),
            (_, "submit") => attribute(name!("value")).or(Some("Submit")),
            (_, "reset") => attribute(name!("value")).or(Some("Reset")),
            (_, "image") => {
                attribute(name!("alt")).or(attribute(name!("value"))).or(attribute(name!("title"))).or(Some("Submit"))
            }
            ("img" | "area", _) => attribute(name!("alt")),
            ("optgroup" | "option", _) => attribute(name!("label")),
            _ => None,
        };
        let caption = match element.tag_name() {
            "fieldset" => name!("legend"),
            "table" => name!("caption"),
            "figure" => name!("figcaption"),
            _ => name!("title"),
        };
        if !self.attribute(written)
            && let Some(caption) = element.children().find(|child| child.is(&caption))
            && (caption.is(&name!("title")) || !is_hidden(caption))
        {
            self.follow(caption, path);
        } else if written.is_none() {
            self.attribute(element.attribute_named("xlink:title"));
        }
    }

    /// 2F and 2G.
    fn content(&mut self, element: Node<'d>, path: Path) {
        let is_concealed = !path.with_hidden && element.facts().flags.contains(Flags::CONCEALED);
        for child in element.children() {
            match child.text() {
                Some(text) if !is_concealed && !child.facts().flags.contains(Flags::ICON) => {
                    self.run_of_text(text, child.facts().flags | element.facts().flags & Flags::UNRENDERED)
                }
                Some(_) => {}
                None => self.child_element(child, path),
            }
        }
    }

    fn child_element(&mut self, child: Node<'d>, path: Path) {
        let flags = child.facts().flags;
        let is_spent = child.index() == self.root.index() || self.used.contains(&child.index());
        let is_left_out = matches!(child.tag_name(), "script" | "style" | "title" | "desc" | "iframe" | "frame");
        let is_apart = flags.intersects(Flags::BLOCK | Flags::BOXED | Flags::UNRENDERED) || child.is(&name!("br"));
        if is_left_out || (is_hidden(child) && !path.with_hidden) {
            return;
        }
        self.text.extend(is_apart.then_some(' '));
        if flags.contains(Flags::CONCEALED) && !path.with_hidden {
            // A descendant may be visible again.
            if path.depth <= MOST_DEPTH {
                self.content(child, Path { depth: path.depth + 1, ..path });
            }
        } else if !is_spent {
            self.element(child, path);
        }
        self.text.extend(is_apart.then_some(' '));
    }

    fn run_of_text(&mut self, text: &str, flags: Flags) {
        if flags.intersects(Flags::INVISIBLE | Flags::UNRENDERED) {
            let length = text.split_whitespace().map(|word| word.chars().count()).sum();
            let Some(left) = self.unseen.checked_sub(length) else { return };
            self.unseen = left;
        }
        self.text.push_str(&text[..text.floor_char_boundary(MOST_BYTES)]);
    }

    /// Whether there was one.
    fn attribute(&mut self, value: Option<&str>) -> bool {
        let Some(value) = value.map(tidy) else { return false };
        let length = value.chars().count();
        self.text.push(' ');
        self.text.extend(value.chars().take(self.unseen));
        self.text.extend((length > self.unseen && self.unseen > 0).then_some('…'));
        self.text.push(' ');
        self.unseen = self.unseen.saturating_sub(length);
        true
    }
}

/// 2A.
fn is_hidden(element: Node<'_>) -> bool {
    element.facts().flags.contains(Flags::UNRENDERED) || is_true(element, &name!("aria-hidden"))
}
