//! What can be done in a tab.

use std::time::Duration;

use gannet_input::mouse::{Click, Point};
use gannet_page::Handle;
use gannet_protocol::{call::Direction, link::File};
use url::Url;

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Go(Url),
    Back,
    Forward,
    Reload,
    Click(Spot, Click),
    Hover(Spot),
    Type {
        element: Handle,
        text: String,
        submit: bool,
    },
    Upload {
        element: Handle,
        files: Vec<File>,
    },
    /// Chooses in a `<select>`. A list that the page draws is only opened: see `Tabs::entry_found`.
    Select {
        element: Handle,
        option: String,
    },
    /// Clicks the entry that `Select` found.
    Choose {
        list: Handle,
        entry: ListEntry,
    },
    /// Closes the list that `Select` opened.
    CloseList(Handle),
    /// `key` is as the model wrote it: `Enter`, `a`, `Control+A`.
    Press {
        element: Option<Handle>,
        key: String,
    },
    Scroll {
        element: Option<Handle>,
        direction: Direction,
    },
    Drag {
        from: Spot,
        to: Spot,
    },
    Dialog {
        accept: bool,
        text: Option<String>,
    },
    /// Does nothing unless the tab still shows this page.
    PageTool {
        page: Url,
        name: String,
        arguments: serde_json::Value,
    },
    /// Lets the request that [`Tabs::departure`](super::Tabs::departure) names go on, or cancels it.
    Depart {
        to: Url,
        is_allowed: bool,
    },
    /// Waits until the page has changed and settled, for this long at most. May return sooner.
    AwaitChange(Duration),
}

/// Where the pointer goes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spot {
    pub element: Handle,
    /// From the element's top left corner. Without it, any point of the element will do.
    pub offset: Option<Point>,
}

impl From<Handle> for Spot {
    fn from(element: Handle) -> Self {
        Self { element, offset: None }
    }
}

/// What a model's point is measured from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Origin {
    /// The tab's last picture.
    Picture,
    /// An element that the point must be on.
    Within(Handle),
    /// An element that the point may lie outside of, as the end of a drag does.
    Around(Handle),
}

/// An option or a command in a list that the page draws.
#[derive(Debug, Clone, PartialEq)]
pub struct ListEntry {
    pub element: Handle,
    pub label: String,
}
