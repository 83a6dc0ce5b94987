//! What the model is told along with a message: the date, the attachments, and the task's page.

use gannet_llm::is_picture;
use gannet_page::Reading;
use gannet_protocol::{
    call::{Excerpt, Page},
    journal::{Message, Mode, ModelInput, Record},
    placeholder,
    problem::Problem,
    tab::TabError,
};

use super::Run;
use crate::{context::instructions::PLACEHOLDERS, memory, records::Records, tools::ToolError, world::World};

const RESUMED: &str = "[The user asks you to go on from where you stopped. Do not redo what is done.]";
const RESTARTED: &str = "[The browser interrupted you. Go on from where you stopped, and do not redo what is done.]";

const ASKED_AGAIN: &str = "[This request was made before. What you did for it has happened, so do not repeat any of it unless you are told to.]";

pub fn briefed_up_to(records: &Records) -> usize {
    records.indexed().rev().find(|(_, record)| matches!(record, Record::Briefing(_))).map_or(0, |(index, _)| index + 1)
}

impl<W: World> Run<W> {
    /// Sets the scene for the run's first request.
    pub(super) async fn prepare(&self) -> Result<(), Problem> {
        let reason = self.chat.read(|records| match records.iter().next_back() {
            Some(Record::Resumed) => Some(RESUMED),
            Some(Record::Restarted) => Some(RESTARTED),
            _ => None,
        });
        if self.tools.is_task() {
            self.tools.take_up_tabs().await;
        }
        self.brief().await?;
        if let Some(reason) = reason {
            self.tell(plain(reason.to_owned()));
        }
        if self.tools.is_task() && self.tools.gate.settings.connection().is_some() {
            self.show_current_tab().await;
        }
        Ok(self.chat.flush().await?)
    }

    pub(super) async fn show_current_tab(&self) {
        let mut page = self
            .tools
            .show_afresh("The current tab:")
            .await
            .unwrap_or_else(|error| self.excuse("There is no page to show yet.", &error));
        self.tools.add_open_dialog(&mut page).await;
        self.tell(page);
    }

    /// Briefs the model on each message that it has not been briefed on.
    pub(super) async fn brief(&self) -> Result<(), Problem> {
        while let Some((index, message)) = self.next_unbriefed() {
            // Gathered first and recorded together, so that a failure can be continued from.
            let mut records = self.read_page_of(&message).await?;
            let locale = self.world.locale();
            let mut for_model =
                vec![plain(format!("[Today is {}. The browser's language is {}.]", locale.date, locale.language))];
            let is_same = |earlier: &&Message| {
                earlier.mode == Mode::Task && earlier.job.is_none() && earlier.text == message.text
            };
            let is_asked_again = self.chat.read(|records| records.messages().filter(is_same).count() > 1);
            for_model.extend(is_asked_again.then(|| plain(ASKED_AGAIN.to_owned())));
            let has_secret = placeholder::numbers_in(&message.text).next().is_some();
            for_model.extend(has_secret.then(|| plain(PLACEHOLDERS.to_owned())));
            for_model.extend(self.attachments(&message).await);
            records.extend(for_model.into_iter().map(Record::Briefing));
            records.into_iter().for_each(|record| self.chat.push(record));
            self.briefed.set(index + 1);
            self.chat.flush().await?;
        }
        Ok(())
    }

    pub(super) fn tell_of_memory(&self) {
        let due = self.chat.read(|records| memory::due(&self.tools.gate.settings, records, self.tools.is_task()));
        due.into_iter().for_each(|input| self.tell(input));
    }

    fn next_unbriefed(&self) -> Option<(usize, Message)> {
        self.chat.read(|records| {
            let from = self.briefed.get().max(records.answer_start());
            records.indexed_since(from).find_map(|(index, record)| match record {
                Record::Message(message) => Some((index, message.clone())),
                _ => None,
            })
        })
    }

    async fn read_page_of(&self, message: &Message) -> Result<Vec<Record>, Problem> {
        if message.mode != Mode::Read {
            return Ok(Vec::new());
        }
        let problem = |error: ToolError| error.problem().unwrap_or(TabError::Restricted.into());
        let loaded = self.tools.load(Page::Tab(message.tabs.first().map(|tab| tab.id))).await.map_err(problem)?;
        let first_part = self.tools.excerpt(&loaded, &Excerpt::Part(1)).await.map_err(problem)?;
        let page = Reading { scans: Vec::new(), ..loaded.reading.clone() };
        Ok(vec![Record::Page(Box::new(page)), Record::Briefing(first_part)])
    }

    async fn attachments(&self, message: &Message) -> Vec<ModelInput> {
        let mut for_model = Vec::new();
        if self.tools.is_task() {
            self.tools.add_tabs(&message.tabs).await;
        }
        if message.tabs.len() > usize::from(self.tools.is_task()) {
            for_model.push(
                self.tools.tell_of_tabs("The user's attached tabs, which `read_page` opens by id:", &message.tabs),
            );
        }
        for file in &message.files {
            let name = self.tools.fence().inline(&file.name);
            for_model.push(plain(format!("The user attached the file {name}.")));
            if !is_picture(&file.media_type) {
                let content = self.tools.read(Page::File(file.name.clone()), &Excerpt::Part(1)).await;
                for_model.push(content.unwrap_or_else(|error| self.excuse("It cannot be read as text.", &error)));
            }
        }
        for_model
    }

    fn excuse(&self, lead: &str, error: &ToolError) -> ModelInput {
        plain(format!("{lead} {}", error.for_model(self.tools.fence())))
    }

    fn tell(&self, for_model: ModelInput) {
        self.chat.push(Record::Briefing(for_model));
    }
}

fn plain(text: String) -> ModelInput {
    ModelInput { text, ..ModelInput::default() }
}
