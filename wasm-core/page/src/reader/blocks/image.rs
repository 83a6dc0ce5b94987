//! Pictures and players, by the best address that the page offers for each.

use super::{
    line::{escaped, tidy},
    survey::{Survey, glance, is_unrendered, role, short_text, shown},
};
use crate::{
    document::{Node, name},
    facts::Flags,
    tokens,
};

/// Where lazy loaders keep the address until the picture scrolls into view.
const LAZY: [&str; 7] =
    ["data-src", "data-lazy-src", "data-original", "data-lazy", "data-url", "data-echo", "data-image"];
const SETS: [&str; 3] = ["data-srcset", "data-lazy-srcset", "srcset"];
const PLACEHOLDERS: [&str; 7] =
    ["blank.", "spacer.", "pixel.gif", "placeholder", "transparent.", "1x1.", "loading.gif"];
/// An alternative text is not seen, so only a short one is passed on.
const NAME_TOKENS: usize = 60;

#[derive(PartialEq)]
pub struct Image {
    pub alt: String,
    pub address: String,
    is_player: bool,
}

impl Image {
    pub fn of(node: Node, survey: &Survey) -> Option<Self> {
        let source = |node| Node::attribute(node, &name!("src"));
        let played = || source(node).or_else(|| glance(node).filter(|it| it.is(&name!("source"))).find_map(source));
        let (alt, written, is_player) = match node.tag_name() {
            "img" | "amp-img" if !is_speck(node) => (node.attribute(&name!("alt")), best_source(node)?, false),
            "video" => (Some("Video"), played()?, true),
            "audio" => (Some("Audio"), played()?, true),
            "iframe" | "frame" if survey.size(node) == 0 && !is_speck(node) => {
                (Some("Embedded"), node.attribute_named("data-src").or(source(node))?, true)
            }
            _ => return None,
        };
        let alt = tidy(tokens::clip(alt.unwrap_or_default(), NAME_TOKENS));
        let address = survey.address(written).filter(|_| !node.facts().flags.contains(Flags::INVISIBLE))?;
        Some(Self { alt, address, is_player })
    }

    pub fn markdown(&self) -> String {
        format!("{}[{}]({})", if self.is_player { "" } else { "!" }, escaped(&self.alt), self.address)
    }
}

/// The words for a picture that has no address, such as a row of stars or an emoji.
pub fn spoken(node: Node, survey: &Survey) -> Option<String> {
    let is_rating = || node.classes().any(|class| class.contains("rating") || class.contains("stars"));
    let label = match node.tag_name() {
        "img" => node.attribute(&name!("alt")).filter(|alt| !alt.contains(char::is_alphanumeric)),
        _ => node.attribute(&name!("aria-label")).filter(|label| {
            let has_words =
                || glance(node).any(|inner| inner.text().is_some_and(|text| text.contains(char::is_alphanumeric)));
            label.contains(char::is_numeric)
                && (role(node) == "img" || is_rating())
                && (survey.size(node) == 0 || !has_words())
        }),
    };
    label
        .filter(|label| !label.is_empty() && !node.facts().flags.contains(Flags::INVISIBLE))
        .map(|label| tidy(tokens::clip(label, NAME_TOKENS)))
}

/// The words in a diagram.
pub fn labels(node: Node, survey: &Survey) -> Option<String> {
    if !node.is(&name!("svg")) || survey.size(node) == 0 {
        return None;
    }
    let (mut labels, mut resume) = (Vec::new(), 0);
    for inner in shown(node) {
        let is_label = matches!(inner.tag_name(), "text" | "foreignObject");
        if inner.index() >= resume && (is_label || matches!(inner.tag_name(), "defs" | "symbol" | "mask" | "clipPath"))
        {
            labels.extend(is_label.then(|| label_of(inner)).filter(|label| !label.is_empty()));
            resume = inner.end();
        }
    }
    (!labels.is_empty()).then(|| labels.join(" · "))
}

/// Each of a label's lines is a `<tspan>` with a place of its own.
fn label_of(label: Node) -> String {
    let is_line = |part: &Node| part.tag_name() == "tspan" && part.attribute(&name!("x")).is_some();
    let parts = || label.children().filter(|part| part.text().is_none_or(|text| !text.trim().is_empty()));
    if parts().all(|part| is_line(&part)) {
        tidy(&Vec::from_iter(parts().filter(|line| !is_unrendered(*line)).map(short_text)).join(" "))
    } else {
        short_text(label)
    }
}

/// Tracking pixels, spacers and emoji.
pub fn is_speck(node: Node) -> bool {
    let is_tiny =
        |side| node.attribute(&side).and_then(|length| length.parse::<u32>().ok()).is_some_and(|length| length <= 2);
    let is_lazy = || LAZY.iter().any(|name| node.attribute_named(name).is_some());
    ((is_tiny(name!("width")) || is_tiny(name!("height"))) && !is_lazy())
        || node.classes().any(|class| class == "emoji")
}

fn best_source(image: Node<'_>) -> Option<&str> {
    let from_sets = |node| SETS.iter().filter_map(move |name| largest(Node::attribute_named(node, name)?));
    let lazy = LAZY.iter().filter_map(|name| image.attribute_named(name));
    let picture = image.parent().filter(|parent| parent.is(&name!("picture")));
    let sources = picture.into_iter().flat_map(glance).filter(|node| node.is(&name!("source"))).flat_map(from_sets);
    let is_real = |address: &&str| {
        let file = address.rsplit('/').next().unwrap_or(address);
        let is_placeholder = PLACEHOLDERS.iter().any(|name| file.starts_with(name));
        !address.trim().is_empty() && !address.starts_with("data:") && !is_placeholder
    };
    from_sets(image).chain(lazy).chain(image.attribute(&name!("src"))).chain(sources).find(is_real)
}

/// The largest candidate of a `srcset`. An address may itself hold commas.
fn largest(mut set: &str) -> Option<&str> {
    let candidates = std::iter::from_fn(|| {
        set = set.trim_start_matches(|character: char| character.is_whitespace() || character == ',');
        let (address, rest) = set.split_once(char::is_whitespace).unwrap_or((set, ""));
        let descriptor;
        (descriptor, set) =
            if address.ends_with(',') { ("", rest) } else { rest.split_once(',').unwrap_or((rest, "")) };
        let size = descriptor.trim().trim_end_matches(['w', 'x']).parse().unwrap_or(1.0);
        (!address.is_empty()).then_some((address.trim_end_matches(','), size))
    });
    candidates.max_by(|a, b| f32::total_cmp(&a.1, &b.1)).map(|(address, _)| address)
}
