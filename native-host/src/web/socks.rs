//! A page's only way out: a SOCKS5 proxy (RFC 1928) that asks the guard about every connection.
//!
//! With SOCKS the browser leaves names to the proxy, and TLS stays between the browser and the site.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    sync::{Arc, OnceLock},
};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional},
    net::{TcpListener, TcpStream},
    sync::watch,
    task::JoinSet,
};
use url::Url;

use super::{dial::dial, guard::Guard};

/// What the browser calls the proxy's host. It resolves nothing else, not even `127.0.0.1`.
pub const NAME: &str = "guard.invalid";

const VERSION: u8 = 5;
const NO_AUTHENTICATION: u8 = 0;
const CONNECT: u8 = 1;
const SUCCEEDED: u8 = 0;
const NOT_ALLOWED: u8 = 2;
const BY_IPV4: u8 = 1;
const BY_NAME: u8 = 3;
const BY_IPV6: u8 = 4;
const TLS_HANDSHAKE: u8 = 22;

/// Refuses everything until it is given a guard, and stops when its last clone is dropped.
#[derive(Clone)]
pub struct Proxy {
    port: u16,
    guard: watch::Sender<Option<Guard>>,
    failure: Failure,
}

/// Of the first connection that could not be made, since SOCKS carries no reason.
type Failure = Arc<OnceLock<io::ErrorKind>>;

impl Proxy {
    pub async fn start() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let (port, (guard, guards)) = (listener.local_addr()?.port(), watch::channel(None));
        let failure = Failure::default();
        tokio::spawn(serve(listener, guards, failure.clone()));
        Ok(Self { port, guard, failure })
    }

    pub fn failure(&self) -> Option<io::ErrorKind> {
        self.failure.get().copied()
    }

    pub fn address(&self) -> String {
        format!("socks5://{NAME}:{}", self.port)
    }

    /// For the host's own requests.
    pub fn local_address(&self) -> String {
        format!("socks5h://{}:{}", Ipv4Addr::LOCALHOST, self.port)
    }

    /// Also cuts the connections that the last guard let through.
    pub fn obey(&self, guard: Guard) {
        self.guard.send_replace(Some(guard));
    }
}

async fn serve(listener: TcpListener, mut guards: watch::Receiver<Option<Guard>>, failure: Failure) {
    let mut tunnels = JoinSet::new();
    loop {
        tokio::select! {
            biased;
            changed = guards.changed() => match changed {
                Ok(()) => tunnels.abort_all(),
                Err(_) => return,
            },
            Some(_) = tunnels.join_next() => {}
            accepted = listener.accept() => match (accepted, guards.borrow().clone()) {
                (Ok((browser, _)), Some(guard)) => drop(tunnels.spawn(tunnel(browser, guard, failure.clone()))),
                (Ok(_), None) => {}
                (Err(_), _) => return,
            },
        }
    }
}

async fn tunnel(mut browser: TcpStream, guard: Guard, failure: Failure) -> io::Result<()> {
    let target = handshake(&mut browser).await?;
    let site = match guard.clear(&target).await {
        Ok(cleared) => dial(&cleared).await.map_err(|error| failure.set(error.kind())).ok(),
        Err(_) => None,
    };
    let outcome = if site.is_some() { SUCCEEDED } else { NOT_ALLOWED };
    browser.write_all(&[VERSION, outcome, 0, BY_IPV4, 0, 0, 0, 0, 0, 0]).await?;
    let Some(mut site) = site else { return Ok(()) };
    // The guard has counted on a certificate, and `http://name:443` would show none.
    let mut first = [0];
    if target.scheme() == "https" && (browser.peek(&mut first).await? == 0 || first != [TLS_HANDSHAKE]) {
        return Ok(());
    }
    browser.set_nodelay(true).and(site.set_nodelay(true))?;
    copy_bidirectional(&mut browser, &mut site).await.map(drop)
}

async fn handshake(browser: &mut TcpStream) -> io::Result<Url> {
    expect(browser, [VERSION]).await?;
    let _methods = counted(browser).await?;
    browser.write_all(&[VERSION, NO_AUTHENTICATION]).await?;

    expect(browser, [VERSION, CONNECT, 0]).await?;
    let name = match browser.read_u8().await? {
        BY_IPV4 => Ipv4Addr::from(browser.read_u32().await?).to_string(),
        BY_IPV6 => Ipv6Addr::from(browser.read_u128().await?).to_string(),
        BY_NAME => String::from_utf8(counted(browser).await?).map_err(io::Error::other)?,
        _ => return Err(io::ErrorKind::InvalidData.into()),
    };
    let host = if matches!(name.parse(), Ok(IpAddr::V6(_))) { format!("[{name}]") } else { name };
    let port = browser.read_u16().await?;
    Url::parse(&format!("{}://{host}:{port}", if port == 443 { "https" } else { "http" })).map_err(io::Error::other)
}

async fn expect<const N: usize>(browser: &mut TcpStream, expected: [u8; N]) -> io::Result<()> {
    let mut bytes = [0; N];
    browser.read_exact(&mut bytes).await?;
    (bytes == expected).then_some(()).ok_or(io::ErrorKind::InvalidData.into())
}

async fn counted(browser: &mut TcpStream) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; browser.read_u8().await?.into()];
    browser.read_exact(&mut bytes).await?;
    Ok(bytes)
}
