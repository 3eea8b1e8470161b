//! Changes the rate of a recording, by a sinc in a Kaiser window. What would alias is 90 dB down.
//!
//! The crates for this choose their arithmetic by the processor, which would change the samples in goldens.

use std::f64::consts::PI;
use std::ops::Range;
use std::sync::LazyLock;

use super::sample::Stereo;

/// How far the kernel reaches to each side, in samples at the lower of the two rates.
const REACH: usize = 48;
/// Entries of the kernel for each such sample.
const STEPS: usize = 512;
/// As a share of half the lower rate. It is flat up to 0.88, and closed at 1.
const CUTOFF: f64 = 0.94;
const KAISER_BETA: f64 = 9.0;

static KERNEL: LazyLock<Vec<f64>> = LazyLock::new(|| {
    let entry = |step: usize| {
        let x = step as f64 / STEPS as f64;
        let sinc = if step == 0 {
            CUTOFF
        } else {
            libm::sin(PI * CUTOFF * x) / (PI * x)
        };
        let share = (x / REACH as f64).min(1.0);
        sinc * bessel_i0(KAISER_BETA * (1.0 - share * share).sqrt()) / bessel_i0(KAISER_BETA)
    };
    (0..REACH * STEPS + 2).map(entry).collect()
});

/// The modified Bessel function I₀, by its power series.
fn bessel_i0(x: f64) -> f64 {
    let mut term = 1.0;
    let mut sum = 1.0;
    for k in (1..40).map(f64::from) {
        term *= x * x / (4.0 * k * k);
        sum += term;
    }
    sum
}

#[derive(Clone, Copy)]
pub struct Resampler {
    /// Samples of the input for one of the output.
    pub stride: f64,
}

impl Resampler {
    /// The samples of the input that decide sample `index` of the output.
    pub fn needs(self, index: u64) -> Range<u64> {
        if self.stride == 1.0 {
            return index..index + 1;
        }
        let centre = index as f64 * self.stride;
        let reach = REACH as f64 * self.stride.max(1.0);
        (centre - reach).ceil() as u64..(centre + reach) as u64 + 1
    }

    /// Sample `index` of the output. `input` begins with the first sample that it needs, and may end early.
    pub fn sample(self, index: u64, input: &[Stereo]) -> Stereo {
        if self.stride == 1.0 {
            return input.first().copied().unwrap_or_default();
        }
        let kernel = KERNEL.as_slice();
        let centre = index as f64 * self.stride;
        let width = self.stride.max(1.0);
        let steps_per_sample = STEPS as f64 / width;
        let mut sum = [0.0; 2];
        for (at, pair) in self.needs(index).zip(input) {
            let place = (at as f64 - centre).abs() * steps_per_sample;
            let step = place as usize;
            let weight = kernel[step] + (kernel[step + 1] - kernel[step]) * (place - step as f64);
            sum[0] += f64::from(pair[0]) * weight;
            sum[1] += f64::from(pair[1]) * weight;
        }
        sum.map(|value| (value / width) as f32)
    }
}
