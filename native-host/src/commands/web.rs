//! `gannet read`, `snapshot`, `shot` and `search`: the web without the user's logins.

use std::{
    fs,
    io::{self, Read as _},
    num::NonZeroUsize,
    path::{self, Path, PathBuf},
};

use anyhow::{Result, anyhow, bail, ensure};
use clap::Args;
use gannet_files::{FileError, Source};
use gannet_llm::Hit;
use gannet_markup::csv;
use gannet_page::{
    Reading, Refs, Snapshot,
    reader::{MAX_FILE_BYTES, PART_TOKENS},
    records::{Gathering, MOST_PAGES, MOST_ROWS, Shape},
    snapshot::SNAPSHOT_TOKENS,
};
use gannet_protocol::{
    journal::{Answer, Card},
    web::{List, WebError, WebProgress, WebSettings},
};
use serde_json::json;
use url::Url;

use super::{Common, unless_interrupted, web_address, words};
use crate::{
    environment::Environment,
    terminal::{self, Progress},
    web::{self, Render, Web, linked},
};

#[derive(Args)]
pub struct Read {
    /// A web address, a file, or - for standard input. A file loads nothing from the web
    #[arg(value_name = "URL|FILE|-", value_hint = clap::ValueHint::AnyPath)]
    source: PathBuf,
    /// When to run the page's scripts in the background browser
    #[arg(long, value_enum, default_value_t)]
    render: Render,
    #[command(flatten)]
    view: View,
    /// Print the page's main list of records as CSV
    #[arg(long, conflicts_with = "View")]
    table: bool,
    /// With --table: follow "next", "more" or endless scrolling for up to this many pages
    #[arg(long, value_name = "N", requires = "table", value_parser = clap::value_parser!(u8).range(1..=MOST_PAGES as i64))]
    pages: Option<u8>,
}

#[derive(Args)]
#[group(multiple = false)]
pub struct View {
    /// Print this part of a long page [default: 1, with an outline of the rest]
    #[arg(long, value_name = "N")]
    part: Option<NonZeroUsize>,
    /// Print the passages that best match these words
    #[arg(long, value_name = "WORDS", value_parser = words)]
    find: Option<String>,
    /// Print the whole main content, with no outline
    #[arg(long)]
    all: bool,
}

#[derive(Debug, PartialEq)]
enum Input {
    Web(Url),
    File(PathBuf),
    Piped,
}

enum Loaded {
    Web(Url, WebSettings),
    Bytes(Source, Vec<u8>),
}

const PASSWORD: &str = "GANNET_PDF_PASSWORD";

impl Read {
    pub(super) async fn run(self, common: &Common) -> Result<()> {
        let mut input = Input::of(self.source.clone()).load(common)?;
        let mut password = std::env::var(PASSWORD).ok();
        loop {
            input.set_password(password.clone());
            let printed =
                if self.table { self.print_table(&input, common).await } else { self.print_text(&input, common).await };
            if !printed.as_ref().is_err_and(|error| error.downcast_ref() == Some(&WebError::Locked)) {
                return printed;
            }
            let card = Card::Password { file: self.source.display().to_string(), was_wrong: password.is_some() };
            let Answer::Text(given) = terminal::ask(&card).await else {
                bail!("the PDF needs its password. Give the right one at a terminal, or in {PASSWORD}")
            };
            password = Some(given);
        }
    }

    async fn print_table(&self, input: &Loaded, common: &Common) -> Result<()> {
        let pages = self.pages.map_or(1, usize::from);
        let List { table, has_more, failure } = match input {
            Loaded::Web(url, settings) => {
                online(url, async |web, progress| web.list(url, pages, settings, self.render, progress).await).await?
            }
            Loaded::Bytes(source, bytes) => {
                let (source, mut gathering) =
                    (Source { list: Some(Shape::default()), ..source.clone() }, Gathering::new(1));
                gathering.add(linked::read_saved(source, bytes).await?.listing, true);
                List::of::<WebError>(&gathering, None)?
            }
        };
        let json = json!({"columns": table.columns, "rows": table.rows, "has_more": has_more});
        common.print(csv::plain(table.lines()).trim_end(), &json)?;
        if has_more && table.rows.len() == MOST_ROWS {
            terminal::note(&format!("The list goes on past {MOST_ROWS} rows, the most that a table has."));
        } else if has_more {
            terminal::note("The list goes on. Raise --pages to get more of it.");
        }
        failure.map_or(Ok(()), |failure| bail!("the list stops after {} rows, because {failure}", table.rows.len()))
    }

    async fn print_text(&self, input: &Loaded, common: &Common) -> Result<()> {
        let reading = match input {
            Loaded::Web(url, settings) => {
                online(url, async |web, progress| web.read(url, settings, self.render, progress).await).await?
            }
            Loaded::Bytes(source, bytes) => linked::read_saved(source.clone(), bytes).await?.reading,
        };
        ensure!(!reading.is_scan(), FileError::Scanned);
        let markdown = self.view.of(&reading)?;
        if !common.json {
            return Ok(terminal::print(&markdown)?);
        }
        let Reading { url, title, author, date, language, .. } = &reading;
        Ok(terminal::print_json(&json!({
            "url": url, "title": title, "author": author, "date": date, "language": language,
            "parts": reading.part_count(PART_TOKENS), "markdown": markdown,
        }))?)
    }
}

