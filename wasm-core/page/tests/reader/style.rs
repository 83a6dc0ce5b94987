//! What a page's own CSS shows and hides.

use gannet_page::{Reading, html};

use crate::{assert_holds, read};

/// Every "shown" in `body` must be read, and no "gone".
#[track_caller]
fn check(css: &str, body: &str) {
    let content = read(&format!("<style>{css}</style>{body}")).content;
    let counts = [content.matches("shown").count(), content.matches("gone").count()];
    assert_eq!(counts, [body.matches("shown").count(), 0], "{css:.300}\n{content:.300}");
}

#[track_caller]
fn check_conditions(rule: &str, holding: &[&str], failing: &[&str]) {
    for (conditions, body) in [(holding, "<p class=a>gone"), (failing, "<p class=a>shown")] {
        conditions.iter().for_each(|condition| check(&format!("{rule} {condition}{{.a{{display:none}}}}"), body));
    }
}

#[test]
fn escaped_names_match() {
    let css = r".hidden{display:none}@media(min-width:768px){.md\:block,.\32xl\:w-1\/2,#a\.b{display:block}}";
    check(
        css,
        "<p class='hidden md:block'>shown<p class='hidden 2xl:w-1/2'>shown<p class=hidden id=a.b>shown<p class=hidden>gone",
    );
}

#[test]
fn an_element_is_matched_by_its_place() {
    for selector in [
        "p:first-child",
        "p:nth-child(1)",
        "p:nth-last-child(1 of [title])",
        "p:nth-last-of-type(2)",
        "p:not(:last-child)",
        "p:has(+ p)",
        "p:has(b)",
        ":root p:not(p ~ p)",
        "div > :is(h1, p):where([title^=O i], .absent)",
    ] {
        check(
            &format!("p{{display:none}}{selector}{{display:block}}"),
            "<div> <p title=one><b>shown</b></p> <p>gone</p> </div>",
        );
    }
}

#[test]
fn an_element_is_in_the_language_of_the_nearest_that_names_one() {
    check(
        "p:lang(de){display:none}",
        "<div lang=DE-at><p>gone<p lang=en>shown<p lang=deu>shown<p lang=''>shown</div><p>shown",
    );
}

#[test]
fn a_scoped_rule_holds_below_its_root() {
    check("@scope (.card, .absent) {p {display:none}}", "<div class=card><p>gone</div><p>shown");
    check("@scope (.card) to (.inner) {p {display:none}}", "<div class=card><div class=inner><p>shown");
}

#[test]
fn states_are_those_of_a_page_that_nobody_has_touched() {
    check(
        "p{display:none}:checked+p{display:block}",
        "<form><input type=radio checked><p>shown</p><input type=radio><p>gone",
    );
    check(".a:hover,.a::before,.a:after,.a:unheard-of,.b:not(:focus){display:none}", "<p class=a>shown<p class=b>gone");
}

#[test]
fn what_waits_only_for_a_script_is_shown() {
    check(
        "[hidden],[x-cloak],:not(:defined){display:none!important}",
        "<div hidden id=S:1>shown</div><p hidden=until-found>shown<p x-cloak>shown</p><my-card>shown</my-card><p hidden>gone",
    );
    check(".lazyload:not(.loaded){opacity:0}", "<p>Quay <img class=lazyload data-src=/quay.jpg alt=shown>");
}

#[test]
fn media_queries_are_judged_for_a_desktop_screen() {
    check_conditions(
        "@media",
        &[
            "(width>=48rem)",
            "(1280px <= width)",
            "(600px < width <= 1280px)",
            "ONLY Screen AND (MIN-WIDTH: 40em) and (orientation: landscape)",
            "print, (hover)",
            "not print",
            "(min-width: calc(40em + 1px)) and (max-width: calc(81rem - 2px))",
            "(min-resolution: 96dpi)",
            "not all and (max-width: 600px)",
            "not (width < 600px)",
            "(unheard-of) or ((min-width: 0) /* note */ and (pointer: fine))",
        ],
        &[
            "print",
            "(width < 48rem)",
            "(width > 1280px)",
            "(min-width: calc(80em + 1px))",
            "(min-resolution: 2dppx)",
            "(400px <= width <= 700px)",
            "screen and (max-width: 767.98px)",
            "not screen",
            "not (unheard-of)",
            "(prefers-color-scheme: dark)",
            "screen and",
            r"screen\0",
        ],
    );
    check_conditions("@container", &["card (width > 400px)", "(min-width: 20rem)"], &["not (width > 400px)"]);
}

