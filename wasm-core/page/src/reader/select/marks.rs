//! What the elements around a block say that it is, by their tags, roles and names.
//!
//! A name alone proves little: "share-price" is no share button. So a name counts only when the
//! element also looks the part.

use std::collections::HashMap;

use foldhash::fast::RandomState;

use super::layout::{Layout, Sums};
use crate::{
    document::{Node, name},
    facts::Flags,
    reader::blocks::{Block, role},
};

bitflags::bitflags! {
    #[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
    pub struct Marks: u32 {
        const CONSENT = 1;
        const COMMENTS = 1 << 1;
        const NAVIGATION = 1 << 2;
        const RELATED = 1 << 3;
        const SHARING = 1 << 4;
        const SIGN_UP = 1 << 5;
        const ADVERT = 1 << 6;
        const FOOTER = 1 << 7;
        const HEADER = 1 << 8;
        const SIDEBAR = 1 << 9;

        const MAIN = 1 << 10;
        const ARTICLE = 1 << 11;
        const NOTES = 1 << 12;
        const DIALOG = 1 << 13;
        const FORM = 1 << 14;
        const FIGURE = 1 << 15;
        const POST = 1 << 16;
        const AUTHOR = 1 << 17;
        const REVIEWS = 1 << 18;
        const RATING = 1 << 19;
        const FORUM = 1 << 20;
        const ITEM = 1 << 21;
        const QUOTE = 1 << 22;
        /// Kept out of the main content, whatever the model thinks.
        const ASIDE = 1 << 23;
    }
}

const LABELS: [(Marks, &str); 11] = [
    (Marks::CONSENT, "Cookie notice"),
    (Marks::COMMENTS, "Comments"),
    (Marks::REVIEWS.union(Marks::ASIDE), "Reviews"),
    (Marks::NAVIGATION, "Navigation"),
    (Marks::RELATED, "Related"),
    (Marks::SHARING, "Sharing"),
    (Marks::SIGN_UP, "Sign-up"),
    (Marks::ADVERT, "Advertising"),
    (Marks::FOOTER, "Footer"),
    (Marks::HEADER, "Header"),
    (Marks::SIDEBAR, "Sidebar"),
];

impl Marks {
    /// Those that make a block boilerplate.
    pub const CHROME: Self = Self::from_bits_truncate(Self::MAIN.bits() - 1);

    /// What every page of a site has.
    pub const FRAME: Self = Self::CONSENT.union(Self::NAVIGATION).union(Self::HEADER).union(Self::FOOTER);

    /// Inside these, a header or a footer belongs to the content and not to the site.
    const CONTENT: Self = Self::MAIN
        .union(Self::ARTICLE)
        .union(Self::DIALOG)
        .union(Self::QUOTE)
        .union(Self::FIGURE)
        .union(Self::POST)
        .union(Self::ITEM);

    pub fn is_chrome(self) -> bool {
        self.intersects(Self::CHROME)
    }

    /// The name of the region for a block that is left out.
    pub fn label(self) -> &'static str {
        LABELS.iter().find(|(mark, _)| self.contains(*mark)).map_or("Other", |(_, label)| label)
    }
}

pub fn of_blocks(layout: &Layout, blocks: &[Block]) -> Vec<Marks> {
    let fields = Sums::of(blocks.iter().map(|block| block.tally.fields as f32));
    let mut marker = Marker { layout, blocks, fields, by_classes: HashMap::default() };
    let mut by_node = vec![Marks::empty(); layout.document.node_count()];
    for node in layout.document.nodes().skip(1).filter(|node| node.tag().is_some()) {
        let outer = node.parent().map_or(Marks::empty(), |parent| by_node[parent.index()]);
        by_node[node.index()] = if layout.within(node).is_empty() { outer } else { marker.marks(node, outer) };
    }
    layout.homes.iter().map(|home| by_node[home.index()]).collect()
}