pub(super) async fn snapshot(url: Url, view: &View, common: &Common) -> Result<()> {
    let settings = local_settings(common)?;
    let document = online(&url, async |web, progress| web.snapshot(&url, &settings, progress).await).await?;
    let snapshot = Snapshot::new(&document, &mut Refs::default());
    let text = match view {
        View { all: true, .. } => snapshot.whole(),
        View { find: Some(words), .. } => snapshot.find(words, SNAPSHOT_TOKENS),
        View { part, .. } => snapshot.part(part.map_or(1, NonZeroUsize::get), SNAPSHOT_TOKENS)?,
    };
    common.print(&text, &json!({"url": url, "snapshot": text}))
}

pub(super) async fn shot(url: Url, output: &Path, common: &Common) -> Result<()> {
    let settings = local_settings(common)?;
    let picture = online(&url, async |web, progress| web.shot(&url, &settings, progress).await).await?;
    fs::write(output, &picture.bytes)
        .map_err(|error| anyhow!("{} cannot be written ({error}). Choose another file with -o", output.display()))?;
    common.print(&output.display().to_string(), &json!({"file": output, "media_type": picture.media_type}))
}

pub(super) async fn search(query: &str, common: &Common) -> Result<()> {
    let mut settings = WebSettings::default();
    Environment::load()?.apply_search(&mut settings)?;
    let hits = online(&query, async |web, _| web.search(query, &settings).await).await?;
    common.print(&list(&hits), &hits)
}

fn list(hits: &[Hit]) -> String {
    let entry = |(number, Hit { title, url, snippet }): (usize, &Hit)| {
        let [title, url, snippet] = [title, url, snippet].map(|text| terminal::one_line(text));
        format!("{number}. {title}\n   {url}\n   {snippet}").trim_end().to_owned()
    };
    (1..).zip(hits).map(entry).collect::<Vec<_>>().join("\n\n")
}

impl View {
    fn of(&self, reading: &Reading) -> Result<String> {
        Ok(match self {
            Self { all: true, .. } => reading.markdown(),
            Self { find: Some(words), .. } => reading.find(words, PART_TOKENS),
            Self { part, .. } => reading.part(part.map_or(1, NonZeroUsize::get), PART_TOKENS)?,
        })
    }
}

impl Loaded {
    fn set_password(&mut self, given: Option<String>) {
        let (Self::Web(_, WebSettings { password, .. }) | Self::Bytes(Source { password, .. }, _)) = self;
        *password = given;
    }
}

impl Input {
    fn load(self, common: &Common) -> Result<Loaded> {
        Ok(match self {
            Self::Piped => Loaded::Bytes(Source::default(), bytes_of(Ok(io::stdin()), "standard input")?),
            Self::File(path) => {
                let bytes = bytes_of(fs::File::open(&path), &path.display().to_string())?;
                Loaded::Bytes(
                    Source { url: Url::from_file_path(path::absolute(path)?).ok(), ..Source::default() },
                    bytes,
                )
            }
            Self::Web(url) => {
                let mut settings = local_settings(common)?;
                Environment::load()?.apply_reading(&mut settings)?;
                Loaded::Web(url, settings)
            }
        })
    }

    /// A mistyped file name must not go out as a request, so `notes.md` is never taken for a site.
    fn of(given: PathBuf) -> Self {
        let text = given.to_string_lossy();
        match Url::parse(&text) {
            _ if text == "-" => Self::Piped,
            _ if given.exists() => Self::File(given),
            Ok(url) if url.scheme() == "file" => Self::File(url.to_file_path().unwrap_or(given)),
            Ok(url) if text.contains("://") => Self::Web(url),
            _ => match web_address(&text) {
                Ok(url) if url.port().is_some() || text.starts_with("www.") => Self::Web(url),
                _ => Self::File(given),
            },
        }
    }
}

fn local_settings(common: &Common) -> Result<WebSettings> {
    let mut settings = WebSettings::default();
    common.list_local_servers(&mut settings.local_servers)?;
    Ok(settings)
}

/// Makes one request, with a status line, and leaves no background browser behind.
async fn online<T>(
    subject: &impl ToString,
    request: impl AsyncFnOnce(&Web, web::Progress<'_>) -> Result<T, WebError>,
) -> Result<T> {
    let progress = Progress::start(&subject.to_string());
    let show = |waiting: WebProgress| progress.status(&waiting.to_string());
    let web = Web::new();
    let result = unless_interrupted(async { Ok(request(&web, &show).await?) }).await;
    web.close().await;
    result
}

fn bytes_of(input: io::Result<impl io::Read>, name: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.and_then(|input| input.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)).map_err(|error| {
        anyhow!("{name} cannot be read ({error}). Give a file, or an address that starts with https://")
    })?;
    ensure!(bytes.len() <= MAX_FILE_BYTES, "{name} is over {} MB. Read a smaller file", MAX_FILE_BYTES >> 20);
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_plainly_an_address_goes_to_the_web() {
        let goes_out = |given: &str| matches!(Input::of(given.into()), Input::Web(_));
        assert_eq!(["https://a.example", "www.a.example", "localhost:3000/a"].map(goes_out), [true; 3]);
        assert_eq!(["notes.md", "drafts/plan.html", "file:///a.html", "-"].map(goes_out), [false; 4]);
    }
}
