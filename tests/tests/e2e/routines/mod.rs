//! Routines and watches, in real browsers.

mod replaying;
mod sidebar;
mod watching;

use std::sync::{Arc, Mutex};

use anyhow::Result;
use axum::response::Html;
use gannet_tests::{Answer, Model, Request, Site};
use serde_json::json;

use crate::interface::click;

pub const REQUEST: &str = "Give Ann Lee a discount of 15";

/// A list of customers, each with a form. A test may change it between runs.
pub struct Ledger {
    pub site: Site,
    look: Arc<Mutex<Look>>,
}

#[derive(Clone)]
pub struct Look {
    pub customers: Vec<&'static str>,
    pub button: &'static str,
    /// What the page says once a discount is sent.
    pub receipt: &'static str,
    pub has_banner: bool,
}

impl Ledger {
    pub fn serve() -> Result<Self> {
        let customers = vec!["Anna Leeds", "Ann Lee", "Bo Öst", "Cy Dunn"];
        let look =
            Arc::new(Mutex::new(Look { customers, button: "Apply", receipt: "Discount stored", has_banner: false }));
        let now = look.clone();
        Ok(Self { site: Site::answering(move |_| Html(now.lock().unwrap().page()))?, look })
    }

    pub fn change(&self, change: impl FnOnce(&mut Look)) {
        change(&mut self.look.lock().unwrap());
    }

    /// Each as `customer=amount`.
    pub fn discounts(&self) -> Vec<String> {
        self.site.visits().iter().filter(|visit| visit.method == "POST").map(|visit| visit.text()).collect()
    }
}

impl Look {
    fn page(&self) -> String {
        let Self { customers, button, receipt, has_banner } = self;
        let banner = "<div style='position: fixed; inset: 0; background: #eee'>We use cookies.
            <button onclick='parentNode.remove()'>Reject all</button></div>";
        format!(
            r#"<meta charset=utf-8><title>Ledger</title><h1>Customers</h1><button onclick="help.showModal()">Help</button>
            <table id=list></table><p id=said role=status></p>{}
            <dialog id=help><p>Choose a row.</p><button onclick="help.close()">Close</button></dialog>
            <dialog id=form aria-label=Discount><label>Percent <input id=percent></label><button id=go>{button}</button></dialog>
            <script>
            let chosen;
            const edit = (name) => {{ chosen = name; percent.value = ''; document.getElementById('form').showModal() }};
            const row = (name) => `<tr id=r${{Math.random()}}><td>${{name}}<td>Retail<td><button onclick="edit('${{name}}')">Edit</button>`;
            fetch('/list').then(() => list.innerHTML = {}.map(row).join(''));
            go.onclick = async () => {{
                await fetch('/discount', {{method: 'POST', body: `${{chosen}}=${{percent.value}}`}});
                document.getElementById('form').close();
                said.textContent = '{receipt}';
            }};
            </script>"#,
            if *has_banner { banner } else { "" },
            json!(customers)
        )
    }
}

/// Does [`REQUEST`], after a look at the help that leads nowhere.
pub fn clerk() -> Result<Model> {
    Model::scripted(|request| match request.step() {
        0 => click(request, "button", "Help"),
        1 => click(request, "button", "Close"),
        2 => Answer::call("click", json!({"ref": edit_button(request)})),
        3 => Answer::call("type", json!({"ref": request.find_ref("textbox", "Percent"), "text": "15"})),
        4 => click(request, "button", "Apply"),
        _ => Answer::done("Ann Lee has her discount."),
    })
}

fn edit_button(request: &Request) -> Option<String> {
    let text = request.text();
    let row = text.split_once("Anna Leeds")?.1.split_once("Ann Lee")?.1;
    Some(row.split_once("\"Edit\"")?.1.split_once("[ref=")?.1.split_once(']')?.0.to_owned())
}
