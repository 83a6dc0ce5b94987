//! Fits a lexicon by logistic regression.

use gannet_page::reader::training::{BUCKETS, Lexicon, WEIGHT_UNIT, chance};

use crate::{Example, random::Random};

const EPOCHS: usize = 3;
const RATE: f32 = 0.7;
const BIAS_RATE: f32 = 0.5;
const L2: f32 = 0.03;

/// Each page has a bias, which is thrown away. So a cue gains weight by telling a page's blocks apart,
/// and not by being on a page that is mostly content.
pub fn lexicon(examples: &[Example<[u16]>]) -> Lexicon {
    let mut random = Random::default();
    let mut weights = vec![Weight::UNTAUGHT; BUCKETS];
    let mut biases = vec![Weight::UNTAUGHT; examples.iter().map(|example| example.page + 1).max().unwrap_or(0)];
    for _ in 0..EPOCHS * examples.len() {
        let Example { input, target, page } = examples[random.below(examples.len())];
        let buckets = input.iter().map(|cue| Lexicon::bucket(*cue));
        let scale = Lexicon::scale(input);
        let logit: f32 = buckets.clone().map(|bucket| weights[bucket].value).sum();
        let gradient = (chance(logit * scale + biases[page].value) - target.label) * target.weight;
        biases[page].descend(BIAS_RATE, gradient, 0.0);
        buckets.for_each(|bucket| weights[bucket].descend(RATE, gradient * scale, L2 * target.weight * scale));
    }
    Lexicon(weights.into_iter().map(|weight| (weight.value / WEIGHT_UNIT).round() as i8).collect())
}

/// A weight under AdaGrad.
#[derive(Clone)]
struct Weight {
    value: f32,
    squares: f32,
}

impl Weight {
    /// The sum of squares starts at 1, which keeps a cue that few pages have from gaining much weight.
    const UNTAUGHT: Self = Self { value: 0.0, squares: 1.0 };

    fn descend(&mut self, rate: f32, gradient: f32, decay: f32) {
        self.squares += gradient * gradient;
        self.value -= rate * (gradient + decay * self.value) / self.squares.sqrt();
    }
}
