//! The ways to install Gannet, and `gannet doctor`.

use std::{fs, path::Path, process::Command};

use anyhow::{Context, Result, ensure};
use gannet_tests::{Answer, Gannet, Kind, Model, Provider, project};
use serde_json::Value;

use super::{as_user, lines_of, next_line, signal};

fn succeed(command: &mut Command) -> Result<()> {
    ensure!(command.status()?.success(), "{command:?} failed");
    Ok(())
}

/// Tries a program that has no checkout and no extension beside it.
async fn works_alone(program: &Path) -> Result<()> {
    let model = Model::scripted(|_| Answer::done("Installed."))?;
    let gannet = Gannet::new()?.model(&model, Provider::Custom);
    for kind in [Kind::Chromium, Kind::Firefox] {
        let mut open = as_user(&gannet, program).args(["open", "--headless", "--browser", kind.name()]).spawn()?;
        assert!(next_line(&mut lines_of(&mut open.stdout)?).await?.contains("is open with Gannet"));
        let ran = as_user(&gannet, program).args(["run", "Check.", "--browser", kind.name()]).output().await?;
        assert_eq!(String::from_utf8_lossy(&ran.stdout), "Installed.\n", "{ran:?}");
        signal("INT", open.id())?;
        assert!(open.wait().await?.success());
    }
    Ok(())
}

#[tokio::test]
async fn the_archive_is_a_whole_installation() -> Result<()> {
    let mut files = fs::read_dir(project("dist"))?.flatten().map(|file| file.path());
    let archive =
        files.find(|path| path.to_string_lossy().ends_with(".tar.gz")).context("no archive: run ./build.sh")?;
    let folder = tempfile::tempdir()?;
    succeed(Command::new("tar").arg("-xzf").arg(archive).current_dir(&folder))?;
    works_alone(&folder.path().join("gannet")).await
}

#[tokio::test]
#[ignore = "builds the last commit from nothing: ./build.sh test --ignored cargo_install"]
async fn cargo_install_is_a_whole_installation() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (checkout, root) = (folder.path().join("checkout"), folder.path().join("root"));
    succeed(Command::new("git").args(["clone", "--quiet"]).arg(project("")).arg(&checkout))?;
    let source = format!("file://{}", checkout.display());
    let mut install = Command::new(env!("CARGO"));
    install.args(["install", "--debug", "--locked", "--git", &source, "gannet", "--root"]).arg(&root);
    succeed(install.env_remove("GANNET_EXTENSION").current_dir(&folder))?;
    fs::remove_dir_all(checkout)?;
    works_alone(&root.join("bin/gannet")).await
}

#[tokio::test]
async fn install_registers_browsers_that_never_ran_and_uninstall_undoes_it() -> Result<()> {
    let gannet = Gannet::new()?;
    let listed: Vec<Value> = serde_json::from_str(&gannet.run(&["install", "--json"]).await?.success()?)?;
    let manifests: Vec<_> = listed.iter().filter_map(|entry| entry["manifest"].as_str()).map(Path::new).collect();
    assert_eq!(manifests.len(), 5);
    for manifest in &manifests {
        let host = serde_json::from_slice::<Value>(&fs::read(manifest)?)?["path"].take();
        assert_eq!(host.as_str(), project("dist/gannet").canonicalize()?.to_str());
    }

    gannet.run(&["uninstall"]).await?.success()?;
    assert!(!manifests.iter().any(|manifest| manifest.exists()));
    assert_eq!(gannet.run(&["uninstall"]).await?.success()?, "The host was not registered.\n");
    Ok(())
}

#[tokio::test]
async fn doctor_names_each_fault_with_its_fix_and_passes_once_they_are_gone() -> Result<()> {
    let model = Model::answering([])?;
    let gannet = Gannet::new()?.model(&model, Provider::Anthropic);
    gannet.run(&["install"]).await?.success()?;
    let healthy = gannet.run(&["doctor"]).await?.success()?;
    assert!(healthy.contains("ok     Model: Anthropic answers"), "{healthy}");

    let manifest = |folder| gannet.home().join(folder).join("app.gannet.host.json");
    let (chrome, firefox) =
        (manifest(".config/google-chrome/NativeMessagingHosts"), manifest(".mozilla/native-messaging-hosts"));
    fs::write(&firefox, fs::read_to_string(&firefox)?.replace("dist/gannet", "moved"))?;
    fs::write(manifest(".config/chromium/NativeMessagingHosts"), "{")?;
    fs::remove_file(chrome)?;
    let ran = gannet.env("LLM_API_KEY", "wrong").env("MAX_STEPS", "many").run(&["doctor"]).await?;

    assert_eq!(ran.code, Some(1));
    for fault in [
        "MAX_STEPS is \"many\". Set it to",
        "Chrome: not registered. Run `gannet install`",
        "is damaged. Run `gannet install`",
        "is gone. Run `gannet install`",
        "refused the API key",
    ] {
        assert!(
            ran.stdout.lines().any(|line| line.starts_with("FAULT") && line.contains(fault)),
            "{fault}\n{}",
            ran.stdout
        );
    }
    Ok(())
}