/// Visits the words of a name such as `postBody__inner-2`, as they are written.
pub fn name_words<'n>(name: &'n str, mut visit: impl FnMut(&'n str)) {
    let bytes = name.as_bytes();
    let mut start = 0;
    for at in 0..=bytes.len() {
        let is_letter = bytes.get(at).is_some_and(u8::is_ascii_alphabetic);
        if !is_letter || (at > start && bytes[at].is_ascii_uppercase() && bytes[at - 1].is_ascii_lowercase()) {
            if at > start + 1 {
                visit(&name[start..at]);
            }
            start = at + usize::from(!is_letter);
        }
    }
}

struct Marker<'m> {
    layout: &'m Layout<'m>,
    blocks: &'m [Block],
    fields: Sums,
    /// Most elements have the same classes as some earlier one.
    by_classes: HashMap<&'m str, Marks, RandomState>,
}

impl<'m> Marker<'m> {
    fn marks(&mut self, node: Node<'m>, outer: Marks) -> Marks {
        let stated = stated(node);
        let named = named_with(node, |classes| *self.by_classes.entry(classes).or_insert_with(|| of_classes(classes)));
        if (stated | named).is_empty() && !node.facts().flags.contains(Flags::FIXED) {
            return outer;
        }
        let mut marks = (stated | named) - Marks::CHROME;
        if !matches!(node.tag_name(), "html" | "body" | "main") {
            marks |= self.chrome(node, stated, named, outer);
        }
        let mut marks = marks | if stated.contains(Marks::MAIN) { outer - Marks::CHROME } else { outer };
        if marks.contains(Marks::NOTES) {
            marks -= Marks::SIDEBAR | Marks::FOOTER;
        }
        if marks.contains(Marks::REVIEWS) {
            marks -= Marks::COMMENTS;
        }
        marks
    }

    /// Those of an element's claims to be boilerplate that its contents bear out.
    fn chrome(&self, node: Node, stated: Marks, named: Marks, outer: Marks) -> Marks {
        let layout = self.layout;
        let blocks = || layout.within(node);
        let size = layout.size.over(blocks());
        let is_bulk = layout.prose.share(blocks()) > 0.6 && layout.size.share(blocks()) > 0.5;
        let is_minor = !is_bulk && !layout.holds_lead(node);
        let is_links = layout.linked.over(blocks()) > 0.45 * size;
        let is_actions = layout.own_size.over(blocks()) < 0.55 * size;
        let has_fields = self.fields.over(blocks()) > 0.0;
        let is_overlay = (stated | named).contains(Marks::DIALOG) || node.facts().flags.contains(Flags::FIXED);
        let in_content = outer.intersects(Marks::CONTENT);
        let frames_page =
            !in_content && node.ancestors().take(3).all(|outer| !matches!(outer.tag_name(), "section" | "form"));

        let holds = |claim: &Marks| match *claim {
            Marks::NAVIGATION if stated.contains(*claim) => !is_bulk,
            Marks::NAVIGATION => is_minor && is_links && layout.size.share(blocks()) < 0.9,
            Marks::COMMENTS => {
                !layout.holds_lead(node) && node.facts().flags.contains(Flags::BLOCK) && !self.is_chapter(node)
            }
            Marks::RELATED => is_minor && layout.linked.over(blocks()) > 0.2 * size,
            Marks::SHARING => is_minor && is_actions && !has_fields,
            Marks::SIGN_UP => is_minor && size < 600.0 && (has_fields || is_overlay) && layout.prose.total() > size,
            Marks::ADVERT => is_minor && size < 600.0,
            Marks::FOOTER => {
                is_minor
                    && frames_page
                    && (stated.contains(*claim) || layout.size.share(blocks().end..usize::MAX) < 0.1)
            }
            Marks::HEADER => {
                !is_bulk
                    && frames_page
                    && layout.lead.is_none_or(|lead| blocks().end <= lead)
                    && layout.prose.share(0..blocks().start) < 0.3
            }
            Marks::SIDEBAR => {
                // A name such as "sidebar-left" is as often on the column beside the sidebar.
                let is_narrow = layout.prose.share(blocks()) < 0.3;
                let is_apart = !in_content || (named.contains(*claim) && !outer.contains(Marks::ARTICLE));
                is_minor
                    && if stated.contains(*claim) { is_apart || is_links } else { is_narrow && (is_apart || is_links) }
            }
            _ => false,
        };
        let mut marks: Marks = ((stated | named) & Marks::CHROME).iter().filter(holds).collect();
        let may_ask = (is_overlay || named.contains(Marks::CONSENT)) && !layout.holds_lead(node);
        marks.set(Marks::CONSENT, may_ask && self.asks_consent(node));
        marks
    }

