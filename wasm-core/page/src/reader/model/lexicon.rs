//! A linear model over hashed cues. It holds weights, and none of the words that they came from.

pub const BUCKETS: usize = 1 << 15;
/// Weights are stored as whole numbers of this fraction of a logit.
pub const WEIGHT_UNIT: f32 = 1.0 / 32.0;

/// A weight for each bucket.
pub struct Lexicon(pub Vec<i8>);

impl Lexicon {
    pub fn logit(&self, cues: &[u16]) -> f32 {
        let sum: i32 = cues.iter().map(|cue| i32::from(self.0[Self::bucket(*cue)])).sum();
        sum as f32 * WEIGHT_UNIT * Self::scale(cues)
    }

    pub fn bucket(cue: u16) -> usize {
        usize::from(cue) % BUCKETS
    }

    /// How much each cue counts, so that having many does not make a block extreme.
    pub fn scale(cues: &[u16]) -> f32 {
        1.0 / (cues.len().max(1) as f32).sqrt()
    }

    pub(super) fn bytes(&self) -> impl Iterator<Item = u8> {
        self.0.iter().map(|weight| weight.cast_unsigned())
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Self {
        Self(bytes.iter().map(|weight| weight.cast_signed()).collect())
    }
}

/// FNV-1a, blind to ASCII case and to which digit is which.
pub fn hash(seed: u32, text: &str) -> u32 {
    let plain = |byte: u8| if byte.is_ascii_digit() { b'0' } else { byte.to_ascii_lowercase() };
    text.bytes().fold(seed ^ 0x811c_9dc5, |hash, byte| (hash ^ u32::from(plain(byte))).wrapping_mul(0x0100_0193))
}

/// One hash for two, in their order.
pub fn pair(first: u32, second: u32) -> u32 {
    (first.rotate_left(13) ^ 0x85eb_ca6b).wrapping_mul(0xc2b2_ae35) ^ second
}

pub fn cue(hash: u32) -> u16 {
    (hash.wrapping_mul(0x9e37_79b1) >> 16) as u16
}
