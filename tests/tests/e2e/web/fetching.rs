//! Plain fetches: the guard, and servers that misbehave.

use std::{convert::Infallible, io::Write, process::Command};

use anyhow::{Result, ensure};
use axum::{
    body::{Body, Bytes},
    http::StatusCode,
    response::{IntoResponse, Redirect},
};
use flate2::{Compression, write::GzEncoder};
use gannet_protocol::{host::ToHost, web::WebRequest};
use gannet_tests::{Gannet, Process, Site, eventually};

use super::{fails_with, host::Host, on_page};

const FETCH: &[&str] = &["read", "--render", "never"];

#[tokio::test]
async fn a_large_page_is_parsed_by_a_process_that_a_cancel_ends_and_the_host_outlives() -> Result<()> {
    let attributes: String = (0..400_000).map(|number| format!(" @{number}")).collect();
    let long = format!("<p title={}>Привет, <a href=quay>quay</a>", "x".repeat(600_000));
    let site = Site::pages([("/endless", format!("<p{attributes}>Never")), ("/long", long)])?;
    let mut host = Host::listing(&[&site]).await?;
    let parser = async |host: &Host| eventually("a parser", async || Ok(host.descendants()?.pop())).await;

    host.start(1, WebRequest::Read(site.url("/endless").parse()?)).await?;
    parser(&host).await?;
    host.send(&ToHost::Cancel { id: 1 }).await?;
    eventually("the parser to end", async || Ok(host.descendants()?.is_empty().then_some(()))).await?;

    host.start(2, WebRequest::Read(site.url("/endless").parse()?)).await?;
    parser(&host).await?.kill()?;
    assert!(host.next_done().await?.1.is_err_and(|error| error.to_string().contains("needs too much memory")));

    assert!(host.read(&site.url("/long")).await?.contains(&format!("Привет, [quay]({})", site.url("/quay"))));
    Ok(())
}

#[tokio::test]
async fn an_unlisted_server_gets_no_connection_however_it_is_spelled_or_reached() -> Result<()> {
    let unlisted = Site::pages([("/", "Private")])?;
    let target = unlisted.url("/");
    let listed = Site::answering(move |_| Redirect::temporary(&target))?;
    let gannet = Gannet::new()?;

    for host in ["127.0.0.1", "localhost", "a.localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"] {
        fails_with(gannet.run(&["read", &unlisted.url_at(host, "/")]).await?, "Local servers the assistant may open")?;
    }
    fails_with(gannet.run(&["shot", &unlisted.url("/"), "-o", "shot.png"]).await?, "private network")?;
    fails_with(on_page(&gannet, FETCH, &listed, "/").await?, &format!("--local {}", unlisted.address()))?;
    assert_eq!(unlisted.connections(), 0);

    let both = on_page(&gannet, &["read", "--local", &unlisted.address()], &listed, "/").await?;
    assert!(both.success()?.contains("Private"));
    Ok(())
}

#[tokio::test]
async fn a_site_gets_no_cookie_login_or_referrer_and_a_listed_one_no_proxy() -> Result<()> {
    let site = Site::answering(|visit| match visit.path.as_str() {
        "/" => ([("set-cookie", "seen=1")], Redirect::to("/next")).into_response(),
        _ => "Arrived".into_response(),
    })?;
    let proxy = Site::pages([("/", "")])?;
    let gannet = Gannet::new()?.env("http_proxy", proxy.url("")).env("ALL_PROXY", proxy.url(""));

    let url = site.url_at("me:secret@127.0.0.1", "/");
    let page = gannet.run(&["read", &url, "--local", &site.address()]).await?.success()?;
    assert!(page.contains("Arrived") && !page.contains("secret"), "{page}");
    for visit in site.visits() {
        let mut names: Vec<_> = visit.headers.keys().map(|name| name.as_str()).collect();
        names.sort();
        assert_eq!(names, ["accept", "accept-encoding", "host", "user-agent"]);
    }
    assert_eq!((site.visits().len(), proxy.connections()), (2, 0));
    Ok(())
}

