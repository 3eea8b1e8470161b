//! Prepares a recording for the mix.

use std::f64::consts::PI;

use super::sample::{SAMPLE_RATE, Stereo, fade};

/// So that a recording that was cut off does not click.
pub fn with_faded_ends(mut samples: Vec<Stereo>) -> Vec<Stereo> {
    let range = 0..samples.len() as u64;
    for (pair, index) in samples.iter_mut().zip(0..) {
        let gain = fade(index, &range, SAMPLE_RATE / 2000, SAMPLE_RATE / 300);
        *pair = pair.map(|value| value * gain);
    }
    samples
}

/// As carom 0.1.0 did it, and so only for short WAVs: by a Lanczos window of eight lobes, widened where the rate falls.
pub fn resample(input: Vec<Stereo>, rate: u32) -> Vec<Stereo> {
    const LOBES: usize = 8;
    /// Entries of the kernel in each lobe.
    const STEPS: usize = 1024;
    if rate == SAMPLE_RATE {
        return input;
    }
    let sinc = |x: f64| {
        if x == 0.0 {
            1.0
        } else {
            libm::sin(PI * x) / (PI * x)
        }
    };
    let lanczos = |step: usize| {
        let x = step as f64 / STEPS as f64;
        sinc(x) * sinc(x / LOBES as f64)
    };
    let kernel: Vec<f64> = (0..=LOBES * STEPS).map(lanczos).collect();
    let stride = f64::from(rate) / f64::from(SAMPLE_RATE);
    let width = stride.max(1.0);
    let reach = LOBES as f64 * width;
    let sample = |index: usize| {
        let centre = index as f64 * stride;
        let first = (centre - reach).ceil() as usize;
        let last = (centre + reach) as usize;
        let mut sum = [0.0; 2];
        for (at, pair) in input.iter().enumerate().take(last + 1).skip(first) {
            let step = ((at as f64 - centre).abs() / width * STEPS as f64).round() as usize;
            let weight = kernel.get(step).map_or(0.0, |weight| weight / width);
            sum[0] += f64::from(pair[0]) * weight;
            sum[1] += f64::from(pair[1]) * weight;
        }
        sum.map(|value| value as f32)
    };
    let length = (input.len() as f64 / stride).ceil() as usize;
    (0..length).map(sample).collect()
}
