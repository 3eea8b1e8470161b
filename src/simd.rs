//! Vector instructions, chosen when the program runs. Every choice gives the same bytes.

use fearless_simd::{Level, dispatch};
use std::sync::LazyLock;

/// `CAROM_SIMD=off` keeps to the instructions that every processor of the architecture has.
static LEVEL: LazyLock<Level> = LazyLock::new(|| match std::env::var_os("CAROM_SIMD") {
    Some(setting) if setting == "off" => Level::baseline(),
    _ => Level::new(),
});

/// Runs `work` compiled for the best instructions there are. That covers only what is inlined into it, so the
/// closure and the loops that it calls are marked `#[inline(always)]`.
#[inline(always)]
pub fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    dispatch!(*LEVEL, _simd => work())
}

/// The length of the run of equal items at the start of `items`, which must not be empty.
#[inline(always)]
pub fn run_length(items: &[[u8; 4]]) -> usize {
    let first = u32::from_ne_bytes(items[0]);
    let differs = |item: &[u8; 4]| u32::from_ne_bytes(*item) != first;
    if items.get(1).is_none_or(differs) {
        return 1;
    }
    let (chunks, rest) = items.as_chunks::<16>();
    for (index, chunk) in chunks.iter().enumerate() {
        let mut mask = 0u32;
        for (lane, item) in chunk.iter().enumerate() {
            mask |= u32::from(differs(item)) << lane;
        }
        if mask != 0 {
            return 16 * index + mask.trailing_zeros() as usize;
        }
    }
    16 * chunks.len() + rest.iter().position(differs).unwrap_or(rest.len())
}
