//! Vector instructions, chosen when the program runs. Every choice gives the same bytes.

use fearless_simd::{Level, prelude::*, u8x16, u16x16, u32x16};
use std::sync::LazyLock;

/// `CAROM_SIMD=off` keeps to the instructions that every processor of the architecture has, and `avx2` to those.
pub static LEVEL: LazyLock<Level> =
    LazyLock::new(|| match std::env::var("CAROM_SIMD").as_deref() {
        Ok("off") => Level::baseline(),
        #[cfg(target_arch = "x86_64")]
        Ok("avx2") => Level::new().as_avx2().map_or_else(Level::new, Level::Avx2),
        _ => Level::new(),
    });

/// Runs `work` compiled for the best instructions there are, which `simd` stands for. That covers only what is
/// inlined into it, so the loops that it calls are marked `#[inline(always)]`.
#[macro_export]
macro_rules! vectorized {
    ($simd:pat => $work:expr) => {
        fearless_simd::dispatch!(*$crate::simd::LEVEL, $simd => $work)
    };
}

pub use vectorized;

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn scale_avx2(avx2: Avx2, values: [u16; 16], factors: [u16; 16]) -> [u16; 16] {
        let values = u16x16::load_array(avx2, values);
        let factors = u16x16::load_array(avx2, factors);
        u16x16::simd_from(
            avx2,
            std::arch::x86_64::_mm256_mulhi_epu16(values.into(), factors.into()),
        )
        .to_array()
    }
);

/// `values` × `factors` / 65536, rounded down.
#[inline(always)]
pub fn scale<S: Simd>(values: u16x16<S>, factors: u16x16<S>) -> u16x16<S> {
    let simd = values.simd;
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        return u16x16::load_array(
            simd,
            scale_avx2(avx2, values.to_array(), factors.to_array()),
        );
    }
    let (low, high) = simd.widening_mul_u16x16(values, factors);
    simd.narrow_u32x8(low >> 16, high >> 16)
}

#[inline(always)]
pub fn widen_bytes<S: Simd>(simd: S, bytes: &[u8; 16]) -> u16x16<S> {
    let (low, high) = simd.widen_u8x16(u8x16::load_array_ref(simd, bytes));
    simd.combine_u16x8(low, high)
}

#[inline(always)]
pub fn widen<S: Simd>(values: u16x16<S>) -> u32x16<S> {
    let (low, high) = values.simd.widen_u16x16(values);
    values.simd.combine_u32x8(low, high)
}

/// The low byte of each lane.
#[inline(always)]
pub fn low_bytes<S: Simd>(values: u32x16<S>) -> [u8; 16] {
    let simd = values.simd;
    let (low, high) = simd.split_u32x16(values);
    let (low, high) = simd.split_u16x16(simd.narrow_u32x8(low, high));
    simd.narrow_u16x8(low, high).to_array()
}
