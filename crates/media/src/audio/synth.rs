//! The synthesised instruments. Each is a sum of partials that die away.

use std::f64::consts::{PI, TAU};

use super::sample::{SAMPLE_RATE, Stereo};

const RATE: f64 = SAMPLE_RATE as f64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Synth {
    Mallet,
    Keys,
    Pluck,
    Bell,
    Sine,
    Click,
}

struct Partial {
    /// The partial's frequency over the note's.
    multiple: f64,
    strength: f64,
    /// The time in which it falls to 1/e, seconds.
    decay: f64,
}

struct Timbre {
    partials: Vec<Partial>,
    /// Seconds.
    attack: f64,
    length: f64,
}

impl Synth {
    /// The note as it rings if nothing damps it.
    pub fn note(self, frequency: f64) -> Vec<Stereo> {
        let timbre = match self {
            Synth::Mallet => mallet(),
            Synth::Keys => keys(frequency),
            Synth::Pluck => pluck(),
            Synth::Bell => bell(),
            Synth::Sine => sine(),
            Synth::Click => click(),
        };
        timbre.note(frequency)
    }

    /// How long it takes to fall silent once a note is let go, seconds.
    pub fn release(self) -> f64 {
        match self {
            Synth::Bell => 1.0,
            Synth::Mallet => 0.2,
            Synth::Keys | Synth::Pluck => 0.1,
            Synth::Sine | Synth::Click => 0.02,
        }
    }

    /// How long a note with no length of its own is held, if it would not die away, seconds.
    pub fn usual_length(self) -> Option<f64> {
        (self == Synth::Sine).then_some(0.25)
    }
}

/// A struck string. Its stiffness makes the overtones a little sharp, and low notes ring longer.
fn keys(frequency: f64) -> Timbre {
    const STIFFNESS: f64 = 0.0002;
    let decay = (200.0 / frequency).sqrt().clamp(0.25, 1.0);
    let partial = |number: f64| Partial {
        multiple: number * (1.0 + STIFFNESS * (number * number - 1.0)).sqrt(),
        strength: libm::pow(number, -1.6),
        decay: decay / (1.0 + 0.35 * (number - 1.0)),
    };
    Timbre {
        partials: (1..=10).map(f64::from).map(partial).collect(),
        attack: 0.003,
        length: 4.0,
    }
}

/// A string that is plucked near its end: bright, with the harmonics that have a node there missing.
fn pluck() -> Timbre {
    /// Where it is plucked, as a share of its length.
    const PLACE: f64 = 1.0 / 7.0;
    let partial = |number: f64| Partial {
        multiple: number,
        strength: libm::sin(number * PI * PLACE) * libm::pow(number, -1.4),
        decay: 0.32 / (1.0 + 0.2 * (number - 1.0)),
    };
    Timbre {
        partials: (1..=20).map(f64::from).map(partial).collect(),
        attack: 0.001,
        length: 2.0,
    }
}

fn partials(rows: &[[f64; 3]]) -> Vec<Partial> {
    let partial = |&[multiple, strength, decay]: &[f64; 3]| Partial {
        multiple,
        strength,
        decay,
    };
    rows.iter().map(partial).collect()
}

/// A soft mallet on a bar: a few harmonics, of which the higher die away sooner.
fn mallet() -> Timbre {
    Timbre {
        partials: partials(&[
            [1.0, 0.62, 0.2],
            [2.0, 0.16, 0.1],
            [3.0, 0.05, 0.06],
            [4.0, 0.07, 0.03],
        ]),
        attack: 0.0015,
        length: 0.9,
    }
}

/// 2.76, 5.40 and 8.93 are the modes of a free bar. The two near the octave beat with each other.
fn bell() -> Timbre {
    Timbre {
        partials: partials(&[
            [1.0, 1.0, 1.4],
            [2.0, 0.2, 1.0],
            [2.007, 0.12, 1.0],
            [2.76, 0.45, 0.7],
            [5.40, 0.22, 0.35],
            [8.93, 0.1, 0.15],
        ]),
        attack: 0.001,
        length: 6.0,
    }
}

fn sine() -> Timbre {
    Timbre {
        partials: partials(&[[1.0, 1.0, f64::INFINITY]]),
        attack: 0.005,
        length: 10.0,
    }
}

/// A wood block, which is over almost at once.
fn click() -> Timbre {
    Timbre {
        partials: partials(&[
            [1.0, 1.0, 0.008],
            [2.7, 0.6, 0.003],
            [4.9, 0.5, 0.002],
            [8.3, 0.4, 0.0012],
            [13.1, 0.3, 0.0008],
        ]),
        attack: 0.0002,
        length: 0.06,
    }
}

impl Timbre {
    fn note(&self, frequency: f64) -> Vec<Stereo> {
        /// What the strengths of the partials add up to.
        const LOUDNESS: f64 = 0.8;
        /// The share of its length over which it fades out.
        const ENDING: f64 = 0.25;
        let total: f64 = self
            .partials
            .iter()
            .map(|partial| partial.strength.abs())
            .sum();
        let mut tone = vec![0.0; (self.length * RATE) as usize];
        for partial in &self.partials {
            let frequency = partial.multiple * frequency;
            if frequency < 0.4 * RATE {
                add_wave(
                    &mut tone,
                    frequency,
                    LOUDNESS * partial.strength / total,
                    partial.decay,
                );
            }
        }
        let shaped = |(value, index): (f64, u32)| {
            let time = f64::from(index) / RATE;
            let attack = (time / self.attack).min(1.0);
            let ending = ((1.0 - time / self.length) / ENDING).min(1.0);
            [(value * attack * ending) as f32; 2]
        };
        tone.into_iter().zip(0..).map(shaped).collect()
    }
}

/// Adds strength × e^(−t / decay) × sin(2π × frequency × t), by turning a complex number for each sample.
fn add_wave(tone: &mut [f64], frequency: f64, strength: f64, decay: f64) {
    /// After so many times its `decay` it is below −170 dB.
    const SPAN: f64 = 20.0;
    let shrink = libm::exp(-1.0 / (decay * RATE));
    let cosine = shrink * libm::cos(TAU * frequency / RATE);
    let sine = shrink * libm::sin(TAU * frequency / RATE);
    let mut real = strength;
    let mut imaginary = 0.0;
    for value in tone.iter_mut().take((SPAN * decay * RATE) as usize) {
        *value += imaginary;
        (real, imaginary) = (
            real * cosine - imaginary * sine,
            real * sine + imaginary * cosine,
        );
    }
}
