//! Fits a network by gradient descent.

use gannet_page::reader::training::{Network, Row, Units, add_scaled};

use crate::{Example, random::Random};

const STEPS: usize = 2500;
const BATCH: usize = 128;
const RATE: f32 = 0.003;
const DECAY: f32 = 0.003;
/// The share of features hidden from each example, so that the network leans on none.
const DROPOUT: f32 = 0.25;

pub fn network(examples: &[Example<Row>], width: usize) -> Network {
    let mut random = Random::default();
    let urn = Urn::of(examples);
    let sample: Vec<_> = (0..10_000).map(|_| urn.draw(&mut random).input).collect();
    let scales: Vec<_> = (0..width).map(|at| Scale::of(sample.iter().map(|row| f32::from(row[at])))).collect();
    let mut network = untaught(width, &mut random);
    let mut moments = vec![Moments::default(); network.weights().count()];
    for step in 0..STEPS {
        let mut gradient = zeros(width);
        for _ in 0..BATCH {
            let Example { input, target, .. } = urn.draw(&mut random);
            let features = input.iter().zip(&scales).map(|(value, scale)| scale.apply(f32::from(*value)));
            let thinned = features.map(|feature| feature * f32::from(random.share() > DROPOUT) / (1.0 - DROPOUT));
            add_gradient(&mut gradient, &network, &thinned.collect::<Vec<_>>(), target.label);
        }
        let rate = RATE * (1.0 - step as f32 / STEPS as f32);
        let weights = network.outputs.iter_mut().chain(&mut network.biases).chain(network.inputs.as_flattened_mut());
        for ((weight, slope), moments) in weights.zip(gradient.weights()).zip(&mut moments) {
            *weight -= rate * moments.step(slope / BATCH as f32 + DECAY * *weight);
        }
    }
    unscaled(network, &scales)
}

fn zeros(width: usize) -> Network {
    Network { outputs: Units::default(), biases: Units::default(), inputs: vec![Units::default(); width] }
}

/// Half of its units speak for a block, and half against.
fn untaught(width: usize, random: &mut Random) -> Network {
    let mut network = zeros(width);
    network.inputs.as_flattened_mut().fill_with(|| 0.14 * (random.share() - 0.5));
    network.outputs = std::array::from_fn(|unit| if unit % 2 == 0 { 0.1 } else { -0.1 });
    network
}

fn add_gradient(gradient: &mut Network, network: &Network, features: &[f32], label: f32) {
    let hidden = network.hidden(features);
    let error = network.chance(&hidden) - label;
    let blame: Units = std::array::from_fn(|unit| f32::from(hidden[unit] > 0.0) * network.outputs[unit]);
    add_scaled(&mut gradient.outputs, &hidden, error);
    add_scaled(&mut gradient.biases, &blame, error);
    for (slopes, feature) in gradient.inputs.iter_mut().zip(features) {
        add_scaled(slopes, &blame, error * feature);
    }
}

/// Folds the scales into the weights, so that the reader can give its features as they are.
fn unscaled(mut network: Network, scales: &[Scale]) -> Network {
    for (weights, scale) in network.inputs.iter_mut().zip(scales) {
        *weights = weights.map(|weight| weight * scale.factor);
        add_scaled(&mut network.biases, weights, -scale.mean);
    }
    network
}

/// Draws examples as often as they are weighty.
struct Urn<'u> {
    examples: &'u [Example<'u, Row>],
    running_weights: Vec<f64>,
}

impl<'u> Urn<'u> {
    fn of(examples: &'u [Example<Row>]) -> Self {
        let running = examples.iter().scan(0.0, |total, example| {
            *total += f64::from(example.target.weight);
            Some(*total)
        });
        Self { examples, running_weights: running.collect() }
    }

    fn draw(&self, random: &mut Random) -> &'u Example<'u, Row> {
        let point = f64::from(random.share()) * self.running_weights[self.examples.len() - 1];
        &self.examples[self.running_weights.partition_point(|weight| *weight < point)]
    }
}

/// Brings a feature to a mean of 0 and a spread of at most 1.
struct Scale {
    mean: f32,
    factor: f32,
}

impl Scale {
    fn of(values: impl ExactSizeIterator<Item = f32> + Clone) -> Self {
        let count = values.len() as f32;
        let mean = values.clone().sum::<f32>() / count;
        let deviation = (values.clone().map(|value| (value - mean).powi(2)).sum::<f32>() / count).sqrt();
        // By its deviation alone, a rare flag would drown the other features.
        let spread = deviation.max(0.2 * values.fold(0.0, f32::max));
        Self { mean, factor: if spread > 0.0 { spread.recip() } else { 0.0 } }
    }

    fn apply(&self, value: f32) -> f32 {
        (value - self.mean) * self.factor
    }
}

/// Adam's running means of a weight's slope and of its square.
#[derive(Default, Clone)]
struct Moments {
    slope: f32,
    square: f32,
}

impl Moments {
    fn step(&mut self, slope: f32) -> f32 {
        // An unused weight would decay to subnormal numbers, which are slow here and in the reader.
        let slope = slope + 1e-9;
        self.slope += 0.1 * (slope - self.slope);
        self.square += 0.01 * (slope * slope - self.square);
        self.slope / (self.square.sqrt() + 1e-6)
    }
}
