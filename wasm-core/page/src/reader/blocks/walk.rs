//! The one walk over a document, which hands each element to the module that knows it.

use super::{
    Block, Blocks, Kind, Nest, code,
    control::{self, Control},
    icon,
    image::{self, Image},
    line::{Gap, Line, Mark, escaped},
    link::{Link, Purpose},
    math,
    survey::{Survey, glance, is_unrendered, role, short_text, shown_text},
    table,
};
use crate::{
    document::{Node, name},
    facts::Flags,
};

/// Deeper lists and quotations are printed at this depth.
const MAX_NESTING: usize = 12;
/// Anything longer is a heading only by a mistake in the markup.
const MAX_HEADING: usize = 400;

#[derive(Clone, Copy, PartialEq)]
pub enum Room {
    Page,
    /// A table's cell holds one line, so it can have no tables or listings of its own.
    Cell,
}

pub fn blocks<'d>(survey: &Survey<'d>, within: Node<'d>, room: Room) -> Blocks {
    let mut walk = Walk {
        survey,
        room,
        blocks: Blocks::default(),
        line: Line::default(),
        context: Context::default(),
        open: Vec::new(),
        last_image: None,
    };
    let mut index = within.index() + 1;
    while index < within.end() {
        let node = survey.document.node(index);
        index = if walk.enter(node) == Inside::Skip { node.end() } else { index + 1 };
        walk.leave_all_before(index);
    }
    walk.end_block();
    walk.blocks
}

struct Walk<'s, 'd> {
    survey: &'s Survey<'d>,
    room: Room,
    blocks: Blocks,
    line: Line,
    context: Context,
    open: Vec<Open>,
    last_image: Option<Image>,
}

/// What an element passes down to those inside it.
#[derive(Default, Clone, Copy)]
struct Context {
    kind: Kind,
    nest: Option<usize>,
    /// The number of the next item, in an ordered list.
    number: Option<i64>,
    reversed: bool,
    /// The list's latest item.
    item: Option<usize>,
}

/// An element that has something to do when it ends.
struct Open {
    end: usize,
    closing: Closing,
}

enum Closing {
    Block,
    Context(Context),
    Mark,
    Text(&'static str),
    Seam,
}

#[derive(PartialEq)]
enum Inside {
    Visit,
    Skip,
}

impl<'d> Walk<'_, 'd> {
    fn enter(&mut self, node: Node<'d>) -> Inside {
        if node.tag().is_none() {
            self.text(node);
            return Inside::Skip;
        }
        if is_unrendered(node) {
            self.stand_in(node);
            return Inside::Skip;
        }
        let flags = node.facts().flags;
        let is_unseen = flags.contains(Flags::INVISIBLE) && self.survey.size(node) == 0;
        if flags.contains(Flags::BLOCK) && !is_unseen && !is_drop_cap(node) {
            self.end_block();
            self.at_end_of(node, Closing::Block);
        } else if flags.intersects(Flags::BOXED | Flags::BLOCK) {
            self.line.gap(Gap::Seam);
        }
        if self.whole(node) {
            return Inside::Skip;
        }
        self.structure(node);
        self.inline(node)
    }

    fn leave_all_before(&mut self, index: usize) {
        while let Some(open) = self.open.pop_if(|open| open.end <= index) {
            match open.closing {
                Closing::Block => self.end_block(),
                Closing::Context(outer) => {
                    self.finish_line();
                    self.context = outer;
                }
                Closing::Mark => self.line.close(),
                Closing::Text(text) => self.line.text(text, index - 1),
                Closing::Seam if index < self.survey.document.node_count() => {
                    let next = self.survey.document.node(index);
                    if next.is(&name!("a")) || next.attribute(&name!("class")).is_some() {
                        self.line.gap(Gap::Seam);
                    }
                }
                Closing::Seam => {}
            }
        }
    }

    fn at_end_of(&mut self, node: Node, closing: Closing) {
        self.open.push(Open { end: node.end(), closing });
    }

    fn end_block(&mut self) {
        if self.is_in_heading() { self.line.gap(Gap::Space) } else { self.finish_line() }
    }

    fn finish_line(&mut self) {
        if let Some(block) = self.line.finish() {
            self.push(Block { kind: self.context.kind, ..block });
        }
    }

    fn is_in_heading(&self) -> bool {
        matches!(self.context.kind, Kind::Heading(_))
    }

    fn push(&mut self, block: Block) {
        self.blocks.all.push(Block { nest: self.context.nest, ..block });
    }

