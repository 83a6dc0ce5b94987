//! What can be done in a tab.

use std::time::Duration;

use gannet_page::Handle;
use gannet_protocol::link::File;
use url::Url;

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Go(Url),
    Back,
    Forward,
    Reload,
    Click(Handle),
    Hover(Handle),
    Type {
        element: Handle,
        text: String,
        submit: bool,
    },
    Upload {
        element: Handle,
        files: Vec<File>,
    },
    Select {
        element: Handle,
        option: String,
    },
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
        element: Handle,
        to: Handle,
    },
    Dialog {
        accept: bool,
        text: Option<String>,
    },
    /// Waits until the page has changed and settled, for this long at most. May return sooner.
    AwaitChange(Duration),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
    Top,
    Bottom,
}
