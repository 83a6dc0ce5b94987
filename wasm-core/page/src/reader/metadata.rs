//! What a page says about itself: in `<meta>`, in JSON-LD, and in its markup.

use std::collections::HashMap;

use serde_json::Value;

use super::blocks::{short_text, tidy};
use crate::{
    document::{Document, Node, name},
    tokens,
};

const VALUE_TOKENS: usize = 100;
/// Larger JSON-LD is a catalogue, not a description.
const MAX_LINKED_DATA: usize = 200_000;
const MAX_LINKED_TEXT: usize = 8000;

#[derive(Default)]
pub struct Metadata {
    pub title: String,
    pub author: Option<String>,
    pub date: Option<String>,
    pub language: Option<String>,
    pub description: String,
    /// Its schema.org and Open Graph types, in lower case.
    pub types: Vec<String>,
    /// Its address as it gives it, which a saved page has too.
    pub canonical: String,
    pub linked: Linked,
}

/// What its JSON-LD says of the things on it, run together.
#[derive(Default)]
pub struct Linked {
    pub names: String,
    pub descriptions: String,
}

impl Metadata {
    pub fn of(document: &Document) -> Self {
        let mut found = Found::default();
        document.nodes().filter(|node| node.tag().is_some()).for_each(|node| found.element(node));
        let first = |keys: &[&str]| keys.iter().find_map(|key| found.values.get(*key)).cloned();
        let live_title = document.live.as_ref().map(|live| clean(&live.title)).filter(|title| !title.is_empty());
        Self {
            title: first(&["og:title"])
                .filter(|_| live_title.is_none())
                .or(live_title)
                .or_else(|| first(&["<title>", "twitter:title"]))
                .unwrap_or_default(),
            author: first(&["ld:author", "author", "article:author", "citation_author", "dc.creator", "<author>"]),
            date: first(&[
                "article:published_time",
                "ld:date",
                "datepublished",
                "citation_date",
                "dc.date",
                "date",
                "<time>",
            ]),
            language: first(&["<lang>", "content-language", "og:locale"]).map(|language| language.replace('_', "-")),
            description: first(&["description", "og:description"]).unwrap_or_default(),
            types: found.types.iter().cloned().chain(first(&["og:type"])).map(|kind| kind.to_lowercase()).collect(),
            canonical: first(&["<canonical>", "og:url"]).unwrap_or_default(),
            linked: found.linked,
        }
    }

    /// It describes itself to search engines, which an application's screen or a private note has no need to.
    pub fn is_published(&self) -> bool {
        !self.types.is_empty() || !self.canonical.is_empty()
    }

    pub fn declares_product(&self) -> bool {
        self.types.iter().any(|kind| matches!(kind.as_str(), "product" | "productgroup"))
    }

    pub fn has_type(&self, words: &[&str]) -> bool {
        self.types.iter().any(|kind| words.iter().any(|word| kind.contains(word)))
    }
}

#[derive(Default)]
struct Found {
    /// The first value for each key.
    values: HashMap<String, String>,
    types: Vec<String>,
    linked: Linked,
}

impl Found {
    fn element(&mut self, node: Node) {
        let own_text = || node.children().filter_map(Node::text).collect::<String>();
        match node.tag_name() {
            "html" => self.offer("<lang>", node.attribute(&name!("lang"))),
            "title" if !node.parent().is_some_and(|parent| parent.is(&name!("svg"))) => {
                self.offer("<title>", Some(&own_text()))
            }
            "meta" => {
                let key =
                    ["property", "name", "itemprop", "http-equiv"].iter().find_map(|key| node.attribute_named(key));
                self.offer(&key.unwrap_or_default().to_ascii_lowercase(), node.attribute(&name!("content")));
            }
            "link" if node.attribute(&name!("rel")) == Some("canonical") => {
                self.offer("<canonical>", node.attribute(&name!("href")));
            }
            "time" if node.ancestors().take(8).any(|outer| outer.is(&name!("article"))) => {
                self.offer("<time>", node.attribute(&name!("datetime")));
            }
            "script"
                if node
                    .attribute(&name!("type"))
                    .is_some_and(|kind| kind.eq_ignore_ascii_case("application/ld+json")) =>
            {
                let json = Some(own_text()).filter(|json| json.len() <= MAX_LINKED_DATA);
                self.linked_data(&json.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default());
            }
            _ => {}
        }
        for (attribute, value) in node.attributes() {
            match *attribute {
                name!("itemtype") => self.add_type(value.rsplit('/').next()),
                name!("itemprop") if value == "datePublished" => {
                    self.offer("datepublished", node.attribute(&name!("datetime")))
                }
                name!("rel") | name!("itemprop") | name!("class") if matches!(value, "author" | "byline") => {
                    let name = short_text(node);
                    self.offer("<author>", Some(name.trim_start_matches("By ")).filter(|name| name.len() <= 60));
                }
                _ => {}
            }
        }
    }

    /// `serde_json` refuses deep nesting, which bounds the recursion.
    fn linked_data(&mut self, data: &Value) {
        if let Some(items) = data.as_array().or_else(|| data["@graph"].as_array()) {
            return items.iter().for_each(|item| self.linked_data(item));
        }
        self.add_type(data["@type"].as_str().or_else(|| data["@type"][0].as_str()));
        self.linked.gather(data);
        self.offer("ld:date", data["datePublished"].as_str());
        let authors = data["author"].as_array().map_or(std::slice::from_ref(&data["author"]), Vec::as_slice);
        let names: Vec<_> = authors.iter().filter_map(|author| author["name"].as_str().or(author.as_str())).collect();
        self.offer("ld:author", Some(&names.join(", ")));
    }

    fn add_type(&mut self, kind: Option<&str>) {
        if self.types.len() < 32 {
            self.types.extend(kind.map(clean).filter(|kind| !self.types.contains(kind)));
        }
    }

    fn offer(&mut self, key: &str, value: Option<&str>) {
        let is_address = |value: &str| key.ends_with("author") && value.starts_with("http");
        if !self.values.contains_key(key) {
            let value = value.map(clean).filter(|value| !value.is_empty() && !is_address(value));
            self.values.extend(value.map(|value| (key.to_owned(), value)));
        }
    }
}

impl Linked {
    fn gather(&mut self, thing: &Value) {
        if let Some(things) = thing.as_array() {
            return things.iter().for_each(|thing| self.gather(thing));
        }
        if thing.is_object() && thing["@type"] != "BreadcrumbList" {
            for (all, key) in [(&mut self.names, "name"), (&mut self.descriptions, "description")] {
                let text = thing[key].as_str().filter(|text| all.len() + text.len() < MAX_LINKED_TEXT);
                all.extend([text.unwrap_or_default(), " "]);
            }
            ["mainEntity", "itemListElement", "item"].iter().for_each(|key| self.gather(&thing[key]));
        }
    }
}

fn clean(value: &str) -> String {
    tidy(tokens::clip(value.trim(), VALUE_TOKENS))
}
