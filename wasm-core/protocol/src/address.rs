//! Addresses: how people type them, which are public, and the list of local servers that may be opened all the same.

use std::{
    fmt,
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    sync::LazyLock,
};

use ipnet::IpNet;
use serde::{Deserialize, Serialize};
use url::{Host, Url};

/// "Local servers the assistant may open". It prints as it is parsed: one address a line.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct LocalServers(Vec<String>);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("\"{0}\" is not an address with a port. Write it like localhost:3000 or 192.168.1.20:8080")]
pub struct BadAddress(pub String);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {}", BadAddress(.text.clone()))]
pub struct BadLine {
    /// Counted from 1, blank lines included.
    pub line: usize,
    pub text: String,
}

impl LocalServers {
    pub fn parse(text: &str) -> Result<Self, BadLine> {
        let mut servers = Self::default();
        for (line, text) in (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty()) {
            servers.add(text).map_err(|BadAddress(text)| BadLine { line, text })?;
        }
        Ok(servers)
    }

    /// Adds one `HOST:PORT`, forgiving a scheme, a trailing slash and spaces.
    pub fn add(&mut self, address: &str) -> Result<(), BadAddress> {
        let server = tidy(address).ok_or_else(|| BadAddress(address.trim().to_owned()))?;
        if !self.0.contains(&server) {
            self.0.push(server);
        }
        Ok(())
    }

    /// Host and port must both match: `localhost:3000` does not stand for `127.0.0.1:3000`.
    pub fn contains(&self, url: &Url) -> bool {
        self.0.contains(&server_of(url))
    }

    /// These, with what was added and removed between `before` and `after`.
    pub fn with_changes(self, before: &Self, after: &Self) -> Self {
        let mut servers = self.0;
        servers.retain(|server| after.0.contains(server) || !before.0.contains(server));
        let added: Vec<_> = after.0.iter().filter(|it| !before.0.contains(it) && !servers.contains(it)).collect();
        servers.extend(added.into_iter().cloned());
        Self(servers)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for LocalServers {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.join("\n"))
    }
}

/// Takes `example.com/page` and `localhost:3000` as an address bar would.
pub fn typed(text: &str) -> Option<Url> {
    let (scheme, rest) = text.split_once(':').unwrap_or(("", ""));
    if !scheme.is_empty()
        && !scheme.contains(['/', '.', '['])
        && !rest.starts_with(|first: char| first.is_ascii_digit())
    {
        return Url::parse(text).ok();
    }
    let plain = Url::parse(&format!("http://{text}")).ok().filter(|_| !text.starts_with(['/', '.']))?;
    if is_local(&plain) { Some(plain) } else { Url::parse(&format!("https://{text}")).ok() }
}

pub fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

/// The `HOST:PORT` under which a URL would be listed.
pub fn server_of(url: &Url) -> String {
    let host = url.host_str().unwrap_or_default().trim_end_matches('.');
    format!("{host}:{}", url.port_or_known_default().unwrap_or_default())
}

/// Whether the URL alone shows that it is not on the internet. Any other name may still resolve to
/// a private address, which only the host can find out.
pub fn is_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(ip)) => !is_public(ip.into()),
        Some(Host::Ipv6(ip)) => !is_public(ip.into()),
        Some(Host::Domain(name)) => {
            let ending = name.trim_end_matches('.').rsplit_once('.');
            ending.is_none_or(|(_, ending)| INTRANET_ENDINGS.contains(&ending))
        }
        None => true,
    }
}

pub fn is_public(ip: IpAddr) -> bool {
    let destination = match ip {
        IpAddr::V4(_) => ip,
        IpAddr::V6(v6) => embedded_v4(v6).map_or(ip, IpAddr::V4),
    };
    !NOT_PUBLIC.iter().any(|block| block.contains(&destination))
}

/// RFC 6761, RFC 6762 with its appendix G, and RFC 8375.
const INTRANET_ENDINGS: [&str; 10] =
    ["arpa", "corp", "home", "internal", "intranet", "lan", "local", "localdomain", "localhost", "private"];

static NOT_PUBLIC: LazyLock<[IpNet; 21]> = LazyLock::new(|| {
    [
        // IANA's special-purpose blocks.
        "0.0.0.0/8",
        "10.0.0.0/8",
        "100.64.0.0/10",
        "127.0.0.0/8",
        "169.254.0.0/16",
        "172.16.0.0/12",
        "192.0.0.0/24",
        "192.0.2.0/24",
        "192.88.99.0/24",
        "192.168.0.0/16",
        "198.18.0.0/15",
        "198.51.100.0/24",
        "203.0.113.0/24",
        "224.0.0.0/3",
        "2001::/23",
        "2001:db8::/32",
        "3fff::/20",
        // All of IPv6 but global unicast, 2000::/3.
        "::/3",
        "4000::/2",
        "8000::/1",
        // Azure gives its machines their configuration at this otherwise ordinary address.
        "168.63.129.16/32",
    ]
    .map(|block| block.parse().expect("the blocks are well formed"))
});

/// The IPv4 address that a mapped, NAT64 or 6to4 address leads to.
fn embedded_v4(ip: Ipv6Addr) -> Option<Ipv4Addr> {
    match ip.segments() {
        [0, 0, 0, 0, 0, 0xffff, high, low] | [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
            Some(Ipv4Addr::from_bits(u32::from(high) << 16 | u32::from(low)))
        }
        _ => None,
    }
}

