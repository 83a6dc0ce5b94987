//! Choosing from a `<select>`, or from a list that the page draws.

use gannet_agent::world::ListEntry;
use gannet_input::list::{Choice, ChoiceError, List, labels};
use gannet_page::{Handle, secrets::Clues};
use gannet_protocol::tab::{TabError, TabId};

use super::{Driver, keyboard::chord};
use crate::tabs::page::{frame_index::FrameIndex, messages::WayOut};

/// How many screens of a list that draws only what is in view are searched.
const MOST_SCREENS: usize = 60;

pub async fn entry_found(frames: &FrameIndex, tab: TabId, list: Handle) -> Result<Option<ListEntry>, TabError> {
    let found: Option<(u32, String)> = frames.place(tab, list.document)?.frame.noted_entry().await?;
    Ok(found.map(|(element, label)| ListEntry { element: Handle { element, ..list }, label }))
}

impl Driver<'_> {
    /// The `select` tool. In a drawn list it stops short of the click, which the policy has yet to allow.
    pub async fn select(&self, element: Handle, wanted: &str) -> Result<(), TabError> {
        let list = self.list(element, false).await?;
        if let Some(select) = list.native {
            let chosen = list.selection(wanted).map_err(TabError::refused)?;
            self.choose(Handle { element: select, ..element }, chosen.iter().map(|it| it.element)).await?;
            if list.is_multiple {
                let now = labels(chosen);
                self.session
                    .remark(format!("Selected: {now}. One name adds to these; names with commas replace them."));
            }
            return Ok(());
        }
        let (option, is_multiple) = self.find_option(element, list, wanted).await?;
        if option.is_selected && is_multiple {
            self.session.remark("That option was selected already. A click would unselect it.");
            self.close_list(element).await;
            return Ok(());
        }
        self.frame_of(element)?.note_entry(option.element, &option.label).await
    }

    pub async fn choose_entry(&self, list: Handle, entry: &ListEntry) -> Result<(), TabError> {
        let frame = self.frame_of(list)?;
        let mut element = entry.element;
        // A list may close while a card is up, and has closed if this is a repeat for a dialog's sake.
        if !frame.offers_entry(element.element).await? {
            let (option, _) = self.find_option(list, self.list(list, false).await?, &entry.label).await?;
            if option.label != entry.label {
                return Err(TabError::Stale);
            }
            element.element = option.element;
        }
        self.remember(element).await?;
        if !frame.press_if_cut_off(element.element).await? {
            self.click(element).await?;
        }
        self.settle().await?;
        let chose = format!("Chose \"{:.80}\".", entry.label);
        // The entry may have led to another page.
        let Ok(mut after) = frame.list_afterwards(list.element).await else {
            self.session.remark(chose);
            return Ok(());
        };
        if after.may_close {
            self.close_list(list).await;
            after = frame.list_afterwards(list.element).await.unwrap_or(after);
        }
        let shows = if after.shows.is_empty() { String::new() } else { format!(" It now shows \"{}\".", after.shows) };
        self.session.remark(format!(
            "{chose}{shows}{}",
            if after.is_open { " The list is still open, and may wait for its own button." } else { "" }
        ));
        Ok(())
    }

    /// A list that will not close is no failure: the next snapshot shows it.
    pub async fn close_list(&self, list: Handle) {
        let closing = async {
            let frame = self.frame_of(list)?;
            while let Some(way) = frame.way_out_of_list(list.element).await? {
                match way {
                    WayOut::Click { element } => self.click(Handle { element, ..list }).await?,
                    WayOut::Escape => self.press(frame, &chord("Escape")?).await?,
                    WayOut::Tried => {}
                }
                self.settle().await?;
            }
            Ok::<_, TabError>(())
        };
        closing.await.ok();
    }

    /// A click on an `<option>`. Where several can be chosen, it turns this one on or off.
    pub async fn select_option(&self, option: Handle) -> Result<(), TabError> {
        let list = self.list(option, false).await?;
        let (select, clicked) = (list.native, list.options.iter().find(|it| it.element == option.element));
        let (Some(select), Some(clicked)) = (select, clicked.filter(|it| !it.is_disabled)) else {
            return Err(TabError::refused("the option is disabled. Choose another"));
        };
        let options = list.options.iter();
        let chosen = options.filter(|it| (it.element == clicked.element) != (list.is_multiple && it.is_selected));
        self.choose(Handle { element: select, ..option }, chosen.map(|it| it.element)).await
    }

    /// A click on a `<select>`, whose menu the system would draw where no snapshot can see it.
    pub async fn show_options(&self, select: Handle) -> Result<(), TabError> {
        self.reach(select).await?;
        self.focus(select).await?;
        let options = labels(&self.list(select, false).await?.options);
        self.session.remark(format!("This list is worked with `select`. Its options: {options}."));
        Ok(())
    }

    async fn choose(&self, select: Handle, options: impl Iterator<Item = u32>) -> Result<(), TabError> {
        self.reach(select).await?;
        self.frame_of(select)?.choose(select.element, &options.collect::<Vec<_>>()).await
    }

    /// Opens, filters and scrolls a drawn list until it shows the option. Also says whether it takes several.
    async fn find_option(&self, element: Handle, mut list: List, wanted: &str) -> Result<(Choice, bool), TabError> {
        let frame = self.frame_of(element)?;
        if !list.is_open && list.exactly(wanted).is_none() {
            list = self.open(element).await?;
            if list.has_shut {
                list = self.open(element).await?;
            }
        }
        let mut search = list.search.clone().filter(|_| list.exactly(wanted).is_none());
        if let Some(field) = &search {
            let clues = frame.describe(field.element).await?.control.and_then(|control| control.clues);
            search.take_if(|_| clues.as_ref().and_then(Clues::secret).is_some());
        }
        if let Some(search) = &search {
            frame.remember(search.element).await?;
            // The page's search may be stricter than ours, and an error should list every option.
            for query in [wanted, ""] {
                self.replace_text(frame, Some(search.element), query).await?;
                list = self.list_once_settled(element).await?;
                if !matches!(list.find(wanted), Err(ChoiceError::Empty | ChoiceError::Missing(_))) {
                    break;
                }
            }
        }
        let mut seen = List::default();
        list = self.scroll_to(element, list, wanted, &mut seen).await?;
        if let Some(passed) = seen.find(wanted).ok().filter(|it| list.exactly(&it.label).is_none()) {
            list = self.scroll_to(element, list, &passed.label, &mut List::default()).await?;
        }
        let error = match seen.find(wanted).and_then(|it| list.find(&it.label)) {
            Ok(option) => return Ok((option.clone(), list.is_multiple)),
            Err(error) => error,
        };
        if let Some(search) = search {
            self.replace_text(frame, Some(search.element), &search.text).await.ok();
        }
        self.close_list(element).await;
        Err(TabError::refused(error))
    }

    async fn open(&self, element: Handle) -> Result<List, TabError> {
        let trigger = self.frame_of(element)?.list_opener(element.element).await?;
        self.click(Handle { element: trigger, ..element }).await?;
        self.list_once_settled(element).await.map_err(|error| match error {
            TabError::Stale => TabError::refused("the element is not a list: a click on it led to another page"),
            other => other,
        })
    }

    /// Goes through the list from its top until the option is drawn, and adds all that it passes to `seen`.
    async fn scroll_to(
        &self,
        element: Handle,
        mut list: List,
        wanted: &str,
        seen: &mut List,
    ) -> Result<List, TabError> {
        seen.extend(&list);
        for screen in 0..MOST_SCREENS {
            let Some(last) = list.options.last().filter(|_| list.exactly(wanted).is_none()) else { break };
            let frame = self.frame_of(element)?;
            self.await_drawing(frame).await;
            if frame.scroll_list(last.element, screen == 0).await != Ok(true) {
                break;
            }
            list = self.list_once_settled(element).await?;
            seen.extend(&list);
        }
        Ok(list)
    }

    async fn list_once_settled(&self, element: Handle) -> Result<List, TabError> {
        self.settle().await?;
        self.list(element, true).await
    }

    async fn list(&self, element: Handle, opened: bool) -> Result<List, TabError> {
        self.frame_of(element)?.list(element.element, opened).await
    }
}
