//! Deflate's code for literals and lengths.

pub const SYMBOLS: usize = 286;
/// Four codes of this length fit the bit buffer at once.
const LONGEST_CODE: u8 = 14;

/// Bits in the order that they are written, and their number.
pub type Code = (u64, u32);

/// A code for every symbol, even those that were not counted.
pub fn fit(counts: [u64; SYMBOLS]) -> [Code; SYMBOLS] {
    let floor = (counts.iter().sum::<u64>() >> LONGEST_CODE).max(1);
    let mut leaves: [(u64, usize); SYMBOLS] =
        std::array::from_fn(|symbol| (counts[symbol].max(floor), symbol));
    leaves.sort_unstable();
    let weights = leaves.map(|(count, _)| count);
    let mut lengths = [0; SYMBOLS];
    for (&(_, symbol), length) in leaves.iter().zip(limited(depths(&weights))) {
        lengths[symbol] = length;
    }
    canonical_codes(lengths)
}

/// Huffman's, for weights in rising order. Joined nodes are made in rising order too, so no heap is needed.
fn depths(weights: &[u64; SYMBOLS]) -> [u8; SYMBOLS] {
    const NODES: usize = 2 * SYMBOLS - 1;
    let mut all = [u64::MAX; NODES];
    all[..SYMBOLS].copy_from_slice(weights);
    let mut parents = [0; NODES];
    let mut leaf = 0;
    let mut joined = SYMBOLS;
    for node in SYMBOLS..NODES {
        let mut weight = 0;
        for _ in 0..2 {
            let is_leaf = leaf < SYMBOLS && all[leaf] <= all[joined];
            let lightest = if is_leaf { &mut leaf } else { &mut joined };
            weight += all[*lightest];
            parents[*lightest] = node;
            *lightest += 1;
        }
        all[node] = weight;
    }
    let mut depths = [0; NODES];
    for node in (0..NODES - 1).rev() {
        depths[node] = depths[parents[node]] + 1;
    }
    std::array::from_fn(|leaf| depths[leaf])
}

/// Cuts falling lengths to the longest allowed, and keeps the code complete.
fn limited(lengths: [u8; SYMBOLS]) -> [u8; SYMBOLS] {
    let mut lengths = lengths.map(|length| length.min(LONGEST_CODE));
    let share = |length: u8| 1_i32 << (LONGEST_CODE - length);
    let mut excess = lengths.iter().map(|&length| share(length)).sum::<i32>() - share(0);
    for length in &mut lengths {
        while excess > 0 && *length < LONGEST_CODE {
            *length += 1;
            excess -= share(*length);
        }
    }
    for length in lengths.iter_mut().rev() {
        while excess + share(*length) <= 0 {
            excess += share(*length);
            *length -= 1;
        }
    }
    lengths
}

fn canonical_codes(lengths: [u8; SYMBOLS]) -> [Code; SYMBOLS] {
    let mut next = [0u16; LONGEST_CODE as usize + 2];
    for &length in lengths.iter().filter(|&&length| length > 0) {
        next[usize::from(length) + 1] += 1;
    }
    for length in 1..next.len() {
        next[length] = (next[length - 1] + next[length]) << 1;
    }
    lengths.map(|length| {
        let code = next[usize::from(length)];
        next[usize::from(length)] += 1;
        (
            u64::from(code.reverse_bits()) >> (16 - length),
            length.into(),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Kraft's sum: a decoder refuses a code that has too few or too many words.
    #[test]
    fn every_code_is_complete_and_short_enough() {
        for seed in 0..3000_u64 {
            let counts = std::array::from_fn(|symbol| {
                let hash = carom_base::hash::seeded_hash_64(&symbol.to_le_bytes(), seed);
                let is_counted = (hash >> 48) % 100 < seed % 100;
                u64::from(is_counted) << (hash % (1 + seed % 31))
            });
            let lengths = fit(counts).map(|code| code.1);
            assert!(
                lengths.iter().all(|length| (1..=14).contains(length)),
                "{seed}"
            );
            let sum: u32 = lengths.iter().map(|length| 1 << (14 - length)).sum();
            assert_eq!(sum, 1 << 14, "{seed}");
        }
    }
}
