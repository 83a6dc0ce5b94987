//! Watches. A check loads the page in a tab of its own, and believes a difference only when a second load shows it too.

pub mod clock;
pub mod number;
mod part;

use std::time::Duration;

use gannet_page::Document;
use gannet_protocol::{
    routine::{Condition, Finding, Unreadable, Watch},
    tab::TabId,
};
use url::Url;

use self::part::Page;
use crate::{
    policy::{check_web, site_of},
    routine::{effect::COMPLAINTS, words},
    world::{Action, Tabs, World},
};

const WALLS: &str = "sign in|log in|login|captcha|are you a robot|verify you are human|access denied|maintenance|loading|\
    too many requests|войдите|anmelden|connectez vous|inicia sesión";
/// What stands in a status's place when that cannot be had. "Rejected" and "Maintenance" are statuses.
const NO_STATUS: &str = "loading|load|error|try again|went wrong|sign in|log in|too many requests";
/// For what a page fills in late, in seconds.
const PATIENCE: usize = 4;
const MOST_LINES: usize = 2000;
const MOST_NOISE: usize = 200;
const MOST_TOLD: usize = 10;

/// A line as it is compared, and what its markup calls it.
type Line = (String, String);

pub async fn begin(world: &impl World, url: Url, words: String, condition: Condition) -> Result<Watch, Unreadable> {
    check_web(&url).or(Err(Unreadable::Failed))?;
    let anchor = load(world, &url, &[], |page| page.anchor(&words, condition)).await?;
    let (baseline, noise) = Default::default();
    let mut watch = Watch { url, words, condition, anchor, baseline, noise, is_met: false, misses: 0 };
    if condition == Condition::Changes {
        let loads = [lines(world, &watch).await?, lines(world, &watch).await?, lines(world, &watch).await?];
        watch.baseline = steady(&mut watch.noise, &loads);
    }
    Ok(watch)
}

/// Brings the watch up to date with what it finds.
pub async fn check(world: &impl World, watch: &mut Watch) -> Finding {
    let found = match watch.condition {
        Condition::Changes => compare(world, watch).await,
        Condition::Below(limit) => measure(world, watch, limit, f64::lt).await,
        Condition::Above(limit) => measure(world, watch, limit, f64::gt).await,
    };
    watch.misses = if found.is_ok() { 0 } else { watch.misses.saturating_add(1) };
    found.unwrap_or_else(Finding::Unreadable)
}

async fn measure(
    world: &impl World,
    watch: &mut Watch,
    limit: f64,
    holds: fn(&f64, &f64) -> bool,
) -> Result<Finding, Unreadable> {
    // Pages show a price of 0 for one that they do not have.
    let is_missing = |value: f64, line: &str| value == 0.0 && number::sums_in(line).next().is_some();
    let read = |page: &Page| match page.number(&watch.anchor, limit).map_err(|why| wall_or(why, page, watch))? {
        (value, line) if is_missing(value, line) => Err(Unreadable::NoNumber),
        (value, line) => Ok((holds(&value, &limit), line.to_owned())),
    };
    let (is_met, line) = load(world, &watch.url, &[], read).await?;
    let is_news = is_met && !watch.is_met && load(world, &watch.url, &[], read).await?.0;
    watch.is_met = is_news || (is_met && watch.is_met);
    Ok(if is_news { Finding::Met(line) } else { Finding::Quiet(line) })
}

async fn compare(world: &impl World, watch: &mut Watch) -> Result<Finding, Unreadable> {
    let first = lines(world, watch).await?;
    let texts: Vec<&String> = first.iter().filter(|line| !is_noise(&watch.noise, line)).map(|(text, _)| text).collect();
    if texts.iter().all(|text| watch.baseline.contains(text)) && watch.baseline.iter().all(|text| texts.contains(&text))
    {
        return Ok(Finding::Quiet(String::new()));
    }
    let loads = [first, lines(world, watch).await?];
    let now = steady(&mut watch.noise, &loads);
    let is_gone =
        |text: &&String| !watch.noise.contains(text) && loads.iter().flatten().all(|(other, _)| other != *text);
    let removed: Vec<String> = watch.baseline.iter().filter(is_gone).take(MOST_TOLD).cloned().collect();
    let added: Vec<String> =
        now.iter().filter(|text| !watch.baseline.contains(text)).take(MOST_TOLD).cloned().collect();
    watch.baseline = now;
    Ok(if added.is_empty() && removed.is_empty() {
        Finding::Quiet(String::new())
    } else {
        Finding::Changed { added, removed }
    })
}

