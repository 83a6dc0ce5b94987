//! Gathers a page's style sheets: its own, those that it links to, and those that they import.

use cssparser::{Delimiter, ParseError, Parser, Token};
use url::Url;

use super::condition::suits_screen;
use crate::{
    document::{Document, Node, name},
    html::Linked,
};

const MOST_SHEETS: usize = 64;

#[derive(Default)]
pub struct Sources<'s> {
    /// In the order of the cascade.
    pub texts: Vec<&'s str>,
    /// It has sheets that were not loaded.
    pub is_partial: bool,
    /// Those of them whose address is known.
    pub missing: Vec<Url>,
    met: Vec<Url>,
}

impl<'s> Sources<'s> {
    pub fn of(document: &'s Document, linked: &'s Linked) -> Self {
        let (mut sources, base) = (Self::default(), document.base());
        for node in document.nodes().filter(applies) {
            match node.children().next().and_then(Node::text) {
                Some(css) => sources.add(css, base.as_ref(), linked),
                None => {
                    node.attribute(&name!("href")).into_iter().for_each(|to| sources.follow(to, base.as_ref(), linked))
                }
            }
        }
        sources
    }

    fn add(&mut self, css: &'s str, base: Option<&Url>, linked: &'s Linked) {
        imports(css).iter().for_each(|to| self.follow(to, base, linked));
        self.texts.push(css);
    }

    fn follow(&mut self, written: &str, base: Option<&Url>, linked: &'s Linked) {
        let address = Url::options().base_url(base).parse(written).ok().filter(|_| self.met.len() < MOST_SHEETS);
        let Some(address) = address else { return self.is_partial = true };
        if self.met.contains(&address) {
            return;
        }
        self.met.push(address.clone());
        match linked.get(&address) {
            Some(css) => self.add(css, Some(&address), linked),
            None => {
                self.is_partial = true;
                self.missing.push(address);
            }
        }
    }
}

fn applies(node: &Node) -> bool {
    let is_sheet = || node.attribute(&name!("rel")).is_some_and(|rel| rel.trim().eq_ignore_ascii_case("stylesheet"));
    // So that it does not hold up the page, a sheet is loaded as something else and then switched on.
    let turns_on = |words| node.attribute(&name!("onload")).is_some_and(|script| script.contains(words));
    (node.is(&name!("style")) || (node.is(&name!("link")) && (is_sheet() || turns_on("stylesheet"))))
        && node.attribute(&name!("disabled")).is_none()
        && (node.attribute(&name!("media")).is_none_or(suits_screen) || turns_on("media"))
        && !node.parent().is_some_and(|parent| matches!(parent.tag_name(), "noscript" | "template"))
}

/// They stand before every rule.
fn imports(css: &str) -> Vec<String> {
    let (mut input, mut addresses) = (Parser::new(css), Vec::new());
    while let Ok(Token::AtKeyword(rule)) = input.next().cloned()
        && matches!(&*rule, "import" | "charset" | "layer")
    {
        let import = input.parse_until_after(Delimiter::Semicolon | Delimiter::CurlyBracketBlock, |input| {
            let address = input.expect_url_or_string()?.to_string();
            let start = input.position();
            while input.next().is_ok() {}
            let media = input.slice_from(start).trim();
            let holds = media.is_empty() || media.starts_with("layer") || suits_screen(media);
            Ok::<_, ParseError<()>>(holds.then_some(address))
        });
        addresses.extend(import.ok().flatten().filter(|_| &*rule == "import"));
    }
    addresses
}
