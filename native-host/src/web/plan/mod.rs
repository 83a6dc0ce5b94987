//! "Continue with ChatGPT": signing in, and the tokens with which the extension then uses the user's plan.

mod account;
mod identity;

use std::time::{Duration, SystemTime};

use gannet_llm::{HttpRequest, Secret};
use gannet_protocol::web::{PLAN_CALLBACK, PlanStep, WebError};
use gannet_services::{Answer, Service, oauth};
use url::{Url, form_urlencoded};

use self::account::{Account, Attempt, Tokens, Vault};
use super::transport::Unguarded;

/// Stands for the client until the first sign-in has issued an id.
const NEW_CLIENT: &str = "dynamic_agent_client";
const PLAN_SCOPE: &str = "chatgpt.tokens.use.direct";
/// Seconds before its end at which a token is renewed.
const MARGIN: u64 = 300;

struct Plan<'p> {
    api: &'p Url,
    issuer: Url,
    account: &'p mut Account,
}

pub async fn take(api: &Url, step: PlanStep) -> Result<Secret, WebError> {
    let unkept = |error: std::io::Error| failed(&format!("the sign-in could not be kept: {error}"));
    let mut vault = Vault::open().await.map_err(unkept)?;
    // Each API has its own account, so that no other is ever sent OpenAI's tokens.
    let account = vault.accounts.entry(api.to_string()).or_default();
    let mut issuer = api.clone();
    if api.host_str() == Some("api.openai.com") {
        issuer.set_host(Some("auth.openai.com")).ok();
    }
    let mut plan = Plan { api, issuer, account };
    let answer = match step {
        PlanStep::Begin => plan.begin(),
        PlanStep::Finish(callback) => {
            // An id belongs to the account that it was issued for, and would bar a try with another.
            let finished = plan.finish(&callback).await;
            plan.account.client.take_if(|_| plan.account.tokens.is_none() && finished.is_err());
            finished.map(|()| Secret::default())
        }
        PlanStep::Token => plan.token().await,
        PlanStep::SignOut => plan.sign_out().await.map(|()| Secret::default()),
    };
    vault.save().map_err(unkept)?;
    answer
}

