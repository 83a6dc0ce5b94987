//! Reads a document: its text as paragraphs and headings, apart from its navigation.

use super::{Reading, Region};
use crate::{Document, facts::Flags};

pub fn read(document: &Document) -> Reading {
    let mut reading = Reading { url: document.url.clone(), ..Reading::default() };
    let mut texts = [String::new(), String::new()];
    let (mut index, mut aside_until, mut has_script) = (0, 0, false);
    while index < document.node_count() {
        let node = document.node(index);
        index += 1;
        let tag = node.tag().map_or("", |tag| tag);
        has_script |= tag == "script";
        if tag == "title" && reading.title.is_empty() {
            reading.title = node.children().filter_map(|child| child.text()).collect();
        }
        if matches!(tag, "nav" | "footer" | "aside") {
            aside_until = aside_until.max(node.end());
        }
        let text = &mut texts[usize::from(node.index() < aside_until)];
        match tag {
            "script" | "style" | "title" | "template" | "noscript" | "svg" => index = node.end(),
            _ if node.facts().flags.contains(Flags::UNRENDERED) => index = node.end(),
            "h1" | "h2" | "h3" => text.extend(["\n", &"#".repeat(usize::from(tag.as_bytes()[1] - b'0')), " "]),
            "p" | "div" | "li" | "tr" | "br" | "pre" => text.push('\n'),
            _ => text.push_str(&node.text().unwrap_or_default().replace('\n', " ")),
        }
    }
    let [content, markdown] = texts.map(|text| {
        let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
        lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n\n")
    });
    if let Some(live) = &document.live {
        reading.title = live.title.clone();
    }
    reading.shell = has_script && content.len() < 200;
    reading.boilerplate.extend((!markdown.is_empty()).then(|| Region { label: "Navigation".into(), markdown }));
    Reading { content, ..reading }
}