#[test]
fn standard_features_are_supported() {
    check_conditions(
        "@supports",
        &["(display: grid)", "(--a: b) and selector(:has(a))", "(position: -webkit-sticky) or (color: rgb(0 0 0))"],
        &["not (display: grid)", "(-ms-ime-align: auto)", "(display: grid) and (not (gap: 1px))"],
    );
}

#[test]
fn layers_outrank_specificity() {
    for css in [
        "p{display:block}@layer a{#a{display:none}}",
        "@layer a,b;@layer b{p{display:block}}@layer a{#a{display:none}}",
        "@layer a{p{display:block}}@layer a.b{#a{display:none}}",
        "@layer{#a{display:none}}@layer{p{display:block}}",
        "@layer a{p{display:block!important}}#a{display:none!important}",
    ] {
        check(css, "<p id=a>shown");
        check(&css.replace("none", "x").replace("block", "none").replace(":x", ":block"), "<p id=a>gone");
    }
}

#[test]
fn nested_rules_apply() {
    check(
        ".a{display:none;@media (width>=48rem){&.wide{display:block}}}.b{p:first-child{display:none}>i{display:none}}
         .absent{p{display:none}}.c{@media screen{display:none}}",
        "<p class=a>gone<p class='a wide'>shown<div class=b><p>gone<p>shown</p><i>gone</i></div><p class=c>gone",
    );
}

