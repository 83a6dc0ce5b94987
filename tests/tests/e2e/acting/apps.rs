//! Real jobs in apps that others wrote. `tests/apps/install.sh` fetches them, and says how to run these.

use std::{fs, net::TcpListener, process::Stdio};

use anyhow::{Result, ensure};
use gannet_tests::{Kind, Site, eventually, project};
use tempfile::TempDir;
use tokio::{net::TcpStream, process::Command};

use super::puppet::{self, Puppet};

const KINDS: [Kind; 2] = [Kind::Chromium, Kind::Firefox];

#[tokio::test]
#[ignore = "needs tests/apps/install.sh"]
async fn a_record_is_made_and_edited_in_djangos_admin() -> Result<()> {
    const QUERY: &str = "from django.contrib.auth.models import User; user = User.objects.get(); \
        print(user.first_name, user.groups.get())";
    for kind in KINDS {
        let folder = TempDir::new()?;
        let python = |arguments: &[&str]| {
            let mut command = Command::new(project("target/apps/python/bin/python"));
            command.args(arguments).current_dir(folder.path()).kill_on_drop(true);
            command.env("DJANGO_SUPERUSER_PASSWORD", "tern-and-puffin-7").stderr(Stdio::null());
            command
        };
        for arguments in [
            &["-m", "django", "startproject", "shop", "."][..],
            &["manage.py", "migrate"],
            &["manage.py", "createsuperuser", "--noinput", "--username", "admin", "--email", "admin@example.com"],
        ] {
            ensure!(python(arguments).output().await?.status.success(), "python {arguments:?} failed");
        }
        let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?.to_string();
        let _server = python(&["manage.py", "runserver", "--noreload", &address]).stdout(Stdio::null()).spawn()?;
        eventually("Django", async || Ok(TcpStream::connect(&address).await.ok())).await?;

        puppet::run(kind, &format!("http://{address}/admin/"), |puppet| play(puppet, "django")).await?;

        let stored = python(&["manage.py", "shell", "-c", QUERY]).output().await?.stdout;
        let stored = String::from_utf8_lossy(&stored);
        ensure!(stored.contains("Ada Editors"), "the database has: {stored}");
    }
    Ok(())
}

#[tokio::test]
#[ignore = "needs tests/apps/install.sh"]
async fn a_list_is_kept_in_todomvc_for_react() -> Result<()> {
    let site = Site::folder(project("target/apps/node_modules/todomvc/examples/react"))?;
    for kind in KINDS {
        puppet::run(kind, &site.url("/"), |puppet| {
            play(puppet, "todomvc")?;
            ensure!(!puppet.last_result().contains("Buy rope"), "it is still there:\n{}", puppet.last_result());
            Ok(())
        })
        .await?;
    }
    Ok(())
}

#[tokio::test]
#[ignore = "needs tests/apps/install.sh"]
async fn react_prosemirror_and_lexical_take_the_text_into_their_own_state() -> Result<()> {
    let site = Site::folder(project("target/apps/editors"))?;
    for kind in KINDS {
        puppet::run(kind, &site.url("/"), |puppet| play(puppet, "editors")).await?;
    }
    Ok(())
}

fn play(puppet: &mut Puppet, job: &str) -> Result<()> {
    puppet.play(&fs::read_to_string(project(format!("tests/apps/{job}.steps")))?)
}
