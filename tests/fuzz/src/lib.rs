//! What must hold of our parsers for any bytes. Each function panics if it does not.
//!
//! `./build.sh fuzz` looks for such bytes, and `cargo test` replays those in `seeds/`.

mod stream;

use std::collections::HashMap;

use gannet_markup::{Node, Tag};
use gannet_page::{
    Reading, Recollection, Refs, Snapshot,
    capture::{Child, Frame, stitch},
};
use gannet_protocol::{
    address::LocalServers,
    chunk::Joiner,
    host::{FromHost, Hello, ToHost},
    relay::{Notice, Opening, Request},
};
use serde::{Serialize, de::DeserializeOwned};
pub use stream::event_stream;
use url::Url;

/// Small, so that short inputs are cut into parts too.
const BUDGET: usize = 60;

/// A list reads back as it prints, and admits the very servers that it prints.
pub fn address_list(bytes: &[u8]) {
    let Ok(servers) = LocalServers::parse(&String::from_utf8_lossy(bytes)) else { return };
    let printed = servers.to_string();
    for server in printed.lines() {
        assert!(Url::parse(&format!("http://{server}/")).is_ok_and(|url| servers.contains(&url)), "{server}");
    }
    assert_eq!(LocalServers::parse(&printed), Ok(servers));
}

/// Whatever decodes can be shown in every way, even inside its own frames. `|` stands for the separator.
pub fn capture(bytes: &[u8]) {
    let Ok(frame) = Frame::decode(&String::from_utf8_lossy(bytes).trim_end().replace('|', "\x7f")) else { return };
    let itself = frame.frames().iter().take(2).map(|&owner| (owner, Child::Entered(frame.clone())));
    let (framed, mut refs) = (stitch(frame.clone(), &itself.collect()), Refs::default());
    let (before, after) =
        (Snapshot::new(&stitch(frame.clone(), &HashMap::new()), &mut refs), Snapshot::new(&framed, &mut refs));
    assert!(after.whole().lines().all(|line| line.trim_start().starts_with("- ")), "page text began a line");
    assert!(after.part(1, BUDGET).is_ok());
    after.find("a", BUDGET);
    let mut recollection = Recollection::default();
    for snapshot in [before, after] {
        recollection.show_news(&snapshot.into(), 10 * BUDGET);
    }
    read_through(&Reading::of(&framed));
}

/// A line is a chunk, or a whole message. Whatever one side understands, it can pass on to the other.
pub fn host_message(bytes: &[u8]) {
    let mut joiner = Joiner::default();
    for line in String::from_utf8_lossy(bytes).lines() {
        let Some(message) = serde_json::from_str(line).map_or(Some(line.into()), |chunk| joiner.push(chunk)) else {
            continue;
        };
        let kinds = [
            passes_on::<Hello>,
            passes_on::<ToHost>,
            passes_on::<FromHost>,
            passes_on::<Opening>,
            passes_on::<Request>,
            passes_on::<Notice>,
        ];
        kinds.iter().for_each(|check| check(&message));
    }
}

/// Any fetched page is read or refused.
pub fn html(bytes: &[u8]) {
    if let Ok(reading) = Reading::from_bytes(bytes, Some("text/html"), "https://ferry.example/a/b".parse().ok()) {
        read_through(&reading);
    }
}

/// A model's answer links only to the web.
pub fn markdown(bytes: &[u8]) {
    let mut nodes = gannet_markup::parse(&String::from_utf8_lossy(bytes), &|_| "https://source.example".parse().ok());
    while let Some(node) = nodes.pop() {
        let Node::Element(tag, children) = node else { continue };
        if let Tag::Link(url) | Tag::Picture(url) | Tag::Citation(url) = tag {
            assert!(matches!(url.scheme(), "http" | "https"), "{url}");
        }
        nodes.extend(children);
    }
}

fn read_through(reading: &Reading) {
    assert!(reading.part(1, BUDGET).and(reading.part(reading.part_count(BUDGET), BUDGET)).is_ok());
    assert!(!reading.find("a é", BUDGET).is_empty());
}

fn passes_on<T: Serialize + DeserializeOwned>(message: &str) {
    let Ok(understood) = serde_json::from_str::<T>(message) else { return };
    let passed = serde_json::to_string(&understood).expect("it cannot be written");
    assert!(!passed.contains('\n'), "the relay would take it for two messages");
    assert!(serde_json::from_str::<T>(&passed).is_ok(), "{passed}");
}

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    use super::*;

    #[test]
    fn every_seed_passes() {
        let names = ["address_list", "capture", "event_stream", "host_message", "html", "markdown"];
        for (name, check) in names.into_iter().zip([address_list, capture, event_stream, host_message, html, markdown])
        {
            for seed in fs::read_dir(Path::new("seeds").join(name)).unwrap() {
                let seed = seed.unwrap().path();
                println!("{}", seed.display());
                check(&fs::read(seed).unwrap());
            }
        }
    }
}
