//! Turns the model's chances into a choice of blocks.

use super::{Marks, Page};

/// What precision is worth beside recall. It is the lower of the two, so it moves their F1 more.
const PRECISION_WORTH: f32 = 1.3;
/// One sure paragraph is no reading of a doubtful page.
const LEAST_RECALL: f32 = 0.5;

/// The blocks that together are expected to match the true content best.
pub fn likeliest(page: &Page, chances: &[f32]) -> Vec<bool> {
    let unless_barred = |(index, chance): (usize, &f32)| if is_barred(page, index) { 0.0 } else { *chance };
    let chances: Vec<_> = chances.iter().enumerate().map(unless_barred).collect();
    let sizes = page.blocks.iter().map(|block| block.tally.size as f32);
    let bar = best_bar(chances.iter().copied().zip(sizes).filter(|(chance, _)| *chance > 0.0).collect());
    chances.iter().map(|chance| *chance >= bar).collect()
}

/// What was set aside, and the swatches and buttons that every card of a shop has.
fn is_barred(page: &Page, index: usize) -> bool {
    let tally = page.blocks[index].tally;
    let is_control = 2 * tally.in_controls > tally.size && !page.prices[index];
    let card = page.grids.seats[index].map(|seat| page.grids.card(seat));
    page.marks[index].contains(Marks::ASIDE)
        || (is_control && card.is_some_and(|card| card.name != index && page.is_offer(card)))
}

/// The least chance to keep among blocks of these chances and sizes, for the best precision and recall to expect.
fn best_bar(mut blocks: Vec<(f32, f32)>) -> f32 {
    blocks.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let content: f32 = blocks.iter().map(|(chance, size)| chance * size).sum();
    let (mut hits, mut taken, mut best, mut bar) = (0.0, 0.0, 0.0, 1.0);
    for (chance, size) in blocks {
        hits += chance * size;
        taken += size;
        let (precision, recall) = (hits / taken, hits / content);
        let merit = PRECISION_WORTH * precision + recall;
        if recall >= LEAST_RECALL && merit > best {
            (best, bar) = (merit, chance);
        }
    }
    bar
}
