//! The opening words of each block, hashed once for all who need them.

use super::lexicon::hash;
use crate::reader::select::Page;

const WORDS_PER_BLOCK: usize = 20;

pub type Words = Lists<u32>;

/// A short list for each block that is in doubt, all in one allocation.
pub struct Lists<T> {
    items: Vec<T>,
    bounds: Vec<usize>,
}

impl Words {
    pub fn of(page: &Page) -> Self {
        Self::new(page, |block, words| words.extend(hashes(&page.blocks[block].text).take(WORDS_PER_BLOCK)))
    }
}

impl<T> Lists<T> {
    /// `append` adds the list of one block.
    pub(super) fn new(page: &Page, mut append: impl FnMut(usize, &mut Vec<T>)) -> Self {
        let mut items = Vec::with_capacity(8 * page.blocks.len());
        let ends = (0..page.blocks.len()).map(|block| {
            if page.is_in_doubt(block) {
                append(block, &mut items);
            }
            items.len()
        });
        Self { bounds: std::iter::once(0).chain(ends).collect(), items }
    }
}

impl<T> std::ops::Index<usize> for Lists<T> {
    type Output = [T];

    fn index(&self, block: usize) -> &[T] {
        &self.items[self.bounds[block]..self.bounds[block + 1]]
    }
}

pub fn hashes(text: &str) -> impl Iterator<Item = u32> {
    let words = text.split(|character: char| !character.is_alphanumeric() && !matches!(character, '©' | '$' | '%'));
    words.filter(|word| !word.is_empty()).map(|word| hash(0, word))
}
