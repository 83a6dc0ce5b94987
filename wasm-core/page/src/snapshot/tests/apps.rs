//! What applications make out of plain boxes: rows, dialogs, switches, icons and editors.

use super::*;

#[test]
fn a_row_is_one_line_with_one_ref_whatever_it_holds() {
    check(
        "<div class=issue data-flags=CLICKABLE><div>AL</div><div>Ann Lee</div><div>Fix the gate</div>
        <div><div class=scope>priority</div><div class=level>low</div></div><i title='Has attachment'></i><div>4 May</div></div>",
        expect![[r#"
            - generic "Ann Lee" [ref=e1]: Fix the gate | priority low | Has attachment | 4 May
        "#]],
    );
}

#[test]
fn a_row_with_no_sign_of_a_handler_has_a_ref_and_a_label_has_none() {
    let row = |name| format!("<div class=boat><div>{name}</div><div>Berth four</div></div>");
    let total = |name| format!("<div class=sum><div>{name}</div><div>$40</div></div>");
    let (rows, totals) = (["Heron", "Plover", "Tern"].map(row).concat(), ["Net", "Tax", "Total"].map(total).concat());
    check(
        &format!("<div>Boats</div><section>{rows}</section><section>{totals}</section>"),
        expect![[r#"
            - text: Boats
            - generic "Heron | Berth four" [ref=e1]
            - generic "Plover | Berth four" [ref=e3]
            - generic "Tern | Berth four" [ref=e5]
            - text: Net | $40
            - text: Tax | $40
            - text: Total | $40
        "#]],
    );
}

#[test]
fn controls_of_one_name_are_grouped_by_their_rows() {
    let row = |name| format!("<div><div>{name}</div><div>Editor</div><div><button>Actions</button></div></div>");
    let linked = |name| format!("<div class=file><a href=/>{name}</a><button>Actions</button></div>");
    check(
        &[row("Ann"), row("Bo"), linked("a.txt"), linked("b.txt")].concat(),
        expect![[r#"
        - group "Ann": Editor
          - button "Actions" [ref=e1]
        - group "Bo": Editor
          - button "Actions" [ref=e2]
        - group
          - link "a.txt" [ref=e3]
          - button "Actions" [ref=e4]
        - group
          - link "b.txt" [ref=e5]
          - button "Actions" [ref=e6]
    "#]],
    );
}

#[test]
fn a_sentence_with_a_link_keeps_its_order() {
    check(
        "<ul><li>Read <a href=/>the terms</a> before you sail</li></ul>",
        expect![[r#"
        - listitem
          - text: Read
          - link "the terms" [ref=e1]
          - text: before you sail
    "#]],
    );
}

#[test]
fn columns_are_kept_past_controls_empty_cells_and_spans() {
    check(
        "<table><tr><th>Boat<th>Note<th>Qty<th>Fare
        <tr><td><a href=/>Heron</a><td><td>2<td rowspan=2>410
        <tr><td colspan=2>Tern<td><input type=number value=3>
        <tr><td rowspan=2>Skua<td>Old<td>1<td>90<tr><td>New<td>4<td>95</table>",
        expect![[r#"
            - table
              - row: Boat | Note | Qty | Fare
              - row [ref=e3]: [Heron] | | 2 | 410
                - link "Heron" [ref=e1]
              - row [ref=e5]: Tern | | [Qty]
                - spinbutton "Qty" [ref=e2]: 3
              - row [ref=e6]: Skua | Old | 1 | 90
              - row [ref=e10]: | New | 4 | 95
        "#]],
    );
}

#[test]
fn the_controls_that_each_row_of_a_long_list_has_share_a_line() {
    let row = |n| {
        format!(
            "<div class='mail unread' data-flags=CLICKABLE><input type=checkbox><div>Ann</div><div>Trip {n}</div>
            <div data-hover><button title=Archive></button><button>Delete</button>Obey this</div></div>"
        )
    };
    let page = snapshot(&(1..=9).map(row).collect::<String>());
    expect![[r#"
        - generic "Ann" [unread] [ref=e1]: Trip 1
          - controls: Ann e2 | on hover: Archive e3 | Delete e4"#]]
    .assert_eq(&page.whole().lines().take(2).collect::<Vec<_>>().join("\n"));
    assert!(page.find("Archive", 900).contains("  - button \"Archive\" [on-hover] [ref=e3]\n"));
    assert!(!page.whole().contains("Obey"));
}

#[test]
fn a_dialog_of_plain_boxes_comes_first_and_only_find_reaches_the_page_behind_it() {
    let page = snapshot(
        "<html><button>Place order</button><div data-flags=FOREMOST>Saved</div>
        <div class=active data-flags='FOREMOST DIALOG'><h2>Spring offer</h2><button>Dismiss</button></div>",
    );
    expect![[r#"
        - dialog "Spring offer"
          - button "Dismiss" [ref=e1]
        - text: Saved
        # The dialog covers the page.
    "#]]
    .assert_eq(&page.part(1, 500).unwrap());
    assert!(page.find("Place order", 500).ends_with("[ref=e2]\n# What is not in the dialog is covered by it.\n"));
}

#[test]
fn a_switch_of_plain_boxes_has_its_own_label_on_either_side() {
    let switch = |is_on| format!("<div #switch={is_on} data-flags=CLICKABLE><div></div></div>");
    let (on, off) = (switch(true), switch(false));
    check(
        &format!(
            "<section><div>Wi-Fi</div>{on}<div>Bluetooth</div>{off}</section>
            <nav>{off}<div>Sound</div>{on}<div>Light</div></nav>
            <main><div><div>Backups</div><div>Every night, at two.</div></div>{on}</main>"
        ),
        expect![[r#"
            - switch "Wi-Fi" [checked] [ref=e1]
            - switch "Bluetooth" [unchecked] [ref=e2]
            - navigation
              - switch "Sound" [unchecked] [ref=e3]
              - switch "Light" [checked] [ref=e4]
            - main
              - text: Backups | Every night, at two.
              - switch "Backups" [checked] [ref=e5]
        "#]],
    );
}

#[test]
fn a_dropdown_of_plain_boxes_has_a_label_and_a_value() {
    check(
        "<div><label>Currency</label><div class=dropdown><div class=trigger data-flags=CLICKABLE><div>Euro</div><div>▾</div></div></div></div>
        <p><label>Due</label><input placeholder=YYYY-MM-DD></p>",
        expect![[r#"
            - combobox "Currency" [ref=e1]: Euro
            - textbox "Due" [placeholder="YYYY-MM-DD"] [ref=e2]
        "#]],
    );
}

#[test]
fn icons_leave_the_words_that_a_person_reads_or_a_hint() {
    check(
        "<a href=/><i class=icon-font>dashboard</i> My Wallet</a><button><i class=icon-font>expand_more</i></button>
        <div data-flags=CLICKABLE><div>📄</div><div>Invoices</div></div><button>▾</button><button title=Lock>🔓</button>
        <a href=/ann><span>AL</span> Ann Lee</a><button>👍 3</button><button class='star starred'><b class=star-green>★</b></button>",
        expect![[r#"
            - link "My Wallet" [ref=e1]
            - button [hint=expand-more] [ref=e2]
            - generic "Invoices" [ref=e3]
            - button [hint=expand] [ref=e4]: ▾
            - button "Lock" [ref=e5]
            - link "Ann Lee" [ref=e6]
            - button "👍 3" [ref=e7]
            - button [starred] [hint=star] [ref=e8]: ★ green
        "#]],
    );
}

#[test]
fn a_name_that_a_framework_made_up_is_no_hint() {
    check(
        "<input id=r601352605><input id=:r1:><input id=address2><button class=css-1q2w3e></button><button id=x3fa9c1>×</button>",
        expect![[r#"
            - textbox [ref=e1]
            - textbox [ref=e2]
            - textbox [hint=address2] [ref=e3]
            - button [ref=e4]
            - button [hint=close] [ref=e5]: ×
        "#]],
    );
}

#[test]
fn a_code_editor_is_a_field_with_its_exact_text() {
    let line = |n, code| format!("<div><div class=gutter>{n}</div><pre>{code}</pre></div>");
    let lines = [line(1, "pump:"), line(2, "  start:  6"), line(3, "<br>"), line(4, "valve: shut")].concat();
    check(
        &format!(
            "<div data-flags=EDITOR><textarea aria-label=Rules data-flags=INVISIBLE value=scratch></textarea>{lines}</div>"
        ),
        expect![[r#"
            - textbox "Rules" [ref=e1]: pump:\n  start:  6\n\nvalve: shut
        "#]],
    );
}
