//! Cuts a response body into JSON events, however its bytes arrive.
//!
//! One reader serves server-sent events, Ollama's JSON lines, and the single JSON document of a
//! server that ignores `stream`.

use serde_json::Value;

use crate::Failure;

/// The event that closes a Chat Completions stream.
pub const DONE: &str = "[DONE]";
pub const LONGEST_EVENT: usize = 32 << 20;

#[derive(Default)]
pub struct Framer {
    line: Vec<u8>,
    /// The start of an event that spans lines.
    event: String,
}

impl Framer {
    /// Takes a line with its line break, or a piece of one.
    pub fn push(&mut self, piece: &[u8]) -> Result<Option<Value>, Failure> {
        self.line.extend_from_slice(piece);
        if self.line.len() + self.event.len() > LONGEST_EVENT {
            return Err(Failure::Broken);
        }
        if piece.ends_with(b"\n") { self.end_line() } else { Ok(None) }
    }

    /// The last event, if no line break followed it.
    pub fn finish(mut self) -> Option<Value> {
        self.end_line().ok().flatten()
    }

    fn end_line(&mut self) -> Result<Option<Value>, Failure> {
        let bytes = std::mem::take(&mut self.line);
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_start_matches('\u{feff}').trim_end();
        let data = line.strip_prefix("data:").map_or(line, str::trim_start);
        if data == DONE {
            return Ok(Some(DONE.into()));
        }
        if self.event.is_empty() && !data.starts_with('{') {
            return Ok(None);
        }
        if line.is_empty() {
            // Skipping an event that is not JSON would leave a hole in the answer.
            return Err(Failure::Broken);
        }
        self.event.push_str(data);
        let may_be_whole = data.ends_with('}') && !line.starts_with([' ', '\t']);
        let event = may_be_whole.then(|| serde_json::from_str(&self.event).ok()).flatten();
        if event.is_some() {
            self.event.clear();
        }
        Ok(event)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn events(body: &str) -> Result<Value, Failure> {
        let mut framer = Framer::default();
        let mut events = Vec::new();
        for byte in body.bytes() {
            events.extend(framer.push(&[byte])?);
        }
        Ok(events.into_iter().chain(framer.finish()).collect())
    }

    #[test]
    fn every_framing_gives_the_same_events() {
        for body in [
            "event: x\ndata: {\"a\":\"ё\"}  \n\n: comment\n\ndata: ping\n\ndata:{}\n\n",
            "\u{feff}data: {\"a\":\r\ndata: \"ё\"}\r\n\r\ndata: {}",
            "{\"a\":\"ё\"}\n{}\n",
            "{\n  \"a\": \"ё\"\n}\n{}",
        ] {
            assert_eq!(events(body), Ok(json!([{"a": "ё"}, {}])), "{body}");
        }
    }

    #[test]
    fn a_damaged_event_breaks_the_stream() {
        assert_eq!(events("data: {\"a\n\ndata: {}\n\n"), Err(Failure::Broken));
    }
}