#[test]
fn strings_and_comments_are_not_syntax() {
    for before in [r#".x{content:"{"}"#, ".x{content:'/*'}", "/* { */", ".x{background:url(a{b)}", "[a='{']{top:0}"] {
        check(&format!("{before}.a{{display:none}}"), "<p class=a>gone<p class=x>shown");
    }
    check(".a /* c */ .b{display:/* } */none}", "<p class=b>shown<div class=a><p class=b>gone</div>");
    check("", r#"<p style='content:";display:none;"'>shown<p style="*zoom:1;display: /* ; */ n\6f ne">gone"#);
}

#[test]
fn deep_or_long_css_fits_a_small_stack() {
    let test = || {
        for (open, close) in [("@media all{", "}"), ("@layer a{", "}"), ("p{", "}"), ("&&{", "}"), ("(", ")")] {
            let nest = format!("p{{{}top:0{}}}", open.repeat(10_000), close.repeat(10_000));
            check(&format!("{nest}.a{{display:none}}"), "<p>shown<p class=a>gone");
            check("", &format!("<p style='top:{nest}'>shown"));
        }
        for depth in [10, 150, 10_000] {
            let close = ")".repeat(depth);
            check(&format!("{}b{close}{{display:none}}", ":is(".repeat(depth)), "<p>shown");
            check(&format!("@media {}print{close}{{p{{display:none}}}}", "(".repeat(depth)), "<p>shown");
        }
        let siblings = format!("<p>shown{}", "<i></i>".repeat(600));
        check(&format!("b{0}{{top:0}}b{0}{0}{{top:0}}", "+i".repeat(500)), &siblings);
        check("p:has(b){display:none}", &format!("<p>shown{}", "<i>".repeat(1000)));
    };
    // Half of what WASM has.
    std::thread::Builder::new().stack_size(512 * 1024).spawn(test).unwrap().join().unwrap();
}

#[test]
fn matching_gives_up_on_a_costly_sheet_and_keeps_the_text() {
    let nested = (0..10).fold("b".to_owned(), |inner, _| format!(":is({inner}) ~ *"));
    for selector in [&nested, "i:not(:has(~ i ~ i) , :nth-last-child(n))", "i:nth-child(0) ~ i", "i:has(~ b)"] {
        let css = format!("{selector}{{display:none}}").repeat(50);
        let content = read(&format!("<style>{css}</style><p>{}<i>last</i>", "<i></i>".repeat(2000))).content;
        assert_holds(&content, &["last"], &[]);
    }
}

#[test]
fn nesting_does_not_multiply_rules_without_end() {
    check(&format!("{}p{{{}}}", "p,".repeat(10_000), "@media{top:0}".repeat(10_000)), "<p>shown");
}

#[test]
fn a_closed_panel_is_read_if_something_in_sight_opens_it() {
    for body in [
        "<button aria-controls=a>Q</button><p>Text<div id=a hidden>shown<p class=x>gone</div>",
        "<h3><button aria-expanded=false>Q</button></h3><div style='height:0;overflow:hidden;visibility:hidden'><p>shown",
        "<a data-bs-toggle=collapse href=#a>Q</a><div id=a class=x>shown</div>",
        "<div role=tabpanel class=x>shown</div><div class='x faq__answer'>shown</div><div class='x stab-body'>gone</div>",
        "<button aria-controls=a hidden>Q</button><div id=a hidden>gone</div>",
        "<button aria-controls=a aria-haspopup=menu>Q</button><div id=a hidden>gone</div>",
        "<button aria-controls=a>Q</button><div id=a role=dialog hidden>gone</div>",
        "<div hidden><div role=tabpanel>gone</div></div>",
        "<details><summary>Q</summary><p>shown<p class=x>gone</details>",
        "<h2>Help?</h2><div class='x alert'>gone</div><h2>Order?</h2><div class=x role=status>gone</div>",
        "<div x-show=o x-collapse.duration.1s class=x>shown</div><div x-show='tab == 2' class=x>shown</div>",
        "<div x-show=sent class=x>gone</div><div x-show=open class=x style=position:absolute>gone</div>",
        "<button>Size guide</button><button onclick=\"go('B')\">Care</button><p id=size-guide class=x>shown<p id=b class=x>shown",
        "<button>Thanks</button><p id=thanks class=x>gone<form><button>A</button><button>B</button><p id=a class=x>gone",
        "<button aria-controls=a>Q</button><div id=a popover>gone</div>",
    ] {
        check(".x{display:none}", body);
    }
}

#[test]
fn the_rest_of_a_text_is_read_if_read_more_follows() {
    check("", "<p>Cut <span hidden>shown</span><a>+ Show more</a><p hidden>gone</p><a>Read more about us</a>");
    check("", "<p hidden>gone</p><a href=/story>Read more</a><p hidden>shown</p><a href=#>Read more</a>");
    check("", "<div class=accordion_item-text hidden>shown</div>");
}

#[test]
fn an_accordion_is_known_by_its_shape() {
    let twice = |head: &str, body: &str| format!("<div class=item>{head}{body}</div>").repeat(2);
    let answer = "<div class=a><p>The answer is shown here.</div>";
    check(".a{display:none}", &format!("<div><h3>How long?</h3><i>expand_more</i></div>{answer}"));
    check(".a{max-height:0;overflow:hidden}", &twice("<div><b>How long?</b><i>+</i></div>", answer));
    check(".a{display:none}", &twice("<button>Returns</button>", answer));
    check(".a{display:none}", &twice("<div>How long?</div>", "<nav class=a><p>The answer is shown here.</nav>"));
    check("", "<input type=radio><div><p class=block>shown<p class=block hidden>shown</div>");
    for body in ["<a href=/>A menu that is gone for now</a>", "A reply that is gone for now <input>"] {
        check("", &twice("<button>More</button>", &format!("<div hidden>{body}</div>")));
    }
    check("", "<div><button>Returns</button><div hidden>This one alone is gone for good.</div></div>");
    check(".a{display:none}", &twice("<div class='row-head on'>Returns</div>", answer));
    check(".a{max-height:0;overflow:hidden}", &format!("<input type=checkbox><label>Sizes</label>{answer}"));
    check("dd{display:none}", &format!("<dl>{}</dl>", "<dt>Returns<dd>The answer is shown here.".repeat(2)));
    check(".a{display:none}", &format!("<div><h3>Size</h3><p class=a>shown</div><div><h3>Care</h3>{answer}</div>"));
    check("", &"<h3>Oak table</h3><p hidden>gone 4432</p>".repeat(2));
    check("", "<h3>Was this page helpful?</h3><p hidden>Our thanks are gone until a vote.");
    check("", "<h3>Still have questions?</h3><div class=form-success hidden>gone</div>");
}

#[test]
fn each_slide_of_a_carousel_is_read_once() {
    check(".carousel-item{display:none}", "<p class=carousel-item>shown<p class=carousel-item>shown");
    check("p{opacity:0}", "<p aria-roledescription=slide>shown<p aria-roledescription=slide>shown");
    check("", "<p class='owl-item cloned'>gone<p class=owl-item>shown<p class='a-slide slick-cloned' hidden>gone");
    check(
        "",
        "<div class=quote-slider><p class='quote on'>shown<p class=quote hidden>shown<div hidden>gone</div></div>",
    );
    check("", "<p>shown<div class='carousel slide' hidden>gone</div>");
}

#[test]
fn a_diagram_hides_its_labels_by_attributes() {
    check("", "<svg><text>shown</text><text display=none>gone</text><g opacity=0><text>gone</text></g></svg>");
    check("", "<svg><text visibility=hidden>gone</text><switch><foreignObject>shown</foreignObject><text>gone</svg>");
    check("", "<p display=none>shown");
}

#[test]
fn text_that_is_moved_or_filtered_away_is_left_out() {
    for hiding in ["transform:translateX(-200vw)", "scale:0", "filter:opacity(0)", "text-indent:100%"] {
        check(&format!(".a{{{hiding}}}"), "<p>shown<p class=a>gone");
    }
    check("", "<form><input type=checkbox><p hidden>gone</form><h2>Fares</h2><p hidden>gone");
}

#[test]
fn most_of_a_page_is_read_if_it_waits_for_its_script() {
    let page =
        |word: &str, script| format!("<p>Menu<div class=a>{}</div>{script}", format!("<b>{word}</b> ").repeat(99));
    check(".a{opacity:0}", &page("shown", "<script>start()</script>"));
    check(".a{opacity:0}", &page("gone", ""));
    check(".a{opacity:0;position:fixed}", &page("gone", "<script>start()</script>"));
}

#[test]
fn what_fades_in_is_read_and_what_is_only_transparent_is_not() {
    let css = ".a{opacity:0;transition:opacity 1s}.wow{visibility:hidden}[data-aos]{opacity:0}.b{position:absolute}";
    check(css, "<p class=a>shown<p class=wow>shown<p data-aos=fade-up>shown<p style=opacity:0>gone<p class='a b'>gone");
}

#[test]
fn a_linked_sheet_and_its_imports_apply_in_their_place() {
    let page = "<link rel=stylesheet href=../a.css><link rel=stylesheet href=p.css media=print>
        <style>.c{display:block}</style><p class=a>gone<p class=b>gone<p class=c>shown<p class=d>shown";
    let address = |path: &str| format!("https://a.test/{path}").parse().unwrap();
    let mut linked = html::Linked::new();
    for (path, css) in [
        ("a.css", "@import url(more/b.css); @import 'p.css' print; .a, .c{display:none}"),
        ("more/b.css", "@import '../a.css'; .b{display:none}"),
    ] {
        let document = html::parse_with(page, Some(address("docs/")), &linked);
        assert_eq!(html::missing_sheets(&document, &linked), [address(path)]);
        linked.insert(address(path), css.into());
    }
    linked.insert(address("docs/p.css"), ".d{display:none}".into());
    assert_eq!(Reading::of(&html::parse_with(page, Some(address("docs/")), &linked)).content, "shown\n\nshown");
}

#[test]
fn a_variable_can_hide_and_show() {
    let css = ":root{--off:none;--faint:0} p{display:var(--d,block)} .a{--d:var(--off)} .b{--d:flex} .c{--d:initial}";
    check(css, "<p>shown<p class=a>gone<p class='a b'>shown<p class=b style='--d:none'>gone");
    check(css, "<div class=a><p>gone<p class=b>shown<p class=c>shown</div><p style='opacity:var(--faint)'>gone");
    check(css, "<p style='visibility:var(--unset,var(--neither,hidden))'>gone<p style='display:var(--unset)'>shown");
    check(
        ".a{--d:none!important} p{--d:none;display:var(--d)}",
        "<p class=a style=--d:block>gone<p style=--d:block>shown",
    );
    check("p{--d:none;display:var(--d);display:block} b{--e:var(--e);display:var(--e)}", "<p>shown<p><b>shown</b>");
}

#[test]
fn a_drawer_is_left_out_until_it_has_slid_in() {
    let css = ".a{position:fixed;transform:translateX(-100%)} .b{transform:scale(0)} .in{transform:none}";
    check(css, "<p class=a>gone<p class='a in'>shown<p class='b in'>shown<p style='transform:translateY(100%)'>shown");
}

#[test]
fn a_shadow_root_shows_only_what_it_has_a_slot_for() {
    let root = "<template shadowrootmode=open><slot name=a>gone</slot> <slot name=b>shown</slot></template>";
    check("", &format!("<div>{root}<p slot=a>shown</p><p>gone</p>gone</div>"));
}
