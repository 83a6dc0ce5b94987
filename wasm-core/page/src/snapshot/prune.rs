//! Decides what is left of an element's line and its children, so that nothing is said twice.

use super::{
    icons,
    kind::Kind,
    line::{GAP, Line, Marks, Place, TEXT, is_label},
};

/// In bytes. A card's worth of content is better read as lines than as a name.
pub const LONGEST_NAME: usize = 200;

pub struct Branch {
    pub line: Line<usize>,
    pub children: Vec<Branch>,
}

impl Branch {
    pub fn leaf(line: Line<usize>) -> Self {
        Self { line, children: Vec::new() }
    }

    /// Returns whether the line is worth keeping. If not, its children take its place.
    pub fn settle(&mut self, kind: Kind, has_aria_name: bool) -> bool {
        // Most containers are not measured, and are wherever their content is.
        if self.line.place != Place::OnScreen {
            self.line.place = self.children.iter().map(|child| child.line.place).min().unwrap_or(self.line.place);
        }
        match kind {
            Kind::Command => self.name_command(has_aria_name),
            Kind::Field => {
                self.children.retain(|child| !(child.is_passive() && icons::is_caret(child.line.words())));
                if self.absorb_only_text() && self.line.role == "combobox" {
                    self.line.text = icons::words_of(&self.line.text).to_owned();
                }
            }
            Kind::Surface => drop(self.absorb_only_text()),
            Kind::Frame | Kind::Plain | Kind::Cell => {}
            Kind::Clickable => return self.name_clickable(),
            Kind::Heading => return self.name_heading(),
            Kind::Item => return self.name_item(),
            Kind::Repeated => return self.name_repeated(),
            Kind::Picture => return !self.line.words().is_empty(),
            Kind::Region | Kind::Group => return self.name_region(kind),
        }
        true
    }

    fn name_command(&mut self, has_aria_name: bool) {
        let is_crowded = self.line.name.len() > LONGEST_NAME || !self.children.iter().all(Self::is_passive);
        if self.line.name.is_empty() || (is_crowded && !has_aria_name && self.starts_with_text()) {
            self.line.name.clear();
            self.take_name();
        } else {
            self.drop_echoes();
        }
        self.absorb_only_text();
        self.absorb_twin();
    }

    /// A tab or a menu item often holds a smaller link of the same name. A click on that reaches both.
    fn absorb_twin(&mut self) {
        let is_twin = matches!(&self.children[..], [Self { line, children }]
            if line.name == self.line.name && line.target.is_some() && line.states.is_empty() && children.is_empty());
        if let Some(twin) = self.children.pop_if(|_| is_twin) {
            self.line.target = twin.line.target;
            self.line.marks |= twin.line.marks & Marks::FOCUSED;
        }
    }

    /// A wrapper around one control adds nothing to it.
    fn name_clickable(&mut self) -> bool {
        self.drop_echoes();
        if self.line.text.is_empty() && !self.gather() && self.line.name.is_empty() {
            self.take_name();
        }
        self.absorb_title();
        let is_its_box = |only: &Self| only.is_checkable() && only.line.name == self.line.name;
        if self.line.text.is_empty() && matches!(&self.children[..], [only] if is_its_box(only)) {
            return false;
        }
        let only_wraps = !self.children.is_empty() && self.children.iter().all(|child| child.line.target.is_some());
        let is_redundant = only_wraps && (self.children.len() == 1 || self.children.iter().all(Self::is_doubtful));
        !(is_redundant && self.line.words().is_empty() && self.line.states.is_empty())
    }

    /// A row's title often has a pointer of its own. A click on that reaches both.
    fn absorb_title(&mut self) {
        let is_named = |child: &Self| !child.line.name.is_empty() && !child.line.marks.contains(Marks::ON_HOVER);
        let is_title = |Self { line, children }: &Self| {
            line.role == "generic"
                && line.target.is_some()
                && line.states.is_empty()
                && line.text.is_empty()
                && children.is_empty()
        };
        let first = self.children.iter().position(is_named).filter(|&at| is_title(&self.children[at]));
        if let Some(at) =
            first.filter(|_| self.line.name.is_empty() && !self.line.text.is_empty() && self.line.role != "row")
        {
            let title = self.children.remove(at).line;
            (self.line.name, self.line.target) = (title.name, title.target);
        }
    }

    fn name_item(&mut self) -> bool {
        let is_lone_text = self.line.text.is_empty() && self.absorb_only_text();
        let has_text = self.children.iter().any(Self::is_passive);
        let is_gathered = self.line.role != "article" && self.line.text.is_empty() && has_text && self.gather();
        let is_row = self.is_row();
        let could_act = if is_lone_text { is_label(&self.line.text) } else { is_gathered || is_row };
        self.line.marks.set(Marks::OFFERED, could_act);
        is_lone_text || is_gathered || is_row || self.children.len() > 1
    }

