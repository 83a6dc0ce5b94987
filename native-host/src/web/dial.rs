//! Connects in the way that the guard has cleared.

use std::{io, time::Duration};

use futures::{FutureExt, future::select_ok};
use hyper_util::client::legacy::connect::{
    HttpConnector,
    proxy::{SocksV5, Tunnel},
};
use tokio::net::TcpStream;
use tower_service::Service;

use super::guard::Cleared;

pub async fn dial(cleared: &Cleared) -> io::Result<TcpStream> {
    let (proxy, target) = match cleared {
        Cleared::Proxied { proxy, target } => (proxy, format!("http://{target}").parse().map_err(io::Error::other)?),
        // A moment apart, so that a dead IPv6 route holds nothing up.
        Cleared::Direct(addresses) => {
            let attempts = (0..).zip(addresses).map(|(turn, address)| {
                tokio::time::sleep(turn * Duration::from_millis(250))
                    .then(move |()| TcpStream::connect(address))
                    .boxed()
            });
            return Ok(select_ok(attempts).await?.0);
        }
    };
    // It refuses a proxy's `https` address, rather than send a login there in the clear.
    let mut connector = HttpConnector::new();
    let stream = if matches!(proxy.uri().scheme_str(), Some("socks5" | "socks5h")) {
        connector.enforce_http(false);
        let socks = SocksV5::new(proxy.uri().clone(), connector);
        let mut socks = proxy
            .raw_auth()
            .into_iter()
            .fold(socks, |socks, (user, password)| socks.with_auth(user.into(), password.into()));
        socks.call(target).await.map_err(failure)?
    } else {
        let tunnel = Tunnel::new(proxy.uri().clone(), connector);
        let mut tunnel = proxy.basic_auth().cloned().into_iter().fold(tunnel, Tunnel::with_auth);
        tunnel.call(target).await.map_err(failure)?
    };
    Ok(stream.into_inner())
}

/// `PermissionDenied` for a login that is wanted, and `NotConnected` for a proxy that is not there.
fn failure(error: impl ToString) -> io::Error {
    // The library keeps its kinds of error private.
    let words = error.to_string();
    let says = |signs: &[&str]| signs.iter().any(|sign| words.contains(sign));
    if says(&["authorization", "authentication", "credentials"]) {
        io::ErrorKind::PermissionDenied.into()
    } else if says(&["underlying connection"]) {
        io::ErrorKind::NotConnected.into()
    } else {
        io::Error::other(words)
    }
}
