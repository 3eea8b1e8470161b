//! XXH3, which gives the same hash on every machine. Goldens and seeds depend on its values.

use std::io;

use twox_hash::{XxHash3_64, XxHash3_128};

pub fn hash_64(bytes: &[u8]) -> u64 {
    XxHash3_64::oneshot(bytes)
}

#[inline]
pub fn seeded_hash_64(bytes: &[u8], seed: u64) -> u64 {
    XxHash3_64::oneshot_with_seed(seed, bytes)
}

pub fn hash_128(bytes: &[u8]) -> u128 {
    XxHash3_128::oneshot(bytes)
}

/// Gives the [`hash_64`] of bytes that come in parts.
#[derive(Clone, Default)]
pub struct Hasher64(XxHash3_64);

impl Hasher64 {
    pub fn update(&mut self, bytes: &[u8]) {
        std::hash::Hasher::write(&mut self.0, bytes);
    }

    pub fn digest(&self) -> u64 {
        std::hash::Hasher::finish(&self.0)
    }
}

impl io::Write for Hasher64 {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Gives the [`hash_128`] of bytes that come in parts.
#[derive(Clone, Default)]
pub struct Hasher128(XxHash3_128);

impl Hasher128 {
    pub fn update(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    pub fn digest(&self) -> u128 {
        self.0.finish_128()
    }
}
