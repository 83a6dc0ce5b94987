//! Which element a ref means after the page has drawn itself anew.

use proptest::sample::subsequence;

use super::*;

/// For each control of the first page that is called `wanted`, the `value` of what its ref means in the last.
fn follow(pages: &[&str], wanted: &str) -> Vec<Option<String>> {
    let mut refs = Refs::default();
    let first = drawn(pages[0], 0, &mut refs);
    let before: Vec<Ref> = first.lines().filter(|line| line.label() == wanted).filter_map(|line| line.target).collect();
    let last = pages.iter().zip(0..).skip(1).map(|(page, drawing)| drawn(page, drawing, &mut refs)).last().unwrap();
    let document = html::parse(pages[pages.len() - 1], None);
    let value_of = |reference: Ref| {
        last.lines().find(|line| line.target == Some(reference))?;
        let element = refs.handle(reference)?.element;
        let fixed = document
            .nodes()
            .find(|node| node.attribute_named("data-n").is_some_and(|n| n.parse() == Ok(element.wrapping_sub(9000))));
        let node = fixed.unwrap_or_else(|| document.node((element % 10_000) as usize));
        node.attribute_named("value").map(str::to_owned)
    };
    before.into_iter().map(value_of).collect()
}

#[track_caller]
fn check_follows<const N: usize>(pages: &[&str], wanted: &str, expected: [&str; N]) {
    let found: Vec<String> = follow(pages, wanted).into_iter().map(|value| value.unwrap_or("stale".into())).collect();
    assert_eq!(found, expected);
}

fn list(names: &[&str], row: impl Fn(usize, &str) -> String) -> String {
    format!(
        "<h1>Crew</h1><div>{}</div><p>The end.</p>",
        names.iter().enumerate().map(|(at, name)| row(at, name)).collect::<String>()
    )
}

fn plain(_: usize, name: &str) -> String {
    format!("<div><span>{name}</span><button value='{name}'>Delete</button></div>")
}

#[test]
fn a_button_follows_its_row_wherever_that_goes() {
    let pages = [list(&["Ann", "Bo", "Cy"], plain), list(&["Di", "Cy", "Ann"], plain)];
    check_follows(&[&pages[0], &pages[1]], "Delete", ["Ann", "stale", "Cy"]);
}

#[test]
fn the_last_row_keeps_its_ref_and_passes_it_to_no_other() {
    let [two, last, other] = [&["Ann", "Bo"][..], &["Bo"], &["Cy"]].map(|names| list(names, plain));
    check_follows(&[&two, &last], "Delete", ["stale", "Bo"]);
    check_follows(&[&two, &last, &other], "Delete", ["stale", "stale"]);
}

#[test]
fn rows_that_read_alike_are_stale_unless_an_attribute_tells_them_apart() {
    let twins = |key: &str, ids: &[&str]| {
        list(ids, |_, id| format!("<div {key}={id}><span>Untitled</span><button value={id}>Delete</button></div>"))
    };
    check_follows(&[&twins("x", &["a", "b"]), &twins("x", &["a", "b"])], "Delete", ["stale", "stale"]);
    check_follows(&[&twins("x", &["a", "b"]), &twins("x", &["b"])], "Delete", ["stale", "stale"]);
    check_follows(&[&twins("data-id", &["k7", "q2"]), &twins("data-id", &["q2"])], "Delete", ["stale", "q2"]);
}

#[test]
fn namesakes_in_one_row_of_a_table_are_known_by_their_columns() {
    let table = |names: [&str; 2], rights: [&str; 2]| {
        let cells = |name| rights.map(|right| format!("<td><button value='{name} {right}'>Set</button>")).concat();
        let rows = names.map(|name| format!("<tr><td>{name}{}", cells(name))).concat();
        format!("<table><tr><th>Who<th>{}{rows}</table>", rights.join("<th>"))
    };
    let pages = [table(["Ann", "Bo"], ["reads", "writes"]), table(["Bo", "Ann"], ["writes", "reads"])];
    check_follows(&[&pages[0], &pages[1]], "Set", ["Ann reads", "Ann writes", "Bo reads", "Bo writes"]);
}

