//! The order of cascade layers.

use std::collections::HashMap;

const OWN_RULES: u32 = u32::MAX;

/// The path to a layer, which sorts from the weakest to the strongest: layers in the order of
/// their first mention, then the rules of the layer that holds them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Layer([u32; 4]);

#[derive(Default)]
pub struct Layers {
    named: HashMap<(Layer, String), Layer>,
    count: u32,
}

impl Layer {
    pub const NONE: Self = Self([OWN_RULES; 4]);
}

impl Layers {
    pub fn named(&mut self, parent: Layer, name: &str) -> Layer {
        let if_new = self.anonymous(parent);
        *self.named.entry((parent, name.to_owned())).or_insert(if_new)
    }

    /// A layer too deep for a path is merged into its parent.
    pub fn anonymous(&mut self, Layer(mut path): Layer) -> Layer {
        if let Some(free) = path.iter_mut().find(|step| **step == OWN_RULES) {
            *free = self.count;
            self.count += 1;
        }
        Layer(path)
    }
}
