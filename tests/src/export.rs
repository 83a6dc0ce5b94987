//! Files for History's "Import", written as plain JSON so that they also pin the format.

use serde_json::{Value, json};

pub fn export_of(chats: impl IntoIterator<Item = Value>) -> String {
    json!({"gannet": 1, "chats": Value::from_iter(chats)}).to_string()
}

/// Its title is also its id.
pub fn exported_chat(title: &str, updated: u64, records: impl IntoIterator<Item = Value>) -> Value {
    let entries: Value = records.into_iter().map(|record| json!({"at": 0, "record": record})).collect();
    json!({"summary": {"id": title, "version": 1, "title": title, "updated": updated}, "entries": entries, "blobs": {}})
}

/// The records of a question and its answer, after `earlier` such turns.
pub fn answered(earlier: usize, question: &str, answer: &str) -> [Value; 3] {
    [
        json!({"message": {"text": question}}),
        json!({"reply": {"reply": {"text": answer}, "asked": 3 * earlier + 1}}),
        json!({"ended": "answered"}),
    ]
}
