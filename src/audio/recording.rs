//! Sound from users' files.

use std::f64::consts::PI;

use super::sample::{SAMPLE_RATE, Stereo, fade};

const MAX_SECONDS: u32 = 60;

/// The error says what is wrong with the file.
pub fn decode(bytes: &[u8]) -> Result<Vec<Stereo>, String> {
    let damaged = |cause: hound::Error| {
        format!("it is damaged, or not a PCM or 32-bit float WAV file: {cause}")
    };
    let reader = hound::WavReader::new(bytes).map_err(damaged)?;
    let spec = reader.spec();
    if !(1000..=768_000).contains(&spec.sample_rate) {
        return Err(format!(
            "its rate is {} Hz, and must be from 1000 to 768000",
            spec.sample_rate
        ));
    } else if reader.duration() > MAX_SECONDS * spec.sample_rate {
        return Err(format!(
            "it is longer than the limit of {MAX_SECONDS} seconds"
        ));
    }
    let full_scale = libm::exp2f(f32::from(spec.bits_per_sample) - 1.0);
    let samples: Result<Vec<f32>, _> = match spec.sample_format {
        hound::SampleFormat::Float => reader.into_samples().collect(),
        hound::SampleFormat::Int => reader
            .into_samples::<i32>()
            .map(|sample| Ok(sample? as f32 / full_scale))
            .collect(),
    };
    let samples = samples.map_err(damaged)?;
    if samples.is_empty() || !samples.iter().all(|sample| sample.abs() < 1e6) {
        return Err("it has no samples, or samples that are not numbers".to_owned());
    }
    let front = samples
        .chunks_exact(spec.channels.into())
        .map(|all| [all[0], *all.get(1).unwrap_or(&all[0])]);
    Ok(resample(front.collect(), spec.sample_rate))
}

/// So that a recording that was cut off does not click.
pub fn with_faded_ends(samples: &[Stereo]) -> Vec<Stereo> {
    let range = 0..samples.len() as u64;
    let faded = |(pair, index): (&Stereo, u64)| {
        let gain = fade(index, &range, SAMPLE_RATE / 2000, SAMPLE_RATE / 300);
        pair.map(|value| value * gain)
    };
    samples.iter().zip(0..).map(faded).collect()
}

/// By a Lanczos window of eight lobes, widened where the rate falls so that nothing aliases.
fn resample(input: Vec<Stereo>, rate: u32) -> Vec<Stereo> {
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
