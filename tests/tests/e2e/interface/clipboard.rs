//! What goes in and out of a chat by pasting, dropping and copying.

use anyhow::Result;
use gannet_tests::{Answer, Browser, Key, Kind, Model, Provider};

use super::{ends_with, send};

/// No driver can put a file on the clipboard or drag one in, so these events are made in the page.
const PASTE_AND_DROP: &str = "
    const holding = (file) => { const data = new DataTransfer(); data.items.add(file); return data; };
    const icon = await (await fetch('/' + chrome.runtime.getManifest().icons[16])).blob();
    const [box, options] = [document.querySelector('#box'), {bubbles: true, cancelable: true}];
    const clipboardData = holding(new File([icon], 'bird.png', {type: 'image/png'}));
    const dataTransfer = holding(new File(['Bring a raincoat.'], 'notes.txt', {type: 'text/plain'}));
    box.dispatchEvent(new ClipboardEvent('paste', {...options, clipboardData}));
    box.dispatchEvent(new DragEvent('drop', {...options, dataTransfer}));";

#[tokio::test]
async fn a_pasted_picture_and_a_dropped_file_reach_the_model_and_code_is_copied() -> Result<()> {
    let model = Model::answering([Answer::text("```sh\necho '<b>'\n```\n\nThat is all.")])?;
    let browser = Browser::start(Kind::Chromium).await?;
    browser.configure(&model.settings(Provider::Anthropic)).await?;
    let sidebar = browser.open_sidebar().await?;
    sidebar.shows("Ask about this page").await?;

    sidebar.run(PASTE_AND_DROP).await?;
    sidebar.shows("bird.png").await?;
    sidebar.shows("notes.txt").await?;
    send(&sidebar, "See these").await?;
    ends_with(&sidebar, "That is all.").await?;
    let asked = model.request(0).await?;
    assert!(asked.images().len() == 1 && asked.text().contains("Bring a raincoat."), "{}", asked.text());

    sidebar.click("figure [name=copy]").await?;
    sidebar.shows("Copied").await?;
    sidebar.type_in("#box", &format!("{}v", Key::Control)).await?;
    sidebar.until("document.querySelector('#box').value.trim() == `echo '<b>'`").await.map(drop)
}
