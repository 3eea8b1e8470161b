//! Builds a sound in two layers: as it is when played softly, and loudly. The mixer blends them by the volume.

use std::f64::consts::{LN_10, PI, TAU};

use carom_base::random::Seed;

use crate::audio::sample::{SAMPLE_RATE, Wave, peak_of};

const RATE: f64 = SAMPLE_RATE as f64;

/// An amplitude in the soft layer, and one in the loud.
pub type Strengths = [f64; 2];

/// The factor by which so many decibels multiply an amplitude.
pub fn from_decibels(decibels: f64) -> f64 {
    libm::exp(decibels * LN_10 / 20.0)
}

pub struct Layers([Vec<f32>; 2]);

impl Layers {
    pub fn silent(seconds: f64) -> Layers {
        Layers([(); 2].map(|()| vec![0.0; (seconds * RATE) as usize]))
    }

    /// Adds a sine wave that falls by `decay` decibels a second. One too high to be heard is left out.
    pub fn add_mode(&mut self, frequency: f64, strengths: Strengths, decay: f64) {
        /// Each lane is a complex number that turns on by this many samples at a time, so the lanes do not wait on each other.
        const LANES: usize = 8;
        /// It is left off once it is this faint, dB.
        const FAINTEST: f64 = -100.0;
        let level = 20.0 * libm::log10(strengths[0].abs().max(strengths[1].abs()));
        if frequency >= 0.4 * RATE || level <= FAINTEST {
            return;
        }
        let after = |samples: usize| {
            let seconds = samples as f64 / RATE;
            let (sine, cosine) = libm::sincos(TAU * frequency * seconds);
            [cosine, sine].map(|part| part * from_decibels(-decay * seconds))
        };
        let [cosine, sine] = after(LANES);
        let mut real: [f64; LANES] = std::array::from_fn(|lane| after(lane)[0]);
        let mut imaginary: [f64; LANES] = std::array::from_fn(|lane| after(lane)[1]);
        let steps = ((level - FAINTEST) / decay * RATE) as usize / LANES;
        let [soft, loud] = self
            .0
            .each_mut()
            .map(|layer| layer.as_chunks_mut::<LANES>().0);
        for (soft, loud) in soft.iter_mut().zip(loud).take(steps) {
            for lane in 0..LANES {
                let (x, y) = (real[lane], imaginary[lane]);
                soft[lane] += (y * strengths[0]) as f32;
                loud[lane] += (y * strengths[1]) as f32;
                real[lane] = x * cosine - y * sine;
                imaginary[lane] = x * sine + y * cosine;
            }
        }
    }

    /// Adds what `signal` gives for each sample in a stretch of seconds. It is told the time since that began.
    pub fn add_signal(
        &mut self,
        start: f64,
        length: f64,
        mut signal: impl FnMut(f64) -> Strengths,
    ) {
        let [soft, loud] = &mut self.0;
        let samples = soft.iter_mut().zip(loud).skip((start * RATE) as usize);
        for ((soft, loud), index) in samples.zip(0..(length * RATE) as u32) {
            let values = signal(f64::from(index) / RATE);
            *soft += values[0] as f32;
            *loud += values[1] as f32;
        }
    }

    /// Adds a sine wave whose frequency goes from the first of `frequencies` toward the second, by 1/e in `glide` seconds.
    pub fn add_glide(
        &mut self,
        [from, to]: [f64; 2],
        glide: f64,
        strengths: Strengths,
        decay: f64,
    ) {
        self.add_signal(0.0, 80.0 / decay, |time| {
            let turns = to * time - (from - to) * glide * libm::expm1(-time / glide);
            let value = libm::sin(TAU * turns) * from_decibels(-decay * time);
            strengths.map(|strength| strength * value)
        });
    }

    /// Adds the noise of a blow: a wide band about `frequency`, which falls by `decay` decibels a second.
    pub fn add_knock(&mut self, seed: Seed, frequency: f64, strengths: Strengths, decay: f64) {
        let mut noise = BandNoise::new(seed, 1.0);
        self.add_signal(0.0, 70.0 / decay, |time| {
            let value = noise.next(frequency) * from_decibels(-decay * time);
            strengths.map(|strength| strength * value)
        });
    }

    /// It fades in over `attack` seconds and out over its last quarter, and has the same peak as every other.
    pub fn finish(self, attack: f64) -> Wave {
        const PEAK: f32 = 0.8;
        let [soft, loud] = self.0;
        let (rise, length) = ((attack * RATE) as f32, soft.len() as f32);
        let faded = |((soft, loud), index): ((f32, f32), u32)| {
            let gain = (index as f32 / rise)
                .min(4.0 * (1.0 - index as f32 / length))
                .min(1.0);
            [soft * gain, loud * gain]
        };
        let mut samples: Vec<[f32; 2]> = soft.into_iter().zip(loud).zip(0..).map(faded).collect();
        let peak = peak_of(samples.as_flattened()).max(1e-6);
        samples
            .as_flattened_mut()
            .iter_mut()
            .for_each(|value| *value *= PEAK / peak);
        Wave::Layers(samples)
    }
}

/// White noise through a state-variable band-pass filter, in the trapezoidal form, which is stable while its frequency moves.
pub struct BandNoise {
    seed: Seed,
    count: u64,
    /// The band's width over its centre frequency.
    width: f64,
    states: [f64; 2],
}

impl BandNoise {
    pub fn new(seed: Seed, width: f64) -> BandNoise {
        BandNoise {
            seed,
            count: 0,
            width,
            states: [0.0; 2],
        }
    }

    /// Its power is about 1 at any `frequency`.
    pub fn next(&mut self, frequency: f64) -> f64 {
        let white = 2.0 * self.seed.nth(self.count).fraction() - 1.0;
        self.count += 1;
        let gain = libm::tan(PI * frequency.min(0.3 * RATE) / RATE);
        let [first, second] = self.states;
        let band = (first + gain * (white - second)) / (1.0 + gain * (gain + self.width));
        self.states = [2.0 * band - first, second + 2.0 * gain * band];
        band * (3.0 * self.width / gain).sqrt()
    }
}
