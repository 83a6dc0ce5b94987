//! The reader, through its public interface.

mod captions;
mod cases;
mod content;
mod limits;
mod markdown;
mod parts;
mod records;
mod sources;
mod style;

use gannet_page::{Reading, html};

fn read(html: &str) -> Reading {
    Reading::of(&html::parse(html, "https://example.com/docs/page".parse().ok()))
}

/// A paragraph long enough to count as prose.
const PROSE: &str = "<p>These notes were gathered over one season at a small workshop by the river, where the tools \
                     are shared, the benches are old, and every measurement gets written down twice.</p>";

#[track_caller]
fn assert_holds(text: &str, has: &[&str], lacks: &[&str]) {
    for wanted in has {
        assert!(text.contains(wanted), "{wanted:?} is missing from:\n{text}");
    }
    for unwanted in lacks {
        assert!(!text.contains(unwanted), "{unwanted:?} is present in:\n{text}");
    }
}
