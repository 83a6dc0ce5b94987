//! The background browser: what it reads, what it may not do, and how it comes and goes.

use std::{fs, net::UdpSocket};

use anyhow::{Context, Result};
use axum::{
    http::StatusCode,
    response::{Html, IntoResponse, Redirect},
};
use gannet_protocol::{
    host::{FromHost, ToHost},
    web::{WebError, WebProgress, WebRequest},
};
use gannet_tests::{Gannet, Running, Site, eventually};

use super::{
    held::Held,
    host::{Host, markdown},
    on_page, shell,
};

#[tokio::test]
async fn the_commands_see_what_scripts_build_in_frames_and_shadow_roots() -> Result<()> {
    let framed = Site::pages([("/", "<button>Framed button</button>")])?;
    let script = format!(
        "await new Promise((later) => setTimeout(later, 700));
        root.innerHTML = '<tide-note></tide-note><iframe src=\"{}\"></iframe>';
        root.firstChild.attachShadow({{ mode: 'closed' }}).innerHTML = '<p>Closed for ' + 9 * 5;
        return 'Half a pair: \\ud83d.';",
        framed.url_at("localhost", "/")
    );
    let (site, gannet) = (Site::pages([("/", shell(&script))])?, Gannet::new()?);
    let frame = format!("localhost:{}", framed.port());

    for command in ["read", "snapshot"] {
        let page = on_page(&gannet, &[command, "--local", &frame], &site, "/").await?.success()?;
        assert!(["Closed for 45", "Framed button", "Half a pair"].iter().all(|part| page.contains(part)), "{page}");
    }
    on_page(&gannet, &["shot", "-o", "shot.png"], &site, "/").await?.success()?;
    let png = fs::read(gannet.home().join("shot.png"))?;
    assert_eq!((&png[1..4], &png[16..24]), (&b"PNG"[..], &[1280u32.to_be_bytes(), 800u32.to_be_bytes()].concat()[..]));
    Ok(())
}

#[tokio::test]
async fn a_closed_shadow_root_in_the_html_is_rendered_too() -> Result<()> {
    let page = "<div><template shadowrootmode=closed><p>Outer <slot></slot></p>
        <span><template shadowrootmode=closed>Inner</template></span></template>slotted</div>";
    let (site, gannet) = (Site::pages([("/", page)])?, Gannet::new()?);
    let read = on_page(&gannet, &["read", "--render", "always"], &site, "/").await?.success()?;
    assert!(read.contains("Outer slotted") && read.contains("Inner"), "{read}");
    Ok(())
}

#[tokio::test]
async fn a_page_reaches_an_unlisted_server_by_no_route() -> Result<()> {
    let (other, udp) = (Site::pages([("/", "")])?, UdpSocket::bind("127.0.0.1:0")?);
    let site = Site::answering(|visit| match (visit.path.as_str(), visit.parameter("to")) {
        ("/leave", Some(target)) => Html(shell(&format!("location = '{target}'"))).into_response(),
        (_, Some(target)) => Redirect::to(&target).into_response(),
        _ => Html(include_str!("../../../sites/web/routes.html")).into_response(),
    })?;
    let page = site.url(&format!("/?tcp={}&udp={}", other.port(), udp.local_addr()?.port()));
    let mut host = Host::listing(&[&site]).await?;

    assert!(host.read(&page).await?.contains("Tried every route"));
    for path in ["/leave", "/redirect"] {
        let leaving = WebRequest::Shot(site.url(&format!("{path}?to={}", other.url("/"))).parse()?);
        assert_eq!(host.ask(leaving).await?, Err(WebError::Private { address: other.address() }));
    }
    assert_eq!(other.connections(), 0);
    udp.set_nonblocking(true)?;
    assert!(udp.recv(&mut [0; 1]).is_err(), "a datagram arrived");

    // The routes themselves work: it was the guard that stopped them.
    host.settings.local_servers.add(&other.address())?;
    host.start(1, WebRequest::Read(page.parse()?)).await?;
    for route in ["/fetch", "/redirect", "/image", "/script", "/frame", "/events", "/socket", "/worker", "/beacon"] {
        other.visited(route).await?;
    }
    Ok(())
}

#[tokio::test]
async fn each_page_starts_afresh_and_gets_no_windows_downloads_or_devices() -> Result<()> {
    let script = "
        const found = `cookie=${document.cookie} stored=${localStorage.length}`;
        document.cookie = localStorage.mark = 'seen=1';
        alert('Anyone there?');
        Object.assign(document.createElement('a'), { href: 'data:,x', download: 'kept.txt' }).click();
        const media = await navigator.mediaDevices.getUserMedia({ audio: true, video: true })
            .then(() => 'on', () => 'off');
        const place = await new Promise((tell) => navigator.geolocation.getCurrentPosition(tell, tell));
        return `${found} window=${open('/window')} confirmed=${confirm('Sure?')} media=${media} place=${place.code}`;";
    let site = Site::pages([("/", shell(script))])?;
    let mut host = Host::listing(&[&site]).await?;

    for _ in 0..2 {
        let page = host.read(&site.url("/")).await?;
        assert!(page.contains("cookie= stored=0 window=null confirmed=false media=off place=1"), "{page}");
    }
    assert_eq!(host.progress, [WebProgress::OpeningBrowser, WebProgress::WaitingForPage].repeat(2));
    assert!(site.visits().iter().all(|visit| visit.path != "/window"));
    assert!(site.visits().iter().filter(|visit| visit.path == "/").all(|visit| visit.header("cookie").is_none()));
    assert!(!host.user.home().join("Downloads/kept.txt").exists());

    host.settings.background_browser = false;
    assert_eq!(host.ask(WebRequest::Read(site.url("/").parse()?)).await?, Err(WebError::BrowserOff));
    Ok(())
}

