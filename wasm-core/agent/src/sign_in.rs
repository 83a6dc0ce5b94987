//! Connections that the user signs in to, in place of pasting a key.

use gannet_llm::{Client, Endpoint, Failure, Provider, Secret};
use gannet_protocol::{
    problem::Problem,
    web::{PLAN_CALLBACK, PlanStep, WebError, WebReply, WebRequest, WebSettings},
};
use gannet_services::oauth;

use crate::world::{Tabs, Web, World};

/// OpenRouter's choice among its models that cost nothing.
const FREE_ROUTER: &str = "openrouter/free";

/// The endpoint as it should be saved. An account with no credit gets a free model.
pub async fn authorize(world: &impl World, endpoint: Endpoint) -> Result<Endpoint, Problem> {
    if endpoint.provider == Provider::ChatGpt {
        let page = ask_host(world, &endpoint, PlanStep::Begin).await?.reveal().parse().or(Err(WebError::SignInLeft))?;
        let callback = world.tabs().authorize(&page, PLAN_CALLBACK).await.ok_or(WebError::SignInLeft)?;
        ask_host(world, &endpoint, PlanStep::Finish(callback)).await?;
        return test(world, &endpoint).await;
    }
    let api = endpoint.api()?;
    let verifier = oauth::token_of(&[(); 4].map(|()| world.random().to_le_bytes()).concat());
    let callback = world.tabs().authorize(&oauth::openrouter_page(&api, &verifier), oauth::OPENROUTER_CALLBACK).await;
    let key = oauth::openrouter_key(world.transport(), &api, &callback.ok_or(WebError::SignInLeft)?, &verifier).await?;
    let endpoint = Endpoint { key, ..endpoint };
    match test(world, &endpoint).await {
        Err(Problem::Model(Failure::NoCredit)) if endpoint.model.is_empty() => {
            test(world, &Endpoint { model: FREE_ROUTER.into(), ..endpoint }).await
        }
        // The key has been issued, and signing in again would leave it behind in the account.
        Err(Problem::Model(Failure::RateLimited | Failure::Unavailable { .. } | Failure::Broken)) => Ok(Endpoint {
            model: Some(endpoint.model).filter(|it| !it.is_empty()).unwrap_or(FREE_ROUTER.into()),
            ..endpoint
        }),
        tested => tested,
    }
}

/// The endpoint as it should be saved, which is without a plan's token.
pub async fn test(world: &impl World, endpoint: &Endpoint) -> Result<Endpoint, Problem> {
    let tested = Client::new(world.transport(), &with_token(world, endpoint).await?).test().await?;
    Ok(if endpoint.provider == Provider::ChatGpt { Endpoint { key: Secret::default(), ..tested } } else { tested })
}

/// The endpoint as a request needs it.
pub async fn with_token(world: &impl World, endpoint: &Endpoint) -> Result<Endpoint, Problem> {
    let is_plan = endpoint.provider == Provider::ChatGpt;
    let key = if is_plan { ask_host(world, endpoint, PlanStep::Token).await? } else { endpoint.key.clone() };
    Ok(Endpoint { key, ..endpoint.clone() })
}

pub async fn sign_out(world: &impl World, endpoint: &Endpoint) {
    ask_host(world, endpoint, PlanStep::SignOut).await.ok();
}

async fn ask_host(world: &impl World, endpoint: &Endpoint, step: PlanStep) -> Result<Secret, Problem> {
    let request = WebRequest::Plan { api: endpoint.api()?, step };
    match world.web().request(request, &WebSettings::default(), |_| ()).await? {
        WebReply::Text(text) => Ok(text),
        _ => Err(WebError::SignedOut.into()),
    }
}
