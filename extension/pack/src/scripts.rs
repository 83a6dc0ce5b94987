//! Joins the scripts that are put into pages. A browser takes one file several times faster than forty.

use std::{fs, path::Path};

use anyhow::{Context, Result};

/// `gannet_page::capture::SOURCE` is the same, for the host's browser.
const SEEING: &str =
    "elements records kinds secrets hover-rules panels layout paint modal places drawn attributes captions capture";
const ACTING: &str = "tree hooks frames successors target guard points appeared inspect hover focus mouse keyboard fields \
    editors edits sliders rows popups choices files scrolling downloads windows dialogs stand-ins watch masks page-tools \
    stamps serve";

/// `source` is `extension/content`.
pub fn write(source: &Path, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    let (seeing, acting) = (joined(source, SEEING)?, joined(&source.join("act"), ACTING)?);
    // A page that comes back from the browser's cache gets them a second time.
    let once = format!("if (!globalThis.gannetActs) {{\nglobalThis.gannetActs = true;\n{acting}}}\n");
    // The browser returns the value of the last statement, which saves the engine a question.
    fs::write(folder.join("page.js"), seeing + &once + "gannet.identify();\n")?;
    fs::write(folder.join("hooks.js"), joined(&source.join("hooks"), "work questions")?)?;
    Ok(fs::write(folder.join("popup.js"), joined(&source.join("act"), "windows popup")?)?)
}

fn joined(folder: &Path, names: &str) -> Result<String> {
    let read =
        |name| fs::read_to_string(folder.join(format!("{name}.js"))).with_context(|| format!("reading {name}.js"));
    names.split(' ').map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const CONTENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../content");

    #[test]
    fn a_tab_is_captured_by_the_same_scripts_as_a_render() {
        assert!(joined(Path::new(CONTENT), SEEING).unwrap() == gannet_page::capture::SOURCE);
    }

    #[test]
    fn every_script_that_acts_is_packed() {
        let files = fs::read_dir(format!("{CONTENT}/act")).unwrap().map(|file| file.unwrap().file_name());
        let names = files.filter_map(|file| Some(file.to_str()?.strip_suffix(".js")?.to_owned()));
        assert_eq!(Vec::from_iter(names.filter(|name| ACTING.split(' ').all(|it| it != name))), ["popup"]);
    }
}
