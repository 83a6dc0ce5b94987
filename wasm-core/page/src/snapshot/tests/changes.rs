//! What a reader is told of a page that it has been shown before.

use std::rc::Rc;

use super::*;

/// What is told of the last of these pages, each of which is drawn from nothing.
fn news(pages: &[&str]) -> String {
    let (mut refs, mut recollection) = (Refs::default(), Recollection::default());
    let show = |(page, drawing): (&&str, u32)| {
        recollection.show_news(&Rc::new(drawn(page, drawing, &mut refs)), SNAPSHOT_TOKENS)
    };
    pages.iter().zip(0..).map(show).collect::<Vec<_>>().pop().unwrap()
}

fn many(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(line).collect()
}

#[test]
fn changes_are_what_is_new_changed_or_gone() {
    let before = "<h1>Jobs</h1><input type=checkbox data-n=1 title=Milk><p>2 left.</p><button data-n=2>Undo</button>";
    let after = "<h1>Jobs</h1><input type=checkbox data-n=1 title=Milk checked><p>1 left.</p>";
    expect![[r##"
        # New or changed:
        - checkbox "Milk" [checked] [ref=e1]
        - text: 1 left.
        # Gone:
        - text: 2 left.
        - button "Undo"
    "##]]
    .assert_eq(&news(&[before, after]));
}

#[test]
fn a_line_that_moves_is_a_change() {
    let list = |order: [u32; 3]| order.map(|n| format!("<button data-n={n}>Job {n}</button>")).concat();
    expect![[r##"
        # New or changed:
        # After Job 3:
        - button "Job 1" [ref=e1]
    "##]]
    .assert_eq(&news(&[&list([1, 2, 3]), &list([2, 3, 1])]));
}

#[test]
fn scrolling_shows_what_came_on_screen() {
    let page = |top, first, second| format!("<html #scroll='0 0 {top} 800'><p {first}>One.</p><p {second}>Two.</p>");
    let (before, after) = (page(0, "", "data-place"), page(400, "data-place=ABOVE", ""));
    expect![[r#"
        # Now on screen:
        - text: Two.
        # The page is scrolled 50%.
    "#]]
    .assert_eq(&news(&[&before, &after]));
    assert_ne!(snapshot(&before).fingerprint(), snapshot(&after).fingerprint());
}

#[test]
fn scrolling_does_not_repeat_much_that_was_told() {
    let page =
        |top, place| format!("<html #scroll='0 0 {top} 800'>{}", many(20, |n| format!("<p {place}>Line {n}.</p>")));
    expect![[r#"
        # Now on screen, with 18 lines between these that were shown before:
        - text: Line 1.
        - text: Line 20.
        # The page is scrolled 50%.
    "#]]
    .assert_eq(&news(&[&page(0, "data-place"), &page(400, "")]));
}

#[test]
fn ticking_a_box_in_an_app_that_redraws_everything_is_a_few_lines() {
    let page = |ticked: usize| {
        let tools = many(if ticked > 0 { 8 } else { 0 }, |n| format!("<button>Tool {n}</button>"));
        let row = |n| {
            let state = if n == ticked { "checked" } else { "" };
            format!(
                "<div class=mail data-flags=CLICKABLE><input type=checkbox {state}><div>Ann</div><div>Trip {n}</div><button>Open</button></div>"
            )
        };
        format!("<main><h1>Mail</h1>{tools}<div>{}</div></main>", many(50, row))
    };
    expect![[r##"
        # New or changed:
        - controls: Tool 1 e253 | Tool 2 e254 | Tool 3 e255 | Tool 4 e256 | Tool 5 e257 | Tool 6 e258 | Tool 7 e259 | Tool 8 e260
        - generic "Ann" [ref=e49]: Trip 17
          - checkbox [checked] [ref=e50]
    "##]].assert_eq(&news(&[&page(0), &page(17)]));
}

#[test]
fn a_page_that_has_mostly_changed_is_laid_out_without_the_part_that_has_not() {
    let page = |word: &str| {
        let menu = many(9, |n| format!("<a href=/{n}>Folder {n}</a>"));
        format!(
            "<nav>{menu}</nav><main>{}</main>",
            many(3, |n| format!("<h2>The {word} {n}</h2>{}", many(5, |m| format!("<p>A {word}, {n}.{m}.</p>"))))
        )
    };
    let told = news(&[&page("boat"), &page("train")]);
    assert!(told.starts_with("# As before: Folder 1 … Folder 9\n- main\n  - heading \"The train 1\""), "{told}");
    assert!(told.contains("A train, 3.5.") && !told.contains("boat"), "{told}");
}

#[test]
fn what_is_as_before_spans_no_row_that_has_gone() {
    let page = |topic: &str, gone: usize| {
        let folders = many(20, |n| if n == gone { String::new() } else { format!("<a href=/{n}>Folder {n}</a><hr>") });
        format!("{folders}<main>{}</main>", many(15, |n| format!("<h2>The {topic} {n}</h2><p>A {topic}, {n}.5.</p>")))
    };
    let told = news(&[&page("boat", 0), &page("train", 10)]);
    let expected =
        "# As before: Folder 1 … Folder 9\n- link \"Folder 11\" [ref=e11]\n# As before: Folder 12 … Folder 20\n";
    assert!(told.starts_with(expected), "{told}");
}

#[test]
fn after_a_dialog_only_what_changed_behind_it_is_told() {
    let page =
        |count: usize, dialog: &str| format!("<html>{}{dialog}", many(count, |n| format!("<button>Job {n}</button>")));
    let dialog = "<div data-flags='FOREMOST DIALOG'><h2>New job</h2><button>Add</button></div>";
    expect![[r#"
        - dialog "New job"
          - button "Add" [ref=e31]
        # The dialog covers the page.
    "#]]
    .assert_eq(&news(&[&page(30, ""), &page(30, dialog)]));
    expect![[r##"
        # The dialog has closed. The page is as it was before it, but for anything below.
        # New or changed:
        # After Job 30:
        - button "Job 31" [ref=e33]
    "##]]
    .assert_eq(&news(&[&page(30, ""), &page(30, dialog), &page(31, "")]));
}

#[test]
fn a_dialog_is_new_unless_one_has_said_just_the_same() {
    let (mut refs, mut recollection) = (Refs::default(), Recollection::default());
    let dialog = |words: &str| {
        format!("<html><div data-flags='FOREMOST DIALOG'><h2>Sure?</h2><p>{words}</p><button>Yes</button>")
    };
    let pages = [
        dialog("It goes."),
        dialog("It goes."),
        "<html>".into(),
        dialog("It goes."),
        "<html>".into(),
        dialog("All go."),
    ];
    let are_new = pages.map(|page| {
        let snapshot = Rc::new(live(&page, &mut refs));
        let is_new = recollection.has_new_dialog(&snapshot);
        recollection.show_news(&snapshot, SNAPSHOT_TOKENS);
        is_new
    });
    assert_eq!(are_new, [true, false, false, false, false, true]);
}

#[test]
fn a_clock_says_nothing_new_and_a_late_error_does() {
    let mut recollection = Recollection::default();
    recollection.show_whole(&Rc::new(snapshot("<p>It is 10:41.</p><p>Saving</p>")), SNAPSHOT_TOKENS);
    assert!(!recollection.has_new_words(&snapshot("<p>It is 10:42.</p>")));
    assert!(recollection.has_new_words(&snapshot("<p>It is 10:42.</p><p>Not saved</p>")));
}

#[test]
fn the_short_end_of_a_sidebar_comes_before_the_rest_of_a_long_list() {
    let rows =
        many(400, |n| format!("<p {}>Letter number {n} of the inbox.</p>", if n > 9 { "data-place" } else { "" }));
    let page = format!("<nav #scroll='0 0 0 90'><a href=/a>Work</a><a href=/b data-place>Receipts</a></nav>{rows}");
    let told = news(&[&page]);
    assert!(told.find("Receipts").is_some_and(|at| at < told.find("Letter number 1 ").unwrap()), "{told}");
}

#[test]
fn a_form_like_one_shown_earlier_is_not_written_out_again() {
    let form = |title| {
        format!(
            "<h1 data-url=app:{title}>{title}</h1>{}",
            many(30, |n| format!("<input type=checkbox title='Label {n}'>"))
        )
    };
    let list = many(30, |n| format!("<a href=/{n}>Issue {n}</a><hr>"));
    let told = news(&[&form("Leak"), &list, &form("Crash")]);
    assert!(told.contains("Crash") && told.contains("As before") && !told.contains("Label 15"), "{told}");
}

#[test]
fn a_pane_that_comes_to_scroll_has_not_changed_its_content() {
    let page = |scroll| format!("<main {scroll}>{}</main>", many(9, |n| format!("<p>Line {n}.</p>")));
    assert!(!news(&[&page(""), &page("#scroll='0 0 0 90'")]).contains("Line"));
    assert_eq!(news(&[&page("#scroll='0 0 0 90'"), &page("")]), "");
}

#[test]
fn a_page_is_known_when_an_app_has_only_written_its_route() {
    let knows = |route: &str, title: &str, rows| {
        let page = |route, title| {
            format!("<h1 data-url='https://a.test/{route}'>{title}</h1>{}", many(rows, |n| format!("<p>Row {n}.")))
        };
        let (mut refs, mut recollection) = (Refs::default(), Recollection::default());
        recollection.show_whole(&Rc::new(drawn(&page("", "Inbox"), 0, &mut refs)), SNAPSHOT_TOKENS);
        recollection.knows(&drawn(&page(route, title), 1, &mut refs))
    };
    assert!(knows("#/inbox", "Inbox", 50));
    assert!(!knows("#/sent", "Sent", 50) && !knows("inbox", "Inbox", 50) && !knows("#/inbox", "Inbox", 9));
}
