//! The one gate for whatever a model or a page chose to load.
//!
//! A name is resolved once, every address is checked, and only those addresses are dialled. Where a proxy or a
//! VPN resolves it out of sight, only HTTPS is let through, since no private server has a stranger's certificate.

use std::{
    env, io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket},
    sync::Arc,
};

use futures::future::BoxFuture;
use gannet_protocol::{
    address::{LocalServers, is_local, is_public, server_of},
    web::{WebError, WebSettings},
};
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use url::{Host, Url};

/// A name whose real address is public for good.
const WITNESS: &str = "example.com";

#[derive(Clone)]
pub struct Guard {
    network: Arc<dyn Network>,
    listed: LocalServers,
    /// Ports of Gannet's own servers, which stay shut even if they are listed.
    own_ports: Vec<u16>,
    /// Whether an unlisted page has had a say in what is loaded.
    led: bool,
    /// The site that the top-level page may not leave.
    confined_to: Option<String>,
}

/// The way to a page. Dialling it never resolves the name again.
#[derive(Debug)]
pub enum Cleared {
    Direct(Vec<SocketAddr>),
    /// The user's proxy is to connect to this address. It is given a name only where TLS will prove it.
    Proxied {
        proxy: Intercept,
        target: String,
    },
}

/// What the guard asks the operating system.
pub trait Network: Send + Sync {
    fn resolve<'a>(&'a self, name: &'a str) -> BoxFuture<'a, io::Result<Vec<IpAddr>>>;
    /// This computer's address on the way to another.
    fn source_towards(&self, ip: IpAddr) -> Option<IpAddr>;
    fn proxy_for(&self, url: &Url) -> Option<Intercept>;
}

impl Guard {
    pub fn of(settings: &WebSettings) -> Self {
        Self { confined_to: settings.confined_to.clone(), ..Self::new(&settings.local_servers) }
    }

    fn new(listed: &LocalServers) -> Self {
        let own_ports = env::var("GANNET_BLOCKED_PORTS").unwrap_or_default();
        let own_ports = own_ports.split(',').filter_map(|port| port.trim().parse::<u16>().ok()).collect();
        Self { network: Arc::new(System), listed: listed.clone(), own_ports, led: false, confined_to: None }
    }

    /// The guard for what this page loads or leads to. Only a listed page may go on to another.
    pub fn after(&self, page: &Url) -> Self {
        Self { led: !self.opens_locally(page), ..self.clone() }
    }

    pub fn opens_locally(&self, url: &Url) -> bool {
        !self.led && self.listed.contains(url)
    }

    /// For each address that the top-level page sets out for.
    pub fn check_site(&self, page: &Url) -> Result<(), WebError> {
        match &self.confined_to {
            Some(site) if *site != gannet_agent::site_of(page) && (self.opens_locally(page) || !is_local(page)) => {
                Err(WebError::LedAway { url: page.clone() })
            }
            _ => Ok(()),
        }
    }

    pub async fn clear(&self, url: &Url) -> Result<Cleared, WebError> {
        let (Some(host), Some(port), "http" | "https") = (url.host(), url.port_or_known_default(), url.scheme()) else {
            return Err(WebError::NotWeb { url: url.to_string() });
        };
        let listed = self.opens_locally(url) && !self.own_ports.contains(&port);
        if !listed && is_local(url) {
            return Err(self.refusal(url));
        }
        let (name, is_proven) = (host.to_string(), url.scheme() == "https" && port == 443);
        let proxy = self.network.proxy_for(url).filter(|_| !listed && !name.trim_end_matches('.').ends_with(".onion"));
        let unseen = |ips| if is_proven { Ok(ips) } else { Err(WebError::OnlyHttps { host: name.clone() }) };
        let ips = match self.resolve(host).await {
            Err(_) if proxy.is_some() && self.leaves_to_proxy(&name).await => unseen(Vec::new())?,
            Ok(ips) if listed => ips,
            Ok(ips) if ips.iter().any(is_stand_in) && self.is_behind_vpn().await => {
                unseen(ips.into_iter().filter(is_stand_in).collect())?
            }
            // One private address spoils them all, since any of them may be dialled.
            Ok(ips) if !ips.iter().all(|&ip| is_public(ip) && !self.is_at_home(ip)) => return Err(self.refusal(url)),
            resolved => resolved?,
        };
        let addresses: Vec<_> = ips.into_iter().map(|ip| SocketAddr::new(ip, port)).collect();
        let Some(proxy) = proxy else { return Ok(Cleared::Direct(addresses)) };
        let checked = addresses.iter().min_by_key(|address| address.is_ipv6()).filter(|_| !is_proven);
        Ok(Cleared::Proxied { proxy, target: checked.map_or(format!("{name}:{port}"), SocketAddr::to_string) })
    }

    /// Where public names resolve here, one that only the proxy knows belongs to the intranet.
    async fn leaves_to_proxy(&self, name: &str) -> bool {
        name.ends_with(".invalid") || self.network.resolve(WITNESS).await.unwrap_or_default().is_empty()
    }

