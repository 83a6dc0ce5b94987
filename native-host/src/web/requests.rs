//! The host's side of each request that the agent can make.

use gannet_protocol::web::{WebError, WebReply, WebRequest, WebSettings};

use super::{Progress, Render, Web};

impl Web {
    pub async fn answer(
        &self,
        request: WebRequest,
        settings: &WebSettings,
        progress: Progress<'_>,
    ) -> Result<WebReply, WebError> {
        Ok(match request {
            WebRequest::Read(url) => {
                WebReply::Reading(Box::new(self.read(&url, settings, Render::Auto, progress).await?))
            }
            WebRequest::List { url, pages } => {
                WebReply::List(self.list(&url, pages, settings, Render::Auto, progress).await?)
            }
            WebRequest::Shot(url) => {
                WebReply::Picture { original: self.shot(&url, settings, progress).await?.into(), for_model: None }
            }
            WebRequest::Image(url) => {
                let (original, for_model) = self.image(&url, settings).await?;
                WebReply::Picture { original: original.into(), for_model: for_model.map(Into::into) }
            }
            WebRequest::Plan { api, step } => WebReply::Text(super::plan::take(&api, step).await?),
            WebRequest::Check(url) => self.check(&url, settings).await.map(|()| WebReply::Cleared)?,
        })
    }
}
