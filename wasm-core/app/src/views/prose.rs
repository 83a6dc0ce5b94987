//! Draws Markdown. Every node is made from [`gannet_markup`]'s safe tree; no HTML is ever parsed.

use std::iter::successors;

use gannet_markup::{Align, Node, Tag, Token, csv};
use gannet_page::matching::Query;
use gannet_protocol::tab::Tab;
use leptos::{html, prelude::*};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, MouseEvent};

use crate::{
    extension, files,
    state::{App, Surface},
};

const MATHML: &str = "http://www.w3.org/1998/Math/MathML";

pub enum Origin {
    /// `[n]` may refer to one of the sources that the chat had before this index in its journal.
    Model(usize),
    /// These words are marked in it.
    Page(String),
}

/// As `text` grows, only the blocks that differ are drawn again, so a selection above them lasts.
pub fn prose(app: App, origin: Origin, text: Signal<String>) -> AnyView {
    let container = NodeRef::<html::Div>::new();
    Effect::new(move |drawn: Option<Vec<Node>>| {
        let Some(container) = container.get() else { return Vec::new() };
        // A view that takes another's place is given its element, with all that was drawn in that.
        if drawn.is_none() {
            container.set_text_content(None);
        }
        let blocks = parse(app, &origin, &text.read());
        redraw(&container, &drawn.unwrap_or_default(), &blocks).ok();
        blocks
    });
    let press = move |event| {
        press(app, &event);
    };
    view! { <div class="prose" dir="auto" node_ref=container on:click=press></div> }.into_any()
}

fn parse(app: App, origin: &Origin, markdown: &str) -> Vec<Node> {
    match origin {
        Origin::Model(index) => {
            let blocks = gannet_markup::parse(markdown, &|number| app.chat.source_address(number, *index));
            gannet_markup::doubt_links(blocks, &|url| app.chat.vouches_for(url))
        }
        Origin::Page(words) if words.is_empty() => gannet_markup::parse(markdown, &|_| None),
        Origin::Page(words) => {
            let queries: Vec<_> = words.split_whitespace().map(Query::new).collect();
            let is_sought = |word: &str| queries.iter().any(|query| query.matches(word));
            gannet_markup::mark(gannet_markup::parse(markdown, &|_| None), &is_sought)
        }
    }
}

fn redraw(container: &Element, old: &[Node], new: &[Node]) -> Result<(), JsValue> {
    let same = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    for _ in same..old.len() {
        container.last_child().map(|child| container.remove_child(&child)).transpose()?;
    }
    draw(container, &new[same..])
}

fn draw(parent: &Element, nodes: &[Node]) -> Result<(), JsValue> {
    for node in nodes {
        match node {
            Node::Text(text) => parent.append_with_str_1(text)?,
            Node::Element(tag, children) => draw(&append_tag(parent, tag)?, children)?,
        }
    }
    Ok(())
}

/// Returns the element that takes the tag's children.
fn append_tag(parent: &Element, tag: &Tag) -> Result<Element, JsValue> {
    let plain = |name| append(parent, name, &[]);
    let link = |url: &url::Url, class| {
        let url = url.as_str();
        append(
            parent,
            "a",
            &[("href", url), ("title", url), ("class", class), ("target", "_blank"), ("rel", "noreferrer")],
        )
    };
    match tag {
        Tag::Paragraph => plain("p"),
        // The screen's own title is the only first-level heading.
        Tag::Heading(level) => append(parent, &format!("h{}", (*level).max(2)), &[]),
        Tag::Quote => plain("blockquote"),
        Tag::CodeBlock { language } => append(
            &append(&figure(parent, language, &[("copy", t!("copy"))])?, "pre", &[("tabindex", "0")])?,
            "code",
            &[],
        ),
        Tag::Token(token) => append(parent, "span", &[("class", token_class(*token))]),
        Tag::List { start: Some(start) } => append(parent, "ol", &[("start", &start.to_string())]),
        Tag::List { start: None } => plain("ul"),
        Tag::Item => plain("li"),
        Tag::Table => {
            let figure = figure(parent, "", &[("cells", t!("copy")), ("csv", t!("save_csv"))])?;
            append(&append(&figure, "div", &[("tabindex", "0")])?, "table", &[])
        }
        Tag::Row => plain("tr"),
        Tag::Cell { header, align } => {
            append(parent, if *header { "th" } else { "td" }, &[("class", align_class(*align))])
        }
        Tag::Footnote => append(parent, "div", &[("class", "footnote")]),
        Tag::Rule => plain("hr"),
        Tag::Break => plain("br"),
        Tag::Emphasis => plain("em"),
        Tag::Strong => plain("strong"),
        Tag::Strike => plain("s"),
        Tag::Superscript => plain("sup"),
        Tag::Code => plain("code"),
        Tag::Mark => plain("mark"),
        Tag::Link(url) => link(url, "link"),
        Tag::Picture(url) => link(url, "unloaded-picture"),
        Tag::Citation(url) => link(url, "citation"),
        Tag::Math { name, attributes } => {
            let element = document().create_element_ns(Some(MATHML), name)?;
            attributes.iter().try_for_each(|(name, value)| element.set_attribute(name, value))?;
            parent.append_child(&element).map(|_| element)
        }
        Tag::Doubtful(url) => {
            let attributes =
                [("type", "button"), ("class", "doubtful"), ("name", "ask"), ("value", url.as_str()), ("dir", "ltr")];
            append(parent, "button", &attributes)
        }
    }
}

