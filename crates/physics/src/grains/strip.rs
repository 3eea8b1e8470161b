//! Neighbouring columns of grains, which one thread solves. How the grains are cut into strips depends on the scene
//! alone, so the number of threads changes no bit.

use std::ops::Range;

use super::contacts::{Boundaries, Hits, Pairs};
use super::storage::Rows;

#[derive(Clone, Default)]
pub struct Strip {
    pub places: Range<usize>,
    pub columns: Range<usize>,
    /// The pairs within the strip. Their places count from its first grain.
    pub pairs: Pairs,
    pub boundaries: Boundaries,
    pub hits: Hits,
    /// Each of its grains with the later ones that it may touch, by their places among all grains.
    pub found: Vec<[u32; 2]>,
    /// For each of those, its seat in `pairs`, or in the seam if the second grain is in another strip.
    pub seats: Vec<u32>,
    /// For each of its grains, and once more: where its pairs begin in `found`.
    pub starts: Vec<u32>,
}

/// Runs `work` on each strip with its rows, through all threads, and combines the results from left to right.
pub fn for_each<T: Send>(
    strips: &mut [Strip],
    rows: Rows,
    work: &(impl Fn(&mut Strip, &mut Rows) -> T + Sync),
    combine: fn(T, T) -> T,
) -> T {
    if let [strip] = strips {
        return work(strip, &mut { rows });
    }
    let (left, right) = strips.split_at_mut(strips.len() / 2);
    let (left_rows, right_rows) = rows.split_at(right[0].places.start - left[0].places.start);
    let (first, second) = rayon::join(
        || for_each(left, left_rows, work, combine),
        || for_each(right, right_rows, work, combine),
    );
    combine(first, second)
}