    async fn is_behind_vpn(&self) -> bool {
        self.network.resolve(WITNESS).await.is_ok_and(|ips| ips.iter().any(is_stand_in))
    }

    async fn resolve(&self, host: Host<&str>) -> Result<Vec<IpAddr>, WebError> {
        let name = match host {
            Host::Ipv4(ip) => return Ok(vec![ip.into()]),
            Host::Ipv6(ip) => return Ok(vec![ip.into()]),
            Host::Domain(name) => name,
        };
        // RFC 6761 and RFC 7686 keep these endings away from name servers.
        let ips = match name.trim_end_matches('.').rsplit('.').next() {
            Some("localhost") => vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()],
            Some("invalid" | "onion") => Vec::new(),
            _ => self.network.resolve(name).await.unwrap_or_default(),
        };
        if ips.is_empty() { Err(WebError::UnknownHost { host: name.to_owned() }) } else { Ok(ips) }
    }

    /// This computer may have a public address, and with IPv6 so has every device on its network.
    fn is_at_home(&self, ip: IpAddr) -> bool {
        match (ip.to_canonical(), self.network.source_towards(ip.to_canonical())) {
            (IpAddr::V6(ip), Some(IpAddr::V6(own))) => ip.segments()[..4] == own.segments()[..4],
            (ip, own) => own == Some(ip),
        }
    }

    fn refusal(&self, url: &Url) -> WebError {
        let address = server_of(url);
        if self.led { WebError::LedToLocal { address } } else { WebError::Private { address } }
    }
}

/// Whether it is in 198.18.0.0/15, from which some VPNs answer every name.
fn is_stand_in(ip: &IpAddr) -> bool {
    matches!(ip, IpAddr::V4(ip) if matches!(ip.octets(), [198, 18 | 19, ..]))
}

struct System;

impl Network for System {
    fn proxy_for(&self, url: &Url) -> Option<Intercept> {
        Matcher::from_system().intercept(&url.origin().ascii_serialization().parse().ok()?)
    }

    fn resolve<'a>(&'a self, name: &'a str) -> BoxFuture<'a, io::Result<Vec<IpAddr>>> {
        Box::pin(async move { Ok(tokio::net::lookup_host((name, 0)).await?.map(|address| address.ip()).collect()) })
    }

    /// Connecting a UDP socket only consults the routing table: nothing is sent.
    fn source_towards(&self, ip: IpAddr) -> Option<IpAddr> {
        let any = if ip.is_ipv4() { IpAddr::from(Ipv4Addr::UNSPECIFIED) } else { Ipv6Addr::UNSPECIFIED.into() };
        let socket = UdpSocket::bind((any, 0)).ok()?;
        socket.connect((ip, 443)).ok()?;
        Some(socket.local_addr().ok()?.ip())
    }
}

#[cfg(test)]
pub mod tests {
    use std::sync::Mutex;

    use super::*;

