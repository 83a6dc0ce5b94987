//! Long pages: parts, the outline and `find`.

use gannet_page::{Reading, reader::NoSuchPart, tokens};
use proptest::prelude::*;

use crate::{PROSE, assert_holds, limits::seeded, read};

fn manual() -> Reading {
    let section = |n| format!("<h2>Chapter {n}</h2>{}<p>Keyword{n}x</p>", PROSE.repeat(20));
    read(&format!("<title>Manual</title><h1>Manual</h1>{}", (1..=30).map(section).collect::<String>()))
}

#[test]
fn parts_start_at_sections_and_the_outline_says_which() {
    let reading = manual();
    let parts = reading.parts(6000);
    let first = reading.part(1, 6000).unwrap();
    assert!(parts.all().len() > 3 && parts.all().iter().all(|part| part.markdown.starts_with('#')));
    for entry in parts.outline() {
        assert_holds(&first, &[&format!("- {} (part {})", entry.title, entry.part)], &[]);
        assert_holds(&reading.part(entry.part, 6000).unwrap(), &[&format!("# {}\n", entry.title)], &[]);
    }
}

#[test]
fn a_part_that_does_not_exist_names_those_that_do() {
    let reading = read(PROSE);
    assert_eq!(reading.part(0, 6000), Err(NoSuchPart { asked: 0, count: 1 }));
    assert_eq!(reading.part(2, 6000).unwrap_err().to_string(), "there is no part 2. Ask for a part from 1 to 1");
}

#[test]
fn a_cut_table_repeats_its_header_and_cut_code_its_fence() {
    let rows: String = (0..400).map(|n| format!("<tr><td>boat {n}<td>{n}")).collect();
    let table = read(&format!("<table><tr><th>Name<th>Mass{rows}</table>"));
    let code = read(&format!("<pre class=language-sh>{}</pre>", "# not a heading\n\n".repeat(400)));
    for (reading, start, end) in [(&table, "| Name | Mass |\n| --- | --- |\n| boat", "|"), (&code, "```sh\n", "\n```")]
    {
        let parts = reading.parts(500);
        assert!(parts.all().len() > 3 && parts.outline().is_empty());
        assert!(parts.all().iter().all(|part| part.markdown.starts_with(start) && part.markdown.ends_with(end)));
    }
    assert_holds(&table.find("boat 377", 500), &["| Name | Mass |", "| boat 377 | 377 |"], &[]);
}

#[test]
fn find_names_the_part_and_the_section() {
    let reading = manual();
    let hit = &reading.parts(6000).find("KEYWORD27X")[0];
    assert_eq!(hit.section, "Chapter 27");
    assert_holds(&reading.part(hit.part, 6000).unwrap(), &["Keyword27x"], &[]);
    assert_holds(&reading.find("keyword27x", 6000), &[&format!("[Part {} of", hit.part)], &["Keyword26x"]);
    assert_holds(&reading.find("zeppelin", 6000), &["Nothing on the page matches"], &[]);
}

#[test]
fn a_stored_reading_may_lack_fields_or_have_new_ones() {
    let reading: Reading = serde_json::from_str(r#"{"content": "Text", "from_the_future": 1}"#).unwrap();
    assert_eq!(reading.markdown(), "Text\n");
}

/// HTML in which each `@` becomes a word of its own.
fn fragment() -> impl Strategy<Value = String> {
    let shapes = [
        ("<h2>", "@ ", "</h2>"),
        ("<p>", "@ and so on. ", "</p>"),
        ("<p>", "河面结冰。@ ", "</p>"),
        ("<ul>", "<li>@<ol><li>@</ol>", "</ul>"),
        ("<blockquote><pre>", "  @\n\n", "</pre></blockquote>"),
        ("<table><tr><th>a<th>b", "<tr><td>@<td>@", "</table>"),
        ("<nav>", "<p><a href=/>@</a>", "</nav>"),
    ];
    (prop::sample::select(shapes.to_vec()), prop_oneof![1..4_usize, 1..150_usize])
        .prop_map(|((open, inner, close), count)| format!("{open}{}{close}", inner.repeat(count)))
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_parts_fit_their_budget_and_hold_everything_once(
        fragments in prop::collection::vec(fragment(), 1..16),
        budget in 300..2000_usize,
    ) {
        let template = fragments.concat();
        let html: String = template.split_inclusive('@').enumerate().map(|(n, text)| text.replace('@', &format!("w{n}w"))).collect();
        let reading = read(&html);
        let all: Vec<_> = reading.parts(budget).all().iter().map(|part| part.markdown.clone()).collect();
        let mut found: Vec<usize> = all.iter().flat_map(|part| part.split('w')).filter_map(|n| n.parse().ok()).collect();
        found.sort_unstable();
        prop_assert_eq!(found, (0..template.matches('@').count()).collect::<Vec<_>>());
        for number in [1, 2, all.len() / 2, all.len()] {
            prop_assert!(reading.part(number, budget).map_or(0, |part| tokens::estimate(&part)) <= budget);
        }
        prop_assert!(tokens::estimate(&reading.find("so on", budget)) <= budget);
    }
}
