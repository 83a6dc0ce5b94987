//! A model's call of a tool. It is parsed once, and the policy, the journal and the interface all go by this.
//!
//! The doc comments on variants and fields are what the model is told, so each word is paid for at every step.

mod arguments;
mod parse;
mod schema;
#[cfg(test)]
mod tests;

use gannet_input::mouse::{Click, Point};
use gannet_page::Ref;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

pub use self::{
    arguments::{Destination, Direction, DropPlace, Excerpt, Page, Place, TabCall},
    parse::BadCall,
    schema::specs,
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, strum::IntoStaticStr)]
#[serde(tag = "tool", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Call {
    /// Search the web.
    WebSearch { query: String },
    /// Read a page or file. Part 1 has the outline.
    ReadPage {
        #[serde(flatten)]
        page: Page,
        #[serde(flatten)]
        excerpt: Excerpt,
    },
    /// Give the user a page's list as CSV. You see 3 rows.
    Table {
        #[serde(flatten)]
        page: Page,
        pages: Option<usize>,
    },
    /// See a page's screen, if text is not enough.
    Look {
        #[serde(flatten)]
        page: Page,
    },
    /// Show the user an image.
    SaveImage {
        #[serde(deserialize_with = "arguments::address")]
        #[schemars(with = "String")]
        url: Url,
    },
    /// Snapshot the current tab.
    Observe {
        #[serde(flatten)]
        excerpt: Excerpt,
    },
    /// Go to an address.
    Navigate {
        /// Or back, forward, reload
        #[schemars(with = "String")]
        url: Destination,
    },
    /// Click. x, y are pixels from ref's top left, or with no ref in the last picture. On a foreign frame, asks into it.
    Click {
        #[serde(flatten)]
        at: Place,
        #[serde(flatten, with = "arguments::click")]
        #[schemars(with = "arguments::click::Written")]
        click: Click,
        /// True if this pays, sends, publishes or deletes
        #[serde(default)]
        consequential: bool,
    },
    /// Move the pointer.
    Hover {
        #[serde(flatten)]
        at: Place,
    },
    /// Set a field, editor or slider. Dates are YYYY-MM-DD. A file input takes attached files' names, one a line.
    Type {
        #[serde(rename = "ref")]
        #[schemars(with = "String")]
        element: Ref,
        #[schemars(extend("verbatim" = true))]
        text: String,
        /// Then press Enter
        #[serde(default)]
        submit: bool,
        /// As in click
        #[serde(default)]
        consequential: bool,
    },
    /// Choose from any dropdown or menu.
    Select {
        #[serde(rename = "ref")]
        #[schemars(with = "String")]
        element: Ref,
        /// Its label
        option: String,
        #[serde(default)]
        #[schemars(skip)]
        consequential: bool,
    },
    /// Press a key.
    Press {
        /// Like Enter, Control+A
        #[schemars(extend("verbatim" = true))]
        key: String,
        #[serde(rename = "ref")]
        #[schemars(with = "Option<String>")]
        element: Option<Ref>,
        /// As in click
        #[serde(default)]
        consequential: bool,
    },
    /// Scroll the page or ref.
    Scroll {
        direction: Direction,
        #[serde(rename = "ref")]
        #[schemars(with = "Option<String>")]
        element: Option<Ref>,
    },
    /// Drag. to_x, to_y count from `to`, or else like x, y.
    Drag {
        #[serde(flatten)]
        from: Place,
        #[serde(flatten)]
        to: DropPlace,
        #[serde(default)]
        #[schemars(skip)]
        consequential: bool,
    },
    /// Answer a confirm or prompt.
    Dialog { accept: bool, text: Option<String> },
    /// Manage your tabs.
    Tab {
        #[serde(flatten)]
        call: TabCall,
    },
    /// Wait for text, or a change.
    Wait { text: Option<String>, seconds: Option<f64> },
    /// The tab's matching passages and tables.
    Extract { query: String },
    /// Alert the user when these words change here, or their number passes a limit.
    Watch { words: String, below: Option<f64>, above: Option<f64> },
    /// Call a page's listed tool.
    PageTool {
        name: String,
        /// JSON
        arguments: Option<String>,
    },
    /// A tool of one of the user's MCP servers, which has a schema of its own.
    #[schemars(skip)]
    ServerTool { server: String, name: String, arguments: String },
    /// Keep a brief note.
    Note { text: String },
    /// Read what the user has had you remember: their details and tastes.
    Recall {},
    /// Ask the user.
    AskUser {
        question: String,
        /// True if they must act in the tab
        #[serde(default)]
        handover: bool,
    },
    /// End the task.
    Done {
        /// For the user, in Markdown
        #[serde(default)]
        #[schemars(extend("expected" = true))]
        answer: String,
        #[serde(default = "yes")]
        #[schemars(extend("expected" = true))]
        success: bool,
    },
}

/// What a call can touch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// The web without the user's logins. Such calls can run side by side.
    Web,
    /// It looks at a tab or a file, and changes nothing.
    Looks,
    /// An element or a point of the current tab.
    Input,
    /// The current tab as a whole.
    Page,
    /// The set of the task's tabs.
    Tabs,
    /// The chat, its user, and the servers that they have added.
    Chat,
}