/// Spells an address as [`server_of`] does.
fn tidy(address: &str) -> Option<String> {
    let address = address.trim().to_lowercase();
    let bare = ["http://", "https://"].iter().find_map(|scheme| address.strip_prefix(scheme)).unwrap_or(&address);
    let (host, port) = bare.trim_end_matches('/').rsplit_once(':')?;
    let port = port.trim().parse::<std::num::NonZeroU16>().ok()?;
    let host = Host::parse(host.trim().trim_end_matches('.')).ok()?;
    // URLs allow `*` and `,` in a name, but here they would promise more than an exact match.
    let is_pattern = matches!(&host, Host::Domain(name) if name.contains(['*', ',', ';']));
    (!is_pattern).then(|| format!("{host}:{port}"))
}

/// Drops a name and password, which would be a login.
pub fn anonymous(mut url: Url) -> Url {
    url.set_username("").and_then(|()| url.set_password(None)).ok();
    url
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(text: &str) -> Url {
        text.parse().unwrap()
    }

    fn local(host: &str) -> bool {
        is_local(&url(&format!("http://{host}/")))
    }

    #[test]
    fn special_ipv4_blocks_are_local_to_their_edges() {
        let inside = "0.0.0.0 0.255.255.255 10.0.0.0 10.255.255.255 100.64.0.0 100.127.255.255 127.0.0.1 \
            127.255.255.254 168.63.129.16 169.254.169.254 172.16.0.0 172.31.255.255 192.0.0.192 192.0.2.1 \
            192.168.255.255 198.18.0.0 198.19.255.255 198.51.100.7 203.0.113.7 224.0.0.1 240.0.0.1 255.255.255.255";
        let outside = "1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255 128.0.0.0 \
            168.63.129.17 172.15.255.255 172.32.0.0 192.167.255.255 192.169.0.0 198.20.0.0 223.255.255.255";
        inside.split(' ').for_each(|host| assert!(local(host), "{host}"));
        outside.split(' ').for_each(|host| assert!(!local(host), "{host}"));
    }

    #[test]
    fn ipv6_is_judged_by_where_it_leads() {
        let inside = ":: ::1 ::127.0.0.1 ::ffff:127.0.0.1 ::ffff:a00:1 ::ffff:0:10.0.0.1 64:ff9b::192.168.0.1 \
            64:ff9b:1::1 2002:7f00:1:: 2001::1 2001:db8::1 3fff::1 fc00::1 fd00:ec2::254 fe80::1 fec0::1 ff02::1 \
            1fff::1 2001:1ff::1 3fff:fff::1 4000:: 7fff::1 8000::";
        let outside = "2606:4700::1111 2001:4860::8888 ::ffff:8.8.8.8 64:ff9b::8.8.8.8 2002:808:808:: \
            2000:: 2001:200:: 3fff:1000::";
        inside.split(' ').for_each(|ip| assert!(local(&format!("[{ip}]")), "{ip}"));
        outside.split(' ').for_each(|ip| assert!(!local(&format!("[{ip}]")), "{ip}"));
    }

    #[test]
    fn odd_spellings_hide_nothing() {
        let spellings = "2130706433 0x7f000001 0177.0.0.1 127.1 0 127.0.0.1. %31%32%37.0.0.1 １２７。０。０。１ \
            example.com@127.0.0.1 LOCALHOST localhost. ⓛocalhost [0:0:0:0:0:ffff:7f00:1]";
        spellings.split(' ').for_each(|host| assert!(local(host), "{host}"));
    }

    #[test]
    fn addresses_are_read_as_in_an_address_bar() {
        let read = |text| typed(text).map(String::from);
        assert_eq!(read("localhost:3000/a").as_deref(), Some("http://localhost:3000/a"));
        assert_eq!(read("example.com/?next=http://a").as_deref(), Some("https://example.com/?next=http://a"));
        assert_eq!(read("file:///etc/hosts").as_deref(), Some("file:///etc/hosts"));
        assert_eq!(read("/relative"), None);
    }

    #[test]
    fn intranet_names_are_local() {
        let inside = "router app.localhost printer.local nas.home.arpa metadata.google.internal wiki.corp.";
        inside.split(' ').for_each(|host| assert!(local(host), "{host}"));
        "example.com local.example.com localhost.org".split(' ').for_each(|host| assert!(!local(host), "{host}"));
    }

    #[test]
    fn the_list_forgives_schemes_slashes_spaces_and_blank_lines() {
        let text = " HTTP://LocalHost:3000/ \r\n\n\thttps://nas.local:443\n[::1] : 80\n127.1:80\nlocalhost:3000";
        let servers = LocalServers::parse(text).unwrap();
        assert_eq!(servers.to_string(), "localhost:3000\nnas.local:443\n[::1]:80\n127.0.0.1:80");
        assert_eq!(LocalServers::parse(&servers.to_string()), Ok(servers));
    }

    #[test]
    fn a_wrong_line_is_named() {
        let wrong = "localhost|http://localhost|:80|a:0|a:65536|a:80/admin|*.lan:80|10.0.0.0/8:80|ftp://a:21|me@a:80|\
            a:80 b:81|::1:80";
        for text in wrong.split('|') {
            let parsed = LocalServers::parse(&format!("localhost:1\n\n {text}"));
            assert_eq!(parsed, Err(BadLine { line: 3, text: text.to_owned() }));
        }
    }

    #[test]
    fn only_the_exact_host_and_port_are_listed() {
        let servers = LocalServers::parse("localhost:3000\nnas.local:443").unwrap();
        for listed in ["http://localhost:3000/a?b", "https://LOCALHOST.:3000", "https://nas.local/"] {
            assert!(servers.contains(&url(listed)), "{listed}");
        }
        for other in ["http://localhost:3001", "http://127.0.0.1:3000", "http://nas.local", "http://a.localhost:3000"] {
            assert!(!servers.contains(&url(other)), "{other}");
        }
    }
}
