//! Reads a fetched page with the style sheets and captions that it links to.

use std::{collections::HashSet, time::Duration};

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

/// What cannot be loaded is done without.
pub async fn read(fetched: &Fetched, settings: &WebSettings, list: Option<Shape>) -> Result<Parsed, WebError> {
    let (guard, mut tried) = (Guard::of(settings).after(&fetched.url), HashSet::new());
    let mut source = Source { list, password: settings.password.clone(), ..fetched.source() };
    let mut parsed = parser::read(&source, &fetched.body).await?;
    for _ in 0..MOST_ROUNDS {
        let wanted = parsed.missing.iter().filter(|&url| tried.len() < MOST_LOADS && tried.insert(url.clone()));
        let loaded: Vec<_> = join_all(wanted.map(|url| load(url, &guard))).await.into_iter().flatten().collect();
        if loaded.is_empty() {
            break;
        }
        source.linked.extend(loaded);
        parsed = parser::read(&source, &fetched.body).await?;
    }
    Ok(parsed)
}

async fn load(url: &Url, guard: &Guard) -> Option<(Url, String)> {
    let Fetched { content_type, body, .. } = fetch::fetch(url, guard, TEXT).await.ok()?;
    let label = content_type.as_deref().and_then(encoding::header_label);
    let text = encoding::decode(&body, label, Some(url));
    // Some servers answer every address with a page.
    (!text.trim_start().starts_with('<')).then(|| (url.clone(), text.into_owned()))
}
