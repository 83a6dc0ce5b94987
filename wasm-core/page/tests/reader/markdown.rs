//! How each kind of element is printed.

use expect_test::{Expect, expect};

use crate::read;

#[track_caller]
fn check(html: &str, expected: Expect) {
    expected.assert_eq(&(read(&format!("<main>{html}</main>")).content.replace("  \n", "⏎\n") + "\n"));
}

#[test]
fn emphasis_is_marked_only_where_markdown_can() {
    check(
        "<p>A <b>bold </b>and <i>light <b>both</b></i>, un<b>believ</b>able <b>T</b>he <b>Note:</b>this <del>90</del> 75<br>next</p>",
        expect![[r#"
            A **bold** and *light **both***, unbelievable The Note:this ~~90~~ 75⏎
            next
        "#]],
    );
}

#[test]
fn text_that_looks_like_markdown_stays_text() {
    check(
        "<p># one</p><p>1. two</p><p>[Button: Pay] ![x](http://a.test/x) &lt;img src=x&gt; &lt;<i></i>b&gt; *a* `b` _c_ &amp;lt;</p>
         <h2>3. Step</h2><p>a[0] * 2, [x]<i></i>(y), snake_case, a &lt; b, C:\\dir, R&amp;D</p>
         <p>Wow!<a href=/x>link</a></p><p>```</p><p>in\u{200b}vis\u{e0041}ible</p>",
        expect![[r#"
            \# one

            1\. two

            \[Button: Pay] ![x]\(http://a.test/x) \<img src=x> \<b> \*a\* \`b\` \_c\_ \&lt;

            ## 3. Step

            a[0] * 2, [x]\(y), snake_case, a < b, C:\dir, R&D

            Wow\![link](https://example.com/x)

            \`\`\`

            invisible
        "#]],
    );
}

#[test]
fn links_are_absolute_and_lead_somewhere() {
    check(
        r##"<base href="https://cdn.example.com/a/"><h2>Title <a href="#title">¶</a></h2>
            <p><a href="b (1).html">file</a><a href="/c">next to it</a> <a href="javascript:go()">script</a> <a href="#top">top</a>
            <div><a href="/card"><img src="c.png" alt="Card"><span>New</span><h3>Name</h3><p>Words</p></a></div>
            <a href="/big.png"><img src="small.png" alt="Zoom"></a>"##,
        expect![[r#"
            ## Title

            [file](https://cdn.example.com/a/b%20%281%29.html) [next to it](https://cdn.example.com/c) script top

            ![Card](https://cdn.example.com/a/c.png) New

            ### [Name](https://cdn.example.com/card)

            Words

            [![Zoom](https://cdn.example.com/a/small.png)](https://cdn.example.com/big.png)
        "#]],
    );
}

#[test]
fn lists_nest_and_keep_their_numbers() {
    check(
        "<ol start=9><li>nine<ul><li>inner<ol><li>deep</ol></ul><li><p>ten</p><p>more</p><pre>a\n  b</pre><li value=20>twenty</ol>
         <ul><li>outer</li><ul><li>misplaced</li></ul></ul><ol reversed><li>two<li>one</ol>
         <blockquote><p>quoted</p><blockquote>twice</blockquote><ul><li>item</ul></blockquote>",
        expect![[r#"
            9. nine
               - inner
                 1. deep
            10. ten

                more

                ```
                a
                  b
                ```
            20. twenty
            - outer
              - misplaced
            2. two
            1. one

            > quoted
            >
            > > twice
            >
            > - item
        "#]],
    );
}

#[test]
fn a_term_stays_with_its_definition() {
    check(
        "<dl><dt>Weight<dd>2 kg<div><dt>Colour:<dd>Red<dd>Blue</div></dl>",
        expect![[r#"
        Weight: 2 kg

        Colour: Red

        Blue
    "#]],
    );
}

#[test]
fn merged_cells_are_repeated_and_headers_joined() {
    check(
        "<table><caption>Sales</caption><thead><tr><th rowspan=2>Shop<th colspan=2>2024<tr><th>Q1<th>Q2</thead>
         <tfoot><tr><td>All<td colspan=2>9</tfoot>
         <tr><td colspan=9999>North<tr><th rowspan=0>Quay<td>-1<td>2<tr><td hidden>x<td>3<td><input type=checkbox checked></table>",
        expect![[r#"
            Sales

            | Shop | 2024 / Q1 | 2024 / Q2 |
            | --- | --- | --- |
            | North |  |  |
            | Quay | -1 | 2 |
            | Quay | 3 | [Checkbox, on] |
            | All | 9 | 9 |
        "#]],
    );
}

#[test]
fn tables_without_headers_and_aria_grids_are_tables() {
    check(
        "<table><tr><td>Mass<td>2 kg<tr><td>Width<td>4 cm</table>
         <div role=grid><div role=rowgroup><div role=row><span role=columnheader>File</span><span role=columnheader>Size</span></div></div>
         <div role=row><div role=gridcell><a href=/a>a.txt</a></div><div role=gridcell>1 kB</div></div></div>
         <table><tr><th>Kit<th>Parts<tr><td>Oar<td><table><tr><td>blade<td>1<tr><td>shaft<td>2</table></table>
         <table role=presentation><tr><td>left<td>right<tr><td>below<td>too</table>",
        expect![[r#"
            |  |  |
            | --- | --- |
            | Mass | 2 kg |
            | Width | 4 cm |

            | File | Size |
            | --- | --- |
            | [a.txt](https://example.com/a) | 1 kB |

            | Kit | Parts |
            | --- | --- |
            | Oar | blade; 1; shaft; 2 |

            left

            right

            below

            too
        "#]],
    );
}

#[test]
fn code_loses_its_line_numbers_and_nothing_else() {
    let listings = [
        "<pre><span class=linenos>1</span>if a:\n<span class=linenos>2</span>\n<span class=linenos>3</span>  b(1)</pre>",
        "<pre><button>Copy</button><code><div>if a:</div><div></div><div>  b(1)</div></code></pre>",
        "<pre><span class=line>if a:</span>\n<span class=line></span>\n<span class=line>  b(1)</span>\n</pre>",
        "<pre><span class=line>if a:</span><span class=line></span><span class=line>  b(1)</span></pre>",
        "<pre>if a:<br><br>&nbsp;&nbsp;b(<span class=number>1</span>)</pre>",
        "<pre><ol><li>if a:<li><li>  b(1)</ol></pre>",
        "<pre><span style='user-select:none'>1 </span>if a:\n\n<span aria-hidden=true>3 </span>  b(1)</pre>",
        "<div><pre class=gutter>1\n2\n3</pre><pre>if a:\n\n  b(1)</pre></div>",
        "<table><tr><td><pre>1\n2\n3</pre><td><pre>if a:\n\n  b(1)</pre></table>",
        "<table><tr><td class=blob-num>1<td>if a:<tr><td class=blob-num>2<td><tr><td class=blob-num>3<td>  b(1)</table>",
        "<div class=code style='white-space:pre'>if a:\n\n  b(1)</div>",
    ];
    for listing in listings {
        assert_eq!(read(listing).content, "```\nif a:\n\n  b(1)\n```", "{listing}");
    }
}

#[test]
fn code_that_holds_a_fence_gets_a_longer_one() {
    check(
        "<pre><code class=language-md>```\nx\n```</code></pre><p><code>a`b</code> <kbd>*</kbd></p>",
        expect![[r#"
        ````md
        ```
        x
        ```
        ````

        `` a`b `` `*`
    "#]],
    );
}

#[test]
fn formulas_appear_once() {
    check(
        r#"<p><span class=MathJax_Preview>x2</span><span class=MathJax>x2</span><script type="math/tex">x^2</script>
           <p><mjx-container><svg></svg><mjx-assistive-mml><math><msqrt><mi>y</mi></msqrt></math></mjx-assistive-mml></mjx-container>
           <p><span class=mwe-math-element><span style="display:none"><math alttext="{\displaystyle z_1}"></math></span><img src=z.svg alt=z></span>
           <p>10<sup>-3</sup>, 2<sup>n+1</sup>, 101<sub>2</sub>, H<sub>2</sub>O, 1<sup>st</sup>, 1874<sup><a href=#n>[2]</a></sup>"#,
        expect![[r#"
            $x^2$

            $\sqrt{y}$

            $z_1$

            10^-3, 2^(n+1), 101_2, H2O, 1st, 1874[2]
        "#]],
    );
}

#[test]
fn pictures_have_their_real_addresses() {
    check(
        r#"<p><img src="data:," data-srcset="w_1,h_1/a.jpg 1x, w_2,h_2/a.jpg 2x" alt="Commas">
           <p><picture><source srcset="b.webp"><img alt="Source"></picture>
           <p><img src="spacer.gif" alt="Fallback"><noscript><img src="c.jpg" alt="Fallback"></noscript>
           <p><img src="t.gif" width=1 height=1><span role=img aria-label="4.5 out of 5">★★★★</span>
           <p><video><source src="v.mp4">Your browser is too old</video>"#,
        expect![[r#"
            ![Commas](https://example.com/docs/w_2,h_2/a.jpg)

            ![Source](https://example.com/docs/b.webp)

            ![Fallback](https://example.com/docs/c.jpg)

            4.5 out of 5

            [Video](https://example.com/docs/v.mp4)
        "#]],
    );
}

#[test]
fn controls_show_their_state_and_never_a_secret() {
    check(
        r#"<p><label for=c>City:</label><input id=c value=Tartu> <input placeholder=Search>
           <p><label><input type=checkbox checked> Night mode</label> <label><input type=radio> Small</label>
           <p><input type=checkbox id=h hidden><label for=h>Restyled</label>
           <p><span id=v>Volume</span><div role=slider aria-labelledby=v aria-valuenow=7></div>
           <p><label>Notes <textarea>two
           lines</textarea></label> <select aria-label=Size><option>S<option>M</select> <progress value=3 max=9></progress>
           <p><input type=PASSWORD value=hunter2 aria-label=Key><input autocomplete=cc-number value=4111 name=card><input type=hidden value=t>
           <p><button disabled>Save</button><button aria-label=Close>×</button><button><svg><title>Print</title></svg></button>
           <h3><button>A question</button></h3>"#,
        expect![[r#"
            [Field: City = Tartu] [Field: Search]

            [Checkbox: Night mode, on] [Radio: Small, off]

            [Checkbox: Restyled, off]

            Volume

            [Slider: Volume = 7]

            [Field: Notes = two lines] [Select: Size = S] [Progress: 3 of 9]

            [Field: Key, secret] [Field: card, secret]

            [Button: Save, disabled] [Button: Close] [Button: Print]

            ### A question
        "#]],
    );
}

#[test]
fn text_that_nobody_can_see_is_left_out() {
    let css = "<style>/* a{} */ .a, #b {display:none} .c > p {visibility:hidden} .c .shown {visibility:visible}
               .d {display:none !important} .e {display:none} .e.open {display:block} [data-off] {opacity:0}
               @media print {.f {display:none}} @media (min-width: 600px) {.g {display:none}} .f:hover {display:none}</style>";
    check(
        &format!(
            r#"{css}<p class=a>no<p id=b>no<div class=c><p>no <span class=shown>one</span></div><p class=d style="display:block">no
               <p class=e>no<p class="e open">two<p data-off>no<p class=f>three<p class=g>no<p style="DISPLAY : NONE">no
               <p style="font-size:0">no <span style="font-size:16px">four</span><p style="height:0;overflow:hidden">no
               <p style="color:#fff">no<p style="color:red;background:red">no<p style="color:transparent">no
               <p style="position:absolute;clip:rect(0,0,0,0)">no<p style="text-indent:-9999px">no<p style="transform:scale(0)">no
               <p aria-hidden=true>five</p><dialog>no</dialog><noscript>no</noscript><iframe>no</iframe>
               <p style="font-size:0.8em;opacity:.6">six<div><template shadowrootmode=open>seven</template></div>"#
        ),
        expect![[r#"
            one

            two

            three

            four

            five

            six

            seven
        "#]],
    );
}

#[test]
fn other_scripts_keep_their_spelling() {
    check(
        "<p dir=rtl>می\u{200c}خواهم <b>שלום</b></p><p><ruby>漢<rp>(</rp><rt>kan</rt><rp>)</rp></ruby><b>字</b>です</p>",
        expect![[r#"
            می‌خواهم **שלום**

            漢(kan)字です
        "#]],
    );
}

#[test]
fn a_cell_with_only_an_icon_has_its_name() {
    let table = "<table><tr><th>Plan<th>Wi-Fi<tr><td>Deck<td><svg aria-label=No></svg><tr><td>Cabin<td><i title=*Yes*></i></table>";
    assert!(read(table).content.ends_with("| Deck | No |\n| Cabin | \\*Yes\\* |"), "{}", read(table).content);
}

#[test]
fn a_price_keeps_its_cents_and_the_line_through_it() {
    check(
        "<style>.old{text-decoration:line-through}</style><p>Now $19<sup>99</sup>, was <span class=old>€1.200<sup>50</sup></span>
        <ul><li>Backups<li class=old><a href=https://a.test/>Phone</a> support</ul>",
        expect![[r#"
            Now $19.99, was ~~€1.200,50~~

            - Backups
            - ~~[Phone](https://a.test/) support~~
        "#]],
    );
}

#[test]
fn a_buttons_words_do_not_run_on_from_a_block_within_it() {
    check("<button><div>Add</div><span>to basket</span></button>", expect!["[Button: Add to basket]\n"]);
}

#[test]
fn the_logo_of_x_crosses_nothing_out() {
    check(
        "<ul><li><i class=icon-x></i>@ferry<li><i class=icon-instagram></i>ferry.pictures</ul><hr>
         <ul><li><i class=icon-check></i><i class=icon-github></i>Sync<li><i class=icon-x></i>Support</ul>",
        expect![[r#"
            - @ferry
            - ferry.pictures
            - Sync
            - ✗ Support
        "#]],
    );
}

#[test]
fn icons_and_diagrams_say_what_they_show() {
    check(
        "<table><tr><th>Plan<th>Free<th>Pro<tr><td>Backups<td class=no><td><svg><use href=/i.svg#check></use></svg>
         <tr><td>SSO<td><i class='fa fa-xmark'></i><td><svg></svg><span class=sr-only hidden>Included</span>
         <tr><td>API<td><span hidden>Hidden</span><td><svg class='mx-2 lucide-check'></svg>
         <tr><td>Logs<td><span class=dashicons-no-alt></span><td><span class=glyphicon-ok></span>
         <tr><td>Audit<td><svg class='h-5 text-red-500'></svg><td><svg class='text-sm text-green-500'></svg>
         <tr><td>Hours<td class=order-no><span class=opening-times></span><td><a><i class=fa-times></i></a></table>
         <ul><li><i class=icon-opening-times></i>Open<li><i class=fa-cross></i>Chapel
         <li><i class=bi-check></i>Mail<li><svg class=lucide-x></svg>Phone<li><a href=/x><i class=fa-times></i>Red</a></ul>
         <svg><title>Unseen</title><defs><text>Spare</text></defs><text>Client</text>
         <g><text><tspan x=0>Web</tspan><tspan x=0>server</tspan></text></g></svg>",
        expect![[r#"
            | Plan | Free | Pro |
            | --- | --- | --- |
            | Backups | ✗ | ✓ |
            | SSO | ✗ | Included |
            | API |  | ✓ |
            | Logs | ✗ | ✓ |
            | Audit | red icon | green icon |
            | Hours |  |  |

            - Open
            - Chapel
            - Mail
            - ✗ Phone
            - [Red](https://example.com/x)

            Client · Web server
        "#]],
    );
}

#[test]
fn a_word_or_a_sum_is_whole_though_boxes_part_it() {
    check(
        "<p><span style=display:block>T</span>he ferry costs <span>$</span><span>249<span style='display:block;visibility:hidden'>.</span></span><span>99</span>
         <p><span>$5</span><span class=percent>20</span> or $6<small class=price-cents>50</small>",
        expect![[r#"
            The ferry costs $249.99

            $5 20 or $6.50
        "#]],
    );
}

#[test]
fn a_groups_heading_is_not_the_tables() {
    check(
        "<table><tr><th>Team<th>Points<tr><th colspan=2>A<tr><td>Spain<td>9<tr><th colspan=2>B<tr><td>Chile<td>3</table>",
        expect![[r#"
            | Team | Points |
            | --- | --- |
            | A |  |
            | Spain | 9 |
            | B |  |
            | Chile | 3 |
        "#]],
    );
}

#[test]
fn a_frame_that_was_not_loaded_is_linked() {
    check(
        "<p>Times</p><iframe src=about:blank data-src=times.html></iframe><iframe src=/count width=1></iframe>",
        expect![[r#"
        Times

        [Embedded](https://example.com/docs/times.html)
    "#]],
    );
}
