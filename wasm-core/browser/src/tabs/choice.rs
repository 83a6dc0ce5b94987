//! Choosing from a `<select>`, or from a list that the page draws.

use gannet_input::list::{List, labels};
use gannet_page::Handle;
use gannet_protocol::tab::TabError;

use super::{hands::Hands, refused};

/// How many screens of a list that draws only what is in view are searched.
const MOST_SCREENS: usize = 60;

impl Hands<'_> {
    /// The `select` tool.
    pub async fn select(&self, element: Handle, wanted: &str) -> Result<(), TabError> {
        let mut list = self.list(element, false).await?;
        if let Some(select) = list.native {
            let chosen = list.selection(wanted).map_err(refused)?;
            self.choose(Handle { element: select, ..element }, chosen.iter().map(|it| it.element)).await?;
            if list.is_multiple {
                let now = labels(chosen);
                self.session
                    .remark(format!("Selected: {now}. One name adds to these; names with commas replace them."));
            }
            return Ok(());
        }
        if list.options.is_empty() && !list.opens && !list.filters {
            return Err(refused("the element is not a list. Click it, and then the option"));
        }
        if list.options.is_empty() {
            self.click(element).await?;
            list = self.list_once_settled(element).await?;
        }
        if list.exactly(wanted).is_none() && list.filters {
            self.replace_text(self.frame_of(element)?, Some(element.element), wanted).await?;
            list = self.list_once_settled(element).await?;
        }
        let list = self.scroll_to(element, list, wanted).await?;
        let option = list.find(wanted).map_err(refused)?;
        if option.is_selected && list.is_multiple {
            self.session.remark("That option was selected already. A click would unselect it.");
            return Ok(());
        }
        self.click(Handle { element: option.element, ..element }).await
    }

    /// A click on an `<option>`. Where several can be chosen, it turns this one on or off.
    pub async fn select_option(&self, option: Handle) -> Result<(), TabError> {
        let list = self.list(option, false).await?;
        let (select, clicked) = (list.native, list.options.iter().find(|it| it.element == option.element));
        let (Some(select), Some(clicked)) = (select, clicked.filter(|it| !it.is_disabled)) else {
            return Err(refused("the option is disabled. Choose another"));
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
        self.frame_of(select)?.run("Choices.choose", (select.element, options.collect::<Vec<_>>())).await
    }

    async fn scroll_to(&self, element: Handle, mut list: List, wanted: &str) -> Result<List, TabError> {
        for _ in 0..MOST_SCREENS {
            let Some(last) = list.options.last().filter(|_| list.exactly(wanted).is_none()) else { break };
            if self.frame_of(element)?.call("Choices.more", [last.element]).await != Ok(true) {
                break;
            }
            list = self.list_once_settled(element).await?;
        }
        Ok(list)
    }

    async fn list_once_settled(&self, element: Handle) -> Result<List, TabError> {
        self.settle().await?;
        self.list(element, true).await
    }

    async fn list(&self, element: Handle, opened: bool) -> Result<List, TabError> {
        self.frame_of(element)?.call("Choices.list", (element.element, opened)).await
    }
}