// The policy relies on these, so none has a catch-all arm: a new tool does not compile until it is placed in each.
impl Call {
    pub fn tool(&self) -> &'static str {
        self.into()
    }

    pub fn reach(&self) -> Reach {
        use Call::*;
        match self {
            WebSearch { .. } | SaveImage { .. } | ReadPage { page: Page::Url(_), .. } => Reach::Web,
            Table { page: Page::Url(_), .. } => Reach::Web,
            Table { pages: Some(2..), .. } => Reach::Page,
            ReadPage { .. } | Table { .. } | Look { .. } | Observe { .. } | Extract { .. } | Wait { .. } => {
                Reach::Looks
            }
            Click { .. } | Hover { .. } | Type { .. } | Select { .. } | Press { .. } => Reach::Input,
            Scroll { .. } | Drag { .. } => Reach::Input,
            Navigate { .. } | Dialog { .. } | PageTool { .. } => Reach::Page,
            Tab { .. } => Reach::Tabs,
            Watch { .. } | ServerTool { .. } | Note { .. } | Recall {} | AskUser { .. } | Done { .. } => Reach::Chat,
        }
    }

    /// Whether it can put the model's own text into a page, where any later snapshot may show it.
    pub fn writes_text(&self) -> bool {
        use Call::*;
        match self {
            Type { .. } | Press { .. } | Dialog { .. } | PageTool { .. } | ServerTool { .. } => true,
            WebSearch { .. } | ReadPage { .. } | Table { .. } | Look { .. } | SaveImage { .. } | Observe { .. } => {
                false
            }
            Navigate { .. } | Click { .. } | Hover { .. } | Select { .. } | Scroll { .. } | Drag { .. } => false,
            Tab { .. } | Wait { .. } | Extract { .. } | Watch { .. } => false,
            Note { .. } | Recall {} | AskUser { .. } | Done { .. } => false,
        }
    }

    /// The address that it loads.
    pub fn address(&self) -> Option<&Url> {
        use Call::*;
        match self {
            ReadPage { page: Page::Url(url), .. } | Look { page: Page::Url(url) } | SaveImage { url } => Some(url),
            Table { page: Page::Url(url), .. } => Some(url),
            Navigate { url: Destination::Url(url) } | Tab { call: TabCall::Open(url) } => Some(url),
            ReadPage { .. } | Look { .. } | Navigate { .. } | Tab { .. } | WebSearch { .. } | Observe { .. } => None,
            Click { .. } | Hover { .. } | Type { .. } | Select { .. } | Press { .. } | Scroll { .. } => None,
            Drag { .. } | Table { .. } | PageTool { .. } | ServerTool { .. } | Dialog { .. } | Wait { .. } => None,
            Extract { .. } | Watch { .. } | Note { .. } | Recall {} | AskUser { .. } | Done { .. } => None,
        }
    }

    /// The model's own words that the result of this call may quote.
    pub fn query(&self) -> Option<&str> {
        use Call::*;
        match self {
            WebSearch { query } | Extract { query } | Select { option: query, .. } | Watch { words: query, .. } => {
                Some(query)
            }
            Type { text, .. } | Press { key: text, .. } => Some(text),
            ReadPage { excerpt, .. } | Observe { excerpt } => excerpt.words(),
            Dialog { text, .. } | Wait { text, .. } | PageTool { arguments: text, .. } => text.as_deref(),
            ServerTool { arguments, .. } => Some(arguments),
            Look { .. } | SaveImage { .. } | Navigate { .. } | Click { .. } | Hover { .. } | Scroll { .. } => None,
            Drag { .. } | Table { .. } | Tab { .. } | Note { .. } | Recall {} | AskUser { .. } | Done { .. } => None,
        }
    }
}

impl Call {
    /// Whether it changes the current tab's page.
    pub fn acts(&self) -> bool {
        matches!(self.reach(), Reach::Input | Reach::Page)
    }

    /// Whether it goes to the web without the user's logins.
    pub fn is_for_host(&self) -> bool {
        self.reach() == Reach::Web || matches!(self, Self::Look { page: Page::Url(_) })
    }

    /// The element that an input is aimed at, or that its point is measured from.
    pub fn element(&self) -> Option<Ref> {
        match self {
            Self::Click { at, .. } | Self::Hover { at } | Self::Drag { from: at, .. } => at.element,
            Self::Type { element, .. } | Self::Select { element, .. } => Some(*element),
            Self::Press { element, .. } | Self::Scroll { element, .. } => *element,
            _ => None,
        }
    }

    /// Where an input begins, if that is a point.
    pub fn point(&self) -> Option<Point> {
        match self {
            Self::Click { at, .. } | Self::Hover { at } | Self::Drag { from: at, .. } => at.point,
            _ => None,
        }
    }

    /// The model's own warning, which can only add a card.
    pub fn is_flagged(&self) -> bool {
        use Call::{Click, Drag, Press, Select, Type};
        matches!(
            self,
            Click { consequential: true, .. }
                | Type { consequential: true, .. }
                | Select { consequential: true, .. }
                | Press { consequential: true, .. }
                | Drag { consequential: true, .. }
        )
    }
}

fn yes() -> bool {
    true
}
