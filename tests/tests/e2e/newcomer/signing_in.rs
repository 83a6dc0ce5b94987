//! Signing in to mocks of OpenRouter and ChatGPT.

use std::{collections::HashMap, fs, os::unix::fs::MetadataExt, sync::Mutex};

use anyhow::Result;
use axum::{
    Json,
    http::StatusCode,
    response::{Html, IntoResponse, Response},
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use gannet_tests::{Browser, Kind, Launch, Site, View, Visit, eventually, in_both_browsers};
use ring::{
    digest::{SHA256, digest},
    rand::SystemRandom,
    signature::{RSA_PKCS1_SHA256, RsaKeyPair, RsaPublicKeyComponents},
};
use serde_json::{Value, json};

use crate::interface::{ends_with, send};

in_both_browsers!(an_openrouter_account_with_no_credit_gets_a_free_model, a_chatgpt_plan_is_used_renewed_and_given_up);

fn agreeing(callback: &str) -> Response {
    Html(format!("<script>location = {}</script>", json!(callback))).into_response()
}

fn proves(verifier: &str, asked: &Visit) -> bool {
    asked.parameter("code_challenge") == Some(BASE64.encode(digest(&SHA256, verifier.as_bytes())))
}

async fn sign_in<'b>(browser: &'b Browser, provider: &str, api: &str) -> Result<View<'b>> {
    let sidebar = browser.open_sidebar().await?;
    sidebar.click("name=Settings").await?;
    sidebar.select("#screen [name=provider]", provider).await?;
    sidebar.fill("#screen [name=address]", api).await?;
    sidebar.click("#screen .sheet .actions .secondary").await?;
    sidebar.shows("Add a connection").await?;
    sidebar.click("name=Back to the chat").await?;
    Ok(sidebar)
}

async fn an_openrouter_account_with_no_credit_gets_a_free_model(kind: Kind) -> Result<()> {
    let asked = Mutex::new(None);
    let service = Site::answering(move |visit| match (&*visit.path, visit.json()) {
        ("/auth", _) => {
            *asked.lock().unwrap() = Some(visit.clone());
            agreeing(&(visit.parameter("callback_url").unwrap() + "?code=c1"))
        }
        ("/api/v1/auth/keys", body)
            if body["code"] == "c1"
                && proves(body["code_verifier"].as_str().unwrap(), asked.lock().unwrap().as_ref().unwrap()) =>
        {
            Json(json!({"key": "sk-or-given"})).into_response()
        }
        _ if visit.header("authorization") != Some("Bearer sk-or-given") => StatusCode::UNAUTHORIZED.into_response(),
        ("/api/v1/chat/completions", body) if body["model"] == "openrouter/free" => {
            Json(json!({"choices": [{"message": {"content": "Free words."}, "finish_reason": "stop"}]})).into_response()
        }
        _ => StatusCode::PAYMENT_REQUIRED.into_response(),
    })?;
    let browser = Browser::start(kind).await?;
    let sidebar = sign_in(&browser, "OpenRouter", &service.url("/api/v1")).await?;
    send(&sidebar, "Hello").await?;
    ends_with(&sidebar, "Free words.").await?;
    assert_eq!(
        sidebar.run("return (await chrome.tabs.query({})).filter((tab) => tab.url.includes('code=')).length").await?,
        0
    );
    Ok(())
}

/// Its tokens are at their end at once, and each refresh token is good for one use.
fn chatgpt() -> Result<Site> {
    let key = RsaKeyPair::from_pkcs8(include_bytes!("mock-issuer.pk8")).unwrap();
    let state = Mutex::new((None::<Visit>, 0));
    Site::answering(move |visit| {
        let (asked, issued) = &mut *state.lock().unwrap();
        let form: HashMap<_, _> = url::form_urlencoded::parse(&visit.body).into_owned().collect();
        let is_granted = || match &*form["grant_type"] {
            "refresh_token" => form["refresh_token"] == format!("refresh-{issued}"),
            _ => form["code"] == "c1" && proves(&form["code_verifier"], asked.as_ref().unwrap()),
        };
        match &*visit.path {
            "/api/accounts/authorize" => {
                *asked = Some(visit.clone());
                let [callback, state] = ["redirect_uri", "state"].map(|name| visit.parameter(name).unwrap());
                agreeing(&format!("{callback}?code=c1&state={state}&client_id=app1"))
            }
            "/.well-known/jwks.json" => {
                let RsaPublicKeyComponents::<Vec<u8>> { n, e } = key.public().into();
                Json(json!({"keys": [{"n": BASE64.encode(n), "e": BASE64.encode(e)}]})).into_response()
            }
            "/api/accounts/oauth/token" if form["client_id"] == "app1" && is_granted() => {
                *issued += 1;
                let (issuer, nonce) = (format!("http://{}", visit.header("host").unwrap()), asked.as_ref().unwrap().parameter("nonce"));
                Json(json!({
                    "access_token": format!("access-{issued}"), "refresh_token": format!("refresh-{issued}"), "expires_in": 1,
                    "scope": "openid chatgpt.tokens.use.direct",
                    "id_token": signed(&key, &json!({"iss": issuer, "aud": "app1", "nonce": nonce, "exp": u32::MAX})),
                }))
                .into_response()
            }
            _ if visit.header("authorization") != Some(&format!("Bearer access-{issued}")) => StatusCode::UNAUTHORIZED.into_response(),
            "/v1/models" => Json(json!({"models": [{"slug": "unlisted", "visibility": "hide"}, {"slug": "gpt-plan", "visibility": "list"}]})).into_response(),
            _ => "data: {\"type\":\"response.output_text.delta\",\"delta\":\"Plan words.\"}\n\n\
                  data: {\"type\":\"response.completed\",\"response\":{\"status\":\"completed\"}}\n\n"
                .into_response(),
        }
    })
}

fn signed(key: &RsaKeyPair, claims: &Value) -> String {
    let text = [r#"{"alg":"RS256"}"#.to_owned(), claims.to_string()].map(|part| BASE64.encode(part)).join(".");
    let mut signature = vec![0; key.public().modulus_len()];
    key.sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), text.as_bytes(), &mut signature).unwrap();
    format!("{text}.{}", BASE64.encode(signature))
}

async fn a_chatgpt_plan_is_used_renewed_and_given_up(kind: Kind) -> Result<()> {
    let (service, browser) = (chatgpt()?, Launch::new(kind).with_host().start().await?);
    let sidebar = sign_in(&browser, "ChatGPT", &service.url("/v1")).await?;
    send(&sidebar, "Hello").await?;
    ends_with(&sidebar, "Plan words.").await?;
    let requests: Vec<_> = service.visits().iter().filter(|it| it.path == "/v1/responses").map(Visit::json).collect();
    assert!(
        requests
            .iter()
            .all(|it| it["model"] == "gpt-plan" && it["store"] == false && it.get("max_output_tokens").is_none())
    );
    assert_eq!(requests[1]["tools"][0]["type"], "namespace");

    let kept = browser.home().join(".local/share/gannet/chatgpt.json");
    assert_eq!(fs::metadata(&kept)?.mode() & 0o777, 0o600);
    sidebar.click("name=Settings").await?;
    sidebar.click("name=Edit gpt-plan").await?;
    assert!(!sidebar.has("#screen [name=key]").await?);
    sidebar.click("name=Remove gpt-plan").await?;
    sidebar.click("name=Delete").await?;
    service.visited("/api/accounts/oauth/revoke").await?;
    eventually("the tokens to go", async || Ok((!fs::read_to_string(&kept)?.contains("refresh-")).then_some(()))).await
}
