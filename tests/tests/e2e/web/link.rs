//! The host's end of native messaging.

use anyhow::Result;
use base64::{Engine, prelude::BASE64_STANDARD};
use gannet_protocol::{
    host::{Hello, Purpose, ToHost},
    web::{WebError, WebReply, WebRequest},
};
use gannet_tests::Site;

use super::{PNG, held::Held, host::Host};

#[tokio::test]
async fn a_slow_request_holds_no_other_up_and_can_be_cancelled() -> Result<()> {
    let site = Held::start()?;
    let mut host = Host::listing(&[&site]).await?;

    host.start(1, WebRequest::Read(site.url("/held").parse()?)).await?;
    site.holds(1).await?;
    assert!(host.read(&site.url("/quick")).await?.contains("Quick"));

    host.send(&ToHost::Cancel { id: 1 }).await?;
    site.holds(0).await?;
    assert!(host.read(&site.url("/quick")).await?.contains("Quick"), "a cancelled request is not answered");
    Ok(())
}

#[tokio::test]
async fn a_page_of_another_version_is_told_ours_and_served_nothing() -> Result<()> {
    let site = Site::pages([("/", "Never read")])?;
    let (mut host, answer) = Host::greeted_with(Hello { protocol: 9999, ..Hello::new(Purpose::Web) }).await?;
    assert_eq!(answer, Hello::new(Purpose::Web));

    host.settings.local_servers.add(&site.address())?;
    host.start(1, WebRequest::Check(site.url("/").parse()?)).await?;
    host.process.stdin.take();
    assert!(host.next_done().await.is_err());
    assert!(host.process.wait().await?.success());
    Ok(())
}

#[tokio::test]
async fn images_are_judged_by_content_and_size_and_arrive_whole() -> Result<()> {
    let padded = |bytes: usize| {
        let mut png = PNG.to_vec();
        png.resize(bytes, 0);
        png
    };
    let site = Site::answering(move |visit| match visit.path.as_str() {
        "/large.txt" => ([("content-type", "text/plain")], padded(3 << 20)),
        "/too-large.png" => ([("content-type", "image/png")], padded((15 << 20) + 1)),
        _ => ([("content-type", "image/png")], b"<svg onload='alert(1)'/>".to_vec()),
    })?;
    let mut host = Host::listing(&[&site]).await?;
    let mut image = async |url: String| host.ask(WebRequest::Image(url.parse()?)).await;

    let WebReply::Picture { original, .. } = image(site.url("/large.txt")).await?? else { panic!("no picture") };
    assert_eq!(original.media_type, "image/png");
    assert!(BASE64_STANDARD.decode(original.base64)? == padded(3 << 20));

    assert_eq!(image(site.url("/too-large.png")).await?, Err(WebError::TooLarge { megabytes: 15 }));
    assert_eq!(image(site.url("/script.png")).await?, Err(WebError::NotAnImage));
    let unlisted = image(site.url_at("localhost", "/large.txt")).await?;
    assert_eq!(unlisted, Err(WebError::Private { address: format!("localhost:{}", site.port()) }));
    Ok(())
}