#[tokio::test]
async fn a_page_that_looks_finished_is_not_read_before_its_work_is() -> Result<()> {
    let in_slices = "for (const end = Date.now() + 150; Date.now() < end; ) await new Promise((next) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = next;
        port2.postMessage(0);
    })";
    let in_frames = "for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame)";
    let by_request = "await (await fetch('/part.js')).text(); await import('/part.js')";
    let pages = [("/slices", in_slices), ("/frames", in_frames), ("/request", by_request)].map(|(path, work)| {
        let text = "Enough stands here for this to count as content. ".repeat(5);
        (path, format!("<p id=root>{text}</p><script>onload = async () => {{ {work}; root.append(6 * 7) }}</script>"))
    });
    let site = Site::pages(pages.iter().cloned().chain([("/part.js", String::new())]))?;
    for (path, _) in pages {
        let page = on_page(&Gannet::new()?, &["read", "--render", "always"], &site, path).await?.success()?;
        assert!(page.contains("content. 42"), "{path}: {page}");
    }
    Ok(())
}

#[tokio::test]
async fn pages_that_never_go_quiet_still_finish() -> Result<()> {
    let pages = [
        ("/polls", shell("setInterval(() => fetch('/poll?' + Math.random()), 250); return 'Finished'")),
        ("/grows", shell("setInterval(() => root.append(' more'), 250); return 'Finished'")),
    ];
    let site = Site::pages(pages.clone())?;
    let mut host = Host::listing(&[&site]).await?;
    for (id, (path, _)) in (0..).zip(&pages) {
        host.start(id, WebRequest::Read(site.url(path).parse()?)).await?;
    }
    for _ in pages {
        assert!(markdown(host.next_done().await?.1)?.contains("Finished"));
    }
    Ok(())
}

#[tokio::test]
async fn a_site_that_turns_plain_fetches_away_is_tried_in_the_browser() -> Result<()> {
    let site = Site::answering(|visit| match (visit.path.as_str(), visit.header("cookie")) {
        ("/shut", _) => (StatusCode::FORBIDDEN, "No").into_response(),
        (_, None) => ([("set-cookie", "seen=1")], Redirect::to("/")).into_response(),
        (_, Some(_)) => Html("<p>Welcome back").into_response(),
    })?;
    let mut host = Host::listing(&[&site]).await?;
    assert!(host.read(&site.url("/")).await?.contains("Welcome back"));
    assert_eq!(host.ask(WebRequest::Read(site.url("/shut").parse()?)).await?, Err(WebError::Status { status: 403 }));
    Ok(())
}

#[tokio::test]
async fn three_pages_render_at_once_and_a_cancelled_one_gives_up_its_turn() -> Result<()> {
    let site = Held::start()?;
    let mut host = Host::listing(&[&site]).await?;
    for id in 0..4 {
        host.start(id, WebRequest::Shot(site.url("/held").parse()?)).await?;
        if id < 3 {
            site.holds(id as usize + 1).await?;
        }
    }
    while host.receive::<FromHost>().await? != (FromHost::Progress { id: 3, progress: WebProgress::Queued }) {}
    assert_eq!(site.asked(), 3);
    host.send(&ToHost::Cancel { id: 0 }).await?;
    eventually("the fourth page", async || Ok((site.asked() == 4).then_some(()))).await?;
    site.holds(3).await
}

#[tokio::test]
async fn a_render_survives_a_crash_and_closing_the_port_leaves_nothing() -> Result<()> {
    let site = Held::start()?;
    let mut host = Host::listing(&[&site]).await?;
    assert_eq!(host.descendants()?, [], "the browser starts on demand");
    host.start(1, WebRequest::Shot(site.url("/held").parse()?)).await?;
    site.holds(1).await?;

    let browser = host.descendants()?.into_iter().find(Running::is_background_browser).context("no browser")?;
    assert!(!browser.command.contains("--remote-debugging-port"));
    browser.kill()?;
    eventually("a second try", async || Ok((site.asked() == 2).then_some(()))).await?;
    site.release();
    host.next_done().await?.1?;

    assert!(host.process.wait().await?.success());
    leaves_nothing(&host).await
}

#[tokio::test]
async fn killing_the_host_in_mid_render_leaves_no_process_and_no_profile() -> Result<()> {
    let site = Held::start()?;
    let mut host = Host::listing(&[&site]).await?;
    host.start(1, WebRequest::Shot(site.url("/held").parse()?)).await?;
    site.holds(1).await?;
    assert!(host.files()?.len() == 1 && host.descendants()?.len() > 1);

    host.process.kill().await?;
    leaves_nothing(&host).await
}

async fn leaves_nothing(host: &Host) -> Result<()> {
    eventually("the browser and its profile to go", async || {
        let (processes, files) = (host.descendants()?, host.files()?);
        anyhow::ensure!(processes.is_empty() && files.is_empty(), "{processes:?} {files:?}");
        Ok(Some(()))
    })
    .await
}