    /// A section that is named after its heading, has no authors or entries, and is followed by more text.
    fn is_chapter(&self, node: Node) -> bool {
        let blocks = self.layout.within(node);
        let is_entry = |inner: Node| {
            matches!(inner.tag_name(), "article" | "time" | "form")
                || named(inner).intersects(Marks::COMMENTS | Marks::AUTHOR)
        };
        let rest = node.parent().map_or(0..0, |parent| blocks.end..self.layout.within(parent).end);
        node.is(&name!("section"))
            && node.classes().next().is_none()
            && self.layout.prose.over(rest) > 0.0
            && !node.descendants().take(12).any(is_entry)
    }

    /// It speaks of cookies or the like, and offers a choice.
    fn asks_consent(&self, node: Node) -> bool {
        const TOPICS: [&str; 9] =
            ["cookie", "consent", "partners", "tracking", "privacy", "datenschutz", "куки", "traceurs", "隐私"];
        const ANSWERS: [&str; 13] = [
            "accept",
            "agree",
            "allow",
            "reject",
            "got it",
            "we use",
            "uses cookies",
            "akzept",
            "zustimm",
            "acept",
            "принять",
            "соглас",
            "同意",
        ];
        let blocks = &self.blocks[self.layout.within(node)];
        let text: String =
            blocks.iter().take(12).map(|block| crate::tokens::clip(&block.text, 200).to_lowercase()).collect();
        let is_bulk = self.layout.prose.share(self.layout.within(node)) > 0.8 && blocks.len() > 12;
        let has_choice =
            blocks.iter().take(12).any(|block| block.tally.buttons > 0) && named(node).contains(Marks::CONSENT);
        !is_bulk
            && TOPICS.iter().any(|topic| text.contains(topic))
            && (has_choice || ANSWERS.iter().any(|answer| text.contains(answer)))
    }
}

fn stated(node: Node) -> Marks {
    match (node.tag_name(), role(node)) {
        ("nav", "") if opens_with_prose(node) => Marks::empty(),
        ("nav" | "search", _) | (_, "navigation" | "menubar" | "search" | "doc-toc") => Marks::NAVIGATION,
        (_, "doc-endnotes" | "doc-footnote" | "doc-endnote" | "doc-bibliography" | "note") => Marks::NOTES,
        ("main", _) | (_, "main") => Marks::MAIN,
        ("dialog", _) | (_, "dialog" | "alertdialog" | "alert") => Marks::DIALOG,
        ("header", _) | (_, "banner") => Marks::HEADER,
        ("footer", _) | (_, "contentinfo") => Marks::FOOTER,
        ("aside", _) | (_, "complementary") => Marks::SIDEBAR,
        ("article", _) | (_, "article") => Marks::ARTICLE,
        ("form", _) => Marks::FORM,
        ("figure", _) => Marks::FIGURE,
        ("blockquote", _) => Marks::QUOTE,
        ("li", _) => Marks::ITEM,
        ("iframe", _) if is_called_advert(node) => Marks::ADVERT,
        _ => Marks::empty(),
    }
}

fn is_called_advert(frame: Node) -> bool {
    let labels = [name!("title"), name!("aria-label")].into_iter().filter_map(|name| frame.attribute(&name));
    labels.map(str::to_ascii_lowercase).any(|label| label.starts_with("advert") || label.ends_with(" ad content"))
}

/// Site builders make an accordion's answer out of a menu, whose tag it keeps.
fn opens_with_prose(nav: Node) -> bool {
    const LONGEST_LABEL: usize = 20;
    let first =
        nav.descendants().take(12).find_map(|it| Some((it.parent()?, it.text().filter(|it| !it.trim().is_empty())?)));
    first.is_some_and(|(holder, words)| holder.is(&name!("p")) && words.trim().len() > LONGEST_LABEL)
}

