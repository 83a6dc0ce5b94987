//! What a page's paint shows and what it hides.

use hayro::hayro_interpret::{BlendMode, DrawProps, Paint};

use super::{bounds::Bounds, glyphs::Glyph};

/// Of a colour's strongest ink and of its opacity, from 0 to 1.
const FAINTEST: f32 = 0.03;
/// Past this many, the last grows to hold the rest.
const MOST_GROUNDS: usize = 1000;

#[derive(Default, Clone, Copy)]
pub struct Ink {
    pub is_white: bool,
    pub is_clear: bool,
    /// Nothing shows through it.
    pub is_opaque: bool,
}

/// All that has been painted in another colour than the paper's.
#[derive(Default)]
pub struct Grounds(Vec<Bounds>);

impl Ink {
    pub fn of(props: &DrawProps) -> Self {
        let Paint::Color(colour) = &props.paint else { return Self::default() };
        let [light @ .., opacity] = colour.to_rgba().components();
        let is_white = light.iter().all(|part| *part >= 1.0 - FAINTEST);
        Self { is_white, ..Self::laid(opacity, props.soft_mask.is_some(), props.blend_mode) }
    }

    pub fn laid(opacity: f32, is_masked: bool, blend: BlendMode) -> Self {
        let is_opaque = opacity >= 1.0 && !is_masked && blend == BlendMode::Normal;
        Self { is_white: false, is_clear: opacity <= FAINTEST, is_opaque }
    }

    pub fn within(self, group: Self) -> Self {
        Self { is_clear: self.is_clear || group.is_clear, is_opaque: self.is_opaque && group.is_opaque, ..self }
    }
}

impl Grounds {
    pub fn add(&mut self, ground: Bounds) {
        let crowded_out = if self.0.len() == MOST_GROUNDS { self.0.pop() } else { None };
        self.0.push(crowded_out.map_or(ground, |other| ground.around(other)));
    }

    pub fn lie_under(&self, glyph: &Glyph) -> bool {
        let reach = glyph.size / 2.0;
        self.0.iter().any(|ground| {
            ground.top - ground.bottom >= reach
                && ground.left <= ground.right
                && ground.grown(reach).holds(glyph.middle)
        })
    }
}