    fn text(&mut self, node: Node) {
        let Some(text) = shown_text(node) else { return };
        if !node.parent().is_some_and(|parent| parent.facts().flags.contains(Flags::PREFORMATTED)) {
            return self.line.text(text, node.index());
        }
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.line_break();
            }
            self.line.text(line, node.index());
        }
    }

    fn line_break(&mut self) {
        match self.context.kind {
            Kind::Heading(_) => self.line.gap(Gap::Space),
            _ if self.line.ends_with_break() || self.room == Room::Cell => self.end_block(),
            _ => self.line.gap(Gap::Break),
        }
    }

    /// Two things that are not shown stand for something that scripts would show.
    fn stand_in(&mut self, node: Node) {
        if let Some(formula) = math::in_script(node) {
            self.line.markup(&formula, &formula, node.index());
        } else if node.is(&name!("noscript")) {
            let images = glance(node).filter(|inner| inner.is(&name!("img")));
            let image = images.filter_map(|image| Image::of(image, self.survey)).find(|image| !image.alt.is_empty());
            if let Some(image) = image.filter(|image| self.last_image.as_ref().is_none_or(|last| last.alt != image.alt))
            {
                self.image(image, node);
            }
        }
    }

    /// Writes an element that is read as one thing, and says whether it was one.
    fn whole(&mut self, node: Node<'d>) -> bool {
        let (survey, index) = (self.survey, node.index());
        if let Some(formula) = math::formula(node, survey).filter(|_| !node.facts().flags.contains(Flags::INVISIBLE)) {
            if !formula.is_empty() {
                self.line.markup(&formula, &formula, index);
            }
        } else if let Some(blocks) = self.listing_or_table(node) {
            self.end_block();
            blocks.into_iter().for_each(|block| self.push(block));
        } else if let Some(control) = Control::of(node, survey).filter(|_| !self.is_in_heading()) {
            self.control(&control, node);
        } else if let Some(image) = Image::of(node, survey) {
            self.image(image, node);
        } else if let Some(label) = image::spoken(node, survey).or_else(|| image::labels(node, survey)) {
            self.line.gap(Gap::Space);
            self.line.text(&label, index);
            self.line.gap(Gap::Space);
        } else if let Some((markdown, text)) = code::span(node) {
            self.line.markup(&markdown, &text, index);
        } else {
            let is_opaque = matches!(node.tag_name(), "svg" | "video" | "audio" | "canvas" | "select" | "textarea");
            let is_spoken_for = self.room == Room::Page && control::is_printed_with_control(node, survey);
            return is_opaque || is_spoken_for || code::is_gutter(node, survey);
        }
        true
    }

    fn listing_or_table(&self, node: Node<'d>) -> Option<Vec<Block>> {
        if self.room == Room::Cell || self.is_in_heading() {
            return None;
        }
        code::listing(node, self.survey).or_else(|| table::blocks(node, self.survey))
    }

    fn control(&mut self, control: &Control, node: Node) {
        if let Some(text) = control.text() {
            self.line.gap(Gap::Space);
            self.line.markup(&format!("[{}]", escaped(&text)), &text, node.index());
            self.line.gap(Gap::Space);
            let tally = self.line.tally();
            tally.in_controls += text.len() as u32;
            *(if control.is_button() { &mut tally.buttons } else { &mut tally.fields }) += 1;
        }
    }

    fn image(&mut self, image: Image, node: Node) {
        if self.last_image.as_ref() != Some(&image) || self.room == Room::Cell {
            self.line.gap(Gap::Space);
            self.line.markup(&image.markdown(), "", node.index());
            self.line.gap(Gap::Space);
            self.line.tally().images += 1;
        }
        self.last_image = Some(image);
    }

    /// Headings, lists and quotations.
    fn structure(&mut self, node: Node) {
        let number = |name| node.attribute(&name).and_then(|number| number.trim().parse::<i32>().ok()).map(i64::from);
        let outer = self.context;
        // A list set directly in another belongs to the item before it.
        let list = Context { nest: outer.item.or(outer.nest), number: None, item: None, ..outer };
        let inner = match (node.tag_name(), role(node)) {
            _ if self.is_in_heading() => return,
            ("ol", _) => {
                let reversed = node.attribute(&name!("reversed")).is_some();
                let items = || node.children().filter(|child| child.is(&name!("li"))).count() as i64;
                let first = number(name!("start")).unwrap_or_else(|| if reversed { items() } else { 1 });
                Context { number: Some(first), reversed, ..list }
            }
            ("ul" | "menu", _) | (_, "list") => list,
            ("li", _) | (_, "listitem") => {
                let number = outer.number.map(|next| number(name!("value")).unwrap_or(next));
                self.context.number = number.map(|number| number + if outer.reversed { -1 } else { 1 });
                let item = self.nested(number.map_or("- ".into(), |number| format!("{number}. ")));
                self.context.item = item.nest;
                item
            }
            ("blockquote", _) => self.nested("> ".into()),
            ("dt", _) => Context { kind: Kind::Term, ..outer },
            ("dd", _) => Context { kind: Kind::Definition, ..outer },
            _ => match heading_level(node).filter(|_| self.survey.size(node) <= MAX_HEADING) {
                Some(level) => Context { kind: Kind::Heading(level), ..outer },
                None => return,
            },
        };
        self.end_block();
        self.at_end_of(node, Closing::Context(self.context));
        self.context = inner;
    }

    fn nested(&mut self, marker: String) -> Context {
        let mut parent = self.context.nest;
        let nests = &mut self.blocks.nests;
        if let Some(deepest) = parent.filter(|&parent| nests[parent].depth == MAX_NESTING) {
            parent = nests[deepest].parent;
        }
        nests.push(Nest { parent, depth: parent.map_or(1, |parent| nests[parent].depth + 1), marker });
        Context { nest: Some(nests.len() - 1), ..Context::default() }
    }

    fn inline(&mut self, node: Node) -> Inside {
        if matches!(node.tag_name(), "span" | "a" | "time" | "label" | "small")
            || node.attribute(&name!("class")).is_some()
        {
            self.at_end_of(node, Closing::Seam);
        }
        if node.is_struck() {
            self.mark(node, Mark::Struck);
        }
        match node.tag_name() {
            "a" => return self.link(node),
            "sup" | "sub" => return self.script(node),
            "span" | "small" if self.survey.size(node) == 2 && math::may_be_cents(node) => self.cents(node),
            "li" if self.survey.size(node) > 0 && icon::crosses_out(node) => {
                self.line.text(icon::CROSS, node.index());
                self.line.gap(Gap::Space);
            }
            "br" => self.line_break(),
            "b" | "strong" if !self.is_in_heading() => self.mark(node, Mark::Strong),
            "i" | "em" if !self.is_in_heading() => self.mark(node, Mark::Emphasis),
            "q" => self.enclose(node, "“", "”"),
            "rt" => self.enclose(node, "(", ")"),
            _ => {}
        }
        Inside::Visit
    }

    fn mark(&mut self, node: Node, mark: Mark) {
        if self.line.open(mark) {
            self.at_end_of(node, Closing::Mark);
        }
    }

    fn enclose(&mut self, node: Node, opening: &str, closing: &'static str) {
        self.line.markup(opening, opening, node.index());
        self.at_end_of(node, Closing::Text(closing));
    }

    fn link(&mut self, node: Node) -> Inside {
        let Some(link) = Link::of(node, self.survey) else { return Inside::Visit };
        match link.purpose {
            Purpose::Ornament => return Inside::Skip,
            Purpose::Footnote => return self.footnote(node),
            Purpose::Jump => self.line.tally().jumps += 1,
            Purpose::NextPage => self.line.tally().next_page_links += 1,
            Purpose::Elsewhere => {}
        }
        self.line.tally().links += 1;
        self.mark(node, Mark::Link { target: link.target, from: link.text_from });
        self.line.text(&link.label, node.index());
        Inside::Visit
    }

    fn footnote(&mut self, node: Node) -> Inside {
        let number = short_text(node);
        let number = number.trim_matches(['[', ']', ' ']);
        self.line.markup(&format!("[{}]", escaped(number)), &format!("[{number}]"), node.index());
        Inside::Skip
    }

    fn cents(&mut self, node: Node) {
        if let Some(point) = math::point_before_cents(node, self.line.last_word()) {
            self.line.markup(point, point, node.index());
        }
    }

    /// Keeps a raised or lowered number from running into the one before it.
    fn script(&mut self, node: Node) -> Inside {
        if glance(node).any(|inner| inner.is(&name!("a"))) {
            return Inside::Visit;
        }
        let (opening, closing) = math::script_marks(node, self.line.last_word());
        if !opening.is_empty() {
            self.enclose(node, opening, closing);
        }
        Inside::Visit
    }
}

/// A first letter that floats, and so counts as a block.
fn is_drop_cap(node: Node) -> bool {
    let document = node.document();
    let text_at = |index: usize| (index < document.node_count()).then(|| document.node(index).text()).flatten();
    node.is(&name!("span"))
        && node.end() == node.index() + 2
        && text_at(node.index() + 1)
            .is_some_and(|cap| cap.chars().nth(1).is_none() && cap.starts_with(char::is_uppercase))
        && text_at(node.end()).is_some_and(|rest| rest.trim_start_matches(' ').starts_with(char::is_lowercase))
}

fn heading_level(node: Node) -> Option<u8> {
    match node.tag_name().as_bytes() {
        [b'h', level @ b'1'..=b'6'] => Some(level - b'0'),
        _ if role(node) == "heading" => {
            Some(node.attribute_named("aria-level").and_then(|level| level.parse().ok()).unwrap_or(2).clamp(1, 6))
        }
        _ => None,
    }
}
