//! A video's captions as a transcript with times.

use url::Url;

use super::{
    Reading,
    blocks::{escaped, shown, tidy},
};
use crate::document::{Document, Node, name};

/// Pages of many videos are lists of them.
pub const MOST_VIDEOS: usize = 3;
/// A paragraph ends at a sentence after the first of these many seconds, and anywhere after the second.
const PARAGRAPH_SECONDS: (u32, u32) = (15, 40);
const PAUSE_SECONDS: u32 = 4;

struct Cue {
    start: u32,
    end: u32,
    text: String,
}

pub fn players(document: &Document) -> impl Iterator<Item = Node<'_>> {
    shown(document.root()).filter(|node| node.is(&name!("video")) || node.is(&name!("audio")))
}

/// For each player, the captions that it would show: its default ones, or those in the page's language.
pub fn tracks(document: &Document) -> Vec<Url> {
    let language = document.nodes().find_map(|node| node.attribute(&name!("lang"))?.get(..2));
    let best = |player: Node| {
        let is_text = |track: &Node| {
            track.is(&name!("track"))
                && track.attribute(&name!("kind")).is_none_or(|kind| matches!(kind, "captions" | "subtitles"))
        };
        let rank = |track: &Node| {
            let own = track.attribute_named("srclang").and_then(|own| own.get(..2));
            (track.attribute_named("default").is_none(), own != language)
        };
        let written = player.children().filter(is_text).min_by_key(rank)?.attribute(&name!("src"))?;
        Url::options().base_url(document.base().as_ref()).parse(written).ok()
    };
    players(document).filter_map(best).take(MOST_VIDEOS).collect()
}

impl Reading {
    /// Takes WebVTT or SubRip.
    pub fn add_transcript(&mut self, captions: &str) {
        let mut paragraphs: Vec<Cue> = Vec::new();
        for cue in cues(captions) {
            match paragraphs.last_mut().filter(|last| last.goes_on_with(&cue)) {
                Some(last) => (last.end, last.text) = (cue.end, format!("{} {}", last.text, cue.text)),
                None => paragraphs.push(cue),
            }
        }
        if !paragraphs.is_empty() {
            self.content += if self.content.is_empty() { "## Transcript" } else { "\n\n## Transcript" };
            self.content.extend(paragraphs.iter().map(|it| format!("\n\n[{}] {}", clock(it.start), escaped(&it.text))));
            self.shell = false;
        }
    }
}

impl Cue {
    fn goes_on_with(&self, next: &Self) -> bool {
        let (shortest, longest) = PARAGRAPH_SECONDS;
        let limit = if self.text.ends_with(['.', '!', '?', '。']) { shortest } else { longest };
        next.start.saturating_sub(self.start) < limit && next.start.saturating_sub(self.end) < PAUSE_SECONDS
    }
}

fn cues(captions: &str) -> Vec<Cue> {
    let (mut lines, mut cues, mut said) = (captions.lines(), Vec::new(), String::new());
    while let Some((start, end)) = lines.find_map(|line| line.split_once("-->")) {
        // Rolling captions show each line twice.
        let own = lines.by_ref().take_while(|line| !line.is_empty()).map(plain).filter(|line| !line.is_empty());
        let text = own
            .filter(|line| std::mem::replace(&mut said, line.clone()) != *line || !line.contains(' '))
            .collect::<Vec<_>>()
            .join(" ");
        let times = seconds(start).zip(seconds(end)).filter(|_| !text.is_empty());
        cues.extend(times.map(|(start, end)| Cue { start, end, text }));
    }
    cues
}

/// Without tags, but with the name of a voice.
fn plain(line: &str) -> String {
    let mut pieces = line.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (tag, rest) = piece.split_once('>').unwrap_or(("", piece));
        let voice = tag.strip_prefix('v').and_then(|voice| voice.split_once(' '));
        text.extend(voice.into_iter().flat_map(|(_, name)| [name, ": "]).chain([rest]));
    }
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&nbsp;", " "), ("&lrm;", ""), ("&rlm;", ""), ("&amp;", "&")];
    tidy(&entities.iter().fold(text, |text, (entity, sign)| text.replace(entity, sign)))
}

fn seconds(time: &str) -> Option<u32> {
    let whole = time.split_whitespace().next()?.split(['.', ',']).next()?;
    whole.split(':').try_fold(0_u32, |total, part| total.checked_mul(60)?.checked_add(part.parse().ok()?))
}

fn clock(seconds: u32) -> String {
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}
