//! Who may use the server: a person with the secret, on a page of the server's own.

use std::{fs, io::Write, os::unix::fs::OpenOptionsExt};

use anyhow::{Context, Result, ensure};
use axum::http::{
    HeaderMap, HeaderName, Uri,
    header::{HOST, ORIGIN},
    uri::Authority,
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use subtle::ConstantTimeEq;

use crate::environment::Environment;

/// Any other name could be one that a web page has pointed at this computer.
const OWN_NAMES: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];
const SHORTEST: usize = 12;

pub struct Secret(String);

impl Secret {
    /// From `GANNET_SECRET`, or else the one that the first start made.
    pub fn load(environment: &Environment) -> Result<Self> {
        if let Some(secret) = environment.key("GANNET_SECRET")? {
            let secret = secret.reveal();
            ensure!(
                secret.len() >= SHORTEST,
                "GANNET_SECRET is too short to be safe. Give it {SHORTEST} characters or more"
            );
            return Ok(Self(secret.to_owned()));
        }
        let file = crate::data_folder().join("secret");
        if let Some(kept) = fs::read_to_string(&file).ok().filter(|kept| kept.trim().len() >= SHORTEST) {
            return Ok(Self(kept.trim().to_owned()));
        }
        let secret = BASE64_URL_SAFE_NO_PAD.encode(random::<24>()?);
        fs::create_dir_all(crate::data_folder())
            .and_then(|()| fs::File::options().write(true).create(true).truncate(true).mode(0o600).open(&file))
            .and_then(|mut file| file.write_all(secret.as_bytes()))
            .with_context(|| {
                format!("{} cannot be written. Make its folder yours, or set GANNET_SECRET", file.display())
            })?;
        Ok(Self(secret))
    }

    pub fn in_link(&self) -> String {
        url::form_urlencoded::byte_serialize(self.0.as_bytes()).collect()
    }

    /// Each request brings the secret in its query. A cookie would go to every other port of this computer too.
    pub fn admits(&self, address: &Uri) -> bool {
        let mut pairs = url::form_urlencoded::parse(address.query().unwrap_or_default().as_bytes());
        pairs.any(|(name, offered)| name == "secret" && same(offered.trim(), &self.0))
    }
}

/// Whether a request is addressed to this computer, and was not made by another site's page. Any
/// port will do, since Docker and SSH may forward another.
pub fn is_own_request(headers: &HeaderMap) -> bool {
    let header = |name: HeaderName| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let Some(host) = header(HOST) else { return false };
    let is_ours =
        host.parse().is_ok_and(|host: Authority| OWN_NAMES.iter().any(|name| host.host().eq_ignore_ascii_case(name)));
    is_ours && header(ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
}

/// Keeps the agent's browser from connecting to these ports under the names that reach them.
pub fn browser_rule(ports: [u16; 2]) -> String {
    let names = OWN_NAMES.iter().chain(&["localhost.", "*.localhost", "0.0.0.0", "[::ffff:7f00:1]"]);
    let rules: Vec<_> = names.flat_map(|name| ports.map(|port| format!("MAP {name}:{port} ~NOTFOUND"))).collect();
    format!("--host-resolver-rules={}", rules.join(","))
}

pub fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|error| anyhow::anyhow!("the system has no random numbers: {error}"))?;
    Ok(bytes)
}

fn same(one: &str, other: &str) -> bool {
    one.as_bytes().ct_eq(other.as_bytes()).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headers(pairs: &[(HeaderName, &str)]) -> HeaderMap {
        pairs.iter().map(|(name, value)| (name.clone(), value.parse().unwrap())).collect()
    }

    #[test]
    fn only_this_computers_names_are_served() {
        let served = |host| is_own_request(&headers(&[(HOST, host)]));
        assert_eq!(["localhost:8000", "127.0.0.1:9000", "[::1]:8000"].map(served), [true; 3]);
        assert_eq!(["rebound.example:8000", "localhost.example", "localhost@a.example", ""].map(served), [false; 4]);
    }

    #[test]
    fn another_origin_is_refused_even_on_this_computer() {
        let served = |origin| is_own_request(&headers(&[(HOST, "localhost:8000"), (ORIGIN, origin)]));
        assert!(served("http://localhost:8000"));
        assert_eq!(["http://localhost:3000", "https://a.example", "null"].map(served), [false; 3]);
    }

    #[test]
    fn only_the_whole_secret_admits() {
        let secret = Secret("a& secret=\"odd\"".into());
        let admits = |query: &str| secret.admits(&format!("/link?{query}").parse().unwrap());
        assert!(admits(&format!("other=1&secret={}", secret.in_link())));
        assert!(!admits("secret=a") && !admits("secret=") && !admits(""));
    }
}
