//! An export whose chats hold every kind of row.

use anyhow::Result;
use base64::{Engine, prelude::BASE64_STANDARD};
use gannet_tests::{export_of, exported_chat, project};
use serde_json::{Value, json};

const ANSWER: &str = "Two crossings leave before noon [1]. The fast boat costs more, but saves 75 minutes [2].

| Boat | Leaves | Fare |
|---|---|--:|
| Sula | 08:15 | €24 |
| Morus | 10:40 | €39 |

### To check the fares

```python
# Cheapest first
for boat in sorted(boats, key=fare)[:2]:
    print(\"Boat:\", boat.name)
```";

pub fn export() -> Result<String> {
    let picture = BASE64_STANDARD.encode(std::fs::read(project("extension/icons/128.png"))?);
    let chat = |title: &str, records: Vec<Value>| {
        let mut chat = exported_chat(title, 1_790_000_000_000, records);
        chat["blobs"]["1"] = json!({"media_type": "image/png", "base64": picture});
        chat
    };
    Ok(export_of([chat("Morning ferries", research()), chat("Book a berth", task())]))
}

fn research() -> Vec<Value> {
    let sources = json!([
        {"number": 1, "title": "Summer timetable", "url": "https://ferries.example/times"},
        {"number": 2, "title": "Fares and discounts for all crossings to the islands", "url": "https://ferries.example/fares"},
    ]);
    let picture = json!({"id": "1", "name": "gannet.png", "media_type": "image/png"});
    let usage = json!({"input": 4100, "output": 220});
    let mut records = vec![json!({"message": {"text": "Which ferries leave in the morning?"}})];
    records.extend(step("web_search", "morning ferries", "", json!({"told": {"sources": sources}})));
    records.extend(step("save_image", "https://ferries.example/gannet.png", "", json!({"picture": picture})));
    let reply = json!({"text": ANSWER, "reasoning": "The timetable lists two.", "usage": usage, "cost": 0.0156});
    records.extend([json!({"reply": {"reply": reply, "asked": 5}}), json!({"ended": "answered"})]);
    records
}

fn task() -> Vec<Value> {
    let page = |title: &str, size: u32| json!({"url": format!("https://harbour.example/{title}"), "title": title, "size": size});
    let tab = json!({"id": 1, "url": "https://harbour.example/", "title": "Harbour office"});
    let mut records = vec![json!({"message": {"mode": "task", "text": "Book a berth for Sula", "tabs": [tab]}})];
    let change =
        json!({"change": [page("Home", 1200), page("Berths", 3400)], "told": {"text": "- heading \"Berths\""}});
    records.extend(step("click", "Berths", "", change));
    records.extend(step("type", "Boat", "Sula", json!({})));
    records.extend(step("click", "Next", "", json!({"error": "", "problem": {"tab": {"kind": "stale"}}})));
    records.extend([
        json!({"card": {"kind": "site", "site": "pay.example", "url": "https://pay.example/"}}),
        json!({"answer": "once"}),
        json!("damaged"),
        json!({"ended": {"out_of_budget": {"limit": {"steps": 60}, "found": "Berth 12 is free."}}}),
        json!("resumed"),
        json!({"intent": {"call": "last", "step": {"tool": "click", "subject": "Book"}}}),
        json!({"ended": {"failed": {"model": {"kind": "bad_key"}}}}),
    ]);
    records
}

fn step(tool: &str, subject: &str, detail: &str, mut outcome: Value) -> [Value; 2] {
    outcome["call"] = subject.into();
    outcome["millis"] = (subject.len() * 70).into();
    let step = json!({"tool": tool, "subject": subject, "detail": detail});
    [json!({"intent": {"call": subject, "step": step}}), json!({"outcome": outcome})]
}
