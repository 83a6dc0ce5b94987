//! What counts as the main content of each kind of page.
//!
//! Each page is read twice: bare, when its markup decides, and inside a site's theme, when the model does.

use gannet_page::{
    Reading, html,
    reader::training::{Blocks, Metadata, Page, Survey},
};

use crate::{PROSE, assert_holds, read};

fn bare_and_themed(head: &str, body: &str) -> [Reading; 2] {
    let menu: String =
        ('a'..='z').map(|n| format!("<li class='item-{n} link-{n}'><a href=/{n}>Department {n}</a>")).collect();
    ["<a href=/>Department</a>", &format!("<ul>{menu}</ul>")].map(|menu| {
        read(&format!(
            "{head}<header><nav>{menu}</nav></header>{body}<footer><p>© Workshop. All rights reserved.</p></footer>"
        ))
    })
}

#[track_caller]
fn check(body: &str, has: &[&str], lacks: &[&str]) {
    for reading in bare_and_themed("", body) {
        assert_holds(&reading.content, has, lacks);
        assert_holds(&reading.content, &[], &["Department", "rights reserved"]);
    }
}

fn region<'r>(reading: &'r Reading, label: &str) -> &'r str {
    reading.boilerplate.iter().find(|region| region.label == label).map_or("", |region| &region.markdown)
}

fn paragraphs(count: usize) -> String {
    (0..count).map(|n| PROSE.replace("one season", &format!("{} seasons", n + 2))).collect()
}

#[test]
fn what_surrounds_an_article_is_labelled_and_reachable() {
    let comment = "<div class=comment><b>wren</b><p>I have been rowing on that river for years and never knew of the place.</p></div>";
    let body = format!(
        "<main><article><h1>Oars</h1>{}<div class=share><a href=/s>Share this</a></div></article>
         <section class=related><h2>Read next</h2><a href=/r>Sails and how to mend them</a></section>
         <section id=comments><h2>Comments</h2>{}</section></main>
         <aside><form class=newsletter><p>Join our list</p><input name=email></form></aside>
         <div class=cookie-bar><p>We use cookies.</p><button>OK</button></div>",
        paragraphs(4),
        comment.repeat(14)
    );
    check(&body, &["Oars", "5 seasons"], &["Share this", "Sails", "rowing", "Join", "cookies"]);
    for reading in bare_and_themed("", &body) {
        let regions = "Left out: Navigation (part 2), Sharing (part 2), Related (part 2), Comments (part 2)";
        assert_holds(&reading.part(1, 6000).unwrap(), &[regions], &["rowing"]);
        assert_holds(&reading.find("rowing", 6000), &["[Part 2 of 2: left out of the main content]", "rowing"], &[]);
    }
}

#[test]
fn a_misleading_name_hides_nothing() {
    let body = format!(
        "<div class='has-sidebar comments-open'><article><header><h1>Oars</h1></header>{}
         <p class=share-price>The share price of the yard rose to 41 crowns after the spring auction.</p>
         <section id=related-work><h2>Related work</h2><p>Earlier builders steamed their planks for a whole day.</p></section>
         <div class=menu><p>Lunch is fish soup with dark bread, served at noon in the shed.</p></div>
         <section id=comments><h2>Comments in the plans</h2><p>Pencil notes on the plans begin with two slashes, by old custom.</p></section>
         <aside class=note><p>Never sand against the grain, or the varnish will show it.</p></aside>{}</article></div>",
        paragraphs(2),
        paragraphs(1)
    );
    check(&body, &["Oars", "41 crowns", "steamed", "fish soup", "Pencil notes", "Never sand"], &[]);
}

#[test]
fn documentation_keeps_code_tables_and_short_steps() {
    let body = format!(
        "<div class=sidebar><a href=/i>Installing</a><a href=/u>Upgrading</a></div><main><h1>Options</h1>{}<p>Run:</p><pre>oar --trim</pre>
         <h2>Flags</h2><table><tr><th>Flag<th>Use<tr><td>-t<td>trim</table><p>Or not.</p>{PROSE}<p><img src=/d.png alt=Diagram></p></main>",
        paragraphs(2)
    );
    check(&body, &["Run:", "oar --trim", "## Flags", "| -t | trim |", "Or not.", "/d.png"], &["Upgrading"]);
}

