//! Sixteen contacts at a time. Each lane is worked out alone, so the width of the processor's vectors changes no bit.

use fearless_simd::{f32x4, f32x16, mask32x16, prelude::*};

pub const LANES: usize = 16;

/// Four numbers of one grain.
pub type Row = [f32; 4];

/// The rows at `places`, as one vector for each of the four numbers.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, rows: &[Row], places: &[u32; LANES]) -> [f32x16<S>; 4] {
    let (quads, _) = places.as_chunks::<4>();
    let (even_low, odd_low) =
        four_rows(simd, rows, &quads[0]).deinterleave(four_rows(simd, rows, &quads[1]));
    let (even_high, odd_high) =
        four_rows(simd, rows, &quads[2]).deinterleave(four_rows(simd, rows, &quads[3]));
    let (first, third) = even_low.deinterleave(even_high);
    let (second, fourth) = odd_low.deinterleave(odd_high);
    [first, second, third, fourth]
}

#[inline(always)]
fn four_rows<S: Simd>(simd: S, rows: &[Row], places: &[u32; 4]) -> f32x16<S> {
    let low = simd.combine_f32x4(
        f32x4::load_array_ref(simd, &rows[places[0] as usize]),
        f32x4::load_array_ref(simd, &rows[places[1] as usize]),
    );
    let high = simd.combine_f32x4(
        f32x4::load_array_ref(simd, &rows[places[2] as usize]),
        f32x4::load_array_ref(simd, &rows[places[3] as usize]),
    );
    simd.combine_f32x8(low, high)
}

/// The reverse of [`gather`].
#[inline(always)]
pub fn scatter<S: Simd>(numbers: [f32x16<S>; 4], rows: &mut [Row], places: &[u32; LANES]) {
    let [first, second, third, fourth] = numbers;
    let (quads, _) = places.as_chunks::<4>();
    let (even_low, even_high) = first.interleave(third);
    let (odd_low, odd_high) = second.interleave(fourth);
    let low = even_low.interleave(odd_low);
    let high = even_high.interleave(odd_high);
    store_four_rows(low.0, rows, &quads[0]);
    store_four_rows(low.1, rows, &quads[1]);
    store_four_rows(high.0, rows, &quads[2]);
    store_four_rows(high.1, rows, &quads[3]);
}

#[inline(always)]
fn store_four_rows<S: Simd>(four: f32x16<S>, rows: &mut [Row], places: &[u32; 4]) {
    let simd = four.simd;
    let (low, high) = simd.split_f32x16(four);
    let low = simd.split_f32x8(low);
    let high = simd.split_f32x8(high);
    low.0.store_array(&mut rows[places[0] as usize]);
    low.1.store_array(&mut rows[places[1] as usize]);
    high.0.store_array(&mut rows[places[2] as usize]);
    high.1.store_array(&mut rows[places[3] as usize]);
}

/// The processor's own maximum differs between architectures on the sign of a zero.
#[inline(always)]
pub fn greater<S: Simd>(one: f32x16<S>, other: f32x16<S>) -> f32x16<S> {
    one.simd_gt(other).select(one, other)
}

#[inline(always)]
pub fn lesser<S: Simd>(one: f32x16<S>, other: f32x16<S>) -> f32x16<S> {
    one.simd_lt(other).select(one, other)
}

/// The lanes, among the first `count`, in which `mask` is true.
#[inline(always)]
pub fn true_lanes<S: Simd>(mask: mask32x16<S>, count: usize) -> impl Iterator<Item = usize> {
    let mut bits = mask.to_bitmask() & ((1 << count.min(LANES)) - 1);
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lane)
    })
}
