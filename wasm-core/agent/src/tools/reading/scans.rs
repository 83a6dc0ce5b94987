//! Shows a PDF's scanned pages to a model that sees, a few in each part after those of its text.

use gannet_llm::Blob;
use gannet_page::reader::{NoSuchPart, Scan};
use gannet_protocol::{call::Excerpt, journal::ModelInput};

use crate::{
    tools::{ToolError, Tools},
    web_tools::LoadedPage,
    world::{Tabs, World},
};

const PAGES_PER_PART: usize = 4;

impl<W: World> Tools<W> {
    pub(super) async fn excerpt_with_scans(
        &self,
        loaded: &LoadedPage,
        excerpt: &Excerpt,
    ) -> Result<ModelInput, ToolError> {
        let reading = &loaded.reading;
        let of_text = if reading.is_scan() { 0 } else { reading.part_count(self.room.get().for_part()) };
        let count = of_text + reading.scans.len().div_ceil(PAGES_PER_PART);
        let part = match *excerpt {
            Excerpt::Part(part) if part > of_text => part,
            _ => {
                let mut for_model = self.excerpt_of_text(loaded, excerpt)?;
                for_model.text += &format!("\n[Its scanned pages are pictures, in parts {} to {count}.]", of_text + 1);
                return Ok(for_model);
            }
        };
        let scans = reading.scans.chunks(PAGES_PER_PART).nth(part - of_text - 1);
        let scans = scans.ok_or_else(|| ToolError::NoSuchPart(NoSuchPart { asked: part, count }.to_string()))?;
        let pages: Vec<String> = scans.iter().map(|scan| scan.page.to_string()).collect();
        let body = format!("[Part {part} of {count}: the pictures are its scanned pages {}]", pages.join(", "));
        let mut for_model = self.web_tools.quote(loaded, &body, self.fence());
        for Scan { page, media_type, base64 } in scans.iter().cloned() {
            let picture = self.world.tabs().fit_picture(Blob { media_type, base64 }).await?;
            for_model.pictures.push(self.chat.keep(&format!("page {page}"), &picture).await?);
        }
        Ok(for_model)
    }
}
