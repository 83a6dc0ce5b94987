//! Keeps the files that actions download, so that `read_page` can open them by name.

use gannet_llm::Blob;
use gannet_protocol::{
    download::{Content, Download, Missing, free_name},
    journal::Record,
    link::File,
};

use crate::{
    policy::site_of,
    tools::{ToolError, Tools},
    web_tools::LoadedPage,
    world::{Tabs, World},
};

impl<W: World> Tools<W> {
    /// Returns the download as the journal keeps it, and a line that tells the model of it.
    pub(in crate::tools) async fn keep_download(&self, download: Download<Blob>) -> (Download, String) {
        let Download { name, from, content } = download;
        let may_use = self.gate.may_use(&from);
        // Even a file's name is its site's data.
        let is_taken = |name: &str| self.attachment(name).is_some() || self.download(name).is_some();
        let name = free_name(if may_use { &name } else { "" }, is_taken);
        let content = match content {
            Content::Held(blob) => {
                self.chat.keep(&name, &blob).await.map_or(Content::Missing(Missing::NotStored), Content::Held)
            }
            Content::AtAddress => Content::AtAddress,
            Content::Missing(why) => Content::Missing(why),
        };
        let next = match &content {
            Content::Missing(why) => format!("You cannot read it: {why}."),
            Content::Held(_) => "To read it, give `read_page` that name as `file`.".to_owned(),
            Content::AtAddress => {
                "If you must read it, give `read_page` that name as `file`, which loads it anew.".into()
            }
        };
        let for_model = format!("A download began: {}. {next}", self.fence().inline(&name));
        let download = Download { name, from, content };
        self.task.borrow_mut().downloads.push(download.clone());
        (download, for_model)
    }

    pub(super) fn download(&self, name: &str) -> Option<Download> {
        let is_it = |download: &&Download| download.name.eq_ignore_ascii_case(name.trim());
        let of_this_answer = self.task.borrow().downloads.iter().rfind(is_it).cloned();
        of_this_answer.or_else(|| {
            self.chat.read(|records| {
                records
                    .iter()
                    .filter_map(Record::for_model)
                    .flat_map(|for_model| &for_model.downloads)
                    .rfind(is_it)
                    .cloned()
            })
        })
    }

    pub(super) async fn read_download(
        &self,
        download: Download,
        password: Option<&str>,
    ) -> Result<LoadedPage, ToolError> {
        let Download { name, from, content } = download;
        if let Content::Missing(why) = content {
            return Err(why.into());
        }
        self.gate.enter(&from).await?;
        let content = match content {
            Content::Held(stored) => self.chat.blob(&stored).await?,
            _ => self.world.tabs().fetch_file(&from).await?,
        };
        let mut reading = self.world.tabs().read_file(&File { name: name.clone(), content }, password).await?;
        reading.title = name;
        Ok(LoadedPage { reading, private_to: vec![site_of(&from)] })
    }
}