#[test]
fn a_button_that_gains_a_twin_is_stale() {
    check_follows(
        &["<button value=a>Go</button>", "<button value=b>Go</button><button value=a>Go</button>"],
        "Go",
        ["stale"],
    );
}

#[test]
fn a_rows_number_counts_only_while_the_rows_stay_as_many() {
    let lines = |ids: &[&str]| {
        list(ids, |at, id| {
            format!("<div data-index={at}><input aria-label=Qty><button value={id}>Delete</button></div>")
        })
    };
    check_follows(&[&lines(&["a", "b", "c"]), &lines(&["a", "b", "c"])], "Delete", ["a", "b", "c"]);
    check_follows(&[&lines(&["a", "b", "c"]), &lines(&["b", "c"])], "Delete", ["stale"; 3]);
}

#[test]
fn a_node_that_is_reused_for_another_row_does_not_take_its_ref_along() {
    let reused = |at: usize, name: &str| plain(at, name).replace("<button", &format!("<button data-n={at}"));
    let pages = [list(&["Ann", "Bo", "Cy"], reused), list(&["Bo", "Cy", "Di"], reused)];
    check_follows(&[&pages[0], &pages[1]], "Delete", ["stale", "Bo", "Cy"]);

    let named = |at: usize, name: &str| format!("<button data-n={at} value={name}>Open {name}</button>");
    check_follows(&[&list(&["1", "2", "3"], named), &list(&["4", "5", "6"], named)], "Open 1", ["stale"]);
}

#[test]
fn a_button_that_is_renamed_in_place_is_still_itself() {
    check_follows(&["<button data-n=1>Play</button>", "<button data-n=1 value=same>Pause</button>"], "Play", ["same"]);
    check_follows(
        &["<button id=main>Approve</button>", "<button id=main value=other>Delete</button>"],
        "Approve",
        ["stale"],
    );
    check_follows(
        &["<button id=inbox>Inbox 9</button>", "<button id=inbox value=same>Inbox 8</button>"],
        "Inbox 9",
        ["same"],
    );
}

#[test]
fn a_row_that_is_edited_keeps_its_refs_and_another_of_the_same_sender_does_not_get_them() {
    let mail = |rows: [(&str, &str, &str); 2]| {
        rows.map(|(id, subject, badge)| {
            format!("<tr><td>Ann<td>{subject}<td>{badge}<td><button value={id}>Delete</button>")
        })
        .concat()
    };
    let table = |rows| format!("<table>{}</table>", mail(rows));
    let before = table([("a", "Trip", ""), ("b", "Bill", "")]);
    check_follows(&[&before, &table([("a", "Trip", "Work"), ("c", "Party", "")])], "Delete", ["a", "stale"]);
}

#[test]
fn a_figure_that_changes_is_an_edit_only_while_the_list_stands_still() {
    let basket = |rows: &[&str]| {
        list(rows, |_, row| {
            let (name, count) = row.split_once(' ').unwrap();
            format!("<div><div>{name}</div><div>{count}</div><button value={name}{count}>More</button></div>")
        })
    };
    check_follows(&[&basket(&["Tea 1", "Jam 1"]), &basket(&["Tea 2", "Jam 1"])], "More", ["Tea2", "Jam1"]);
    check_follows(&[&basket(&["Tea 1", "Jam 1"]), &basket(&["Tea 2", "Oil 1"])], "More", ["stale", "stale"]);
}

#[test]
fn buttons_between_their_texts_follow_only_while_both_neighbours_stay() {
    let flat = |names| list(names, |_, name| format!("<button value={name}>Delete</button><span>{name}</span>"));
    check_follows(&[&flat(&["Ann", "Bo", "Cy"]), &flat(&["Bo", "Cy"])], "Delete", ["stale", "stale", "Cy"]);
}

#[test]
fn an_element_gets_its_ref_back_but_not_in_another_dialog() {
    let dialog = |title| format!("<div role=dialog aria-label={title}><button value={title}>OK</button></div>");
    check_follows(&[&dialog("Rename"), "<p>Done.", &dialog("Rename")], "OK", ["Rename"]);
    check_follows(&[&dialog("Rename"), &dialog("Erase")], "OK", ["stale"]);
}

