//! One chat's journal, open for writing.

use std::{
    cell::{Cell, Ref, RefCell, RefMut},
    rc::Rc,
};

use gannet_llm::Blob;
use gannet_protocol::{
    journal::{ChatId, ChatSummary, Ending, Entry, FORMAT_VERSION, Message, Record, Stored},
    link::Event,
    placeholder,
    problem::StoreError,
};

use crate::{
    records::Records,
    secrets::{Secrets, Setting},
    world::{Store, World},
};

const TITLE_CHARACTERS: usize = 80;

/// The engine has each chat open once at most.
pub struct Chat<W: World> {
    pub id: ChatId,
    world: Rc<W>,
    title: RefCell<String>,
    entries: RefCell<Vec<Entry>>,
    stored: Cell<usize>,
    announced: Cell<usize>,
    secrets: RefCell<Secrets>,
    /// As the next engine would find them.
    remembered: RefCell<Secrets>,
}

impl<W: World> Chat<W> {
    /// A chat that is not stored yet opens empty.
    pub async fn open(world: Rc<W>, id: ChatId) -> Result<Self, StoreError> {
        let (title, entries) = match load(&*world, &id).await {
            Ok((summary, entries)) => (summary.title, entries),
            Err(StoreError::Missing) => Default::default(),
            Err(error) => return Err(error),
        };
        let length = Cell::new(entries.len());
        let (title, entries) = (RefCell::new(title), RefCell::new(entries));
        let secrets = world.store().recall(&secrets_of(&id)).await;
        let secrets = RefCell::new(secrets.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default());
        let (stored, remembered) = (length.clone(), secrets.clone());
        Ok(Self { id, world, title, entries, stored, announced: length, secrets, remembered })
    }

    pub fn secrets(&self) -> RefMut<'_, Secrets> {
        self.secrets.borrow_mut()
    }

    /// The user's words as the journal may hold them. They are about `site`, and may answer a `question`.
    pub fn conceal(&self, words: &str, site: Option<String>, question: Option<&str>) -> String {
        let entries = self.entries();
        let said = entries.iter().filter_map(|entry| entry.record.words()).chain([words]);
        let last_number = said.flat_map(placeholder::numbers_in).max().unwrap_or(0);
        self.secrets().conceal(words, &Setting { site, question, last_number })
    }

    pub fn entries(&self) -> Ref<'_, [Entry]> {
        Ref::map(self.entries.borrow(), Vec::as_slice)
    }

    /// The entries that the interface has been told of. Events bring the rest.
    pub fn announced(&self) -> Vec<Entry> {
        self.entries()[..self.announced.get()].to_vec()
    }

    pub fn read<T>(&self, project: impl FnOnce(&Records) -> T) -> T {
        project(&Records::of(&self.entries()))
    }

    pub fn summary(&self) -> ChatSummary {
        let updated = self.entries().last().map_or(0, |entry| entry.at);
        ChatSummary { id: self.id.clone(), version: FORMAT_VERSION, title: self.title.borrow().clone(), updated }
    }

    /// Returns once the record is safe, and only then tells the interface.
    pub async fn append(&self, record: Record) -> Result<(), StoreError> {
        self.push(record);
        self.flush().await
    }

    /// Adds a record that the next `append` or `flush` will store.
    pub fn push(&self, mut record: Record) {
        self.secrets().hide_in_record(&mut record);
        if let Record::Message(message) = &record
            && self.title.borrow().is_empty()
        {
            self.entitle(&title_of(message));
        }
        self.entries.borrow_mut().push(Entry { at: self.world.now(), record });
    }

    /// Writes all that is unwritten, so a write that failed or was abandoned leaves no gap.
    pub async fn flush(&self) -> Result<(), StoreError> {
        let length = self.write().await?;
        self.announce(length);
        Ok(())
    }

    /// Ends a run. The interface hears of it even when the store fails, and last of all, so that
    /// it finds the chat free.
    pub async fn close(&self, ending: Ending, release: impl FnOnce()) {
        self.push(Record::Ended(ending));
        if let Err(error) = self.write().await {
            self.push(Record::Ended(Ending::Failed(error.into())));
        }
        release();
        let length = self.entries().len();
        self.announce(length);
    }

    pub async fn rename(&self, title: &str) -> Result<(), StoreError> {
        self.entitle(title);
        self.flush().await
    }

    pub async fn keep(&self, name: &str, blob: &Blob) -> Result<Stored, StoreError> {
        let id = format!("{:016x}", self.world.random());
        self.world.store().put_blob(&self.id, &id, blob).await?;
        Ok(Stored { id, name: name.to_owned(), media_type: blob.media_type.clone() })
    }

    pub async fn blob(&self, stored: &Stored) -> Result<Blob, StoreError> {
        self.world.store().blob(&self.id, &stored.id).await
    }

    /// The next `flush` stores it.
    pub fn entitle(&self, title: &str) {
        let title = one_line(title);
        self.title.replace(title.clone());
        self.world.emit(Event::Titled { chat: self.id.clone(), title });
    }

    async fn write(&self) -> Result<usize, StoreError> {
        let secrets = self.secrets().clone();
        if self.remembered.replace(secrets.clone()) != secrets {
            let json = serde_json::to_string(&secrets).unwrap_or_default();
            self.world.store().remember(&secrets_of(&self.id), &json).await;
        }
        let from = self.stored.get();
        let unwritten = self.entries()[from..].to_vec();
        self.world.store().write(&self.summary(), from, &unwritten).await?;
        self.stored.set(self.stored.get().max(from + unwritten.len()));
        Ok(self.stored.get())
    }

    fn announce(&self, length: usize) {
        for index in self.announced.replace(length.max(self.announced.get()))..length {
            let entry = Box::new(self.entries()[index].clone());
            self.world.emit(Event::Appended { chat: self.id.clone(), index, entry });
        }
    }
}

/// A stored chat, for reading only.
pub async fn load(world: &impl World, id: &str) -> Result<(ChatSummary, Vec<Entry>), StoreError> {
    let (summary, entries) = world.store().load(id).await?.ok_or(StoreError::Missing)?;
    if summary.version > FORMAT_VERSION {
        return Err(StoreError::Newer(summary.version));
    }
    Ok((summary, entries))
}

pub async fn delete(world: &impl World, id: &str) -> Result<(), StoreError> {
    world.store().remember(&secrets_of(id), "").await;
    world.store().delete(id).await
}

fn secrets_of(chat: &str) -> String {
    format!("secrets:{chat}")
}

fn title_of(message: &Message) -> String {
    let tab = message.tabs.first().map(|tab| &tab.title);
    let file = message.files.first().map(|file| &file.name);
    let mut titles =
        [Some(&message.text), tab, file].into_iter().flatten().map(|text| one_line(&placeholder::dotted(text)));
    titles.find(|title| !title.is_empty()).unwrap_or_default()
}

fn one_line(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(TITLE_CHARACTERS) {
        Some((end, _)) => format!("{}…", line[..end].trim_end()),
        None => line,
    }
}
