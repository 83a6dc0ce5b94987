//! Stored chats as a whole: searching, exporting and importing them.

use std::collections::BTreeMap;

use gannet_llm::Blob;
use gannet_protocol::{
    journal::{ChatId, ChatSummary, Ending, Entry, FORMAT_VERSION, Record, Source, Step, Stored},
    link::ExportFormat,
    problem::{Problem, StoreError},
};
use serde::{Deserialize, Serialize};

use crate::{
    chat::{self, Records},
    world::{Store, World},
};

/// A stored format, under the journal's version.
#[derive(Serialize, Deserialize)]
struct Export {
    gannet: u32,
    chats: Vec<ExportedChat>,
}

#[derive(Serialize, Deserialize)]
struct ExportedChat {
    summary: ChatSummary,
    entries: Vec<Entry>,
    blobs: BTreeMap<String, Blob>,
}

/// The chats that hold all of the words, in their title or else in their text, newest first.
pub async fn search(world: &impl World, words: &str) -> Result<Vec<ChatSummary>, StoreError> {
    let mut chats = world.store().summaries().await?;
    let words: Vec<String> = words.split_whitespace().map(str::to_lowercase).collect();
    if !words.is_empty() {
        let found = world.store().search(&words).await?;
        let in_title = |chat: &ChatSummary| words.iter().all(|word| chat.title.to_lowercase().contains(word));
        chats.retain(|chat| in_title(chat) || found.contains(&chat.id));
    }
    chats.sort_by_key(|chat| std::cmp::Reverse(chat.updated));
    Ok(chats)
}

pub async fn export(world: &impl World, ids: &[ChatId], format: ExportFormat) -> Result<String, StoreError> {
    let mut chats = Vec::new();
    for id in ids {
        let (summary, entries) = chat::load(world, id).await?;
        let mut blobs = BTreeMap::new();
        for stored in entries.iter().filter(|_| format == ExportFormat::Json).flat_map(|entry| kept_by(&entry.record)) {
            match world.store().blob(id, &stored.id).await {
                Ok(blob) => drop(blobs.insert(stored.id.clone(), blob)),
                Err(StoreError::Missing) => {}
                Err(error) => return Err(error),
            }
        }
        chats.push(ExportedChat { summary, entries, blobs });
    }
    match format {
        ExportFormat::Markdown => Ok(chats.iter().map(markdown).collect::<Vec<_>>().join("\n")),
        ExportFormat::Json => serde_json::to_string(&Export { gannet: FORMAT_VERSION, chats })
            .map_err(|error| StoreError::Failed(error.to_string())),
    }
}

/// Never overwrites: a chat that is here already is skipped, and one that differs becomes a copy.
pub async fn import(world: &impl World, text: &str) -> Result<Vec<ChatSummary>, Problem> {
    #[derive(Deserialize)]
    struct Header {
        gannet: u32,
    }
    let text = text.trim_start_matches('\u{feff}');
    let bad = |error: serde_json::Error| Problem::BadImport(error.to_string());
    let Header { gannet: version } = serde_json::from_str(text).map_err(bad)?;
    if version > FORMAT_VERSION {
        return Err(StoreError::Newer(version).into());
    }
    let Export { chats, .. } = serde_json::from_str(text).map_err(bad)?;

    let store = world.store();
    let mut added = Vec::new();
    for ExportedChat { mut summary, entries, blobs } in chats {
        match store.load(&summary.id).await? {
            Some((_, here)) if here.starts_with(&entries) => continue,
            Some(_) => summary.id = format!("{:016x}", world.random()),
            None => {}
        }
        let written = async {
            for (id, blob) in &blobs {
                store.put_blob(&summary.id, id, blob).await?;
            }
            store.write(&summary, 0, &entries).await
        };
        if let Err(error) = written.await {
            store.delete(&summary.id).await.ok();
            return Err(error.into());
        }
        added.push(summary);
    }
    Ok(added)
}

fn kept_by(record: &Record) -> Vec<&Stored> {
    match record {
        Record::Message(message) => message.files.iter().collect(),
        Record::Briefing(told) => told.pictures.iter().collect(),
        Record::Outcome(outcome) => outcome.told.pictures.iter().chain(&outcome.picture).collect(),
        _ => Vec::new(),
    }
}

