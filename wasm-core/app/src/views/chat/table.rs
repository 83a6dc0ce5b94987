//! A list that was gathered from a page. Its cells are plain text, or a link that shows its whole address.

use gannet_markup::{csv, web_address};
use gannet_page::records::Table;
use leptos::prelude::*;

use crate::{
    files,
    state::App,
    views::{controls::button, prose::ask_before_opening},
    wording,
};

const SHOWN_ROWS: usize = 50;

pub fn table(app: App, table: &Table, may_echo: bool) -> AnyView {
    let lines = StoredValue::new(table.lines().cloned().collect::<Vec<_>>());
    let copy = move || app.notices.copy(&csv::tabbed(&lines.read_value()));
    let save = move || files::save(&app.chat.title.get_untracked(), "csv", &csv::write(&lines.read_value()));
    let count = wording::number(table.rows.len() as u64);
    let caption =
        if table.rows.len() > SHOWN_ROWS { t!("table_first_rows", SHOWN_ROWS, count) } else { t!("table_rows", count) };
    let header = table.columns.iter().map(|name| view! { <th scope="col" dir="auto">{name.clone()}</th> });
    let rows = table
        .rows
        .iter()
        .take(SHOWN_ROWS)
        .map(|row| view! { <tr>{row.iter().map(|text| cell(text, may_echo)).collect_view()}</tr> });
    view! {
        <div class="prose">
            <figure class="csv gathered">
                <figcaption>
                    <span>{caption}</span>{button("quiet", t!("copy"), copy)}{button("quiet", t!("download_csv"), save)}
                </figcaption>
                <div tabindex="0">
                    <table><thead><tr>{header.collect_view()}</tr></thead><tbody>{rows.collect_view()}</tbody></table>
                </div>
            </figure>
        </div>
    }
    .into_any()
}

fn cell(text: &str, may_echo: bool) -> AnyView {
    let text = text.to_owned();
    match web_address(&text).filter(|url| url.as_str() == text) {
        Some(_) if may_echo => {
            let ask = |event: web_sys::MouseEvent| ask_before_opening(&event_target(&event)).unwrap_or_default();
            view! { <td><button type="button" class="doubtful" value=text.clone() on:click=ask>{text.clone()}</button></td> }.into_any()
        }
        Some(_) => view! { <td><a href=text.clone() title=text.clone() target="_blank" rel="noreferrer">{text.clone()}</a></td> }.into_any(),
        None => view! { <td dir="auto" title=text.clone()>{text.clone()}</td> }.into_any(),
    }
}
