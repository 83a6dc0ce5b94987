//! Arguments that go together. Each type has a flat twin, which is how a model writes it.

use gannet_input::mouse::Point;
use gannet_page::Ref;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use url::Url;

use crate::tab::TabId;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "WrittenPage", into = "WrittenPage")]
pub enum Page {
    Url(Url),
    /// `None` is the task's current tab, or the first attached one.
    Tab(Option<TabId>),
    File(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "WrittenExcerpt", into = "WrittenExcerpt")]
pub enum Excerpt {
    Part(usize),
    Find(String),
}

/// An element, a point of one, or a point of the last picture.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "WrittenPlace", into = "WrittenPlace")]
pub struct Place {
    pub element: Option<Ref>,
    pub point: Option<Point>,
}

/// Where a drag ends. A point with no element is measured as the drag's start is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "WrittenDrop", into = "WrittenDrop")]
pub struct DropPlace(pub Place);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Destination {
    Url(Url),
    Back,
    Forward,
    Reload,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "WrittenTabCall", into = "WrittenTabCall")]
pub enum TabCall {
    List,
    Open(Url),
    Switch(TabId),
    Close(Option<TabId>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
    Top,
    Bottom,
}

/// No page is wider or taller.
const MOST_PIXELS: f64 = 1e7;

impl Excerpt {
    pub fn words(&self) -> Option<&str> {
        match self {
            Self::Part(_) => None,
            Self::Find(words) => Some(words),
        }
    }
}

pub fn address<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Url, D::Error> {
    typed_address(&String::deserialize(deserializer)?).map_err(D::Error::custom)
}

fn typed_address(text: &str) -> Result<Url, &'static str> {
    crate::address::typed(text).ok_or("`url` must be a whole address, such as https://example.com/page")
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
struct WrittenPage {
    /// Loaded without the user's logins
    url: Option<String>,
    /// A tab's id, instead
    tab: Option<TabId>,
    /// An attached or downloaded file's name
    file: Option<String>,
}

impl TryFrom<WrittenPage> for Page {
    type Error = &'static str;

