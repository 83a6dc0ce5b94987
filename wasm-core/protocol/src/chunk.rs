//! Splits messages that are too large for native messaging, and joins them again.
//!
//! Every message travels as chunks, most as a single one. The chunks of two messages never mix.

use serde::{Deserialize, Serialize};

/// Browsers close the port on a message over 1 MiB, and escaping can make a byte into six.
const MAX_BYTES: usize = 160 * 1024;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chunk {
    pub text: String,
    pub last: bool,
}

pub fn split(message: &str) -> impl Iterator<Item = Chunk> {
    let mut rest = Some(message);
    std::iter::from_fn(move || {
        let (text, tail) = rest.map(|rest| rest.split_at(rest.floor_char_boundary(MAX_BYTES)))?;
        rest = Some(tail).filter(|tail| !tail.is_empty());
        Some(Chunk { text: text.to_owned(), last: rest.is_none() })
    })
}

#[derive(Debug, Default)]
pub struct Joiner(String);

impl Joiner {
    /// Returns the whole message with its last chunk.
    pub fn push(&mut self, chunk: Chunk) -> Option<String> {
        self.0.push_str(&chunk.text);
        chunk.last.then(|| std::mem::take(&mut self.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_arrive_whole_in_chunks_that_a_browser_accepts() {
        let sent = ["".into(), "x".repeat(MAX_BYTES), "€".repeat(MAX_BYTES), "\u{1}".repeat(3 * MAX_BYTES)];
        let chunks: Vec<_> = sent.iter().flat_map(|message| split(message)).collect();
        assert!(chunks.iter().all(|chunk| serde_json::to_vec(chunk).unwrap().len() <= 1 << 20));

        let mut joiner = Joiner::default();
        assert!(chunks.into_iter().filter_map(|chunk| joiner.push(chunk)).eq(sent));
    }
}