    /// A guard whose name server gives these answers in turn, and must not be asked more often.
    pub fn scripted(listed: &str, answers: &[&'static str]) -> Guard {
        let network = Arc::new(Scripted(Mutex::new(answers.to_vec()), ""));
        Guard {
            network,
            listed: LocalServers::parse(listed).unwrap(),
            own_ports: vec![8000],
            led: false,
            confined_to: None,
        }
    }

    struct Scripted(Mutex<Vec<&'static str>>, &'static str);

    impl Network for Scripted {
        fn proxy_for(&self, url: &Url) -> Option<Intercept> {
            Matcher::builder().all(self.1).no("direct.org").build().intercept(&url.as_str().parse().ok()?)
        }

        fn resolve<'a>(&'a self, _: &'a str) -> BoxFuture<'a, io::Result<Vec<IpAddr>>> {
            let answer = self.0.lock().unwrap().remove(0);
            Box::pin(async move { Ok(answer.split_whitespace().map(|ip| ip.parse().unwrap()).collect()) })
        }

        fn source_towards(&self, ip: IpAddr) -> Option<IpAddr> {
            if ip.is_ipv4() { "81.2.3.4" } else { "2a02:1:2:3::10" }.parse().ok()
        }
    }

    async fn verdict(guard: &Guard, url: &str) -> String {
        match guard.clear(&url.parse().unwrap()).await {
            Ok(Cleared::Direct(addresses)) => format!("{addresses:?}"),
            Ok(Cleared::Proxied { target, .. }) => format!("proxy {target}"),
            Err(error) => serde_json::to_value(error).unwrap()["kind"].as_str().unwrap().to_owned(),
        }
    }

    #[tokio::test]
    async fn a_name_is_judged_by_every_address_that_it_has() {
        for (answer, expected) in [
            ("93.184.216.34 2606:2800::1", "[93.184.216.34:443, [2606:2800::1]:443]"),
            ("", "unknown_host"),
            ("127.0.0.1", "private"),
            ("93.184.216.34 10.0.0.7", "private"),
            ("93.184.216.34 fd00::7", "private"),
            ("::ffff:169.254.169.254", "private"),
            ("64:ff9b::192.168.1.1", "private"),
        ] {
            assert_eq!(verdict(&scripted("", &[answer]), "https://example.com").await, expected, "{answer}");
        }
    }

    #[tokio::test]
    async fn a_proxy_gets_a_name_only_for_https_and_never_a_private_address() {
        for (url, answer, expected) in [
            ("https://site.org", "93.184.216.34", "proxy site.org:443"),
            ("http://site.org", "93.184.216.34", "proxy 93.184.216.34:80"),
            ("https://site.org", "", "proxy site.org:443"),
            ("http://site.org", "", "only_https"),
            ("https://site.org:6379", "", "only_https"),
            ("https://site.org", "10.0.0.7", "private"),
            ("https://10.0.0.7", "", "private"),
            ("https://secret.onion", "", "unknown_host"),
            ("https://direct.org", "93.184.216.34", "[93.184.216.34:443]"),
        ] {
            let guard = Guard {
                network: Arc::new(Scripted(Mutex::new(vec![answer, ""]), "http://proxy.corp:3128")),
                ..scripted("", &[])
            };
            assert_eq!(verdict(&guard, url).await, expected, "{url} {answer}");
        }
    }

    #[tokio::test]
    async fn where_public_names_resolve_the_proxy_is_asked_for_no_other() {
        let network = Arc::new(Scripted(Mutex::new(vec!["", "93.184.216.34"]), "http://proxy.corp:3128"));
        assert_eq!(verdict(&Guard { network, ..scripted("", &[]) }, "https://wiki.firm.com").await, "unknown_host");
    }

    #[tokio::test]
    async fn a_vpns_stand_in_opens_for_https_if_every_name_has_one() {
        for (url, answers, expected) in [
            ("https://site.org", ["198.18.0.9 fc00::9", "198.18.0.2"], "[198.18.0.9:443]"),
            ("http://site.org", ["198.18.0.9", "198.18.0.2"], "only_https"),
            ("https://site.org", ["198.18.0.9", "93.184.216.34"], "private"),
            ("https://198.18.0.9", ["198.18.0.2", ""], "private"),
        ] {
            assert_eq!(verdict(&scripted("", &answers), url).await, expected, "{url} {answers:?}");
        }
    }

    #[tokio::test]
    async fn public_addresses_of_this_computer_and_its_network_are_private() {
        let guard = scripted("", &[]);
        for host in ["81.2.3.4", "[::ffff:81.2.3.4]", "[2a02:1:2:3::10]", "[2a02:1:2:3::1]"] {
            assert_eq!(verdict(&guard, &format!("http://{host}")).await, "private", "{host}");
        }
        assert_eq!(verdict(&guard, "http://[2a02:1:2:4::1]").await, "[[2a02:1:2:4::1]:80]");
    }

    #[tokio::test]
    async fn a_name_that_changes_its_answer_is_judged_afresh() {
        let guard = scripted("", &["93.184.216.34", "127.0.0.1"]);
        assert_eq!(verdict(&guard, "http://example.com").await, "[93.184.216.34:80]");
        assert_eq!(verdict(&guard, "http://example.com").await, "private");
    }

    #[tokio::test]
    async fn what_the_url_gives_away_never_reaches_a_name_server() {
        let guard = scripted("", &[]);
        for url in ["http://0x7f.1", "http://[::ffff:7f00:1]", "http://router", "http://a.localhost", "http://a.lan"] {
            assert_eq!(verdict(&guard, url).await, "private", "{url}");
        }
        for url in ["file:///etc/hosts", "ftp://example.com", "data:text/html,a", "ws://example.com", "about:blank"] {
            assert_eq!(verdict(&guard, url).await, "not_web", "{url}");
        }
        assert_eq!(verdict(&guard, "http://secret.onion").await, "unknown_host");
    }

    #[tokio::test]
    async fn a_listed_server_opens_unless_an_unlisted_page_led_there() {
        let guard = scripted("nas.lan:80\n127.0.0.1:3000", &["192.168.1.9"]);
        let (listed, public) = ("http://127.0.0.1:3000".parse().unwrap(), "https://example.com".parse().unwrap());
        assert_eq!(verdict(&guard.after(&listed), "http://nas.lan").await, "[192.168.1.9:80]");
        assert_eq!(verdict(&guard.after(&listed), "http://127.0.0.1:3001").await, "private");
        assert_eq!(verdict(&guard.after(&public), "http://nas.lan").await, "led_to_local");
        assert_eq!(verdict(&guard.after(&public).after(&listed), "http://nas.lan").await, "led_to_local");
    }

    #[tokio::test]
    async fn listing_gannets_own_port_does_not_open_it() {
        let guard = scripted("localhost:8000", &["93.184.216.34"]);
        assert_eq!(verdict(&guard, "http://localhost:8000").await, "private");
        assert_eq!(verdict(&guard, "http://example.com:8000").await, "[93.184.216.34:8000]");
    }
}
