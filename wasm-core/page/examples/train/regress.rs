//! Fits a lexicon by logistic regression.

use gannet_page::reader::training::{BUCKETS, Lexicon, WEIGHT_UNIT, chance};

use crate::{Example, random::Random};

const EPOCHS: usize = 3;
const RATE: f32 = 0.7;

/// AdaGrad. Its sums of squares start at 1, which keeps a cue that few pages have from gaining much weight.
pub fn lexicon(examples: &[Example<[u16]>]) -> Lexicon {
    let mut random = Random::default();
    let (mut weights, mut squares) = (vec![0.0_f32; BUCKETS], vec![1.0_f32; BUCKETS]);
    for _ in 0..EPOCHS * examples.len() {
        let Example { input, target } = examples[random.below(examples.len())];
        let buckets = input.iter().map(|cue| Lexicon::bucket(*cue));
        let scale = Lexicon::scale(input);
        let logit: f32 = buckets.clone().map(|bucket| weights[bucket]).sum();
        let gradient = (chance(logit * scale) - target.label) * target.weight * scale;
        for bucket in buckets {
            squares[bucket] += gradient * gradient;
            weights[bucket] -= RATE * gradient / squares[bucket].sqrt();
        }
    }
    Lexicon(weights.into_iter().map(|weight| (weight / WEIGHT_UNIT).round() as i8).collect())
}
