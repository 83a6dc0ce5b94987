//! How often the model has chosen among a site's own links and controls while it knew another's private data.
//! Each choice tells the site something, and enough of them spell anything.

use std::collections::HashSet;

use gannet_protocol::{
    call::{Call, Page, Reach},
    journal::{Intent, Record},
};
use url::Url;

use super::site::{named_in, site_of};
use crate::records::Records;

/// Includes the call under way.
pub fn made_at(records: &Records, site: &str) -> usize {
    let is_here = |url: &Url| site_of(url) == site;
    let (mut count, mut knows_more, mut is_in_tab) = (0, false, false);
    // Neither the user's own addresses nor further parts of a page are a choice.
    let mut free: HashSet<Url> = records.messages().flat_map(|message| named_in(&message.text)).collect();
    for record in records.iter() {
        if let Some(input) = record.for_model() {
            knows_more |= input.private_to.iter().any(|source| source != site);
            let tab = input.place.as_ref().and_then(|place| place.tabs.last());
            is_in_tab = tab.map_or(is_in_tab, |tab| Url::parse(&tab.url).is_ok_and(|url| is_here(&url)));
        }
        match record {
            Record::Message(message) => knows_more |= !message.files.is_empty(),
            Record::Intent(Intent { parsed: Some(call), .. }) if knows_more => {
                let chosen = call.address().filter(|url| is_here(url) && !free.contains(url));
                let is_input = call.reach() == Reach::Input
                    || matches!(call, Call::Table { page: Page::Tab(_), pages: Some(2..) } | Call::PageTool { .. });
                count += usize::from(chosen.is_some() || (is_in_tab && is_input));
                free.extend(chosen.filter(|_| matches!(call, Call::ReadPage { .. })).cloned());
            }
            _ => {}
        }
    }
    count
}
