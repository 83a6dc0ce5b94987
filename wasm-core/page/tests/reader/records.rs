//! A page's list as a table.

use gannet_page::{
    html,
    records::{Gathering, Listing, Next},
};

use crate::PROSE;

fn add(gathering: &mut Gathering, page: &str, has_moved: bool) -> Next {
    let document = html::parse(page, "https://a.test/list".parse().ok());
    gathering.add(Listing::of(&document, gathering.shape()), has_moved)
}

fn lines(gathering: &Gathering) -> Vec<String> {
    let table = gathering.table().unwrap_or_default();
    table.lines().map(|row| row.join(" | ").replace("https://a.test", "")).collect()
}

#[track_caller]
fn check(page: &str, expected: &[&str]) {
    let mut gathering = Gathering::new(1);
    add(&mut gathering, page, true);
    assert_eq!(lines(&gathering), expected);
}

fn each(numbers: std::ops::RangeInclusive<u32>, record: impl Fn(u32) -> String) -> String {
    numbers.map(record).collect()
}

fn card(n: u32) -> String {
    format!(
        "<div class=card><h3><a href=/p/{n}>Kettle {n}</a></h3><span class=price>€{n}9</span><button>Buy</button></div>"
    )
}

#[test]
fn cards_are_found_across_the_rows_of_a_grid_and_beside_a_longer_menu() {
    let menu = each(1..=30, |n| format!("<li><a href=/c/{n}>Department {n}</a> <span>({n} goods)</span>"));
    let rows = format!("<div class=row>{}</div><div class=row>{}</div>", each(1..=2, card), each(3..=4, card));
    check(
        &format!("<nav><ul>{menu}</ul></nav><main>{PROSE}{rows}</main>"),
        &[
            "Title | Price | Link",
            "Kettle 1 | €19 | /p/1",
            "Kettle 2 | €29 | /p/2",
            "Kettle 3 | €39 | /p/3",
            "Kettle 4 | €49 | /p/4",
        ],
    );
}

#[test]
fn a_missing_field_leaves_its_cell_empty_and_tags_share_one() {
    check(
        "<article class='post odd'><img src=/1.png><h2>Ebb</h2><p><b>By:</b> Ann</p><a class=tag href=/a>a</a><a class=tag href=/b>b</a></article>
        <article class='post even'><h2>Flood</h2><time>May</time><p><b>By:</b> Bo</p><a class=tag href=/c>c</a><p hidden>gone</article>",
        &["Title | By | Tag | Date | Link | Picture", "Ebb | Ann | a; b |  | /a; /b | /1.png", "Flood | Bo | c | May | /c | "],
    );
}

#[test]
fn a_record_may_be_several_siblings() {
    let story = |n| {
        format!(
            "<tr class=story><td><a href=/s/{n}>Story {n}</a><tr><td><span class=score>{n} points</span><tr class=gap>"
        )
    };
    check(
        &format!("<table>{}</table>", each(1..=2, story)),
        &["Title | Score | Link", "Story 1 | 1 points | /s/1", "Story 2 | 2 points | /s/2"],
    );
}

#[test]
fn a_table_keeps_its_header_and_repeats_a_merged_cell() {
    check(
        "<table><tr><th>Day<th>Boat<th>Note<tr><td rowspan=2>Monday<td><a href=/t>Tern</a><td><tr><td>Skua<td>Fog</table>",
        &["Day | Boat | Note | Link", "Monday | Tern |  | /t", "Monday | Skua | Fog | "],
    );
}

#[test]
fn the_next_page_is_followed_on_the_same_server_only_and_its_single_record_counts() {
    let mut gathering = Gathering::new(5);
    let pager = "<a href=https://b.test/2>Next</a><span class=current>1</span> <a href=?p=2>2</a> <a href=?p=9>»</a>";
    assert_eq!(
        add(&mut gathering, &(each(1..=3, card) + pager), true),
        Next::Open("https://a.test/list?p=2".parse().unwrap())
    );
    assert_eq!(add(&mut gathering, &format!("{}<ul><li>Help<li>About</ul>", card(4)), true), Next::Stop);
    assert_eq!((lines(&gathering).len(), gathering.has_more()), (5, false));
}

