//! Joins the scripts that are put into pages. A browser takes one file several times faster than forty.

use std::{fs, path::Path};

use anyhow::{Context, Result};

/// `gannet_page::capture::SOURCE` is the same, for the host's browser.
const SEEING: &str = "elements records kinds secrets hover-rules panels questions slides layout paint modal \
    places drawn attributes captions capture";
/// What reading needs of `act`.
const SERVING: &str = "tree dialogs frames serve";
const ACTING: &str = "hooks successors target guard points appeared inspect hover focus mouse keyboard fields editors \
    edits sliders rows popups choices files scrolling downloads windows stand-ins watch masks page-tools stamps acting";

/// `source` is `extension/content`.
pub fn write(source: &Path, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    let (seeing, act) = (joined(source, SEEING)?, source.join("act"));
    let serving = joined(&act, SERVING)? + "Object.assign(globalThis, { Dialogs, Frames, Refusal, Serving, Tree });\n";
    fs::write(folder.join("reading.js"), seeing + &once("gannetServes", &serving))?;
    fs::write(folder.join("acting.js"), once("gannetActs", &joined(&act, ACTING)?))?;
    fs::write(folder.join("hooks.js"), joined(&source.join("hooks"), "work questions")?)?;
    Ok(fs::write(folder.join("popup.js"), joined(&act, "windows popup")?)?)
}

/// A page may get a file twice. The browser returns the value of its last statement, which saves the engine a question.
fn once(mark: &str, scripts: &str) -> String {
    format!("if (!globalThis.{mark}) {{\nglobalThis.{mark} = true;\n{scripts}}}\ngannet.identify();\n")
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
    fn the_scripts_that_read_call_none_of_those_that_a_page_gets_later() {
        let act = Path::new(CONTENT).join("act");
        let (serving, acting) = (joined(&act, SERVING).unwrap(), joined(&act, ACTING).unwrap());
        let exported = acting.lines().filter_map(|line| line.strip_prefix("/* exported ")?.strip_suffix(" */"));
        let names = Vec::from_iter(exported.flat_map(|list| list.split(", ")));
        assert!(names.contains(&"Successors"));
        assert_eq!(names.iter().find(|name| serving.contains(&format!(" {name}."))), None);
    }

    #[test]
    fn every_script_that_acts_is_packed() {
        let files = fs::read_dir(format!("{CONTENT}/act")).unwrap().map(|file| file.unwrap().file_name());
        let names = files.filter_map(|file| Some(file.to_str()?.strip_suffix(".js")?.to_owned()));
        let is_left_out = |name: &String| SERVING.split(' ').chain(ACTING.split(' ')).all(|it| it != name);
        assert_eq!(Vec::from_iter(names.filter(is_left_out)), ["popup"]);
    }
}
