//! Saving, running and scheduling in the sidebar.

use anyhow::Result;
use axum::http::StatusCode;
use gannet_tests::{Browser, Kind, Model, Provider, View, eventually, in_both_browsers};

use super::{
    Ledger, REQUEST, clerk,
    watching::{Shop, kettle},
};
use crate::{
    interface::{ends_with, start_task},
    reading::picture,
};

in_both_browsers!(a_task_is_saved_and_run_for_each_row_and_on_a_schedule, a_watch_tells_of_its_price);

/// Makes all that has a schedule overdue, as a sleep would, and rings the alarm.
async fn oversleep(sidebar: &View<'_>) -> Result<()> {
    let script =
        "const done = (request) => new Promise((resolve) => request.onsuccess = () => resolve(request.result));
        const database = await done(indexedDB.open('gannet'));
        const table = database.transaction('settings', 'readwrite').objectStore('settings');
        const [key] = await done(table.getAllKeys(IDBKeyRange.bound(['library'], ['library', []])));
        await done(table.put(JSON.stringify({...JSON.parse(await done(table.get(key))), due: 1}), key));
        await chrome.alarms.create('due', {when: Date.now()});";
    sidebar.until("!!await chrome.alarms.get('due')").await?;
    sidebar.run(script).await.map(drop)
}

/// The sidebar, at its list with the task saved in it.
async fn saved<'b>(browser: &'b Browser, ledger: &Ledger, model: &Model) -> Result<View<'b>> {
    browser.configure(&model.settings(Provider::Anthropic)).await?;
    browser.open(&ledger.site.url_at("a.test", "/")).await?;
    let sidebar = browser.open_sidebar().await?;
    start_task(&sidebar, "Ledger", REQUEST).await?;
    sidebar.click("name=Save as routine").await?;
    sidebar.shows("Use a.test").await?;
    sidebar.fill(".saving input", "Discount").await?;
    picture(&sidebar, &format!("routine-saving-{}", browser.kind().name())).await?;
    sidebar.click("name=Save").await?;
    sidebar.click(".saving .note button").await?;
    Ok(sidebar)
}

async fn a_task_is_saved_and_run_for_each_row_and_on_a_schedule(kind: Kind) -> Result<()> {
    let (ledger, model, browser) = (Ledger::serve()?, clerk()?, Browser::start(kind).await?);
    let sidebar = saved(&browser, &ledger, &model).await?;
    let asked = model.requests().len();

    sidebar.click(".chats .open").await?;
    sidebar.choose_file(".drawer [type=file]", "rows.csv", "item,percent\nCy Dunn,1\nBo Öst,2").await?;
    sidebar.shows("rows.csv").await?;
    picture(&sidebar, &format!("routine-open-{}", kind.name())).await?;
    sidebar.click("name=Run for each row (2)").await?;
    ends_with(&sidebar, "Rows done: 2 of 2.").await?;
    picture(&sidebar, &format!("routine-rows-{}", kind.name())).await?;

    sidebar.click("name=Routines").await?;
    sidebar.click(".chats .open").await?;
    sidebar.click("name=Schedule").await?;
    sidebar.click(".drawer label:last-of-type [type=radio]").await?;
    picture(&sidebar, &format!("routine-schedule-{}", kind.name())).await?;
    sidebar.click(".drawer .primary").await?;
    sidebar.shows("Daily at").await?;
    oversleep(&sidebar).await?;
    eventually("the scheduled run", async || Ok((ledger.discounts().len() == 4).then_some(()))).await?;
    assert_eq!(ledger.discounts(), ["Ann Lee=15", "Cy Dunn=1", "Bo Öst=2", "Ann Lee=15"]);
    assert_eq!(model.requests().len(), asked);
    Ok(())
}

#[tokio::test]
async fn pausing_and_going_on_does_each_row_once() -> Result<()> {
    let (ledger, model, browser) = (Ledger::serve()?, clerk()?, Browser::start(Kind::Chromium).await?);
    let sidebar = saved(&browser, &ledger, &model).await?;
    sidebar.click(".chats .open").await?;
    let rows: String = (1..=6).map(|percent| format!("Cy Dunn,{percent}\n")).collect();
    sidebar.choose_file(".drawer [type=file]", "rows.csv", &format!("item,percent\n{rows}")).await?;
    sidebar.click("name=Run for each row (6)").await?;
    for row in ["Row 1 of 6", "Row 3 of 6"] {
        sidebar.shows(row).await?;
        sidebar.click("name=Pause").await?;
        sidebar.click("name=Continue").await?;
    }
    ends_with(&sidebar, "Rows done: 6 of 6.").await?;
    assert_eq!(ledger.discounts()[1..], (1..=6).map(|percent| format!("Cy Dunn={percent}")).collect::<Vec<_>>());
    Ok(())
}

async fn a_watch_tells_of_its_price(kind: Kind) -> Result<()> {
    let (shop, browser) = (Shop::serve()?, Browser::start(kind).await?);
    let sidebar = browser.open_sidebar().await?;
    sidebar.click("name=Routines").await?;
    sidebar.click("name=Watch a page").await?;
    sidebar.fill("[name=url]", &shop.site.url_at("a.test", "/")).await?;
    sidebar.fill("[name=words]", "€59.00").await?;
    sidebar.select("[name=test]", "its number is below…").await?;
    sidebar.fill("[name=limit]", "50").await?;
    picture(&sidebar, &format!("watch-form-{}", kind.name())).await?;
    sidebar.click("name=Start watching").await?;
    sidebar.shows("checked").await?;

    shop.show(StatusCode::OK, &kettle("€49.90", "In stock"));
    oversleep(&sidebar).await?;
    sidebar
        .until("Object.keys(await chrome.notifications.getAll()).length || document.querySelector('.banner.run')")
        .await?;
    sidebar.click("name=Show").await?;
    ends_with(&sidebar, "It has passed your limit: €49.90").await?;
    picture(&sidebar, &format!("watch-news-{}", kind.name())).await
}

#[tokio::test]
async fn a_corrected_file_runs_only_the_row_that_failed() -> Result<()> {
    let (ledger, model, browser) = (Ledger::serve()?, clerk()?, Browser::start(Kind::Chromium).await?);
    let sidebar = saved(&browser, &ledger, &model).await?;
    browser.configure(&Default::default()).await?;
    for (name, ending) in [("Nobody", "Rows done: 1 of 2."), ("Bo Öst", "Rows done: 2 of 2.")] {
        sidebar.click(".chats .open").await?;
        sidebar.choose_file(".drawer [type=file]", "rows.csv", &format!("item,percent\nCy Dunn,1\n{name},2")).await?;
        sidebar.click("name=Run for each row (2)").await?;
        sidebar.shows(ending).await?;
        sidebar.click("name=Routines").await?;
    }
    assert_eq!(ledger.discounts()[1..], ["Cy Dunn=1", "Bo Öst=2"]);
    Ok(())
}
