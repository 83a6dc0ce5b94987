//! A running hash (FNV-1a) that, unlike the standard library's, stays the same between releases.

use std::fmt;

#[derive(Debug, Clone, Copy)]
pub struct Digest(pub u64);

impl Digest {
    pub const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);

    #[must_use]
    pub fn and(self, text: &str) -> Self {
        // No UTF-8 has the closing byte, so "ab", "c" differs from "a", "bc".
        let bytes = text.bytes().chain([0xff]);
        Self(bytes.fold(self.0, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}
