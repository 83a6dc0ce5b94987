//! Fits a forest by gradient boosting.

use gannet_page::reader::training::{BINS, Batch, DEPTH, LANES, LEAF_UNIT, LEAVES, Row, TREES, Tree, chance};

use crate::{Example, random::Random, stakes::Target};

const RATE: f32 = 0.12;
const SAMPLE_SIZE: f32 = 12_000.0;
const FEATURE_SHARE: f32 = 0.12;
/// Shrinks leaves that rest on little weight.
const L2: f32 = 50.0;
/// Drawing a sample costs more than growing a tree, so several trees share one.
const TREES_PER_SAMPLE: usize = 8;

pub fn forest(examples: &[Example<Row>], width: usize) -> Vec<Tree> {
    let mut random = Random::default();
    let batches: Vec<_> = examples.chunks(LANES).map(|lanes| Batch::of(lanes.iter().map(|each| each.input))).collect();
    let mut logits = vec![0.0; examples.len()];
    let mut forest = Vec::new();
    while forest.len() < TREES {
        let mut sample = Sample::draw(examples, &logits, width, &mut random);
        let trees: [Tree; TREES_PER_SAMPLE] = std::array::from_fn(|_| sample.grow(&mut random));
        let gains = batches.iter().flat_map(|batch| batch.logits(&trees));
        logits.iter_mut().zip(gains).for_each(|(logit, gain)| *logit += gain);
        forest.extend(trees);
    }
    forest
}

struct Sample {
    /// For each feature, its value for each member.
    columns: Vec<Vec<u8>>,
    members: Vec<Member>,
}

struct Member {
    label: f32,
    weight: f32,
    logit: f32,
}

impl Sample {
    /// Favours the blocks that are still judged wrongly, and weighs the others up to make that fair.
    fn draw(examples: &[Example<Row>], logits: &[f32], width: usize, random: &mut Random) -> Self {
        let all = examples.iter().zip(logits).map(|(example, &logit)| Member::new(example.target, logit));
        let urgencies: Vec<_> = all.clone().map(|member| member.slope().urgency()).collect();
        let step = urgencies.iter().sum::<f32>() / SAMPLE_SIZE;
        let (mut rows, mut members) = (Vec::new(), Vec::new());
        for ((example, member), urgency) in examples.iter().zip(all).zip(urgencies) {
            let odds = (urgency / step).min(1.0);
            if random.share() < odds {
                rows.push(example.input);
                members.push(Member { weight: member.weight / odds, ..member });
            }
        }
        let mut columns = vec![Vec::with_capacity(rows.len()); width];
        for rows in rows.chunks(LANES) {
            for (feature, column) in columns.iter_mut().enumerate() {
                column.extend(rows.iter().map(|row| row[feature]));
            }
        }
        Self { columns, members }
    }

    /// Each level chooses among some of the features.
    fn grow(&mut self, random: &mut Random) -> Tree {
        let slopes: Vec<_> = self.members.iter().map(Member::slope).collect();
        let mut places = vec![0_u8; slopes.len()];
        let splits: [_; DEPTH] = std::array::from_fn(|level| {
            let features = (0..=u8::MAX).zip(&self.columns).filter(|_| random.share() < FEATURE_SHARE);
            let offers = features.map(|(feature, column)| (feature, best_limit(column, &places, &slopes, 1 << level)));
            let (feature, (limit, _)) = offers.max_by(|(_, a), (_, b)| a.1.total_cmp(&b.1)).unwrap_or_default();
            for (place, value) in places.iter_mut().zip(&self.columns[usize::from(feature)]) {
                *place = 2 * *place + u8::from(*value > limit);
            }
            [feature, limit]
        });
        let mut totals = [Slope::default(); LEAVES];
        places.iter().zip(slopes).for_each(|(place, slope)| totals[usize::from(*place)] += slope);
        let leaves = totals.map(|total| (-RATE * total.gradient / (total.curvature + L2) / LEAF_UNIT).round() as i8);
        for (member, place) in self.members.iter_mut().zip(places) {
            member.logit += f32::from(leaves[usize::from(place)]) * LEAF_UNIT;
        }
        Tree { splits, leaves }
    }
}

/// The limit that best splits all the nodes of a level at once, and its merit.
fn best_limit(column: &[u8], places: &[u8], slopes: &[Slope], nodes: usize) -> (u8, f32) {
    let mut histograms = vec![[Slope::default(); BINS]; nodes];
    for ((value, place), slope) in column.iter().zip(places).zip(slopes) {
        histograms[usize::from(*place)][usize::from(*value) % BINS] += *slope;
    }
    let mut merits = [0.0; BINS];
    for histogram in &mut histograms {
        let mut all = Slope::default();
        for bin in &mut *histogram {
            all += *bin;
            *bin = all;
        }
        merits.iter_mut().zip(histogram).for_each(|(merit, left)| *merit += left.merit() + all.minus(*left).merit());
    }
    (0..=u8::MAX).zip(merits).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}

impl Member {
    fn new(Target { label, weight }: Target, logit: f32) -> Self {
        Self { label, weight, logit }
    }

    fn slope(&self) -> Slope {
        let chance = chance(self.logit);
        Slope { gradient: (chance - self.label) * self.weight, curvature: chance * (1.0 - chance) * self.weight }
    }
}

#[derive(Default, Clone, Copy)]
struct Slope {
    gradient: f32,
    curvature: f32,
}

impl Slope {
    fn minus(self, other: Self) -> Self {
        Self { gradient: self.gradient - other.gradient, curvature: self.curvature - other.curvature }
    }

    fn merit(self) -> f32 {
        self.gradient * self.gradient / (self.curvature + L2)
    }

    fn urgency(self) -> f32 {
        self.gradient.abs() + self.curvature
    }
}

impl std::ops::AddAssign for Slope {
    fn add_assign(&mut self, more: Self) {
        self.gradient += more.gradient;
        self.curvature += more.curvature;
    }
}
