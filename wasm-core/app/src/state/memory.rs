//! What the user has Gannet keep. Only their own typing comes here.

use gannet_protocol::{
    remembering::{self, Wish},
    settings::Memory,
};

use super::App;
use crate::wording;

/// In characters, since the facts are paid for at every step.
const ROOM: usize = 6000;

impl App {
    pub async fn remember(self, new: Memory, replacing: Option<Memory>) -> Result<(), String> {
        let others = self
            .setting(|it| it.memory.iter().filter(|it| Some(*it) != replacing.as_ref()).cloned().collect::<Vec<_>>());
        if new.text.is_empty() {
            return Err(t!("memory_blank"));
        } else if others.iter().chain([&new]).map(|it| it.text.chars().count()).sum::<usize>() > ROOM {
            return Err(t!("memory_full", ROOM));
        }
        let saved = self.edit_settings(|settings| {
            settings.memory.retain(|it| *it != new && Some(it) != replacing.as_ref());
            settings.memory.push(new);
        });
        saved.await.map_err(|problem| wording::problem(&problem))
    }
}

/// For a message such as "Remember that I am vegetarian".
pub fn wish_in(message: &str) -> Option<Wish<'_>> {
    remembering::wish_in(message, t!("memory_openings").split('|'))
}