fn named(node: Node) -> Marks {
    named_with(node, of_classes)
}

fn named_with<'d>(node: Node<'d>, of_classes: impl FnOnce(&'d str) -> Marks) -> Marks {
    let classes = node.attribute(&name!("class"));
    // A heading's id is made from its words: "comments" may be a chapter on them.
    if classes.is_none() && matches!(node.tag_name().as_bytes(), [b'h', b'1'..=b'6']) {
        return Marks::empty();
    }
    let others = node.attributes().filter(|(attribute, _)| matches!(**attribute, name!("id") | name!("itemprop")));
    others.map(|(_, name)| of_name(name)).chain(classes.map(of_classes)).collect()
}

fn of_classes(classes: &str) -> Marks {
    classes.split_ascii_whitespace().take(16).map(of_name).collect()
}

fn of_name(name: &str) -> Marks {
    // These tell of the element's subject or neighbours, as in "has-sidebar" and "tag-cookies".
    let is_aside = ["has-", "no-", "with-", "tag-", "category-"].iter().any(|start| name.starts_with(start))
        || name.bytes().any(|byte| matches!(byte, b':' | b'['));
    if is_aside {
        return Marks::empty();
    }
    let is_advert = matches!(name, "ad" | "ads")
        || (name.contains("ad-")
            && ["ad-slot", "ad-banner", "ad-container", "ad-unit", "ad-wrap", "gpt-ad-"]
                .iter()
                .any(|ad| name.contains(ad)));
    let mut marks = if is_advert { Marks::ADVERT } else { Marks::empty() };
    name_words(name, |word| marks |= meaning(word));
    marks
}

fn meaning(word: &str) -> Marks {
    let mut buffer = [0; 16];
    let Some(lower) = buffer.get_mut(..word.len()) else { return Marks::empty() };
    lower.copy_from_slice(word.as_bytes());
    lower.make_ascii_lowercase();
    match &*lower {
        b"cookie" | b"cookies" | b"consent" | b"gdpr" | b"cmp" | b"onetrust" | b"cookiebot" => Marks::CONSENT,
        b"comment" | b"comments" | b"commentlist" | b"disqus" | b"respond" => Marks::COMMENTS,
        b"nav" | b"navbar" | b"navigation" | b"menu" | b"breadcrumb" | b"breadcrumbs" | b"toc" | b"skip" => {
            Marks::NAVIGATION
        }
        b"related" | b"recommended" | b"recommendations" | b"trending" | b"popular" | b"upsells" => Marks::RELATED,
        b"share" | b"sharing" | b"social" | b"sharedaddy" => Marks::SHARING,
        b"newsletter" | b"subscribe" | b"signup" => Marks::SIGN_UP,
        b"advert" | b"advertisement" | b"adsbygoogle" | b"sponsored" | b"promo" => Marks::ADVERT,
        b"footer" | b"colophon" => Marks::FOOTER,
        b"header" | b"masthead" | b"topbar" => Marks::HEADER,
        b"sidebar" => Marks::SIDEBAR,
        b"footnote" | b"footnotes" | b"endnotes" | b"sidenote" | b"admonition" | b"callout" => Marks::NOTES,
        b"modal" | b"popup" => Marks::DIALOG,
        b"caption" => Marks::FIGURE,
        b"reply" | b"replies" | b"answer" | b"answers" | b"message" | b"postbody" | b"postbit" | b"post" => Marks::POST,
        b"author" | b"username" | b"creator" | b"poster" | b"byline" | b"user" | b"signature" => Marks::AUTHOR,
        b"review" | b"reviews" => Marks::REVIEWS,
        b"rating" | b"stars" => Marks::RATING,
        b"forum" | b"forums" | b"thread" | b"topic" | b"discussion" | b"question" | b"issue" => Marks::FORUM,
        _ => Marks::empty(),
    }
}