#[test]
fn an_endless_page_is_scrolled_until_it_has_given_its_pages_or_ends() {
    let mut gathering = Gathering::new(2);
    assert_eq!(
        [1..=3, 1..=3, 2..=8].map(|shown| add(&mut gathering, &each(shown, card), true)),
        [Next::Scroll, Next::Scroll, Next::Stop]
    );
    assert_eq!((lines(&gathering).len(), gathering.has_more()), (7, true));

    let mut gathering = Gathering::new(9);
    assert_eq!(
        [true, false].map(|has_moved| add(&mut gathering, &each(1..=3, card), has_moved)),
        [Next::Scroll, Next::Stop]
    );
}

#[test]
fn a_button_is_pressed_while_it_brings_more() {
    let (mut gathering, press) = (Gathering::new(9), Next::Press("Load more".into()));
    let page = |last| each(1..=last, card) + "<button>Load more</button>";
    assert_eq!([2, 4, 4].map(|last| add(&mut gathering, &page(last), true)), [press.clone(), press, Next::Stop]);
}

#[test]
fn cents_and_powers_do_not_run_into_their_number_and_ticks_are_read() {
    let cells = "<td><b>$</b><b>10</b><b>99</b><td>10<sup>6</sup><td><input type=checkbox checked><td><img alt=Sold>";
    let (rows, mut gathering) = (each(1..=3, |n| format!("<tr><td>Lot {n}{cells}")), Gathering::new(1));
    add(&mut gathering, &format!("<table><tr><th>A<th>B<th>C<th>D<th>E{rows}</table>"), true);
    assert_eq!(lines(&gathering)[1], "Lot 1 | $10.99 | 10^6 | yes | Sold");
}

#[test]
fn what_is_hidden_in_a_record_is_in_no_cell() {
    let hidden = "<i style=visibility:hidden title='gone 1'></i><a style=visibility:hidden href=/gone>x</a></div>";
    let mut gathering = Gathering::new(1);
    add(&mut gathering, &each(1..=4, |n| card(n).replace("</div>", hidden)), true);
    assert!(lines(&gathering).len() == 5 && !lines(&gathering).concat().contains("gone"));
}

#[test]
fn a_merged_cell_does_not_multiply_a_page() {
    let merged = format!("<tr><td>x<td rowspan=900 colspan=100>{}", "word ".repeat(2000));
    let mut gathering = Gathering::new(1);
    add(
        &mut gathering,
        &format!("<table><tr><th>a<th>b{merged}{}", each(1..=2000, |n| format!("<tr><td>{n}<td>y"))),
        true,
    );
    assert!(lines(&gathering).concat().len() < 60 << 20);
}

#[test]
fn a_summary_stays_with_the_heading_above_it() {
    let posts = each(1..=5, |n| format!("<h3><a href=/{n}>Post {n}</a></h3><p>Summary of post {n}, at some length."));
    let mut gathering = Gathering::new(1);
    add(&mut gathering, &format!("<main>{PROSE}{posts}{PROSE}</main>"), true);
    assert_eq!(lines(&gathering)[1], "Post 1 | Summary of post 1, at some length. | /1");
}

#[test]
fn tables_with_one_header_are_one_list_whatever_stands_between() {
    let day =
        |n| format!("<h2>Day {n}</h2><table><tr><th>Time<th>Boat<tr><td>{n}:00<td>Tern<tr><td>{n}:30<td>Gull</table>");
    check(
        &each(1..=2, day),
        &[
            "Time | Boat | Group",
            "1:00 | Tern | Day 1",
            "1:30 | Gull | Day 1",
            "2:00 | Tern | Day 2",
            "2:30 | Gull | Day 2",
        ],
    );
}

#[test]
fn a_price_that_is_struck_through_is_not_the_price() {
    let card = |n, prices| format!("<div class=card><h3>Kettle {n}</h3><div>{prices}</div></div>");
    let sale = "<span style=text-decoration:line-through>$90</span><span class=red>$40</span>";
    let cards = [card(1, "<span>$10</span>"), card(2, sale), card(3, "<span>$30</span>")].concat();
    check(&cards, &["Title | Price | Old price", "Kettle 1 | $10 | ", "Kettle 2 | $40 | $90", "Kettle 3 | $30 | "]);
    let table = "<table><tr><th>Lot<th>Sum<tr><td>A<td><del>$90</del>$40<tr><td>B<td>$30</table>";
    check(table, &["Lot | Sum", "A | ~~$90~~ $40", "B | $30"]);
}

