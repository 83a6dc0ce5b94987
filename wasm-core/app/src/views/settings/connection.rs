//! The form for one connection to a model, with "Test and save".

use gannet_llm::{Endpoint, Overrides, Price, Provider, Secret};
use gannet_protocol::{
    link::{Command, Response},
    number::rate,
    settings::{Connection, WebAccess},
};
use leptos::prelude::*;

use super::{amount, count, keyless::sign_in_label};
use crate::{
    state::App,
    views::controls::{Attempt, button, field, hint, input, select, submitted, when},
    wording,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    /// Only what the first answer needs.
    FirstRun,
    New,
    Replacing(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Proof {
    Test,
    SignIn,
}

#[derive(Clone, Copy)]
struct Form {
    app: App,
    placement: Placement,
    attempt: Attempt,
    provider: RwSignal<Provider>,
    address: RwSignal<String>,
    key: RwSignal<String>,
    model: RwSignal<String>,
    listed: RwSignal<Vec<String>>,
    web_access: RwSignal<WebAccess>,
    context: RwSignal<String>,
    vision: RwSignal<Option<bool>>,
    /// Input, cached input and output.
    prices: [RwSignal<String>; 3],
}

/// `close` is called when the connection has been saved, or the user gives up.
pub fn connection_form(app: App, placement: Placement, close: impl Fn() + Copy + Send + Sync + 'static) -> AnyView {
    let form = Form::new(app, placement);
    let save = move |proof| {
        let connection = form.connection();
        form.attempt
            .run(async move { prove_and_save(app, connection?, proof, placement.index()).await.inspect(|_| close()) });
    };
    let sign_in = move || {
        let provider = form.provider.get();
        let is_offered = provider.signs_in() && placement != Placement::FirstRun;
        is_offered.then(|| button("secondary", sign_in_label(provider), move || save(Proof::SignIn)))
    };
    let is_full = placement != Placement::FirstRun;
    let access = vec![(WebAccess::Automatic, t!("web_access_automatic")), (WebAccess::Off, t!("web_access_off"))];
    let access = select("web-access", access, &form.web_access.get_untracked(), move |mode| form.web_access.set(mode));
    view! {
        <form class="stack sheet" on:submit=submitted(move || save(Proof::Test))>
            {form.server_fields()}
            {form.model_field()}
            {is_full.then(|| (field(t!("web_access"), access), form.override_fields()))}
            <div class="actions">
                {form.attempt.submit_button(t!("test_and_save"))}
                {sign_in}
                {(is_full && untrack(|| app.has_model())).then(|| button("secondary", t!("cancel"), close))}
            </div>
            {form.attempt.feedback()}
        </form>
    }
    .into_any()
}

/// Saves nothing unless the model answers.
pub async fn prove_and_save(
    app: App,
    mut connection: Connection,
    proof: Proof,
    replacing: Option<usize>,
) -> Result<String, String> {
    let command = if proof == Proof::SignIn { Command::Authorize } else { Command::TestModel };
    let tested = app.link.call(command(connection.endpoint.clone())).await;
    if let Response::Endpoints(mut tidied) = tested.map_err(|problem| wording::problem(&problem))? {
        connection.endpoint = tidied.pop().unwrap_or(connection.endpoint);
    }
    let name = connection_name(&connection);
    let saved = app.edit_settings(|settings| match replacing.and_then(|index| settings.connections.get_mut(index)) {
        Some(old) => *old = connection,
        None => {
            settings.active = settings.connections.len();
            settings.connections.push(connection);
        }
    });
    saved.await.map_err(|problem| wording::problem(&problem))?;
    app.notices.confirm(t!("connection_saved", name));
    Ok(String::new())
}

pub fn connection_name(Connection { endpoint, .. }: &Connection) -> String {
    if endpoint.model_name().is_empty() { endpoint.provider.label() } else { endpoint.model_name() }.into()
}

impl Placement {
    fn index(self) -> Option<usize> {
        if let Self::Replacing(index) = self { Some(index) } else { None }
    }
}

impl Form {
    fn new(app: App, placement: Placement) -> Self {
        let old = app.setting(|settings| settings.connections.get(placement.index()?).cloned());
        let Connection { endpoint, web_access } = old.unwrap_or_default();
        let Overrides { context, vision, price } = endpoint.overrides;
        let prices = price.map(|price| [price.input, price.cached, price.output].map(|amount| amount.to_string()));
        let form = Self {
            app,
            placement,
            attempt: Attempt::default(),
            provider: RwSignal::new(endpoint.provider),
            address: RwSignal::new(endpoint.base_url),
            key: RwSignal::new(endpoint.key.reveal().into()),
            model: RwSignal::new(endpoint.model),
            listed: RwSignal::default(),
            web_access: RwSignal::new(web_access),
            context: RwSignal::new(context.map(|context| context.to_string()).unwrap_or_default()),
            vision: RwSignal::new(vision),
            prices: prices.unwrap_or_default().map(RwSignal::new),
        };
        if placement.index().is_some() {
            form.tie_overrides_to_model();
        }
        form
    }

    fn server_fields(self) -> impl IntoView {
        let label = |provider: Provider| match provider {
            Provider::Custom => t!("provider_custom"),
            _ => provider.label().into(),
        };
        let is_offered = |provider: &Provider| match provider {
            Provider::ChatGpt => self.placement != Placement::FirstRun,
            _ => *provider == self.provider.get_untracked(),
        };
        let others = [Provider::ChatGpt, Provider::BuiltIn].into_iter().filter(is_offered);
        let providers = Provider::ALL.into_iter().chain(others).map(|provider| (provider, label(provider))).collect();
        let providers = select("provider", providers, &self.provider.get_untracked(), move |to| self.switch(to));
        let usual_address = Signal::derive(move || match self.provider.get().default_base_url() {
            "" => "http://host:port/v1".into(),
            address => address.into(),
        });
        let key_hint =
            Signal::derive(move || if self.provider.get().needs_key() { String::new() } else { t!("optional") });
        let asks_address = move || self.placement != Placement::FirstRun || !self.provider.get().needs_key();
        view! {
            {field(t!("provider"), providers)}
            {when(asks_address, move || field(t!("address"), input("address", "text", self.address, usual_address)))}
            {when(move || Provider::ALL.contains(&self.provider.get()), move || field(t!("api_key"), input("key", "password", self.key, key_hint)))}
        }
    }

    fn model_field(self) -> impl IntoView {
        let usual = Signal::derive(move || self.provider.get().default_model().to_owned());
        let list = move || self.attempt.run(self.list_models(self.endpoint()));
        let choices = move || {
            let models = self.listed.get().into_iter().map(|model| (model.clone(), model));
            let options = [(String::new(), t!("choose"))].into_iter().chain(models).collect::<Vec<_>>();
            let choose = move |model| self.model.set(model);
            (options.len() > 1)
                .then(|| field(t!("listed_models"), select("listed", options, &self.model.get_untracked(), choose)))
        };
        view! {
            <div class="inline">
                {field(t!("model"), input("model", "text", self.model, usual))}
                {button("secondary", t!("list_models"), list)}
            </div>
            {choices}
        }
    }

    fn override_fields(self) -> impl IntoView {
        let known = Memo::new(move |_| self.endpoint().abilities());
        let price = move |part: fn(Price) -> f64| {
            Signal::derive(move || known.get().price.map_or_else(|| t!("unknown"), |price| part(price).to_string()))
        };
        let [input_price, cached_price, output_price] = self.prices;
        let context = Signal::derive(move || known.get().context.to_string());
        let vision = move || {
            let options = vec![(None, t!("automatic")), (Some(true), t!("yes")), (Some(false), t!("no"))];
            self.model.track();
            select("vision", options, &self.vision.get_untracked(), move |vision| self.vision.set(vision))
        };
        view! {
            <details class="aside">
                <summary>{t!("overrides")}</summary>
                <div class="stack">
                    {field(t!("context_size"), input("context", "text", self.context, context))}
                    {field(t!("vision"), vision)}
                    <div class="inline">
                        {field(t!("price_input"), input("price-input", "text", input_price, price(|price| price.input)))}
                        {field(t!("price_cached"), input("price-cached", "text", cached_price, price(|price| price.cached)))}
                        {field(t!("price_output"), input("price-output", "text", output_price, price(|price| price.output)))}
                    </div>
                    {hint(t!("overrides_hint"))}
                </div>
            </details>
        }
    }

    fn switch(self, provider: Provider) {
        self.provider.set(provider);
        self.address.set(String::new());
        self.model.set(String::new());
        self.listed.set(Vec::new());
        // A stored key must not reach another provider.
        if self.placement.index().is_some() {
            self.key.set(String::new());
        }
    }

    /// What was true of one model is not true of the next, and is true again if the user goes back to the first.
    fn tie_overrides_to_model(self) {
        let [input, cached, output] = self.prices;
        let texts = [input, cached, output, self.context];
        let (first, vision) = (self.model.get_untracked(), self.vision.get_untracked());
        let kept = texts.map(|text| text.get_untracked());
        let is_first = Memo::new(move |_| self.model.read().trim() == first.trim());
        let restore = move |&is_first: &bool, _: Option<&bool>, _| {
            self.vision.set(vision.filter(|_| is_first));
            texts
                .iter()
                .zip(&kept)
                .for_each(|(text, kept)| text.set(if is_first { kept.clone() } else { String::new() }));
        };
        Effect::watch(move || is_first.get(), restore, false);
    }

    async fn list_models(self, endpoint: Endpoint) -> Result<String, String> {
        match self.app.link.call(Command::ListModels(endpoint)).await.map_err(|problem| wording::problem(&problem))? {
            Response::Models(models) if !models.is_empty() => {
                self.listed.try_set(models.into_iter().map(|model| model.id).collect());
                Ok(String::new())
            }
            _ => Err(t!("model_none_listed")),
        }
    }

    /// Without the overrides.
    fn endpoint(self) -> Endpoint {
        Endpoint {
            provider: self.provider.get(),
            base_url: self.address.get().trim().into(),
            key: Secret::new(self.key.get().trim()),
            model: self.model.get().trim().into(),
            overrides: Overrides::default(),
        }
    }

    fn connection(self) -> Result<Connection, String> {
        let mut endpoint = self.endpoint();
        let [input, cached, output] = self.prices.map(|price| price.get());
        let (input, output) = (amount(t!("price_input"), &input, rate)?, amount(t!("price_output"), &output, rate)?);
        let price = match (input, amount(t!("price_cached"), &cached, rate)?, output) {
            (Some(input), cached, Some(output)) => Some(Price { input, cached: cached.unwrap_or(input), output }),
            (None, None, None) => None,
            _ => return Err(t!("price_incomplete")),
        };
        let context = count(t!("context_size"), &self.context.get())?.map(|context| context as usize);
        endpoint.overrides = Overrides { context, vision: self.vision.get(), price };
        Ok(Connection { endpoint, web_access: self.web_access.get() })
    }
}
