//! A chat as Markdown, for people to read.

use std::collections::{BTreeMap, HashSet};

use gannet_llm::{Blob, is_picture};
use gannet_page::records::Table;
use gannet_protocol::{
    call::Call,
    journal::{Ending, Entry, Intent, Record, Source, Step, Stored},
    routine::{Mark, RowEnd},
};
use url::Url;

use crate::{policy::addresses_in, records::Records};

pub fn markdown(title: &str, entries: &[Entry]) -> String {
    let mut blocks = vec![format!("# {}", as_text(title))];
    let records = Records::of(entries);
    let mut page = None;
    for record in records.iter() {
        match record {
            Record::Message(message) => {
                let attached =
                    message.tabs.iter().map(|tab| &tab.url).chain(message.files.iter().map(|file| &file.name));
                let lines = message.text.lines().chain(attached.map(String::as_str));
                blocks.push("## You".to_owned());
                blocks.push(lines.map(as_text).collect::<Vec<_>>().join("  \n"));
                blocks.push("## Gannet".to_owned());
            }
            Record::Page(reading) => page = Some(reading),
            Record::Reply { reply, .. } => blocks.push(reply.text.clone()),
            Record::Intent(Intent { parsed: Some(Call::Done { .. }), .. }) => {}
            Record::Intent(Intent { step: Step { tool, subject, detail }, .. }) => {
                blocks.push(format!("- {}", as_text(&format!("{} {subject} {detail}", deed(tool)).replace('\n', " "))));
            }
            Record::Outcome(outcome) if outcome.error.is_some() => {
                blocks.push("  (This step was not done, or failed.)".into())
            }
            Record::Outcome(outcome) => blocks.extend(outcome.table.as_ref().map(table)),
            Record::Ended(Ending::Done { answer: text, .. } | Ending::OutOfBudget { found: text, .. }) => {
                blocks.push(text.clone());
            }
            Record::Mark(Mark::Row(RowEnd { row, result })) => {
                let words =
                    result.clone().map_or_else(|stuck| format!("stopped at {stuck}"), |said| format!("done. {said}"));
                blocks.push(as_text(&format!("Row {}: {words}", row + 1).replace('\n', " ")));
            }
            Record::Ended(Ending::Watched { url, finding }) => {
                blocks.extend(format!("{url}: {finding}").lines().map(as_text))
            }
            Record::Ended(Ending::PageShown) => blocks.extend(page.map(|reading| reading.markdown())),
            Record::Ended(Ending::Failed(problem)) => blocks.push(as_text(&format!("Failed: {problem}"))),
            _ => {}
        }
    }
    let sources = records.sources();
    let sources: BTreeMap<_, _> = sources.map(|source| (source.number, source)).collect();
    if !sources.is_empty() {
        blocks.push("## Sources".to_owned());
        let line = |source: &&Source| {
            format!("- {}", as_text(&format!("[{}] {} {}", source.number, source.title, source.url).replace('\n', " ")))
        };
        blocks.push(sources.values().map(line).collect::<Vec<_>>().join("\n"));
    }
    blocks.retain(|block| !block.trim().is_empty());
    blocks.join("\n\n") + "\n"
}

/// Those that the user attached or was shown.
pub fn pictures(record: &Record) -> Vec<&Stored> {
    match record {
        Record::Message(message) => message.files.iter().filter(|file| is_picture(&file.media_type)).collect(),
        Record::Outcome(outcome) => outcome.picture.iter().collect(),
        _ => Vec::new(),
    }
}

/// Each picture under its name, held in the file itself so that a viewer loads nothing.
pub fn gallery(entries: &[Entry], blobs: &BTreeMap<String, Blob>) -> Vec<String> {
    let is_sound = |blob: &&Blob| {
        is_picture(&blob.media_type) && blob.base64.bytes().all(|it| it.is_ascii_alphanumeric() || b"+/=".contains(&it))
    };
    let figure = |stored: &Stored| {
        let (Blob { media_type, base64 }, name) =
            (blobs.get(&stored.id).filter(is_sound)?, as_text(&stored.name.replace('\n', " ")));
        Some(format!("\n{name}  \n![](data:{media_type};base64,{base64})\n"))
    };
    Records::of(entries).iter().flat_map(pictures).filter_map(figure).collect()
}

