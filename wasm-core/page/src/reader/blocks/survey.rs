//! What is learnt about a document in one pass, so that no later question needs a search.

use url::{Position, Url};

use super::line::tidy;
use crate::{
    aria::Semantics,
    document::{Document, Node, name},
    facts::Flags,
};

/// How many nodes a look inside an element may visit. Elements nest, so a full search from each
/// would take quadratic time.
const GLANCE: usize = 120;
const MAX_ADDRESS: usize = 2048;

pub struct Survey<'d> {
    pub document: &'d Document,
    base: Option<Url>,
    /// For each node, the bytes of visible text before it.
    text_before: Vec<u32>,
    pub semantics: Semantics<'d>,
}

impl<'d> Survey<'d> {
    pub fn of(document: &'d Document) -> Self {
        let mut survey = Self {
            document,
            base: document.base().filter(|base| base.as_str().len() <= MAX_ADDRESS),
            text_before: Vec::with_capacity(document.node_count() + 1),
            semantics: Semantics::new(document),
        };
        let mut total = 0;
        for node in shown(document.root()) {
            survey.text_before.resize(node.index() + 1, total);
            total += shown_text(node).map_or(0, |text| text.trim_ascii().len() as u32);
        }
        survey.text_before.resize(document.node_count() + 1, total);
        survey
    }

    /// Roughly the bytes of visible text in `node`.
    pub fn size(&self, node: Node) -> usize {
        (self.text_before[node.end()] - self.text_before[node.index()]) as usize
    }

    /// An absolute address that is safe between Markdown's parentheses, unless it leads nowhere that
    /// a reader could follow. It stays relative only where the page has no address of its own.
    pub fn address(&self, written: &str) -> Option<String> {
        let written = Some(written.trim()).filter(|written| (1..=MAX_ADDRESS).contains(&written.len()))?;
        let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"()<>|\\`\"".contains(&byte);
        if written.starts_with("https://") && written.bytes().all(is_plain) {
            return Some(written.to_owned());
        }
        if let Some(origin) = self.origin().filter(|_| is_plain_path(written)) {
            return Some([origin, written].concat());
        }
        let address = match Url::options().base_url(self.base.as_ref()).parse(written) {
            Ok(url) if matches!(url.scheme(), "http" | "https" | "mailto" | "tel" | "ftp" | "file") => url.into(),
            Err(url::ParseError::RelativeUrlWithoutBase) => written.to_owned(),
            _ => return None,
        };
        if address.bytes().all(is_plain) {
            return Some(address);
        }
        let encode = |byte| if is_plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") };
        Some(address.bytes().map(encode).collect())
    }

    fn origin(&self) -> Option<&str> {
        let base = self.base.as_ref().filter(|base| matches!(base.scheme(), "http" | "https"))?;
        Some(&base[..Position::BeforePath]).filter(|origin| origin.bytes().all(needs_no_escape))
    }
}

/// Most links are paths from the root that parsing would leave as they are.
fn is_plain_path(written: &str) -> bool {
    written.starts_with('/')
        && written.bytes().all(needs_no_escape)
        && !written.as_bytes().windows(2).any(|pair| matches!(pair, b"//" | b"/."))
}

fn needs_no_escape(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'/' | b'-' | b'_' | b'.' | b':')
}

/// `node`'s descendants, without those that are not shown.
pub fn shown(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut next = node.index() + 1;
    std::iter::from_fn(move || {
        while next < node.end() {
            let candidate = node.document().node(next);
            if !is_unrendered(candidate) {
                next += 1;
                return Some(candidate);
            }
            next = candidate.end();
        }
        None
    })
}

/// The first few of `node`'s descendants, shown or not.
pub fn glance(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.descendants().take(GLANCE)
}

/// The visible text of a small element, on one line. A control inside it adds nothing.
pub fn short_text(node: Node) -> String {
    let mut text = String::new();
    let (mut resume, mut block_ends) = (0, Vec::new());
    for inner in glance(node) {
        while block_ends.pop_if(|end| *end <= inner.index()).is_some() {
            text.push(' ');
        }
        if inner.index() < resume {
            continue;
        } else if is_unrendered(inner) || matches!(inner.tag_name(), "select" | "textarea" | "svg") {
            resume = inner.end();
        } else if inner.facts().flags.contains(Flags::BLOCK) || inner.is(&name!("br")) {
            text.push(' ');
            block_ends.push(inner.end());
        }
        text.push_str(crate::tokens::clip(shown_text(inner).unwrap_or_default(), 400));
    }
    tidy(&text)
}

/// The text of a text node, if a person can see it.
pub fn shown_text(node: Node<'_>) -> Option<&str> {
    let text = node.text()?;
    let parent = node.parent()?;
    let is_unseen = (node.facts().flags | parent.facts().flags).contains(Flags::INVISIBLE);
    (!is_unseen && !parent.is(&name!("iframe"))).then_some(text)
}

pub fn is_unrendered(node: Node) -> bool {
    let flags = node.facts().flags;
    let is_code = matches!(node.tag(), Some(&name!("script") | &name!("style") | &name!("head")));
    is_code || (flags.contains(Flags::UNRENDERED) && !flags.contains(Flags::COLLAPSED))
}

/// The first of an element's roles, or nothing.
pub fn role(node: Node<'_>) -> &str {
    node.attribute(&name!("role")).and_then(|roles| roles.split_ascii_whitespace().next()).unwrap_or_default()
}
