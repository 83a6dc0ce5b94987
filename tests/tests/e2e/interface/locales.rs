//! The words in `_locales`, checked against the code that uses them.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use anyhow::Result;
use gannet_tests::project;
use serde_json::Value;

const LANGUAGES: [&str; 8] = ["de", "en", "es", "fr", "ja", "pt_BR", "ru", "zh_CN"];
/// What stands just before a key.
const USES: [&str; 5] = [" t!(\"", " word(\"", "data-word=\"", "getMessage(\"", "__MSG_"];

#[test]
fn each_language_has_just_the_keys_in_use() -> Result<()> {
    let mut used = BTreeSet::new();
    for place in [
        "wasm-core/app/src",
        "wasm-core/browser/src/background",
        "extension/pages",
        "extension/background.js",
        "manifest",
    ] {
        gather(&project(place), &mut used)?;
    }
    for language in LANGUAGES {
        let defined = messages(language)?.into_keys().collect();
        assert_eq!(used.symmetric_difference(&defined).collect::<Vec<_>>(), [""; 0], "in {language}");
    }
    Ok(())
}

#[test]
fn a_translation_has_the_same_placeholders() -> Result<()> {
    let placeholders = |text: &str| text.split('$').skip(1).map(|rest| rest.chars().next()).collect::<BTreeSet<_>>();
    for language in LANGUAGES {
        for ((key, english), translated) in messages("en")?.into_iter().zip(messages(language)?.into_values()) {
            assert_eq!(placeholders(&english), placeholders(&translated), "in {key} of {language}");
        }
    }
    Ok(())
}

fn messages(language: &str) -> Result<BTreeMap<String, String>> {
    let file = fs::read(project(format!("extension/_locales/{language}/messages.json")))?;
    let entries: BTreeMap<String, Value> = serde_json::from_slice(&file)?;
    entries.into_iter().map(|(key, entry)| Ok((key, serde_json::from_value(entry["message"].clone())?))).collect()
}

fn gather(place: &Path, keys: &mut BTreeSet<String>) -> Result<()> {
    if place.is_dir() {
        return fs::read_dir(place)?.try_for_each(|entry| gather(&entry?.path(), keys));
    }
    let code = fs::read_to_string(place)?.replace("t!(", " t!(").replace("forma t!(", "").replace("(word(", " word(");
    for rest in USES.iter().flat_map(|before| code.split(before).skip(1)) {
        keys.extend(rest.split('"').next().map(|key| key.trim_end_matches("__").to_owned()));
    }
    Ok(())
}
