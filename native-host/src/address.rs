//! Web addresses as people type them.

use gannet_protocol::address::{is_web, typed};
use url::Url;

/// Without a scheme, a local server gets `http` and any other `https`.
pub fn web_address(text: &str) -> Result<Url, &'static str> {
    let address = typed(text.trim()).filter(is_web);
    address.ok_or("it is not a web address. Give one such as https://example.org")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_needs_no_scheme_but_must_be_of_the_web() {
        let address = |text| web_address(text).map(String::from).ok();
        assert_eq!(address("example.org/a b").as_deref(), Some("https://example.org/a%20b"));
        assert_eq!(address("localhost:3000").as_deref(), Some("http://localhost:3000/"));
        assert_eq!(
            ["file:///etc/passwd", "javascript:go()", "mailto:a@b.example", "./a.html"].map(address),
            [const { None }; 4]
        );
    }
}