/// A frame with a caption and buttons, whose actions are known to [`press`].
fn figure(parent: &Element, caption: &str, actions: &[(&str, String)]) -> Result<Element, JsValue> {
    let figure = append(parent, "figure", &[("class", actions.last().map_or("", |(action, _)| action))])?;
    let bar = append(&figure, "figcaption", &[])?;
    bar.append_with_str_1(caption)?;
    for (action, label) in actions {
        append(&bar, "button", &[("type", "button"), ("class", "quiet"), ("name", action)])?
            .append_with_str_1(label)?;
    }
    Ok(figure)
}

fn append(parent: &Element, name: &str, attributes: &[(&str, &str)]) -> Result<Element, JsValue> {
    let element = document().create_element(name)?;
    attributes.iter().try_for_each(|(name, value)| element.set_attribute(name, value))?;
    parent.append_child(&element)?;
    Ok(element)
}

fn token_class(token: Token) -> &'static str {
    match token {
        Token::Comment => "comment",
        Token::String => "string",
        Token::Number => "number",
        Token::Keyword => "keyword",
    }
}

fn align_class(align: Align) -> &'static str {
    match align {
        Align::Start => "start",
        Align::Center => "center",
        Align::End => "end",
    }
}

fn press(app: App, event: &MouseEvent) -> Option<()> {
    let button = event.target()?.dyn_into::<Element>().ok()?.closest("button, a.citation").ok()??;
    if let Some(source) = button.get_attribute("href") {
        return show_cited(app, &button, &source).map(|()| event.prevent_default());
    }
    if button.get_attribute("name")? == "ask" {
        return ask_before_opening(&button).ok();
    }
    let content = button.parent_element()?.next_element_sibling()?;
    if button.get_attribute("name")? == "copy" {
        app.notices.copy(&content.text_content()?);
    } else {
        let rows: Vec<_> =
            children(content.first_element_child()?).map(|row| children(row).map(own_text).collect()).collect();
        match &*button.get_attribute("name")? {
            "cells" => app.notices.copy(&csv::tabbed(&rows)),
            _ => files::save(&app.chat.title.get_untracked(), "csv", &csv::write(&rows)),
        }
    }
    Some(())
}

/// `None` if no open tab shows the source.
fn show_cited(app: App, citation: &Element, source: &str) -> Option<()> {
    let shows_it = |tab: &Tab| app.surface != Surface::Web && tab.url.split('#').next() == source.split('#').next();
    let tab = app.composing.open_tabs.get_untracked().into_iter().find(shows_it)?;
    let is_citation = |node: &web_sys::Node| node.dyn_ref::<Element>().is_some_and(|it| it.class_name() == "citation");
    let says_nothing =
        |node: &web_sys::Node| is_citation(node) || node.text_content().is_none_or(|it| it.trim().len() < 2);
    let before = successors(citation.previous_sibling(), web_sys::Node::previous_sibling).skip_while(says_nothing);
    let claim: Vec<_> = before.take_while(|node| !is_citation(node)).filter_map(|node| node.text_content()).collect();
    extension::show_passage(tab.id as f64, &claim.join(" "));
    Some(())
}

/// Puts the question under the address, or takes it away again.
pub fn ask_before_opening(address: &Element) -> Result<(), JsValue> {
    if let Some(question) = address.next_element_sibling().filter(|next| next.class_name().contains("link-question")) {
        question.remove();
        return Ok(());
    }
    let question = document().create_element("span")?;
    question.set_class_name("note caution link-question");
    question.set_attribute("role", "alert")?;
    question.append_with_str_1(&format!("{} ", t!("link_unseen")))?;
    let url = address.get_attribute("value").unwrap_or_default();
    append(&question, "a", &[("href", &url), ("target", "_blank"), ("rel", "noreferrer")])?
        .append_with_str_1(&t!("link_open"))?;
    address.after_with_node_1(&question)
}

/// Without the numbers of its citations.
fn own_text(cell: Element) -> String {
    let Ok(copy) = cell.clone_node_with_deep(true).map(JsCast::unchecked_into::<Element>) else { return String::new() };
    while let Ok(Some(citation)) = copy.query_selector(".citation, .link-question") {
        citation.remove();
    }
    while let Ok(Some(line_break)) = copy.query_selector("br") {
        line_break.after_with_str_1("\n").ok();
        line_break.remove();
    }
    copy.text_content().unwrap_or_default()
}

fn children(parent: Element) -> impl Iterator<Item = Element> {
    successors(parent.first_element_child(), Element::next_element_sibling)
}
