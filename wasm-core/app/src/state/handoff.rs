//! Carries out what the popup, a context menu or a shortcut handed to the sidebar.

use gannet_protocol::link::Draft;

use super::App;
use crate::{
    extension::{Handoff, Wish},
    files,
};

impl App {
    pub(super) async fn take_over(self, handoff: Handoff) {
        let stale = handoff.is_stale();
        let about =
            |text, selection: &str| Draft { text, files: vec![files::selection(selection)], ..Draft::default() };
        let draft = match handoff.wish {
            Wish::Read | Wish::Continue(_) if stale => return,
            Wish::Read => {
                self.new_chat();
                return self.read_page(handoff.tab).await;
            }
            Wish::Continue(chat) => return self.reveal(chat),
            Wish::Explain(selection) => about(t!("prompt_explain"), &selection),
            Wish::Translate(selection) => about(t!("prompt_translate"), &selection),
            Wish::Ask(selection) => about(String::new(), &selection),
        };
        self.new_chat();
        self.composing.choose_mode(draft.mode);
        if stale || draft.text.is_empty() || !self.send(draft.clone()).await {
            self.composing.take_back(draft);
        }
    }
}
