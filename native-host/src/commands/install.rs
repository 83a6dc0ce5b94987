//! `gannet install` and `gannet uninstall`.

use std::io;

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::{Common, own_path};
use crate::{
    browser::Family,
    extension,
    registration::{BRANDS, Registration},
    terminal,
};

pub fn install(common: &Common) -> Result<()> {
    let gannet = own_path()?;
    for_each_browser(common, "Registered", |registration| registration.write(&gannet).map(|()| true))?;
    if let (Ok(chrome), Ok(firefox)) =
        (extension::folder(&gannet, Family::Chromium), extension::folder(&gannet, Family::Firefox))
    {
        terminal::note(&format!(
            "\nNow add the extension to your browser, or run `gannet open`.\n  \
             Chrome: chrome://extensions, Developer mode, Load unpacked: {}\n  \
             Firefox: about:debugging, This Firefox, Load Temporary Add-on: {}",
            chrome.display(),
            firefox.join("manifest.json").display()
        ));
    }
    Ok(())
}

pub fn uninstall(common: &Common) -> Result<()> {
    for_each_browser(common, "Removed", Registration::remove)?;
    terminal::note(&format!(
        "Profiles that `gannet` made, with their chats, stay in {}.",
        crate::data_folder().display()
    ));
    Ok(())
}

/// One browser's failure does not keep the others from their turn.
fn for_each_browser(common: &Common, verb: &str, change: impl Fn(&Registration) -> io::Result<bool>) -> Result<()> {
    let (mut lines, mut changed, mut faults) = (Vec::new(), Vec::<Value>::new(), Vec::new());
    for brand in &BRANDS {
        let registration = brand.registration();
        let manifest = registration.manifest.display();
        match change(&registration) {
            Ok(false) => {}
            Ok(true) => {
                lines.push(format!("{verb} for {}: {manifest}", brand.name));
                changed.push(json!({"browser": brand.name, "manifest": manifest.to_string()}));
            }
            Err(error) => {
                faults.push(format!("{manifest} could not be changed ({error}). Check that its folder is yours"))
            }
        }
    }
    if !faults.is_empty() {
        terminal::note(&lines.join("\n"));
        bail!(faults.join("\n"));
    }
    common.print(&if lines.is_empty() { "The host was not registered.".to_owned() } else { lines.join("\n") }, &changed)
}
