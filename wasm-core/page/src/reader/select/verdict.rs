//! Turns the model's chances into a choice of blocks.

use super::{Marks, Page};

/// A block raises the expected F1 if its chance is above half of it. The model's chances run a little high.
const BAR: f32 = 0.56;

/// The blocks that together are expected to match the true content best.
pub fn likeliest(page: &Page, chances: &[f32]) -> Vec<bool> {
    let unless_aside = |(chance, marks): (&f32, &Marks)| if marks.contains(Marks::ASIDE) { 0.0 } else { *chance };
    let chances = chances.iter().zip(&page.marks).map(unless_aside);
    let sizes = page.blocks.iter().map(|block| block.tally.size as f32);
    let bar = BAR * best_f1(chances.clone().zip(sizes).filter(|(chance, _)| *chance > 0.0).collect());
    chances.map(|chance| chance > bar).collect()
}

/// The F1 to expect from the best choice among blocks of these chances and sizes.
fn best_f1(mut blocks: Vec<(f32, f32)>) -> f32 {
    blocks.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let content: f32 = blocks.iter().map(|(chance, size)| chance * size).sum();
    let (mut hits, mut taken, mut best) = (0.0, 0.0, 0.0_f32);
    for (chance, size) in blocks {
        hits += chance * size;
        taken += size;
        best = best.max(2.0 * hits / (taken + content));
    }
    best
}