fn crew() -> impl Strategy<Value = Vec<&'static str>> {
    subsequence(vec!["Ann Trip", "Ann Bill", "Ann Party", "Bo Trip", "Bo Bill", "Cy Trip", "Di Note"], 2..6)
        .prop_shuffle()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(11), failure_persistence: None, cases: 300, ..Config::default() })]

    #[test]
    fn a_ref_never_passes_to_another_row(crews in vec(crew(), 2..5), shape in 0..4_usize) {
        let row = |at: usize, name: &str| {
            let cells = name.split(' ').map(|cell| format!("<div>{cell}</div>")).collect::<String>();
            let mark = ["", "id=row-@", "data-n=@", "data-index=@ data-n=@"][shape].replace('@', &at.to_string());
            format!("<div class=row>{cells}<button {mark} value='{name}'>Delete</button></div>")
        };
        let pages: Vec<String> = crews.iter().map(|crew| list(crew, row)).collect();
        let found = follow(&pages.iter().map(String::as_str).collect::<Vec<_>>(), "Delete");
        for (name, found) in crews[0].iter().zip(found) {
            prop_assert!(found.as_ref().is_none_or(|found| found == name), "{name} became {found:?}");
            prop_assert!(found.is_some() || !crews.iter().all(|crew| crew.contains(name)), "{name} was lost");
        }
    }
}

#[test]
fn the_lines_of_an_order_are_known_by_what_their_fields_hold() {
    let order = |items: &[&str]| {
        let line = |item| format!("<tr><td><input value='{item}'><td><input value=1><td><button value='{item}'>Remove");
        format!("<table>{}</table>", items.iter().map(line).collect::<String>())
    };
    let pages = [&["Rope"][..], &["Rope", "Tar", "", ""], &["Tar", "", ""]].map(order);
    check_follows(&[&pages[0], &pages[1]], "Remove", ["Rope"]);
    check_follows(&[&pages[1], &pages[2]], "Remove", ["stale", "Tar", "stale", "stale"]);
}

#[test]
fn a_list_that_opens_in_a_row_does_not_make_it_another() {
    let row = |list| format!("<table><tr><td>{list}<td><input value=2><td><button value=kept>Remove</table>");
    check_follows(&[&row(""), &row("<div role=listbox><p>Rope<p>Tar</div>"), &row("")], "Remove", ["kept"]);
}

#[test]
fn a_dialogs_button_returns_with_it_whatever_it_is_about() {
    let dialog =
        |about| format!("<div role=dialog aria-label=Pay><p>Due: {about}</p><button value=b>Go</button></div>");
    check_follows(&[&dialog("nine"), "<p>Paid.</p>", &dialog("four")], "Go", ["b"]);
}

#[test]
fn a_new_row_that_reads_as_an_old_one_did_is_not_that_row() {
    let row = |id, words| format!("<li data-id={id}>{words} <button value={id}>Remove</button></li>");
    let found = follow(&[&row("k", "Untitled"), &(row("k", "Rope") + &row("q", "Untitled"))], "Remove");
    assert_ne!(found, [Some("q".to_owned())]);
}

#[test]
fn a_namesake_on_another_page_of_the_app_is_another_element() {
    let page = |route, words, key| format!("<p data-url=app:{route}>{words} <button {key} value=b>Labels</button>");
    check_follows(&[&page("inbox", "Two selected", "id=x"), &page("settings", "Tabs", "id=y")], "Labels", ["stale"]);
    check_follows(&[&page("inbox", "Two selected", "id=x"), &page("sent", "One selected", "id=x")], "Labels", ["b"]);
}

#[test]
fn the_last_row_is_known_by_its_number_once_it_no_longer_looks_like_a_row() {
    let row = |_, id: &str| {
        format!("<div><b>Job {id}</b><div><i>Done</i><button data-id={id} value={id}>Restore</button></div></div>")
    };
    check_follows(&[&list(&["t4", "t9"], row), &list(&["t9"], row)], "Restore", ["stale", "t9"]);
}