#[test]
fn a_thread_keeps_every_reply_and_its_author() {
    let post = |class: &str, name: &str, text: &str| {
        format!(
            "<article class={class}><header><a class=author href=/u>{name}</a></header><div class=body>{text}</div></article>"
        )
    };
    for class in ["comment", "reply", "answer", "post"] {
        let replies = post(class, "heron", "<p>Check the fuse.</p>") + &post(class, "otter", "<p>Thanks!</p>");
        let body = format!(
            "<main><h1>Pump hums</h1>{}<div class={class}s>{replies}</div></main>",
            post("post", "wren", &paragraphs(2))
        );
        check(&body, &["wren", "heron", "Check the fuse.", "otter", "Thanks!"], &[]);
    }
}

#[test]
fn a_product_keeps_its_price_rating_and_reviews() {
    let body = format!(
        "<main><h1>Ash oar</h1><div class=rating>4.6 out of 5</div><aside class=buy><p class=price>89.00 EUR</p><button>Add to cart</button></aside>{}
         <div id=reviews><div id=comments><div class=comment><p>Light and stiff.</p></div></div></div></main>",
        paragraphs(2)
    );
    check(&body, &["Ash oar", "4.6 out of 5", "89.00 EUR", "[Button: Add to cart]", "Light and stiff."], &[]);
}

#[test]
fn other_goods_and_long_reviews_are_set_beside_a_product() {
    let goods: String =
        (1..5).map(|n| format!("<div class=tile><a href=/item/{n}>Paddle {n}</a><div>${n}.50</div></div>")).collect();
    let review =
        "<div class=review><p>I rowed with it all summer, in wind and in rain, and it shows no wear at all.</p></div>";
    let body = format!(
        "<main><h1>Ash oar</h1><p>89.00 EUR</p><button>Add to cart</button>{}<div>{goods}</div><div>{}</div></main>",
        paragraphs(2),
        review.repeat(12)
    );
    check(&body, &["Ash oar", "89.00 EUR", "3 seasons"], &["Paddle", "all summer"]);
    for reading in bare_and_themed("", &body) {
        assert_holds(region(&reading, "Related"), &["Paddle 4", "$4.50"], &[]);
        assert_holds(region(&reading, "Reviews"), &["all summer"], &[]);
    }
}

#[test]
fn a_product_with_no_price_does_not_take_anothers() {
    let goods: String =
        (1..5).map(|n| format!("<div class=tile><a href=/item/{n}>Paddle {n}</a><div>${n}.50</div></div>")).collect();
    for head in ["", r#"<script type=application/ld+json>{"@type":"Product"}</script>"#] {
        let body = format!(
            "<main><h1>Ash oar</h1><p>Sold out</p>{}<h2>Similar items</h2><a href=/all>See all</a><div>{goods}</div></main>",
            paragraphs(4)
        );
        for reading in bare_and_themed(head, &body) {
            assert_holds(&reading.content, &["Ash oar", "3 seasons"], &["Paddle", "$1.50"]);
            assert_holds(region(&reading, "Related"), &["Similar items", "$1.50"], &[]);
        }
    }
}

#[test]
fn a_label_that_is_kept_keeps_its_value_though_the_model_drops_it() {
    let theme: String = (0..40).map(|n| format!("<p class=c{n}><a href=/{n}>Menu</a>")).collect();
    let facts = "<div><h3>Wood</h3><p>Ash</div><div><h3>Weight</h3><p>2 kg</div>";
    let document = html::parse(&format!("<nav>{theme}</nav><h1>Oars</h1>{}{facts}", paragraphs(3)), None);
    let survey = Survey::of(&document);
    let (blocks, metadata) = (Blocks::of(&survey).all, Metadata::of(&document));
    let chances = blocks.iter().map(|block| f32::from(block.prose() > 0 || block.text == "Wood")).collect();
    let kept = Page::new(&survey, &blocks, &metadata).select(|_| chances);
    let is_kept = |text| blocks.iter().zip(&kept).any(|(block, kept)| *kept && block.text == text);
    assert_eq!(["Wood", "Ash", "Weight", "2 kg"].map(is_kept), [true, true, false, false]);
}