impl Plan<'_> {
    fn begin(&mut self) -> Result<Secret, WebError> {
        let [verifier, state, nonce] = [random()?, random()?, random()?].map(|bytes| oauth::token_of(&bytes));
        if self.account.host.is_empty() {
            self.account.host = uuid_of(&random()?);
        }
        let mut page = self.at("/api/accounts/authorize");
        page.query_pairs_mut()
            .append_pair("client_id", self.account.client.as_deref().unwrap_or(NEW_CLIENT))
            .extend_pairs(self.account.client.is_none().then_some(("agent_name_hint", "Gannet")))
            .append_pair("ext_agent_host_id", &self.account.host)
            .append_pair("response_type", "code")
            .append_pair("redirect_uri", PLAN_CALLBACK)
            .append_pair("scope", &format!("openid profile email offline_access resource.invoke {PLAN_SCOPE}"))
            .append_pair("resource", self.api.as_str())
            .append_pair("state", &state)
            .append_pair("nonce", &nonce)
            .extend_pairs(oauth::challenge(&verifier));
        self.account.attempt = Some(Attempt { verifier, state, nonce });
        Ok(Secret::new(page))
    }

    async fn finish(&mut self, callback: &Url) -> Result<(), WebError> {
        let given = |name| oauth::parameter(callback, name);
        let attempt = self.account.attempt.take().filter(|it| given("state").as_ref() == Some(&it.state));
        let (attempt, code) = attempt.zip(given("code")).ok_or(WebError::SignInLeft)?;
        self.account.client = self.account.client.take().or(given("client_id"));
        let client = self.account.client.clone().ok_or(WebError::SignInLeft)?;
        if given("client_id").is_some_and(|issued| issued != client) {
            return Err(WebError::SignInLeft);
        }
        let proof = [("code", &*code), ("code_verifier", &attempt.verifier), ("redirect_uri", PLAN_CALLBACK)];
        let answer = self.grant("authorization_code", &proof).await?;
        if answer.json["error"] == "invalid_grant" {
            return Err(failed("it refused the sign-in, as it does for accounts without Plus or Pro"));
        }
        let tokens = tokens_in(&answer, None)?;
        let keys = HttpRequest { url: self.at("/.well-known/jwks.json"), headers: Vec::new(), body: None };
        let claims = identity::verified(answer.json["id_token"].as_str().unwrap_or_default(), &ask(keys).await?.json);
        let issuer = self.issuer.origin().ascii_serialization();
        if !claims.is_some_and(|claims| identity::is_meant(&claims, &issuer, &client, &attempt.nonce, now())) {
            return Err(failed("its proof of the sign-in does not hold"));
        }
        if !answer.json["scope"].as_str().is_some_and(|scopes| scopes.split(' ').any(|scope| scope == PLAN_SCOPE)) {
            return Err(failed("the use of your plan was not allowed"));
        }
        self.account.tokens = Some(tokens);
        Ok(())
    }

    async fn token(&mut self) -> Result<Secret, WebError> {
        let tokens = self.account.tokens.clone().ok_or(WebError::SignedOut)?;
        if now() + MARGIN < tokens.expires {
            return Ok(tokens.access);
        }
        let answer = self.grant("refresh_token", &[("refresh_token", tokens.refresh.reveal())]).await?;
        if matches!(answer.status, 400 | 401) {
            self.account.tokens = None;
            return Err(WebError::SignedOut);
        }
        Ok(self.account.tokens.insert(tokens_in(&answer, Some(tokens.refresh))?).access.clone())
    }

    async fn sign_out(&mut self) -> Result<(), WebError> {
        let Some(Tokens { refresh, .. }) = self.account.tokens.take() else { return Ok(()) };
        self.post("revoke", &[("token", refresh.reveal()), ("token_type_hint", "refresh_token")]).await.map(drop)
    }

    async fn grant(&self, kind: &str, fields: &[(&str, &str)]) -> Result<Answer, WebError> {
        self.post("token", &[&[("grant_type", kind), ("resource", self.api.as_str())], fields].concat()).await
    }

    async fn post(&self, call: &str, fields: &[(&str, &str)]) -> Result<Answer, WebError> {
        let client = self.account.client.as_deref().unwrap_or_default();
        let body = form_urlencoded::Serializer::new(String::new())
            .append_pair("client_id", client)
            .extend_pairs(fields)
            .finish();
        let headers = vec![("content-type", "application/x-www-form-urlencoded".to_owned())];
        ask(HttpRequest { url: self.at(&format!("/api/accounts/oauth/{call}")), headers, body: Some(body) }).await
    }

    fn at(&self, path: &str) -> Url {
        let mut url = self.issuer.clone();
        url.set_path(path);
        url
    }
}

fn tokens_in(answer: &Answer, last_refresh: Option<Secret>) -> Result<Tokens, WebError> {
    let token = |name| answer.json[name].as_str().map(Secret::new);
    let tokens = token("access_token").zip(token("refresh_token").or(last_refresh));
    let (access, refresh) = tokens.ok_or_else(|| failed(&format!("HTTP status {}", answer.status)))?;
    Ok(Tokens {
        access,
        refresh,
        expires: now().saturating_add(answer.json["expires_in"].as_u64().unwrap_or_default()),
    })
}

async fn ask(request: HttpRequest) -> Result<Answer, WebError> {
    Service { name: "ChatGPT", key: &Secret::default(), time: Duration::from_secs(20) }.ask(&Unguarded, request).await
}

fn failed(reason: &str) -> WebError {
    WebError::ServiceFailed { service: "ChatGPT".to_owned(), reason: reason.to_owned() }
}

fn random() -> Result<[u8; 32], WebError> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|error| failed(&error.to_string()))?;
    Ok(bytes)
}

/// Of version 4.
fn uuid_of(random: &[u8; 32]) -> String {
    let hex: String = random.iter().map(|byte| format!("{byte:02x}")).collect();
    format!("urn:uuid:{}-{}-4{}-8{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30])
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}
