//! One way to work a tab, the popup or the sidebar, in either browser.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use base64::{Engine, prelude::BASE64_STANDARD};
use fantoccini::elements::Element;
use serde_json::{Value, json};

use super::{Browser, Place, firefox};
use crate::{Key, eventually};

const CONTROLS: &str = "a, button, input, select, textarea, summary, [role], [contenteditable]";
/// The key under which WebDriver gives an element's id.
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

/// A `target` is a CSS selector, or `name=Send` for the control with that text, label or
/// placeholder. It means the first visible match, and is waited for. Input is trusted input.
pub struct View<'a> {
    browser: &'a Browser,
    place: Place,
}

impl<'a> View<'a> {
    pub(super) fn new(browser: &'a Browser, place: Place) -> Self {
        Self { browser, place }
    }

    /// Runs the body of an async function, and gives what that returns.
    pub async fn run(&self, body: &str) -> Result<Value> {
        let script = format!("return (async () => {{ {body}\n}})();");
        let session = &self.browser.session;
        match self.place {
            Place::FirefoxPanel(panel) => firefox::execute(session, panel, &script).await,
            _ => Ok(session.enter(&self.place).await?.execute(&script, Vec::new()).await?),
        }
    }

    /// Waits until a JavaScript expression is truthy, and gives its value.
    pub async fn until(&self, expression: &str) -> Result<Value> {
        let body = format!("return ({expression}) || null");
        self.wait(expression, async || Ok(Some(self.run(&body).await?).filter(|value| !value.is_null()))).await
    }

    /// Waits until the page shows these words anywhere.
    pub async fn shows(&self, words: &str) -> Result<()> {
        self.until(&format!("document.body.innerText.includes({})", json!(words))).await.map(drop)
    }

    /// What the target shows, or holds if it is a field.
    pub async fn text(&self, target: &str) -> Result<String> {
        let body = format!(
            "const found = {}; return found?.matches('input, textarea, select') ? found.value : found?.innerText",
            find(target)
        );
        self.wait(target, async || Ok(self.run(&body).await?.as_str().map(Into::into))).await
    }

    /// Whether the target is there now.
    pub async fn has(&self, target: &str) -> Result<bool> {
        Ok(self.run(&format!("return !!{}", find(target))).await? == true)
    }

    pub async fn click(&self, target: &str) -> Result<()> {
        self.with_enabled(target, async |element| match self.place {
            Place::FirefoxPanel(panel) => firefox::click(&self.browser.session, panel, element).await,
            _ => Ok(self.element(&element)?.click().await?),
        })
        .await
    }

    /// Types after what the field holds. `text` may include a [`Key`].
    pub async fn type_in(&self, target: &str, text: &str) -> Result<()> {
        self.with_enabled(target, async |element| self.send_keys(element, text).await).await
    }

    /// Types over what the field holds.
    pub async fn fill(&self, target: &str, text: &str) -> Result<()> {
        self.type_in(target, &format!("{}a", Key::Control)).await?;
        self.press(format!("{}{text}", Key::Backspace)).await
    }

    /// Chooses the option of a `<select>` that has this text or value.
    pub async fn select(&self, target: &str, option: &str) -> Result<()> {
        let (select, option) = (find(target), json!(option));
        let choose = format!(
            "((select, option = [...select.options].find((one) => [one.text, one.value].includes({option}))) => {{
                option.selected = true;
                return ['input', 'change'].map((kind) => select.dispatchEvent(new Event(kind, {{bubbles: true}})));
            }})({select})"
        );
        self.until(&choose).await.map(drop)
    }

    /// Does for a file input, which may be hidden, what choosing a file in the browser's dialog does.
    pub async fn choose_file(&self, selector: &str, name: &str, text: &str) -> Result<()> {
        let (selector, name, text) = (json!(selector), json!(name), json!(text));
        self.until(&format!("!!document.querySelector({selector})")).await?;
        let choose = format!(
            "const chosen = new DataTransfer();
            chosen.items.add(new File([{text}], {name}));
            Object.assign(document.querySelector({selector}), {{files: chosen.files}})
                .dispatchEvent(new Event('change', {{bubbles: true}}));"
        );
        self.run(&choose).await.map(drop)
    }

    /// Presses keys wherever the focus is.
    pub async fn press(&self, keys: impl ToString) -> Result<()> {
        self.send_keys(self.run("return document.activeElement").await?, &keys.to_string()).await
    }

    /// Writes a PNG.
    pub async fn screenshot(&self, file: impl AsRef<Path>) -> Result<()> {
        let session = &self.browser.session;
        let png = match self.place {
            Place::FirefoxPanel(panel) => {
                BASE64_STANDARD.decode(firefox::screenshot(session, panel).await?.as_str().context("no picture")?)?
            }
            _ => session.enter(&self.place).await?.screenshot().await?,
        };
        fs::create_dir_all(file.as_ref().parent().context("no folder")?)?;
        Ok(fs::write(file, png)?)
    }

    async fn send_keys(&self, element: Value, keys: &str) -> Result<()> {
        match self.place {
            Place::FirefoxPanel(panel) => firefox::send_keys(&self.browser.session, panel, element, keys).await,
            _ => Ok(self.element(&element)?.send_keys(keys).await?),
        }
    }

    /// Tries again while the element is replaced or covered.
    async fn with_enabled(&self, target: &str, act: impl AsyncFn(Value) -> Result<()>) -> Result<()> {
        let body = format!("const found = {}; return found?.matches(':disabled') ? null : found", find(target));
        self.wait(target, async || {
            let element = self.run(&body).await?;
            if element.is_null() {
                return Ok(None);
            }
            match act(element).await {
                // An action that closes the popup takes the driver's answer with it.
                Err(_) if self.run("").await.is_err() => Ok(Some(())),
                outcome => outcome.map(Some),
            }
        })
        .await
    }

    fn element(&self, reference: &Value) -> Result<Element> {
        let id = reference[ELEMENT].as_str().context("not an element")?.to_owned();
        Ok(Element::from_element_id(self.browser.session.client.clone(), id.into()))
    }

    /// A failure says what the page showed instead.
    async fn wait<T>(&self, what: &str, probe: impl AsyncFnMut() -> Result<Option<T>>) -> Result<T> {
        match eventually(what, probe).await {
            Ok(found) => Ok(found),
            Err(error) => {
                let shown = self.run("return document.body.innerText.slice(-3000)").await.unwrap_or_default();
                anyhow::bail!("{error:#}\nThe page shows:\n{}", shown.as_str().unwrap_or("nothing"))
            }
        }
    }
}

/// An expression for the element, or `undefined`.
fn find(target: &str) -> String {
    let visible = |selector: &str| {
        format!("[...document.querySelectorAll({})].filter((one) => one.checkVisibility())", json!(selector))
    };
    let Some(name) = target.strip_prefix("name=") else { return format!("{}[0]", visible(target)) };
    // A container has the text of its only control, so of nested matches the innermost counts.
    format!(
        "{}.filter((one) => [one.ariaLabel, one.innerText, one.placeholder, one.title, one.labels?.[0]?.innerText]
            .some((words) => [words, words?.split('\\n')[0]].some((line) => line?.trim() === {})))
            .find((one, index, all) => !one.contains(all[index + 1] ?? null))",
        visible(CONTROLS),
        json!(name),
    )
}