/// The lines that all loads have, in any order. The others are added to `noise`.
fn steady(noise: &mut Vec<String>, loads: &[Vec<Line>]) -> Vec<String> {
    let is_steady = |(text, _): &&Line| loads.iter().all(|load| load.iter().any(|(other, _)| other == text));
    let (steady, fickle): (Vec<&Line>, Vec<&Line>) = loads.iter().flatten().partition(is_steady);
    for (text, key) in fickle {
        // A box whose text differs at each load will go on differing.
        let is_its_own = key.contains(' ') && steady.iter().all(|(_, other)| other != key);
        let sign = if is_its_own { key } else { text };
        noise.extend((!noise.contains(sign)).then(|| sign.clone()));
    }
    noise.drain(..noise.len().saturating_sub(MOST_NOISE));
    loads[0].iter().filter(|line| is_steady(line) && !is_noise(noise, line)).map(|(text, _)| text.clone()).collect()
}

fn is_noise(noise: &[String], (text, key): &Line) -> bool {
    noise.contains(text) || noise.contains(key)
}

async fn lines(world: &impl World, watch: &Watch) -> Result<Vec<Line>, Unreadable> {
    let read = |page: &Page| {
        let part = page.part(&watch.anchor).map_err(|why| wall_or(why, page, watch))?;
        let lines: Vec<Line> = part.iter().take(MOST_LINES).map(|line| (line.text.clone(), line.key.clone())).collect();
        let kept = watch.baseline.iter().filter(|text| lines.iter().any(|(other, _)| other == *text)).count();
        let mut news = lines.iter().map(|(text, _)| text).filter(|text| !watch.baseline.contains(text));
        // "Sold out" in place of one line is news, and an apology in place of a list is not.
        let is_status = watch.baseline.len() == 1 && lines.len() == 1 && page.title == watch.anchor.title;
        let apologises = |text: &String| {
            apologises(text, is_status && (watch.anchor.heading.is_some() || watch.anchor.shape.is_some()))
        };
        let is_replaced = !watch.baseline.is_empty() && kept * 2 <= watch.baseline.len();
        let is_wall = is_replaced
            && (lines.is_empty()
                || (page.has_sign_in && !watch.anchor.has_sign_in)
                || (lines.len() <= kept + 5 && news.any(apologises)));
        if is_wall || (is_replaced && watch.anchor.heading.is_none() && kept == 0 && page.title != watch.anchor.title) {
            return Err(wall_or(Unreadable::Failed, page, watch));
        }
        Ok(lines)
    };
    load(world, &watch.url, &watch.baseline, read).await
}

fn apologises(text: &str, is_status: bool) -> bool {
    let complains = || words::has_any(text, COMPLAINTS) && !words::has_any(text, "sold out|out of stock");
    if is_status { words::has_any(text, NO_STATUS) } else { words::has_any(text, WALLS) || complains() }
}

fn wall_or(why: Unreadable, page: &Page, watch: &Watch) -> Unreadable {
    if page.has_sign_in && !watch.anchor.has_sign_in { Unreadable::SignIn } else { why }
}

async fn load<T>(
    world: &impl World,
    url: &Url,
    known: &[String],
    read: impl Fn(&Page) -> Result<T, Unreadable>,
) -> Result<T, Unreadable> {
    let read = |document: &Document| read(&Page::of(document, (world.now() / 60_000 % 60) as u32, known));
    let tab = world.tabs().open(url, None, false).await.or(Err(Unreadable::Failed))?;
    let found = read_tab(world, tab.id, url, read).await;
    world.tabs().close(tab.id).await.ok();
    found
}

async fn read_tab<T>(
    world: &impl World,
    tab: TabId,
    url: &Url,
    read: impl Fn(&Document) -> Result<T, Unreadable>,
) -> Result<T, Unreadable> {
    let (tabs, mut found) = (world.tabs(), Err(Unreadable::Failed));
    for _ in 0..PATIENCE {
        // A watch holds its own site, and no other is loaded for it.
        if tabs.departure(tab).is_some() {
            return Err(Unreadable::SignIn);
        }
        match tabs.http_status(tab).await {
            Some(401 | 403) => return Err(Unreadable::SignIn),
            Some(400..) => return Err(Unreadable::Failed),
            _ => {}
        }
        let document = tabs.capture(tab, &|frame| site_of(frame) == site_of(url)).await.or(Err(Unreadable::Failed))?;
        found = read(&document);
        if found.as_ref().err().is_none_or(|why| *why == Unreadable::SignIn) {
            break;
        }
        tabs.act(tab, &Action::AwaitChange(Duration::from_secs(1))).await.or(Err(Unreadable::Failed))?;
    }
    found
}

#[cfg(test)]
mod tests {
    use super::apologises;

    #[test]
    fn bad_news_in_a_status_is_no_apology() {
        assert_eq!(
            ["Rejected", "Maintenance", "Could not load"].map(|text| apologises(text, true)),
            [false, false, true]
        );
        assert!(apologises("Down for maintenance", false));
    }
}
