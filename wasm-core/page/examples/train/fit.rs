//! Fits the lexicons by logistic regression, and the forests by gradient boosting.

use gannet_page::reader::training::{BINS, BUCKETS, Cues, DEPTH, LEAF_UNIT, LEAVES, Row, Tree, WEIGHT_UNIT, chance};

const EPOCHS: usize = 2;
const LEXICON_RATE: f32 = 0.25;

const TREES: usize = 180;
const TREE_RATE: f32 = 0.06;
const SAMPLE_SIZE: f32 = 16_000.0;
const FEATURE_SHARE: f32 = 0.3;
/// Shrinks leaves that rest on little weight. A whole page weighs about 300.
const L2: f32 = 200.0;

/// A block, as one of the models sees it.
pub struct Example<'e, Input: ?Sized> {
    pub input: &'e Input,
    pub label: f32,
    pub weight: f32,
}

/// AdaGrad. Its sums of squares start at 1, which keeps a cue that few pages have from gaining much weight.
pub fn lexicon(examples: &[Example<[u16]>]) -> Vec<i8> {
    let mut random = Random::default();
    let (mut weights, mut squares) = (vec![0.0_f32; BUCKETS], vec![1.0_f32; BUCKETS]);
    for _ in 0..EPOCHS * examples.len() {
        let Example { input, label, weight } = examples[random.below(examples.len())];
        let scale = Cues::scale(input);
        let logit: f32 = input.iter().map(|bucket| weights[usize::from(*bucket)]).sum();
        let gradient = (chance(logit * scale) - label) * weight.sqrt() * scale;
        for bucket in input.iter().map(|bucket| usize::from(*bucket)) {
            squares[bucket] += gradient * gradient;
            weights[bucket] -= LEXICON_RATE * gradient / squares[bucket].sqrt();
        }
    }
    weights.into_iter().map(|weight| (weight / WEIGHT_UNIT).round() as i8).collect()
}

/// Each tree sees some of the features, and a sample of blocks that favours those still judged wrongly.
pub fn forest(examples: &[Example<Row>], width: usize) -> Vec<Tree> {
    let mut random = Random::default();
    let mut logits = vec![0.0_f32; examples.len()];
    let grow = |_| {
        let slope = |(example, logit): (&Example<Row>, &f32)| {
            let chance = chance(*logit);
            Slope {
                gradient: (chance - example.label) * example.weight,
                curvature: chance * (1.0 - chance) * example.weight,
            }
        };
        let slopes: Vec<_> = examples.iter().zip(&logits).map(slope).collect();
        let urgency = |slope: &Slope| slope.gradient.abs() + slope.curvature;
        let step = slopes.iter().map(urgency).sum::<f32>() / SAMPLE_SIZE;
        let features: Vec<u8> = (0..width as u8).filter(|_| random.share() < FEATURE_SHARE).collect();
        let mut sample = Vec::new();
        for (example, slope) in examples.iter().zip(slopes) {
            let odds = (urgency(&slope) / step).min(1.0);
            if random.share() < odds {
                sample.push((
                    example.input,
                    Slope { gradient: slope.gradient / odds, curvature: slope.curvature / odds },
                ));
            }
        }
        let mut tree = Tree { splits: [[0, u8::MAX]; LEAVES], leaves: [0; LEAVES] };
        split(&mut tree, 1, sample, &features);
        for (example, logit) in examples.iter().zip(&mut logits) {
            *logit += f32::from(tree.leaves_of([example.input])[0]) * LEAF_UNIT;
        }
        tree
    };
    (0..TREES).map(grow).collect()
}

#[derive(Default, Clone, Copy)]
struct Slope {
    gradient: f32,
    curvature: f32,
}

impl Slope {
    fn plus(self, other: Self) -> Self {
        Self { gradient: self.gradient + other.gradient, curvature: self.curvature + other.curvature }
    }

    fn minus(self, other: Self) -> Self {
        Self { gradient: self.gradient - other.gradient, curvature: self.curvature - other.curvature }
    }

    fn merit(self) -> f32 {
        self.gradient * self.gradient / (self.curvature + L2)
    }
}

fn split(tree: &mut Tree, at: usize, sample: Vec<(&Row, Slope)>, features: &[u8]) {
    let all = sample.iter().fold(Slope::default(), |sum, (_, slope)| sum.plus(*slope));
    if at >= 1 << DEPTH {
        tree.leaves[at - LEAVES] = (-TREE_RATE * all.gradient / (all.curvature + L2) / LEAF_UNIT).round() as i8;
        return;
    }
    let mut histograms = vec![[Slope::default(); BINS]; features.len()];
    for (row, slope) in &sample {
        for (histogram, feature) in histograms.iter_mut().zip(features) {
            let bin = &mut histogram[usize::from(row[usize::from(*feature)]) % BINS];
            *bin = bin.plus(*slope);
        }
    }
    let mut best = all.merit();
    for (histogram, feature) in histograms.iter().zip(features) {
        let mut left = Slope::default();
        for (limit, bin) in (0..).zip(histogram) {
            left = left.plus(*bin);
            let merit = left.merit() + all.minus(left).merit();
            if merit > best {
                (best, tree.splits[at]) = (merit, [*feature, limit]);
            }
        }
    }
    let [feature, limit] = tree.splits[at];
    let (left, right) = sample.into_iter().partition(|(row, _)| row[usize::from(feature)] <= limit);
    split(tree, 2 * at, left, features);
    split(tree, 2 * at + 1, right, features);
}

/// SplitMix64 from a fixed seed, so that training is repeatable.
#[derive(Default)]
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb) >> 32
    }

    fn below(&mut self, limit: usize) -> usize {
        self.next() as usize % limit
    }

    fn share(&mut self) -> f32 {
        self.next() as f32 / u32::MAX as f32
    }
}