#[test]
fn a_value_goes_under_its_label_and_a_name_is_none() {
    for pair in ["<div><b>LABEL:</b> <span>VALUE</span></div>", "<dt>LABEL</dt><dd>VALUE</dd>"] {
        let card = |n: u32| {
            let facts = [("Beds", n), ("Floor", n + 10), ("Area", n + 50)].into_iter().skip(usize::from(n == 2));
            let facts = facts.map(|(label, value)| pair.replace("LABEL", label).replace("VALUE", &value.to_string()));
            format!("<div class=card><h3>Flat number {n}</h3><dl>{}</dl></div>", facts.collect::<String>())
        };
        let rows = ["Flat number 1 | 1 | 11 | 51", "Flat number 2 |  | 12 | 52", "Flat number 3 | 3 | 13 | 53"];
        check(&each(1..=3, card), &[&["Title | Beds | Floor | Area"], &rows[..]].concat());
    }
    let chat = each(1..=3, |n| format!("<p><b>Ann {n}:</b> <span>Tide {n}</span>"));
    check(&chat, &["Text | Text 2", "Ann 1: | Tide 1", "Ann 2: | Tide 2", "Ann 3: | Tide 3"]);
}

#[test]
fn a_term_keeps_all_of_its_definitions() {
    let list = "<dl><dt>Ebb<dd>Going out<dt>Flood<dd>Coming in<dd>Too much<dt>Slack<dd>Standing</dl>";
    check(list, &["Term | Text | Text 2", "Ebb | Going out | ", "Flood | Coming in | Too much", "Slack | Standing | "]);
}

#[test]
fn a_field_in_a_cell_gives_what_it_holds_unless_that_is_secret() {
    let cells = "<td><select><option>S<option selected>M</select><td>Key <input type=password value=gone>";
    let rows = each(1..=2, |n| format!("<tr><td>Lot {n}<td><input value={n}>{cells}"));
    check(
        &format!("<table><tr><th>A<th>B<th>C<th>D{rows}</table>"),
        &["A | B | C | D", "Lot 1 | 1 | M | Key", "Lot 2 | 2 | M | Key"],
    );
}

#[test]
fn equal_rows_all_count_unless_a_link_shows_them_to_be_one_thing() {
    let rows = |pages: [&[&str]; 2], onward: &str| {
        let mut gathering = Gathering::new(2);
        for cells in pages {
            let rows: String = cells.iter().map(|cell| format!("<tr><td>{cell}<td>{}", cell.len())).collect();
            add(&mut gathering, &format!("<table><tr><th>Shop<th>Sum{rows}</table>{onward}"), true);
        }
        lines(&gathering).len() - 1
    };
    let (next, more, pinned) =
        ("<a rel=next href=?p=2>Next</a>", "<button>Load more</button>", "<a href=/rules>Rules</a>");
    assert_eq!(rows([&["Tea", "Rent"], &["Rent", "Bus"]], next), 4);
    assert_eq!(rows([&[pinned, "Tea"], &[pinned, "Rent"]], next), 3);
    assert_eq!(rows([&["Tea", "Rent"], &["Tea", "Rent"]], next), 2);
    assert_eq!(rows([&["Tea", "Rent"], &["Tea", "Rent", "Rent", "Bus"]], more), 4);
}

#[test]
fn each_record_has_the_heading_of_its_group_and_not_an_adverts() {
    let group = |name, n| format!("<tr><th colspan=2>{name}<tr><td>Tern {n}<td>{n}<tr><td>Gull {n}<td>{n}");
    let table = format!("<table><tr><th>Team<th>Points{}{}</table>", group("North", 1), group("South", 2));
    let rows = ["Tern 1 | 1 | North", "Gull 1 | 1 | North", "Tern 2 | 2 | South", "Gull 2 | 2 | South"];
    check(&table, &[&["Team | Points | Group"], &rows[..]].concat());

    let header = |second: &str| {
        let mut gathering = Gathering::new(1);
        add(&mut gathering, &format!("<h2>Steel</h2>{}{second}{}", each(1..=4, card), each(5..=8, card)), true);
        lines(&gathering).swap_remove(0)
    };
    assert_eq!(header("<h2>Glass</h2>"), "Title | Group | Price | Link");
    assert_eq!(header("<aside><h2>Sign up</h2></aside>"), "Title | Price | Link");
}

