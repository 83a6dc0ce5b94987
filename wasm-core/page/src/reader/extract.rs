//! Reads a document: into blocks, which are sorted into content and boilerplate, and printed.

use super::{
    Reading, Region,
    blocks::{Block, Blocks, Kind, Survey, print},
    metadata::Metadata,
    model,
    select::Page,
};
use crate::document::{Document, Node, name};

pub fn read(document: &Document) -> Reading {
    let survey = Survey::of(document);
    let blocks = Blocks::of(&survey);
    let metadata = Metadata::of(document);
    let page = Page::new(&survey, &blocks.all, &metadata);
    let kept = page.select(model::judge);

    let mut content = Vec::new();
    let mut regions: Vec<(&str, Vec<&Block>)> = Vec::new();
    for ((block, marks), kept) in blocks.all.iter().zip(&page.marks).zip(kept) {
        match regions.iter_mut().find(|(label, _)| *label == marks.label()) {
            _ if kept => content.push(block),
            Some((_, region)) => region.push(block),
            None => regions.push((marks.label(), vec![block])),
        }
    }
    let region = |(label, region): (&str, Vec<_>)| Region { label: label.into(), markdown: print(&blocks, region) };
    Reading {
        url: document.url.clone(),
        title: title(&page),
        shell: document.live.is_none() && is_shell(&survey, &content),
        content: print(&blocks, content),
        boilerplate: regions.into_iter().map(region).collect(),
        author: metadata.author,
        date: metadata.date,
        language: metadata.language,
        scans: Vec::new(),
    }
}

/// For a file, which has no boilerplate.
pub fn read_whole(document: &Document) -> Reading {
    let survey = Survey::of(document);
    let blocks = Blocks::of(&survey);
    let Metadata { title, author, date, language, .. } = Metadata::of(document);
    let heading = || blocks.all.iter().find(|block| block.kind == Kind::Heading(1)).map(|block| block.text.clone());
    let title = if title.is_empty() { heading().unwrap_or_default() } else { title };
    let content = print(&blocks, blocks.all.iter().collect::<Vec<_>>());
    Reading { url: document.url.clone(), title, author, date, language, content, ..Reading::default() }
}

/// The page's own heading is the title without the site's name.
fn title(page: &Page) -> String {
    let title = &page.metadata.title;
    let heading = page.layout.lead.map(|lead| &page.blocks[lead].text);
    heading
        .filter(|heading| title.is_empty() || (title.contains(*heading) && heading.len() * 3 > title.len()))
        .unwrap_or(title)
        .clone()
}

/// The page shows next to nothing, or little beside a place that waits to be filled, and has the means to show more.
fn is_shell(survey: &Survey, content: &[&Block]) -> bool {
    const NEXT_TO_NOTHING: u32 = 200;
    const LITTLE: u32 = 1500;
    let is_program = |node: Node| {
        node.is(&name!("script"))
            && node.attribute(&name!("type")).is_none_or(|kind| !kind.contains("json") && !kind.starts_with("math/"))
    };
    let is_redirect =
        |node: Node| node.attribute(&name!("http-equiv")).is_some_and(|header| header.eq_ignore_ascii_case("refresh"));
    let is_vacant = |node: Node| {
        let is_mount =
            matches!(node.attribute(&name!("id")), Some("root" | "app" | "__next" | "__nuxt" | "content" | "main"));
        let is_busy = node.attribute(&name!("aria-busy")) == Some("true");
        is_busy || ((is_mount || matches!(node.tag_name(), "main" | "app-root")) && survey.size(node) < 40)
    };
    let is_waiting = |block: &&Block| {
        let text = if block.text.len() < 200 { block.text.to_lowercase() } else { String::new() };
        text.contains("enable javascript")
            || (text.len() < 40 && ["loading", "загрузка", "加载中"].iter().any(|word| text.starts_with(word)))
    };
    let size: u32 = content.iter().map(|block| block.tally.size).sum();
    let nodes = || survey.document.nodes();
    if size < NEXT_TO_NOTHING {
        return nodes().any(|node| is_program(node) || is_redirect(node));
    }
    size < LITTLE && nodes().any(is_program) && (content.iter().any(is_waiting) || nodes().any(is_vacant))
}
