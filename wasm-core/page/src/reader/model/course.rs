//! Tells each block about its chapter, and about the way to it from the page's heading.
//!
//! Content seldom starts again after a stretch of boilerplate, however much like content the rest looks.

use super::{Sheet, context::sections};
use crate::reader::{
    blocks::Kind,
    select::{Page, Sums},
};

const STRETCH_BLOCKS: usize = 8;
/// A stretch of pictures and their credits is no break.
const STRETCH_BYTES: f32 = 100.0;

impl Sheet {
    /// `content` is the bytes of content that an earlier stage expects.
    pub(super) fn add_course(&mut self, page: &Page, content: &Sums) {
        let size = &page.layout.size;
        let lead = page.layout.lead.unwrap_or(0);
        let chapters = sections(page, |block| matches!(block.kind, Kind::Heading(1 | 2)));
        let openings = Sums::of(chapters.iter().enumerate().map(|(index, chapter)| f32::from(chapter.start == index)));
        let mut poorest = 1.0_f32;
        let mut dips = vec![poorest; chapters.len()];
        for (end, dip) in dips.iter_mut().enumerate().skip(lead + STRETCH_BLOCKS) {
            let [content, size] = [content, size].map(|sums| sums.over(end - STRETCH_BLOCKS..end));
            if size > STRETCH_BYTES {
                poorest = poorest.min(content / size);
            }
            *dip = poorest;
        }
        self.add(|pen, index| {
            let (chapter, way) = (&chapters[index], lead.min(index)..index);
            pen.ratio(content.over(chapter.clone()), size.over(chapter.clone()));
            pen.share(content.share(chapter.clone()));
            pen.amount(openings.over(way.clone()));
            pen.amount((size.over(way.clone()) - content.over(way)) / 4.0);
            pen.share(dips[index]);
        });
    }
}