#[test]
fn an_adverts_frame_is_no_part_of_an_article() {
    let frames = "<p><iframe title=Advertisement src=/ad></iframe><p><iframe title=Tides src=/tides></iframe>";
    check(&format!("<article><h1>Oars</h1>{PROSE}{frames}{}</article>", paragraphs(2)), &["/tides"], &["/ad"]);
}

#[test]
fn answers_are_content_and_the_remarks_between_them_are_comments() {
    let head = r#"<script type=application/ld+json>{"@type":"QAPage"}</script>"#;
    let answer = |n: usize| {
        let text = PROSE.replace("one season", &format!("{n} winters"));
        format!("<div class=answer><div class=body>{text}</div><ul class=comments><li>Well put.</ul></div>")
    };
    let answers: String = (2..6).map(answer).collect();
    for reading in bare_and_themed(head, &format!("<main><h1>Pump hums</h1>{PROSE}{answers}</main>")) {
        assert_holds(&reading.content, &["one season", "2 winters", "5 winters"], &["Well put."]);
        assert_holds(region(&reading, "Comments"), &["Well put."], &[]);
    }
}

#[test]
fn a_passage_that_a_theme_repeats_is_printed_once_for_each_subject() {
    let [_, themed] = bare_and_themed("", &format!("<main><h1>Oars</h1>{PROSE}{PROSE}{}</main>", paragraphs(3)));
    assert_eq!(themed.content.matches("one season").count(), 1);
    let [_, themed] = bare_and_themed(
        "",
        &format!("<main><h1>Oars</h1>{}<h2>Ash</h2>{PROSE}<h2>Fir</h2>{PROSE}</main>", paragraphs(3)),
    );
    assert_eq!(themed.content.matches("one season").count(), 2);
}

#[test]
fn a_listing_keeps_its_cards_and_its_next_page() {
    let cards: String =
        (1..9).map(|n| format!("<div class=card><a href=/item/{n}>Oar {n}</a><div>${n}.50</div></div>")).collect();
    let body = format!(
        "<main><h1>Oars</h1><div>{cards}</div><nav><a href=?p=2>2</a> <a href=?p=2>Next ›</a></nav>{}</main>",
        paragraphs(3)
    );
    check(&body, &["[Oar 1](https://example.com/item/1)", "$1.50", "Oar 8", "$8.50", "page?p=2"], &[]);
}

#[test]
fn a_card_is_named_by_its_link_and_not_by_its_swatches() {
    let card = |n: usize| {
        let swatches = ["Natural ash", "Oiled walnut", "Painted fir"].map(|wood| format!("<button>{wood}</button>"));
        let swatches = swatches.concat();
        format!("<div class=card><a href=/item/{n}><div>Oar {n}</div><div>{swatches}</div></a><div>${n}.50</div></div>")
    };
    let cards: String = (1..9).map(card).collect();
    let [_, themed] = bare_and_themed("", &format!("<main><h1>Oars</h1><div>{cards}</div>{}</main>", paragraphs(3)));
    assert_holds(&themed.content, &["Oar 1", "$1.50", "Oar 8", "$8.50"], &["walnut"]);
    assert_holds(region(&themed, "Other"), &["walnut"], &[]);
}

#[test]
fn a_card_says_a_line_once_but_may_repeat_a_value() {
    let card = |n: usize| {
        let (line, value) = ("<p>Boats for the whole club, all summer.</p>", "<p>Unlimited</p>");
        format!(
            "<div class=plan><h2>Plan {n}</h2>{PROSE}{line}{line}<p>Oars</p>{value}<p>Trips</p>{value}{PROSE}</div>"
        )
    };
    let cards: String = (1..4).map(card).collect();
    let [_, themed] = bare_and_themed("", &format!("<main><h1>Plans</h1>{}<div>{cards}</div></main>", paragraphs(3)));
    assert_eq!(["whole club", "Unlimited"].map(|text| themed.content.matches(text).count()), [3, 6]);
}

