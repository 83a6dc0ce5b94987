//! The routines and watches that are stored.

use gannet_protocol::{
    journal::{ChatId, Ending},
    link::Event,
    problem::{Problem, StoreError},
    routine::{Chore, Condition, Grants, Routine, RoutineError, Saved, Schedule},
};
use url::Url;

use crate::{
    watch,
    world::{Store, World},
};

pub struct Library<'w, W>(pub &'w W);

impl<W: World> Library<'_, W> {
    pub async fn all(&self) -> Result<Vec<Saved>, StoreError> {
        let read = |(id, text): (String, String)| {
            let damaged = |_| Saved { id, chore: Chore::Damaged(text.clone()), schedule: None, due: None, last: None };
            serde_json::from_str(&text).unwrap_or_else(damaged)
        };
        let mut all: Vec<Saved> = self.0.store().routines().await?.into_iter().map(read).collect();
        all.sort_by_cached_key(|saved| saved.name().to_lowercase());
        Ok(all)
    }

    pub async fn get(&self, id: &str) -> Result<Saved, Problem> {
        Ok(self.all().await?.into_iter().find(|saved| saved.id == id).ok_or(RoutineError::Unknown)?)
    }

    /// The id and the grants of the stored routine that is this one. A file that was edited is another.
    pub async fn twin_of(&self, routine: &Routine) -> Result<Option<(String, Grants)>, StoreError> {
        Ok(self.all().await?.into_iter().find_map(|saved| match saved.chore {
            Chore::Routine(own, grants) if own == *routine => Some((saved.id, grants)),
            _ => None,
        }))
    }

    pub fn unsaved(&self, chore: Chore) -> Saved {
        Saved { id: format!("{:06x}", self.0.random() >> 40), chore, schedule: None, due: None, last: None }
    }

    pub async fn put(&self, saved: Saved) -> Result<Saved, StoreError> {
        self.0.store().put_routine(&saved.id, Some(&serde_json::to_string(&saved).unwrap_or_default())).await?;
        self.0.emit(Event::LibraryChanged);
        Ok(saved)
    }

    pub async fn remove(&self, id: &str) -> Result<Saved, Problem> {
        let saved = self.get(id).await?;
        self.0.store().put_routine(id, None).await?;
        self.0.emit(Event::LibraryChanged);
        Ok(saved)
    }

    /// Edits it as it is stored now, which a long run cannot know.
    pub async fn update(&self, id: &str, edit: impl FnOnce(&mut Saved)) -> Result<Saved, Problem> {
        let mut saved = self.get(id).await?;
        edit(&mut saved);
        Ok(self.put(saved).await?)
    }

    /// Its first check is due at once, since its condition may hold already.
    pub async fn watch(
        &self,
        url: Url,
        words: String,
        condition: Condition,
        schedule: Schedule,
    ) -> Result<Saved, Problem> {
        let watch = watch::begin(self.0, url, words, condition).await.map_err(RoutineError::Unwatchable)?;
        let due = if condition == Condition::Changes { self.next_time(&schedule) } else { Some(self.0.now()) };
        Ok(self.put(Saved { due, schedule: Some(schedule), ..self.unsaved(Chore::Watch(watch)) }).await?)
    }

    pub fn next_time(&self, schedule: &Schedule) -> Option<u64> {
        schedule.next_after(self.0.now(), |at| self.0.utc_offset(at))
    }

    pub fn alert(&self, chat: ChatId, title: String, ending: Ending) {
        self.0.emit(Event::Alert { chat, title, ending });
    }
}
