//! Stored chats as a whole: searching, exporting and importing them.

use std::collections::{BTreeMap, HashSet};

use gannet_llm::Blob;
use gannet_protocol::{
    journal::{ChatId, ChatSummary, Entry, FORMAT_VERSION, Record, Stored},
    link::ExportFormat,
    problem::{Problem, StoreError},
};
use serde::{Deserialize, Serialize};

use crate::{
    chat, transcript,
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

/// The chats that hold each of the words, in their title or in their text, newest first.
pub async fn search(world: &impl World, words: &str) -> Result<Vec<ChatSummary>, StoreError> {
    let mut chats = world.store().summaries().await?;
    let words: Vec<String> = words.split_whitespace().map(str::to_lowercase).collect();
    for word in &words {
        let found: HashSet<ChatId> = world.store().search(word).await?.into_iter().collect();
        chats.retain(|chat| chat.title.to_lowercase().contains(word) || found.contains(&chat.id));
    }
    chats.sort_by_key(|chat| std::cmp::Reverse(chat.updated));
    Ok(chats)
}

pub async fn export(world: &impl World, ids: &[ChatId], format: ExportFormat) -> Result<String, StoreError> {
    let mut chats = Vec::new();
    for id in ids {
        let (summary, entries) = chat::load(world, id).await?;
        let mut blobs = BTreeMap::new();
        let kept = entries.iter().flat_map(|entry| match format {
            ExportFormat::Json => kept_by(&entry.record),
            ExportFormat::Markdown => transcript::pictures(&entry.record),
        });
        for stored in kept {
            match world.store().blob(id, &stored.id).await {
                Ok(blob) => drop(blobs.insert(stored.id.clone(), blob)),
                Err(StoreError::Missing) => {}
                Err(error) => return Err(error),
            }
        }
        chats.push(ExportedChat { summary, entries, blobs });
    }
    match format {
        ExportFormat::Markdown => {
            let links = chats.iter().flat_map(|chat| transcript::links(&chat.entries)).collect();
            let texts = chats.iter().map(|chat| transcript::markdown(&chat.summary.title, &chat.entries));
            let pictures = chats.iter().flat_map(|chat| transcript::gallery(&chat.entries, &chat.blobs));
            Ok(transcript::without_embeds(&texts.collect::<Vec<_>>().join("\n"), &links)
                + &pictures.collect::<String>())
        }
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
    'chats: for ExportedChat { mut summary, entries, blobs } in chats {
        // A copy's id follows from the original's, so that a second import finds it.
        while let Some((_, here)) = store.load(&summary.id).await? {
            if here.starts_with(&entries) {
                continue 'chats;
            }
            summary.id += "-copy";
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
        Record::Briefing(for_model) => for_model.pictures.iter().collect(),
        Record::Outcome(outcome) => {
            let downloads = outcome.for_model.downloads.iter().filter_map(|download| download.held());
            outcome.for_model.pictures.iter().chain(&outcome.picture).chain(downloads).collect()
        }
        _ => Vec::new(),
    }
}
