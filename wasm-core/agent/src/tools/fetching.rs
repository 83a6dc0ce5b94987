//! Requests to the host. An address that the model composed is judged again where it leads to another site.

use gannet_protocol::{
    link::Event,
    web::{WebError, WebReply, WebRequest, WebSettings},
};
use url::Url;

use super::{ToolError, Tools};
use crate::{
    policy::{Effect, site_of},
    web_tools::Host,
    world::{Web, World},
};

const MOST_SITES: usize = 5;

pub struct ChatHost<'t, W: World> {
    tools: &'t Tools<W>,
    settings: WebSettings,
}

impl<W: World> Tools<W> {
    pub(super) fn host(&self) -> Result<ChatHost<'_, W>, ToolError> {
        let host = ChatHost { tools: self, settings: self.gate.settings.web.clone() };
        self.offer.web.then_some(host).ok_or(ToolError::WebOff)
    }

    pub(super) async fn fetch<T, E: Into<ToolError>>(
        &self,
        mut url: Url,
        load: impl AsyncFn(&ChatHost<'_, W>, Url) -> Result<T, E>,
    ) -> Result<T, ToolError> {
        let mut host = self.host()?;
        for _ in 0..MOST_SITES {
            self.gate.pass(Effect::Fetch(&url)).await?;
            host.settings.confined_to = self.gate.could_smuggle(&url).then(|| site_of(&url));
            match load(&host, url).await.map_err(Into::into) {
                Err(ToolError::Web(WebError::LedAway { url: next })) => url = next,
                loaded => return loaded,
            }
        }
        Err(ToolError::EndlessRedirects)
    }
}

impl<W: World> ChatHost<'_, W> {
    pub fn with_password(&self, password: Option<&str>) -> Self {
        Self {
            tools: self.tools,
            settings: WebSettings { password: password.map(str::to_owned), ..self.settings.clone() },
        }
    }
}

impl<W: World> Host for ChatHost<'_, W> {
    async fn ask(&self, request: WebRequest) -> Result<WebReply, WebError> {
        let Tools { world, chat, .. } = self.tools;
        let waiting = |progress| world.emit(Event::Waiting { chat: chat.id.clone(), progress });
        world.web().request(request, &self.settings, waiting).await
    }
}
