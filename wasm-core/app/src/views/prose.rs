//! Draws Markdown. Every node is made from [`gannet_markup`]'s safe tree; no HTML is ever parsed.

use std::iter::successors;

use gannet_markup::{Align, Node, Tag, Token, csv};
use gannet_page::matching::Query;
use leptos::{html, prelude::*};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, MouseEvent};

use crate::{files, state::App};

const MATHML: &str = "http://www.w3.org/1998/Math/MathML";

pub enum Origin {
    /// `[n]` may refer to one of the chat's sources.
    Model,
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
        Origin::Model => {
            let blocks = gannet_markup::parse(markdown, &|number| app.chat.source_address(number));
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
        Tag::CodeBlock { language } => {
            append(&append(&figure(parent, language, "copy", &t!("copy"))?, "pre", &[("tabindex", "0")])?, "code", &[])
        }
        Tag::Token(token) => append(parent, "span", &[("class", token_class(*token))]),
        Tag::List { start: Some(start) } => append(parent, "ol", &[("start", &start.to_string())]),
        Tag::List { start: None } => plain("ul"),
        Tag::Item => plain("li"),
        Tag::Table => {
            append(&append(&figure(parent, "", "csv", &t!("save_csv"))?, "div", &[("tabindex", "0")])?, "table", &[])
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

/// A frame with a caption and one button, whose `action` is known to [`press`].
fn figure(parent: &Element, caption: &str, action: &str, label: &str) -> Result<Element, JsValue> {
    let figure = append(parent, "figure", &[("class", action)])?;
    let bar = append(&figure, "figcaption", &[])?;
    bar.append_with_str_1(caption)?;
    append(&bar, "button", &[("type", "button"), ("class", "quiet"), ("name", action)])?.append_with_str_1(label)?;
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
    let button = event.target()?.dyn_into::<Element>().ok()?.closest("button").ok()??;
    if button.get_attribute("name")? == "ask" {
        return ask_before_opening(&button).ok();
    }
    let content = button.parent_element()?.next_element_sibling()?;
    if button.get_attribute("name")? == "copy" {
        app.notices.copy(&content.text_content()?);
    } else {
        let rows: Vec<_> =
            children(content.first_element_child()?).map(|row| children(row).map(own_text).collect()).collect();
        files::save(&app.chat.title.get_untracked(), "csv", &csv::write(&rows));
    }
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
