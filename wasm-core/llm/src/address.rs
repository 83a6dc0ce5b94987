//! Makes sense of whatever was typed as an endpoint's address.

use url::{Host, Url};

use crate::{Endpoint, Failure, Provider};

/// The calls whose full address people paste in place of the base.
const CALLS: [&str; 8] = [
    "/chat/completions",
    "/completions",
    "/messages",
    "/responses",
    "/models",
    "/api/chat",
    "/api/generate",
    "/api/tags",
];

/// The address below which an API's calls lie.
#[derive(Debug, Clone, PartialEq)]
pub struct Base(Url);

impl Base {
    pub fn of(endpoint: &Endpoint) -> Result<Self, Failure> {
        let provider = endpoint.provider;
        let typed = match endpoint.base_url.trim() {
            "" => provider.default_base_url(),
            typed => typed,
        };
        let bad = || Failure::BadAddress { address: endpoint.key.hidden_in(&without_login(typed)) };
        let mut url = parse(typed).ok_or_else(bad)?;
        url.set_path(&base_path(url.path(), provider));
        url.set_fragment(None);
        // Google's examples carry the key in the query. Azure needs the rest of it.
        let kept: Vec<_> = url.query_pairs().into_owned().filter(|(name, _)| name != "key" && name != "alt").collect();
        url.set_query(None);
        if !kept.is_empty() {
            url.query_pairs_mut().extend_pairs(kept);
        }
        Ok(Self(url))
    }

    /// `call` starts with a slash, and may have a query.
    pub fn join(&self, call: &str) -> Url {
        let (path, query) = call.split_once('?').unwrap_or((call, ""));
        let mut url = self.0.clone();
        url.set_path(&format!("{}{path}", self.path()));
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(url::form_urlencoded::parse(query.as_bytes()));
        }
        url
    }

    /// The server's own root, above the OpenAI-compatible `/v1`.
    pub fn root(&self) -> Self {
        let mut url = self.0.clone();
        url.set_path(self.path().trim_end_matches("/v1"));
        Self(url)
    }

    /// The other thing that the user may have meant: with `/v1` if this has none, or else without.
    pub fn alternative(&self) -> Self {
        if self.path().ends_with("/v1") { self.root() } else { Self(self.join("/v1")) }
    }

    /// What to store, so that [`Base::of`] gives this base again.
    pub fn spelling(&self, provider: Provider) -> String {
        let unambiguous = base_path(self.path(), provider) == self.path();
        let url = if unambiguous { self.0.clone() } else { self.join(CALLS[0]) };
        url.as_str().trim_end_matches('/').to_owned()
    }

    /// For messages: without the query, which may hold a token.
    pub fn shown(&self) -> String {
        format!("{}{}", self.0.origin().ascii_serialization(), self.path())
    }

    fn path(&self) -> &str {
        self.0.path().trim_end_matches('/')
    }
}

fn parse(typed: &str) -> Option<Url> {
    let url = if typed.contains("://") {
        Url::parse(typed).ok()?
    } else {
        let plain = Url::parse(&format!("http://{typed}")).ok()?;
        let public =
            matches!(plain.host(), Some(Host::Domain(name)) if name.contains('.') && !name.ends_with(".local"));
        let secure = public && matches!(plain.port(), None | Some(443));
        if secure { Url::parse(&format!("https://{typed}")).ok()? } else { plain }
    };
    // `fetch` refuses an address with a login in it.
    (matches!(url.scheme(), "http" | "https") && url.username().is_empty() && url.password().is_none()).then_some(url)
}

fn without_login(typed: &str) -> String {
    typed.rsplit_once('@').map_or_else(|| typed.to_owned(), |(_, rest)| format!("…@{rest}"))
}

fn base_path(path: &str, provider: Provider) -> String {
    let path = path.trim_end_matches('/');
    let gemini_call = path.split_once("/models/").filter(|_| provider == Provider::Gemini).map(|(base, _)| base);
    let before_call = gemini_call.or_else(|| CALLS.iter().find_map(|call| path.strip_suffix(call)));
    match (provider, before_call) {
        (Provider::Ollama, base) => base.unwrap_or(path).trim_end_matches("/v1").trim_end_matches("/api").to_owned(),
        (_, Some(base)) => base.to_owned(),
        _ if !path.is_empty() => path.to_owned(),
        _ => {
            Url::parse(provider.default_base_url()).map_or("/v1".into(), |own| own.path().trim_end_matches('/').into())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Provider::{Anthropic, Custom, DeepSeek, Gemini, Ollama, OpenRouter};

    fn base(provider: Provider, typed: &str) -> Result<Base, Failure> {
        Base::of(&Endpoint { provider, base_url: typed.into(), ..Endpoint::default() })
    }

    #[test]
    fn slips_in_an_address_are_forgiven() {
        for (provider, typed, meant) in [
            (Anthropic, "", "https://api.anthropic.com/v1"),
            (Anthropic, "https://api.anthropic.com/v1/messages", "https://api.anthropic.com/v1"),
            (Custom, " localhost:8000 ", "http://localhost:8000/v1"),
            (Custom, "10.0.0.7/", "http://10.0.0.7/v1"),
            (Custom, "models.example/openai/v1/", "https://models.example/openai/v1"),
            (Custom, "http://box:1/v1/chat/completions", "http://box:1/v1"),
            (Custom, "http://box:1/chat/completions", "http://box:1/chat/completions"),
            (Custom, "https://a.example/x/chat/completions?api-version=2#top", "https://a.example/x?api-version=2"),
            (OpenRouter, "openrouter.ai", "https://openrouter.ai/api/v1"),
            (DeepSeek, "api.deepseek.com", "https://api.deepseek.com"),
            (Gemini, "https://g.example/v1beta/models/m:generateContent?key=k&alt=sse", "https://g.example/v1beta"),
            (Ollama, "http://localhost:11434/v1/chat/completions", "http://localhost:11434"),
            (Ollama, "box.local/ollama/api/chat", "http://box.local/ollama"),
        ] {
            let understood = base(provider, typed).unwrap();
            assert_eq!(understood.spelling(provider), meant);
            assert_eq!(base(provider, meant), Ok(understood));
        }
    }

    #[test]
    fn what_is_no_web_address_is_named_without_its_password() {
        for (typed, named) in [("", ""), ("my server", "my server"), ("ftp://a", "ftp://a"), ("http://u:pw@a", "…@a")]
        {
            assert_eq!(base(Custom, typed), Err(Failure::BadAddress { address: named.into() }));
        }
    }
}
