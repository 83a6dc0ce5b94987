//! The modules of `tabs` form no circle: each uses only those before it.

use std::fs;

const ORDER: &str = "chrome/requests chrome/barrier chrome/departures chrome/traffic chrome/tab_api chrome/authorization chrome/debugger chrome/download_copier \
    chrome/user_fetch page/messages page/line page/frame page/calls page/frame_index page/capture page/points page/screenshot \
    page/inaccessible session/events session/dialogs session/downloads session/sign_in session/popup \
    session/interruptions driver/arrival driver/downloads driver/settle driver/navigation driver/mouse driver/aim \
    driver/pointer driver/drag driver/keyboard driver/typing driver/slider driver/choice driver/fields \
    driver/perform open_tabs stuck reaction";

fn source(module: &str) -> String {
    fs::read_to_string(format!("{}/src/tabs/{module}.rs", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
}

/// Whether it imports the other module, or calls a method that the other adds to a type that both extend.
fn uses(module: &str, other: &str) -> bool {
    let (text, theirs) = (source(module), source(other));
    let mut imports = text.split("\nuse ").skip(1).filter_map(|rest| rest.split(';').next());
    let folder = |module: &'_ str| module.split_once('/').map_or("", |(folder, _)| folder).to_owned();
    let is_imported = imports.any(|import| {
        let has = |wanted: &str| words(import).any(|word| word == wanted);
        let is_sibling = folder(module) == folder(other) && import.starts_with("super");
        let is_ours = import.starts_with("super") || import.starts_with("crate");
        is_ours && (is_sibling || has(&folder(other))) && other.rsplit('/').next().is_some_and(has)
    });
    let shares_type = ["impl Driver", "impl OpenTabs"].iter().any(|it| text.contains(it) && theirs.contains(it));
    let mut methods = theirs.split(" fn ").skip(1).filter_map(|rest| words(rest).next());
    is_imported
        || (shares_type
            && methods.any(|it| text.contains(&format!("self.{it}(")) && !text.contains(&format!("fn {it}("))))
}

#[test]
fn each_module_uses_only_those_before_it() {
    let modules: Vec<&str> = ORDER.split_whitespace().collect();
    for (index, module) in modules.iter().enumerate() {
        let later: Vec<_> = modules[index + 1..].iter().filter(|other| uses(module, other)).collect();
        assert!(later.is_empty(), "{module} uses {later:?}");
    }
    assert!(uses("driver/perform", "driver/drag") && uses("driver/settle", "session/popup"));
}