    fn try_from(WrittenPage { url, tab, file }: WrittenPage) -> Result<Self, Self::Error> {
        // Some models fill every optional number with 0.
        Ok(match (file, tab.filter(|&tab| tab != 0), url) {
            (Some(file), ..) => Self::File(file),
            (None, None, Some(url)) => Self::Url(typed_address(&url)?),
            (None, tab, _) => Self::Tab(tab),
        })
    }
}

impl From<Page> for WrittenPage {
    fn from(page: Page) -> Self {
        match page {
            Page::Url(url) => Self { url: Some(url.into()), ..Self::default() },
            Page::Tab(tab) => Self { tab, ..Self::default() },
            Page::File(file) => Self { file: Some(file), ..Self::default() },
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct WrittenExcerpt {
    part: Option<usize>,
    /// Words to look for in the whole page
    find: Option<String>,
}

impl From<WrittenExcerpt> for Excerpt {
    fn from(WrittenExcerpt { part, find }: WrittenExcerpt) -> Self {
        find.map_or(Self::Part(part.unwrap_or(1).max(1)), Self::Find)
    }
}

impl From<Excerpt> for WrittenExcerpt {
    fn from(excerpt: Excerpt) -> Self {
        match excerpt {
            Excerpt::Part(part) => Self { part: Some(part), find: None },
            Excerpt::Find(words) => Self { part: None, find: Some(words) },
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct WrittenPlace {
    #[serde(rename = "ref")]
    #[schemars(with = "Option<String>")]
    element: Option<Ref>,
    x: Option<f64>,
    y: Option<f64>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct WrittenDrop {
    /// A ref
    #[schemars(with = "Option<String>")]
    to: Option<Ref>,
    to_x: Option<f64>,
    to_y: Option<f64>,
}

impl Place {
    fn new(element: Option<Ref>, x: Option<f64>, y: Option<f64>) -> Option<Self> {
        let point = match (x, y) {
            (None, None) => element.and(Some(None))?,
            // Some models fill every optional number with 0.
            (Some(0.0), Some(0.0)) if element.is_some() => None,
            (Some(x), Some(y)) if x.abs().max(y.abs()) < MOST_PIXELS => Some(Point { x, y }),
            _ => return None,
        };
        Some(Self { element, point })
    }
}

impl TryFrom<WrittenPlace> for Place {
    type Error = &'static str;

    fn try_from(WrittenPlace { element, x, y }: WrittenPlace) -> Result<Self, Self::Error> {
        Self::new(element, x, y).ok_or("it needs a `ref`, or both `x` and `y` in pixels, or all three")
    }
}

impl From<Place> for WrittenPlace {
    fn from(Place { element, point }: Place) -> Self {
        Self { element, x: point.map(|point| point.x), y: point.map(|point| point.y) }
    }
}

impl TryFrom<WrittenDrop> for DropPlace {
    type Error = &'static str;

    fn try_from(WrittenDrop { to, to_x, to_y }: WrittenDrop) -> Result<Self, Self::Error> {
        Place::new(to, to_x, to_y).map(Self).ok_or("it needs `to`, or both `to_x` and `to_y` in pixels, or all three")
    }
}

impl From<DropPlace> for WrittenDrop {
    fn from(DropPlace(place): DropPlace) -> Self {
        let WrittenPlace { element, x, y } = place.into();
        Self { to: element, to_x: x, to_y: y }
    }
}

impl TryFrom<String> for Destination {
    type Error = &'static str;

    fn try_from(written: String) -> Result<Self, Self::Error> {
        Ok(match written.to_lowercase().as_str() {
            "back" => Self::Back,
            "forward" => Self::Forward,
            "reload" => Self::Reload,
            _ => Self::Url(typed_address(&written)?),
        })
    }
}

impl From<Destination> for String {
    fn from(destination: Destination) -> Self {
        match destination {
            Destination::Url(url) => url.into(),
            Destination::Back => "back".to_owned(),
            Destination::Forward => "forward".to_owned(),
            Destination::Reload => "reload".to_owned(),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct WrittenTabCall {
    action: TabAction,
    id: Option<TabId>,
    url: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum TabAction {
    List,
    Open,
    Switch,
    Close,
}

impl TryFrom<WrittenTabCall> for TabCall {
    type Error = &'static str;

    fn try_from(WrittenTabCall { action, id, url }: WrittenTabCall) -> Result<Self, Self::Error> {
        Ok(match action {
            TabAction::List => Self::List,
            TabAction::Open => Self::Open(typed_address(&url.unwrap_or_default())?),
            TabAction::Switch => Self::Switch(id.ok_or("`id` must be a tab's id")?),
            TabAction::Close => Self::Close(id),
        })
    }
}

impl From<TabCall> for WrittenTabCall {
    fn from(call: TabCall) -> Self {
        let (action, id, url) = match call {
            TabCall::List => (TabAction::List, None, None),
            TabCall::Open(url) => (TabAction::Open, None, Some(url.into())),
            TabCall::Switch(id) => (TabAction::Switch, Some(id), None),
            TabCall::Close(id) => (TabAction::Close, id, None),
        };
        Self { action, id, url }
    }
}

pub mod click {
    use gannet_input::{
        key,
        mouse::{Button, Click},
    };
    use schemars::JsonSchema;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    #[derive(Serialize, Deserialize, JsonSchema)]
    pub struct Written {
        count: Option<usize>,
        #[schemars(with = "Option<String>", extend("enum" = ["left", "right", "middle"]))]
        button: Option<Button>,
        /// Such as Control+Shift
        modifiers: Option<String>,
    }

    pub fn serialize<S: Serializer>(click: &Click, serializer: S) -> Result<S::Ok, S::Error> {
        let written =
            Written { count: Some(click.count.into()), button: Some(click.button), modifiers: Some(click.keys()) };
        written.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Click, D::Error> {
        let Written { count, button, modifiers } = Written::deserialize(deserializer)?;
        let count = u8::try_from(count.unwrap_or(1).max(1)).ok().filter(|count| *count <= 3);
        let held = key::modifiers(&modifiers.unwrap_or_default());
        Ok(Click {
            button: button.unwrap_or_default(),
            count: count.ok_or(D::Error::custom("`count` must be 1, 2 or 3"))?,
            held: held.ok_or(D::Error::custom("`modifiers` must be Control, Shift, Alt or Meta, joined with +"))?,
        })
    }
}
