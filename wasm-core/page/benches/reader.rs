//! Times the reader beside dom_smoothie, and shows how its time and memory grow with the page.
//!
//! `GANNET_TEST_DATA=DIR cargo bench -p gannet-page --features peers`

#[path = "../examples/train/corpus.rs"]
#[expect(dead_code, reason = "the benchmark needs the pages but not their true text")]
mod corpus;

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use dom_smoothie::{Config, Readability, TextMode};
use gannet_page::{Reading, html, reader::PART_TOKENS};
use peak_alloc::PeakAlloc;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

const ROUNDS: usize = 3;

fn main() {
    for name in ["articles", "wcxb"] {
        match corpus::load(name) {
            Ok(pages) => compare(name, &pages),
            Err(error) => println!("{name}: skipped: {error}"),
        }
    }
    scale();
}

fn compare(name: &str, pages: &[corpus::Saved]) {
    let peer = |html: &str, text_mode| {
        let config = Config { text_mode, ..Config::default() };
        black_box(Readability::new(html, None, Some(config)).and_then(|mut page| page.parse()).is_ok());
    };
    let mut totals = [Duration::ZERO; 3];
    for page in pages {
        let url = page.url.as_deref().and_then(|url| url.parse().ok());
        totals[0] += fastest(|| drop(black_box(Reading::of(&html::parse(&page.html, url.clone())))));
        totals[1] += fastest(|| peer(&page.html, TextMode::Markdown));
        totals[2] += fastest(|| peer(&page.html, TextMode::Raw));
    }
    let [ours, markdown, raw] = totals.map(|total| total.as_secs_f64() * 1000.0 / pages.len() as f64);
    println!(
        "{name}: Gannet {ours:.2} ms a page; dom_smoothie {markdown:.2} to Markdown (ratio {:.2}), {raw:.2} to text (ratio {:.2})",
        ours / markdown,
        ours / raw
    );
}

fn scale() {
    let prose =
        "<p>The ferry leaves the <a href=/quay>north quay</a> every hour, until the river freezes over in winter.</p>";
    let theme: String = (0..40).map(|n| format!("<a class=c{n} href=/{n}>Menu</a>")).collect();
    let shapes = [
        ("themed article", format!("<nav>{theme}</nav>"), format!("<h2>Times</h2>{prose}{prose}")),
        ("table", "<table><tr><th>a<th>b".into(), "<tr><td>North Quay<td>410".repeat(4)),
        ("huge spans", "<table><tr><th>a<th>b".into(), "<tr><td rowspan=65534 colspan=1000>a<td>b".repeat(4)),
        ("deep nesting", String::new(), "<div><ul><li><b>x".repeat(2)),
        ("one paragraph", "<p>".into(), "word <i>and</i> word ".repeat(10)),
        ("svg choices", "<svg><switch>".into(), "<text>label</text>".repeat(4)),
        ("style rules", String::new(), "<style>div .a p{display:block}</style><div class=a><p>x</div>".into()),
    ];
    println!("ten times the page costs:");
    for (name, start, unit) in shapes {
        let [small, large] = [1000, 10_000].map(|count| {
            let page = format!("{start}{}", unit.repeat(count));
            MEMORY.reset_peak_usage();
            let before = MEMORY.current_usage();
            let time = fastest(|| drop(black_box(Reading::of(&html::parse(&page, None)).part(1, PART_TOKENS))));
            (time.as_secs_f64(), (MEMORY.peak_usage() - before) as f64)
        });
        println!(
            "  {name:<15}{:>5.1} times the time ({:.0} ms), {:.1} times the memory",
            large.0 / small.0,
            large.0 * 1000.0,
            large.1 / small.1
        );
    }
}

/// The best of a few runs is the one that other programs disturbed least.
fn fastest(mut work: impl FnMut()) -> Duration {
    let timed = |_| {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    (0..ROUNDS).map(timed).min().unwrap_or_default()
}