#[tokio::test]
async fn a_proxy_that_wants_a_login_or_cannot_be_used_is_named_as_the_cause() -> Result<()> {
    let proxy = Site::answering(|_| StatusCode::PROXY_AUTHENTICATION_REQUIRED)?;
    for (address, cause) in
        [(proxy.url(""), "wants a name"), (proxy.url("").replace("http:", "https:"), "cannot be reached")]
    {
        let gannet = Gannet::new()?.env("HTTPS_PROXY", &address);
        fails_with(gannet.run(&["read", "https://site.invalid/"]).await?, cause)?;
    }
    Ok(())
}

#[tokio::test]
async fn a_proxy_is_asked_for_https_by_name_and_for_nothing_that_the_guard_cannot_check() -> Result<()> {
    let proxy = Site::answering(|_| StatusCode::FORBIDDEN)?;
    let login = proxy.url_at("ann:walnut@127.0.0.1", "");
    let gannet = Gannet::new()?.env("HTTPS_PROXY", &login).env("http_proxy", &login).env("NO_PROXY", "direct.invalid");
    fails_with(gannet.run(&["read", "http://site.invalid/"]).await?, "only its https address")?;
    fails_with(gannet.run(&["read", "https://direct.invalid/"]).await?, "no server named")?;
    assert_eq!(proxy.connections(), 0);

    fails_with(gannet.run(&["read", "https://site.invalid/"]).await?, "the proxy did not connect")?;
    gannet.run(&["read", "https://rendered.invalid/", "--render", "always"]).await?;
    let visits = proxy.visits();
    let hosts: Vec<_> = visits.iter().filter_map(|visit| visit.header("host")).collect();
    assert!(hosts[0] == "site.invalid:443" && hosts.contains(&"rendered.invalid:443"), "{hosts:?}");
    assert!(
        visits
            .iter()
            .all(|it| it.method == "CONNECT" && it.header("proxy-authorization") == Some("Basic YW5uOndhbG51dA=="))
    );
    Ok(())
}

#[tokio::test]
async fn a_server_that_misbehaves_ends_in_a_clear_error() -> Result<()> {
    let megabyte = Bytes::from(vec![b' '; 1 << 20]);
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    (0..60).try_for_each(|_| packer.write_all(&megabyte))?;
    let bomb = packer.finish()?;
    let site = Site::answering(move |visit| match visit.path.as_str() {
        "/endless" => Body::from_stream(futures::stream::repeat(Ok::<_, Infallible>(megabyte.clone()))).into_response(),
        "/bomb" => ([("content-encoding", "gzip")], bomb.clone()).into_response(),
        "/loop" => Redirect::to("/loop").into_response(),
        "/to-file" => Redirect::to("file:///no/such/file").into_response(),
        _ => StatusCode::NOT_FOUND.into_response(),
    })?;

    let gannet = Gannet::new()?;
    for (path, words) in [
        ("/endless", "larger than the limit of 50 MB"),
        ("/bomb", "larger than the limit of 50 MB"),
        ("/loop", "redirects more than 10 times"),
        ("/to-file", "not a web address"),
        ("/gone", "404. There is no such page"),
    ] {
        fails_with(on_page(&gannet, FETCH, &site, path).await?, words)?;
    }
    Ok(())
}

#[tokio::test]
async fn certificates_are_checked_by_the_fetch_and_by_the_browser() -> Result<()> {
    let gannet = Gannet::new()?;
    let make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout key -out cert";
    let extensions = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    let made = Command::new("openssl")
        .args(make.split(' '))
        .args(extensions.split(' '))
        .current_dir(gannet.home())
        .output()?;
    ensure!(made.status.success(), "{made:?}");
    let mut server = Process::start("openssl", gannet.home(), |command| {
        command.args("s_server -www -accept 127.0.0.1:0 -key key -cert cert".split(' '));
    })?;
    let address = format!("127.0.0.1:{}", server.port_after("ACCEPT 127.0.0.1:").await?);

    for command in [FETCH, &["shot", "-o", "shot.png"]] {
        let ran = gannet.run(&[command, &[&format!("https://{address}/"), "--local", &address]].concat()).await?;
        fails_with(ran, "the certificate of 127.0.0.1 cannot be trusted")?;
    }
    let trusting = gannet.env("SSL_CERT_FILE", "cert");
    let page = trusting.run(&[FETCH, &[&format!("https://{address}/"), "--local", &address]].concat()).await?;
    assert!(page.success()?.contains("s_server"));
    Ok(())
}
