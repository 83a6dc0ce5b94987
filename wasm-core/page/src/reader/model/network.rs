//! A neural network with one small hidden layer.

use super::{Sheet, chance};

const UNITS: usize = 16;

/// A number for each hidden unit.
pub type Units = [f32; UNITS];

pub struct Network {
    pub outputs: Units,
    pub biases: Units,
    /// For each feature, its weights.
    pub inputs: Vec<Units>,
}

impl Network {
    /// For each block of the page, the chance that it is main content.
    pub fn chances(&self, sheet: &Sheet) -> Vec<f32> {
        sheet.by_block(sheet.rows.iter().map(|row| self.chance(&self.hidden(&row.map(f32::from)))))
    }

    pub fn hidden(&self, features: &[f32]) -> Units {
        let mut sums = self.biases;
        for (weights, feature) in self.inputs.iter().zip(features) {
            add_scaled(&mut sums, weights, *feature);
        }
        sums.map(|sum| sum.max(0.0))
    }

    pub fn chance(&self, hidden: &Units) -> f32 {
        chance(hidden.iter().zip(self.outputs).map(|(unit, weight)| unit * weight).sum())
    }

    pub fn weights(&self) -> impl Iterator<Item = &f32> {
        self.outputs.iter().chain(&self.biases).chain(self.inputs.as_flattened())
    }

    pub(super) fn bytes(&self) -> impl Iterator<Item = u8> {
        self.weights().flat_map(|weight| weight.to_le_bytes())
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Self {
        let weights: Vec<_> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        let (units, _) = weights.as_chunks();
        Self { outputs: units[0], biases: units[1], inputs: units[2..].to_vec() }
    }
}

#[inline]
pub fn add_scaled(sums: &mut Units, units: &Units, scale: f32) {
    sums.iter_mut().zip(units).for_each(|(sum, unit)| *sum += unit * scale);
}