#[test]
fn a_table_that_is_most_of_the_page_is_kept_though_it_is_all_links() {
    let row = |n: usize| format!("<tr><td><a href=/y/{n}>{n}</a><td><a href=/c/{n}>Harbour Rowing Club {n}</a>");
    let rows: String = (1900..1990).map(row).collect();
    let body = format!("<main><h1>Winners</h1>{}<table><tr><th>Year<th>Crew{rows}</table></main>", paragraphs(2));
    check(&body, &["3 seasons", "Club 1900", "Club 1989"], &[]);
}

#[test]
fn a_published_passage_among_many_controls_is_no_application() {
    let passage = paragraphs(7).replace("</p><p>", " ");
    let tools: String = (1..30).map(|n| format!("<div><label><input type=checkbox> Tool {n}</label></div>")).collect();
    let body = format!("<main><h1>Oars</h1>{passage}<div>{tools}</div></main>");
    let [_, published] = bare_and_themed("<link rel=canonical href=https://example.com/oars>", &body);
    assert_holds(&published.content, &["8 seasons"], &["Tool 12"]);
    check(&body, &["8 seasons", "Tool 12"], &[]);
}

#[test]
fn an_application_keeps_its_controls_and_its_open_dialog() {
    let body = format!(
        "<main><h1>Privacy</h1>{PROSE}<label>Name <input value=Wren></label><label><input type=checkbox> Allow cookies</label>
         <div class=share><label><input type=checkbox checked> Share my place</label></div><button>Save</button></main>
         <div role=dialog><p>Discard changes?</p><button>Discard</button></div>"
    );
    check(
        &body,
        &["[Field: Name = Wren]", "Allow cookies, off]", "Share my place, on]", "[Button: Save]", "Discard changes?"],
        &[],
    );
}

#[test]
fn metadata_comes_from_json_ld_meta_or_markup() {
    let pages = [
        r#"<script type=application/ld+json>{"@graph":[{"author":[{"name":"A. Wren"}],"datePublished":"2024-03-01"}]}</script>"#,
        "<meta name=Author content='A. Wren'><meta property=article:published_time content=2024-03-01>",
        "<article><a rel=author>A. Wren</a><time datetime=2024-03-01>Friday</time></article>",
    ];
    for page in pages {
        let markdown =
            read(&format!("<html lang=en><title>Oars: a guide | Yard</title>{page}<h1>Oars: a guide</h1>")).markdown();
        let expected = "---\ntitle: \"Oars: a guide\"\nurl: https://example.com/docs/page\nauthor: A. Wren\ndate: 2024-03-01\nlanguage: en\n---\n";
        assert!(markdown.starts_with(expected), "{markdown}");
    }
}

#[test]
fn a_page_is_a_shell_when_scripts_have_yet_to_fill_it() {
    let script = "<script src=app.js></script>";
    assert!(read(&format!("<div id=app></div>{script}")).is_shell());
    assert!(read(&format!("{}<p>Loading…</p>{script}", paragraphs(3))).is_shell());
    assert!(!read(&format!("{}{script}", paragraphs(3))).is_shell());
    assert!(read("<meta http-equiv=refresh content='0; url=/new'>").is_shell());
    assert!(!read("<p>Short, and all there is.</p>").is_shell());
}

#[test]
fn menus_alone_are_a_shell_if_there_are_scripts_and_otherwise_the_content() {
    let [_, scripted] = bare_and_themed("", "<div></div><script src=app.js></script>");
    assert!(scripted.is_shell());
    assert_holds(region(&scripted, "Navigation"), &["Department z"], &[]);
    let [_, still] = bare_and_themed("", "");
    assert_holds(&still.content, &["Department z"], &[]);
}

#[test]
fn a_page_that_lives_in_noscript_is_read_there() {
    let reading =
        read(&format!("<div id=app></div><noscript>{}</noscript><script src=app.js></script>", paragraphs(12)));
    assert_holds(&reading.content, &["13 seasons"], &[]);
    assert!(!reading.is_shell());
}
