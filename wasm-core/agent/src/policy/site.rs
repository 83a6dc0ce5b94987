//! Sites: the unit in which the user grants access.

use gannet_protocol::address::{is_local, server_of};
use url::{Host, Url};

/// The registrable domain, such as `example.co.uk`. Where there is none, as on this computer or an
/// intranet, each host and port is a site of its own.
pub fn site_of(url: &Url) -> String {
    match url.host() {
        Some(Host::Domain(name)) if !is_local(url) => {
            let name = name.trim_end_matches('.');
            psl2::lookup(name).and_then(|domain| domain.registrable_domain()).unwrap_or(name).to_owned()
        }
        _ => server_of(url),
    }
}

/// The addresses in a user's words, with or without a scheme. An e-mail address names no site.
pub fn named_in(text: &str) -> impl Iterator<Item = Url> {
    text.split(|character: char| character.is_whitespace() || "\"<>«»“”`".contains(character)).filter_map(|word| {
        let word = word.trim_start_matches(['(', '[', '\'']).trim_end_matches(|end| ".,;:!?)]'".contains(end));
        if word.contains("://") { Url::parse(word).ok() } else { bare_address(word).filter(|_| !may_be_file(word)) }
    })
}

/// Whether the address carries another one, as the target of an open redirect does.
pub fn holds_address(url: &Url) -> bool {
    let mut tail = url[url::Position::BeforePath..].to_owned();
    // Twice, since a redirector may decode its target once more than the browser does.
    for _ in 0..2 {
        tail = percent_encoding::percent_decode_str(&tail).decode_utf8_lossy().replace('\\', "/").to_lowercase();
    }
    let mut pairs = tail.split(['?', '&', '#']).skip(1).map(|pair| pair.split_once('=').unwrap_or(("", pair)));
    // People search for `README.md`, and no redirector calls its target a search.
    let is_target = |(name, value)| !matches!(name, "q" | "query" | "search") && bare_address(value).is_some();
    ["//", "http:", "https:"].iter().any(|start| tail.contains(start)) || pairs.any(is_target)
}

/// These endings are domains too, and whoever owns `setup.py` was not meant.
fn may_be_file(word: &str) -> bool {
    let has_ending = |ending| word.to_lowercase().ends_with(ending);
    !word.starts_with("www.")
        && !word.contains('/')
        && [".md", ".mov", ".py", ".rs", ".sh", ".so", ".tf", ".zip"].into_iter().any(has_ending)
}

fn bare_address(word: &str) -> Option<Url> {
    let url = Url::parse(&format!("https://{word}")).ok().filter(|url| url.username().is_empty())?;
    if url.port().is_some() && is_local(&url) {
        return Url::parse(&format!("http://{word}")).ok();
    }
    let domain = psl2::lookup(url.domain()?)?;
    (word.contains('.') && domain.is_known() && !domain.is_public_suffix()).then_some(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(text: &str) -> Url {
        text.parse().unwrap()
    }

    #[test]
    fn a_site_is_what_one_owner_controls() {
        for (address, site) in [
            ("https://mail.example.co.uk/inbox", "example.co.uk"),
            ("https://www.example.com.:8443/", "example.com"),
            ("https://ada.github.io/", "ada.github.io"),
            ("http://localhost:3000/", "localhost:3000"),
            ("http://127.0.0.1/", "127.0.0.1:80"),
        ] {
            assert_eq!(site_of(&url(address)), site);
        }
    }

    #[test]
    fn users_name_sites_with_or_without_a_scheme() {
        let text = "Compare example.com, (https://shop.example.org/a?b=1) localhost:3000 and notes.txt, README.md; mail ada@example.net 3.14";
        let named: Vec<String> = named_in(text).map(String::from).collect();
        assert_eq!(named, ["https://example.com/", "https://shop.example.org/a?b=1", "http://localhost:3000/"]);
    }

    #[test]
    fn an_address_inside_an_address_is_noticed() {
        for tail in ["go?to=http://b.com/x", "go?to=%252F%252Fb.com", "go?to=b.com/x", "out/https:b.com", "#\\\\b.com"]
        {
            assert!(holds_address(&url(&format!("https://a.com/{tail}"))), "{tail}");
        }
        assert!(!holds_address(&url("https://a.com/http-caching.html?sort=date&q=README.md")));
    }
}
