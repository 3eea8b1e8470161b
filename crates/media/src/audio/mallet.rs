//! A soft mallet on a bar: a few partials, of which the higher die away sooner.

use std::f64::consts::TAU;

use super::sample::{SAMPLE_RATE, Stereo};

const SECONDS: f64 = 0.9;
/// Seconds.
const ATTACK: f64 = 0.0015;

struct Partial {
    /// Of the note's frequency.
    multiple: f64,
    strength: f64,
    /// The time in which it falls to 1/e, seconds.
    decay: f64,
}

const PARTIALS: [Partial; 4] = [
    Partial {
        multiple: 1.0,
        strength: 0.62,
        decay: 0.2,
    },
    Partial {
        multiple: 2.0,
        strength: 0.16,
        decay: 0.1,
    },
    Partial {
        multiple: 3.0,
        strength: 0.05,
        decay: 0.06,
    },
    Partial {
        multiple: 4.0,
        strength: 0.07,
        decay: 0.03,
    },
];

pub fn note(frequency: f64) -> Vec<Stereo> {
    let rate = f64::from(SAMPLE_RATE);
    let sample = |index: u32| {
        let time = f64::from(index) / rate;
        let mut tone = 0.0;
        for partial in PARTIALS
            .iter()
            .filter(|partial| partial.multiple * frequency < 0.4 * rate)
        {
            let wave = libm::sin(TAU * partial.multiple * frequency * time);
            tone += partial.strength * libm::exp(-time / partial.decay) * wave;
        }
        let attack = (time / ATTACK).min(1.0);
        let release = (5.0 * (SECONDS - time)).min(1.0);
        [(tone * attack * release) as f32; 2]
    };
    (0..(SECONDS * rate) as u32).map(sample).collect()
}