fn deed(tool: &str) -> &str {
    match tool {
        "web_search" => "Searched for",
        "read_page" => "Read",
        "table" => "Gathered the list on",
        "look" => "Looked at",
        "save_image" => "Saved the image",
        "observe" => "Looked over the page",
        "navigate" => "Went to",
        "click" => "Clicked",
        "hover" => "Pointed at",
        "type" => "Typed in",
        "select" => "Chose in",
        "press" => "Pressed",
        "scroll" => "Scrolled",
        "drag" => "Dragged",
        "dialog" => "Answered a dialog:",
        "tab" => "Tab:",
        "wait" => "Waited",
        "extract" => "Looked for",
        "watch" => "Set a watch on",
        "note" => "Noted:",
        "ask_user" => "Asked:",
        _ => "Used the tool",
    }
}

/// The addresses that the model had seen, and those of the pages that stand in for an answer.
pub fn links(entries: &[Entry]) -> Vec<String> {
    let of = |entry: &Entry| match &entry.record {
        Record::Vouched(addresses) => addresses.clone(),
        Record::Page(reading) => addresses_in(&reading.markdown()).map(String::from).collect(),
        _ => Vec::new(),
    };
    entries.iter().flat_map(of).collect()
}

fn table(table: &Table) -> String {
    let line =
        |row: &Vec<String>| format!("| {} |", row.iter().map(|cell| as_text(cell)).collect::<Vec<_>>().join(" | "));
    let mut lines: Vec<String> = table.lines().map(line).collect();
    lines.insert(1, format!("|{}", "---|".repeat(table.columns.len())));
    lines.join("\n")
}

/// One line that no Markdown viewer takes for markup.
fn as_text(line: &str) -> String {
    let line = line.trim();
    let marker = line.find(|character: char| !character.is_ascii_digit()).unwrap_or(0);
    let mut text = String::new();
    for (index, character) in line.char_indices() {
        if "\\`*_[]<>|~&".contains(character) || (index == marker && "#+-=.)".contains(character)) {
            text.push('\\');
        }
        text.push(character);
    }
    text
}

/// Markdown, less the HTML and images that would make a viewer load an address, and with any address that is not
/// among `links` in full view. It must be a whole file, since one reply can complete a reference or close a fence that another has begun.
pub fn without_embeds(markdown: &str, links: &HashSet<String>) -> String {
    use pulldown_cmark::{Event, LinkType, Parser, Tag};
    let mut markdown = markdown.to_owned();
    // Escaping one embed can lay bare another inside it.
    loop {
        let mut starts: Vec<usize> = Parser::new(&markdown)
            .into_offset_iter()
            .flat_map(|(event, range)| match event {
                Event::Start(Tag::Image { .. }) => vec![range.start + 1],
                Event::Start(Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. }) => Vec::new(),
                Event::Start(Tag::Link { dest_url, .. })
                    if !Url::parse(&dest_url).is_ok_and(|url| links.contains(url.as_str())) =>
                {
                    vec![range.start]
                }
                Event::Html(_) | Event::InlineHtml(_) => {
                    markdown[range.clone()].match_indices('<').map(|(at, _)| range.start + at).collect()
                }
                _ => Vec::new(),
            })
            .collect();
        if starts.is_empty() {
            return markdown;
        }
        starts.sort_unstable();
        starts.dedup();
        for start in starts.into_iter().rev() {
            let is_bracket = markdown.as_bytes()[start] == b'[';
            markdown.replace_range(start..=start, if is_bracket { "&#91;" } else { "&lt;" });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exported_answer_loads_nothing_and_keeps_its_code() {
        let answer = "![a](http://x/?1) <img src=http://x/?2> `<b>`\n\n<div>![b](http://x/?3)</div>";
        let exported = "!&#91;a](http://x/?1) &lt;img src=http://x/?2> `<b>`\n\n&lt;div>!&#91;b](http://x/?3)&lt;/div>";
        assert_eq!(without_embeds(answer, &HashSet::new()), exported);
    }

    #[test]
    fn only_an_address_that_was_seen_stays_behind_the_words_of_a_link() {
        let exported = without_embeds("[a](http://seen/) [b](http://x/?4417)", &["http://seen/".into()].into());
        assert_eq!(exported, "[a](http://seen/) &#91;b](http://x/?4417)");
    }

    #[test]
    fn a_users_words_stay_text() {
        assert_eq!(as_text("# a <b> *c*"), r"\# a \<b\> \*c\*");
        assert_eq!(as_text("1. one-two."), r"1\. one-two.");
    }
}
