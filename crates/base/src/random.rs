//! Random values without state, so that changing one key of a scene leaves every other draw as it was.

use crate::hash::seeded_hash_64;

/// A source of random values with no state: a draw depends only on the labels that led to it.
#[derive(Clone, Copy, Debug)]
pub struct Seed(u64);

impl Seed {
    pub fn new(seed: i64) -> Seed {
        Seed(0).nth(seed as u64)
    }

    pub fn named(self, label: &str) -> Seed {
        Seed(seeded_hash_64(label.as_bytes(), self.0))
    }

    /// Output `n` of SplitMix64 started at this state.
    pub fn nth(self, n: u64) -> Seed {
        let z = self
            .0
            .wrapping_add(n.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        Seed(z ^ z >> 31)
    }

    /// 0 ≤ x < 1.
    pub fn fraction(self) -> f64 {
        (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn below(self, count: u64) -> u64 {
        ((u128::from(self.0) * u128::from(count)) >> 64) as u64
    }

    pub fn pick<T: Copy>(self, items: &[T]) -> T {
        items[self.below(items.len() as u64) as usize]
    }
}

/// One item of a table, which is what a varying value is asked about.
#[derive(Clone, Copy)]
pub struct ItemSeed {
    /// The item's place in its table, from 0.
    pub index: u64,
    pub seed: Seed,
}

impl ItemSeed {
    pub fn new(table: Seed, index: u64) -> ItemSeed {
        ItemSeed {
            index,
            seed: table.nth(index),
        }
    }

    /// A seed for this item that gives other random draws.
    pub fn redrawn(self, attempt: u64) -> ItemSeed {
        ItemSeed {
            seed: self.seed.nth(attempt),
            ..self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seeds_follow_the_splitmix64_reference() {
        assert_eq!(Seed(1_234_567).nth(0).0, 6_457_827_717_110_365_317);
        assert_eq!(Seed(1_234_567).nth(1).0, 3_203_168_211_198_807_973);
    }
}