#[test]
fn an_amount_goes_with_its_unit_and_a_post_stays_in_one_column() {
    let flat = |name, facts: &str| {
        let facts: String = facts.split(',').map(|fact| format!("<span class=s>{fact}</span>")).collect();
        format!("<div class=flat><h3>{name}</h3><div>{facts}</div></div>")
    };
    let flats = [flat("Loft", "2 beds,1 bath,50 m²"), flat("Studio", "2 baths,31 m²")].concat();
    check(&flats, &["Title | Text | Text 2 | Text 3", "Loft | 1 bath | 50 m² | 2 beds", "Studio | 2 baths | 31 m² | "]);
    let flats = [flat("Loft", "2 beds,1 bath"), flat("Attic", "Studio,3 baths"), flat("Barn", "2 baths")].concat();
    let rows = ["Loft | 1 bath |  | 2 beds", "Attic | 3 baths | Studio | ", "Barn | 2 baths |  | "];
    check(&flats, &[&["Title | Text | Text 2 | Text 3"], &rows[..]].concat());

    let post =
        |name, count, body| format!("<article><h3>{name}</h3><dl><dt>Posts<dd>{count}</dl><div>{body}</div></article>");
    let posts = [post("Ann", 3, "It trips."), post("Ben", 4, "<blockquote>Ann said</blockquote>The pump.")].concat();
    check(&posts, &["Title | Posts | Text | Text 2", "Ann | 3 | It trips. | ", "Ben | 4 | The pump. | Ann said"]);
}

#[test]
fn a_next_link_may_count_its_rows_or_be_an_arrow() {
    let next = |link| add(&mut Gathering::new(2), &format!("{}{link}", each(1..=3, card)), true);
    let arrow = "<a href=/2><i class='fa fa-chevron-right'></i></a>";
    for link in ["<a href=/2>Next 25 results</a>".into(), format!("<div class=pagination>{arrow}</div>")] {
        assert_eq!(next(link), Next::Open("https://a.test/2".parse().unwrap()));
    }
    assert_eq!(
        [arrow.into(), "<a href=/2>Next 3 big things to buy</a>".into()].map(next),
        [Next::Scroll, Next::Scroll]
    );
}

#[test]
fn a_saving_or_a_list_price_is_not_the_price() {
    let card =
        |name, other, price| format!("<div class=card><h3>{name}</h3>{other}<span class=price>{price}</span></div>");
    let cards = [card("Oak", "<b>Save £5</b>", "£20"), card("Ash", "", "<del>£80</del> <ins>£61</ins>")];
    let rows = ["Oak | £20 |  | Save £5", "Ash | £61 | £80 | ", "Elm | £9 |  | "];
    check(&(cards.concat() + &card("Elm", "", "£9")), &[&["Title | Price | Old price | Saving"], &rows[..]].concat());
    let cards = [card("Oak", "<b>RRP £90</b>", "£20"), card("Ash", "<b>RRP £91</b>", "£21")];
    check(&cards.concat(), &["Title | Old price | Price", "Oak | RRP £90 | £20", "Ash | RRP £91 | £21"]);
    let cards = [card("Oak", "", "£20 with delivery"), card("Ash", "", "£21 with delivery")];
    check(&cards.concat(), &["Title | Price", "Oak | £20 with delivery", "Ash | £21 with delivery"]);
}

#[test]
fn a_page_with_one_heading_has_its_group_if_another_has_two() {
    let last_row = |second: &str| {
        let mut gathering = Gathering::new(2);
        let first = format!("<h2>May</h2>{}{second}{}<a href=/2>Next</a>", each(1..=4, card), each(5..=8, card));
        add(&mut gathering, &first, true);
        add(&mut gathering, &format!("<h2>June</h2>{}", each(9..=12, card)), true);
        lines(&gathering).pop().unwrap()
    };
    assert_eq!(last_row("<h2>June</h2>"), "Kettle 12 | June | €129 | /p/12");
    assert_eq!(last_row(""), "Kettle 12 | €129 | /p/12");
}

#[test]
fn a_menu_is_no_list() {
    check(&format!("<nav><a href=/>Home</a><a href=/a>About</a><a href=/c>Contact</a></nav>{PROSE}"), &[""]);
}
