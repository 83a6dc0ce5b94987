//! Packs the extension for Chrome and Firefox.
//!
//! `gannet-pack OUT [--zip] WASM...`, run from the project's root, writes `OUT/chrome` and
//! `OUT/firefox`. Bindings come from the library behind `wasm-bindgen`, so their version always
//! matches the crate's.

mod scripts;

use std::{
    env, fs,
    io::{Cursor, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use serde_json::Value;
use wasm_bindgen_cli_support::Bindgen;
use zip::{ZipWriter, write::SimpleFileOptions};

fn main() -> Result<()> {
    let mut arguments = env::args_os().skip(1).map(PathBuf::from).peekable();
    let out = arguments.next().context("usage: gannet-pack OUT [--zip] WASM...")?;
    let zipped = arguments.next_if(|argument| argument.as_os_str() == "--zip").is_some();

    let bindings = out.join(".bindings");
    for wasm in arguments {
        bind(&wasm, &bindings).with_context(|| format!("making bindings for {}", wasm.display()))?;
    }

    for browser in ["chrome", "firefox"] {
        let folder = out.join(browser);
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        copy(Path::new("extension"), &folder, is_shipped)?;
        scripts::write(Path::new("extension/content"), &folder.join("content"))?;
        copy(&bindings, &folder.join("wasm"), |_| true)?;
        fs::write(folder.join("manifest.json"), serde_json::to_string_pretty(&manifest(browser)?)?)?;
        if zipped {
            zip(&folder, &manifest(browser)?, &out.join(format!("gannet-{browser}.zip")))?;
        }
        if zipped && browser == "chrome" {
            // The Web Store refuses a key, and gives the id itself.
            let mut keyless = manifest(browser)?;
            keyless.as_object_mut().and_then(|fields| fields.remove("key"));
            zip(&folder, &keyless, &out.join("gannet-chrome-store.zip"))?;
        }
    }
    Ok(())
}

fn bind(wasm: &Path, bindings: &Path) -> Result<()> {
    let name = wasm.file_stem().context("no file name")?.to_string_lossy();
    let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
    // Equal, not newer: a build in another profile may be older than these bindings.
    let bound = bindings.join(format!("{name}_bg.wasm"));
    let built = fs::metadata(wasm)?.modified()?;
    if modified(&bound) != Some(built) {
        Bindgen::new().input_path(wasm).web(true)?.typescript(false).remove_name_section(true).generate(bindings)?;
        fs::File::options().write(true).open(bound)?.set_modified(built)?;
    }
    Ok(())
}

fn manifest(browser: &str) -> Result<Value> {
    let read = |name: &str| -> Result<Value> {
        let path = format!("manifest/{name}.json");
        serde_json::from_slice(&fs::read(&path).context(path.clone())?).context(path)
    };
    let mut manifest = read("common")?;
    merge(&mut manifest, read(browser)?);
    manifest["version"] = env!("CARGO_PKG_VERSION").into();
    Ok(manifest)
}

/// Objects merge, lists join, and anything else is replaced.
fn merge(base: &mut Value, more: Value) {
    match (base, more) {
        (Value::Object(base), Value::Object(more)) => {
            for (key, value) in more {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (Value::Array(base), Value::Array(more)) => base.extend(more),
        (base, more) => *base = more,
    }
}

fn is_shipped(file: &Path) -> bool {
    !file.starts_with("pack") && !file.starts_with("content") && file.extension().is_none_or(|it| it != "ts")
}

fn copy(from: &Path, to: &Path, wanted: impl Fn(&Path) -> bool) -> Result<()> {
    for file in files(from)?.into_iter().filter(|file| wanted(file)) {
        let copy = to.join(&file);
        fs::create_dir_all(copy.parent().unwrap_or(to))?;
        fs::copy(from.join(file), copy)?;
    }
    Ok(())
}

/// Leaves an equal zip untouched, so that the program that carries it is not built again.
fn zip(folder: &Path, manifest: &Value, to: &Path) -> Result<()> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files(folder)? {
        archive.start_file_from_path(&file, SimpleFileOptions::default())?;
        let is_manifest = file == Path::new("manifest.json");
        archive.write_all(&if is_manifest {
            serde_json::to_vec_pretty(manifest)?
        } else {
            fs::read(folder.join(file))?
        })?;
    }
    let archive = archive.finish()?.into_inner();
    if !fs::read(to).is_ok_and(|old| old == archive) {
        fs::write(to, archive)?;
    }
    Ok(())
}

/// Every file below `root`, relative to it, in a stable order.
fn files(root: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(&folder).with_context(|| format!("reading {}", folder.display()))? {
            let path = entry?.path();
            if path.is_dir() {
                folders.push(path);
            } else {
                files.push(path.strip_prefix(root)?.to_owned());
            }
        }
    }
    files.sort();
    Ok(files)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn a_browser_adds_to_the_common_permissions() {
        let mut manifest = json!({"permissions": ["tabs"], "action": {"title": "a"}});
        super::merge(&mut manifest, json!({"permissions": ["debugger"], "action": {"icon": "b"}}));
        assert_eq!(manifest, json!({"permissions": ["tabs", "debugger"], "action": {"title": "a", "icon": "b"}}));
    }
}
