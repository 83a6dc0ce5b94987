//! Reads a page with the style sheets and captions that it links to.

use std::{collections::HashSet, fs, future::ready, time::Duration};

use futures::future::join_all;
use gannet_files::{Parsed, Source};
use gannet_page::{html::encoding, records::Shape};
use gannet_protocol::web::{WebError, WebSettings};
use url::Url;

use super::{
    fetch::{self, Fetched, Wanted},
    guard::Guard,
    parser,
};

const TEXT: Wanted = Wanted { accept: "text/css,text/vtt,*/*;q=0.1", megabytes: 4, time: Duration::from_secs(4) };
/// Sheets import sheets.
const MOST_ROUNDS: usize = 3;
const MOST_LOADS: usize = 24;

pub async fn read(fetched: &Fetched, settings: &WebSettings, list: Option<Shape>) -> Result<Parsed, WebError> {
    let guard = Guard::of(settings).after(&fetched.url);
    let source = Source { list, password: settings.password.clone(), ..fetched.source() };
    read_with(source, &fetched.body, |url| load(url, &guard)).await
}

/// A saved page gets only what was saved with it, in or below its folder.
pub async fn read_saved(source: Source, bytes: &[u8]) -> Result<Parsed, WebError> {
    let folder = source.url.as_ref().and_then(|page| page.join(".").ok()?.to_file_path().ok());
    let load = |url: Url| {
        let path = url.to_file_path().ok().filter(|path| url.scheme() == "file" && path.is_file())?;
        folder.as_ref().filter(|folder| path.starts_with(folder))?;
        path.extension().filter(|kind| ["css", "vtt"].iter().any(|known| kind == known))?;
        let text = encoding::decode(&fs::read(path).ok()?, None, None).into_owned();
        Some((url, text))
    };
    read_with(source, bytes, |url| ready(load(url))).await
}

/// What cannot be loaded is done without.
async fn read_with<Loading: Future<Output = Option<(Url, String)>>>(
    mut source: Source,
    bytes: &[u8],
    load: impl Fn(Url) -> Loading,
) -> Result<Parsed, WebError> {
    let (mut parsed, mut tried) = (parser::read(&source, bytes).await?, HashSet::new());
    for _ in 0..MOST_ROUNDS {
        let wanted = parsed.missing.drain(..).filter(|url| tried.len() < MOST_LOADS && tried.insert(url.clone()));
        let loaded: Vec<_> = join_all(wanted.map(&load)).await.into_iter().flatten().collect();
        if loaded.is_empty() {
            break;
        }
        source.linked.extend(loaded);
        parsed = parser::read(&source, bytes).await?;
    }
    Ok(parsed)
}

async fn load(url: Url, guard: &Guard) -> Option<(Url, String)> {
    let Fetched { content_type, body, .. } = fetch::fetch(&url, guard, TEXT).await.ok()?;
    let label = content_type.as_deref().and_then(encoding::header_label);
    let text = encoding::decode(&body, label, Some(&url));
    // Some servers answer every address with a page.
    (!text.trim_start().starts_with('<')).then(|| (url, text.into_owned()))
}