    /// With no controls it is a line of text. With some, it says whose they are.
    fn name_repeated(&mut self) -> bool {
        let controls = self.children.iter().filter(|child| !child.is_passive()).count();
        let has_heading = self.children.iter().any(|child| child.line.role == "heading");
        let is_picture = self.children.iter().all(|child| child.line.role == "img");
        let wraps_group =
            self.children.iter().any(|child| child.line.role == self.line.role) && self.children.len() == 1;
        if (controls == 0 && has_heading) || is_picture || wraps_group || self.children.len() == 1 && controls == 1 {
            return false;
        }
        if !self.gather() {
            return controls > 1 && self.take_heading();
        }
        if controls == 0 {
            let words = [std::mem::take(&mut self.line.name), std::mem::take(&mut self.line.text)];
            self.line.text = words.into_iter().filter(|words| !words.is_empty()).collect::<Vec<_>>().join(GAP);
            self.line.role = TEXT;
        }
        controls > 0 || !self.line.text.is_empty()
    }

    fn name_heading(&mut self) -> bool {
        let words = self.children.iter().map(|child| child.line.words());
        if self.children.iter().all(Self::is_passive) {
            self.line.name = words.collect::<Vec<_>>().join(" ");
        }
        if self.line.name.is_empty() || self.line.name.len() > 3 * LONGEST_NAME {
            self.line.name.clear();
            if self.children.first().is_some_and(Self::is_passive) {
                self.take_name();
            }
        } else {
            self.children.clear();
        }
        !self.line.name.is_empty() || !self.children.is_empty()
    }

    fn name_region(&mut self, kind: Kind) -> bool {
        // A legend, a caption or a dialog's title is both the name and the first line.
        let is_dialog = self.line.role.ends_with("dialog");
        let is_title = |first: &Self| first.line.role == "heading" && first.is_passive();
        if is_dialog && self.line.name.is_empty() && self.children.first().is_some_and(is_title) {
            self.line.name.clone_from(&self.children[0].line.name);
        }
        let repeats_name = |first: &Self| {
            (first.line.is_text() || is_dialog && is_title(first)) && first.line.words() == self.line.name
        };
        if self.children.first().is_some_and(repeats_name) {
            self.children.remove(0);
        }
        if self.line.target.is_some() {
            self.absorb_only_text();
            return true;
        }
        let is_layout = self.line.role == "table" && !self.children.iter().any(Self::is_row);
        is_dialog || kind == Kind::Region && !is_layout && (self.absorb_only_text() || !self.children.is_empty())
    }

    /// Makes the first text the name, or else the name of the first picture.
    fn take_name(&mut self) {
        let leading =
            self.children.iter().take(3).take_while(|child| child.is_passive() || child.line.words().is_empty());
        let candidates =
            || leading.clone().enumerate().filter(|(_, child)| child.is_passive() && !child.line.words().is_empty());
        let is_words = |child: &Self| child.line.role != "img" && child.line.words().contains(char::is_alphanumeric);
        let text = candidates()
            .find(|(_, child)| is_words(child) && !icons::are_initials(child.line.words()))
            .or_else(|| candidates().next());
        if let Some((position, _)) = text {
            let Line { name, text, .. } = self.children.remove(position).line;
            self.line.name = if name.is_empty() { text } else { name };
        }
    }

    fn drop_echoes(&mut self) {
        if self.children.is_empty() || self.line.name.is_empty() {
            return;
        }
        let squeezed =
            |text: &str| text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>();
        let name = &self.line.name;
        let is_echo = |words: &str| name.contains(words) || squeezed(name).contains(&squeezed(words));
        self.children.retain(|child| !(child.is_passive() && is_echo(child.line.words())));
    }

    /// Moves a lone line of text up, to after the colon.
    fn absorb_only_text(&mut self) -> bool {
        let is_lone_text = matches!(&self.children[..], [only] if only.line.is_text()) && self.line.text.is_empty();
        if let Some(only) = self.children.pop_if(|_| is_lone_text) {
            self.line.text = only.line.text;
            self.line.spares = if self.line.target.is_none() { only.line.spares } else { Vec::new() };
        }
        is_lone_text
    }

    fn starts_with_text(&self) -> bool {
        self.children.iter().take(3).take_while(|child| child.is_passive()).any(|child| child.line.role != "img")
    }

    /// Text, a heading or a picture.
    pub fn is_passive(&self) -> bool {
        self.line.target.is_none() && self.children.is_empty()
    }

    fn is_doubtful(&self) -> bool {
        matches!(self.line.role, "generic" | "listitem" | "row")
    }

    fn is_row(&self) -> bool {
        self.line.role == "row" && !(self.children.is_empty() && self.line.text.is_empty())
    }
}
