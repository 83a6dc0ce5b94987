//! Puts the extension inside the program, so that one file is a whole installation.
//!
//! `./build.sh` names a built extension in `GANNET_EXTENSION`. `cargo install --git` has none, so
//! it is built here. Any other build goes without, and uses the folders beside the program.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

const WASM: &str = "wasm32-unknown-unknown";
const MODULES: [&str; 3] = ["gannet-app", "gannet-engine", "gannet-file-worker"];

fn main() {
    println!("cargo::rerun-if-env-changed=GANNET_EXTENSION");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    // Cargo leaves this file in the checkouts that it makes.
    let is_git_install = Path::new("../.cargo-ok").exists();
    let given = env::var_os("GANNET_EXTENSION").map(PathBuf::from);
    if let Some(dist) = &given {
        // Unlike the folders, the zips are written only when they change.
        for zip in ["gannet-chrome.zip", "gannet-firefox.zip"] {
            println!("cargo::rerun-if-changed={}", dist.join(zip).display());
        }
    }
    let dist = given.or_else(|| is_git_install.then(|| build(&out)));

    // The two extensions differ only in their manifests.
    for (from, to) in [("gannet-chrome.zip", "extension.zip"), ("firefox/manifest.json", "firefox.json")] {
        let content = dist.as_ref().map_or(Vec::new(), |dist| {
            let path = dist.join(from);
            fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}. Run ./build.sh", path.display()))
        });
        fs::write(out.join(to), content).expect("OUT_DIR is writable");
    }
}

fn build(out: &Path) -> PathBuf {
    // Without rustup, the target may be there all the same. If it is not, rustc says how to get it.
    Command::new("rustup").args(["target", "add", WASM]).status().ok();

    let (target, dist) = (out.join("target"), out.join("dist"));
    let is_release = env::var("PROFILE").is_ok_and(|profile| profile == "release");
    let (profile, folder) = if is_release { ("wasm", "wasm") } else { ("dev", "debug") };
    run(cargo(&target)
        .args(["build", "--locked", "--profile", profile, "--target", WASM])
        .args(["-p", "gannet-app", "-p", "gannet-browser", "-p", "gannet-files"])
        .args(MODULES.map(|module| format!("--bin={module}"))));
    run(cargo(&target)
        .args(["run", "--locked", "-p", "gannet-pack", "--"])
        .args([dist.as_os_str(), "--zip".as_ref()])
        .args(MODULES.map(|module| target.join(WASM).join(folder).join(module).with_extension("wasm"))));
    dist
}

/// The Cargo that runs this script has locked its own folders, and its flags are not for WASM.
fn cargo(target: &Path) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").expect("Cargo sets CARGO"));
    cargo.current_dir("..").env("CARGO_TARGET_DIR", target).env("CARGO_BUILD_BUILD_DIR", target);
    cargo.env_remove("CARGO_ENCODED_RUSTFLAGS");
    cargo
}

fn run(command: &mut Command) {
    assert!(command.status().is_ok_and(|status| status.success()), "the extension did not build: {command:?}");
}