fn markdown(chat: &ExportedChat) -> String {
    let mut blocks = vec![format!("# {}", as_text(&chat.summary.title))];
    let records = Records::of(&chat.entries);
    let mut page = None;
    for record in records.iter() {
        match record {
            Record::Message(message) => {
                let attached =
                    message.tabs.iter().map(|tab| &tab.url).chain(message.files.iter().map(|file| &file.name));
                let lines = message.text.lines().chain(attached.map(String::as_str));
                blocks.push("## You".to_owned());
                blocks.push(lines.map(as_text).collect::<Vec<_>>().join("  \n"));
                blocks.push("## Gannet".to_owned());
            }
            Record::Page(reading) => page = Some(reading),
            Record::Reply { reply, .. } => blocks.push(without_embeds(&reply.text)),
            Record::Intent { step: Step { tool, subject, detail }, .. } if tool != "done" => {
                blocks.push(format!("- {}", as_text(&format!("{tool} {subject} {detail}").replace('\n', " "))));
            }
            Record::Ended(Ending::Done { answer: text, .. } | Ending::OutOfBudget { found: text, .. }) => {
                blocks.push(without_embeds(text));
            }
            Record::Ended(Ending::PageShown) => blocks.extend(page.map(|reading| reading.markdown())),
            Record::Ended(Ending::Failed(problem)) => blocks.push(as_text(&format!("Failed: {problem}"))),
            _ => {}
        }
    }
    let sources = records.iter().filter_map(Record::told).flat_map(|told| &told.sources);
    let sources: BTreeMap<_, _> = sources.map(|source| (source.number, source)).collect();
    if !sources.is_empty() {
        blocks.push("## Sources".to_owned());
        let line = |source: &&Source| {
            format!("- {}", as_text(&format!("[{}] {} {}", source.number, source.title, source.url).replace('\n', " ")))
        };
        blocks.push(sources.values().map(line).collect::<Vec<_>>().join("\n"));
    }
    blocks.retain(|block| !block.trim().is_empty());
    blocks.join("\n\n") + "\n"
}

/// One line that no Markdown viewer takes for markup.
fn as_text(line: &str) -> String {
    let line = line.trim();
    let marker = line.find(|character: char| !character.is_ascii_digit()).unwrap_or(0);
    let mut text = String::new();
    for (index, character) in line.char_indices() {
        if "\\`*_[]<>|~&".contains(character) || (index == marker && "#+-=.)".contains(character)) {
            text.push('\\');
        }
        text.push(character);
    }
    text
}

/// The model's Markdown, less the HTML and images that would make a viewer load an address.
fn without_embeds(markdown: &str) -> String {
    use pulldown_cmark::{Event, Parser, Tag};
    let mut markdown = markdown.to_owned();
    // Escaping one embed can lay bare another inside it.
    loop {
        let mut starts: Vec<usize> = Parser::new(&markdown)
            .into_offset_iter()
            .flat_map(|(event, range)| match event {
                Event::Start(Tag::Image { .. }) => vec![range.start + 1],
                Event::Html(_) | Event::InlineHtml(_) => {
                    markdown[range.clone()].match_indices('<').map(|(at, _)| range.start + at).collect()
                }
                _ => Vec::new(),
            })
            .collect();
        if starts.is_empty() {
            return markdown;
        }
        starts.sort_unstable();
        starts.dedup();
        for start in starts.into_iter().rev() {
            let is_image = markdown.as_bytes()[start] == b'[';
            markdown.replace_range(start..=start, if is_image { " [" } else { "&lt;" });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exported_answer_loads_nothing_and_keeps_its_code() {
        let answer = "![a](http://x/?1) <img src=http://x/?2> `<b>`\n\n<div>![b](http://x/?3)</div>";
        let exported = "! [a](http://x/?1) &lt;img src=http://x/?2> `<b>`\n\n&lt;div>! [b](http://x/?3)&lt;/div>";
        assert_eq!(without_embeds(answer), exported);
    }

    #[test]
    fn a_users_words_stay_text() {
        assert_eq!(as_text("# a <b> *c*"), r"\# a \<b\> \*c\*");
        assert_eq!(as_text("1. one-two."), r"1\. one-two.");
    }
}
