//! The instruments that play notes.

use std::f64::consts::PI;

use carom_base::random::Seed;

use super::layers::{Layers, from_decibels};
use super::piano;
use crate::audio::sample::Wave;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Synth {
    Mallet,
    Keys,
    Pluck,
    Bell,
    Sine,
    Click,
}

impl Synth {
    /// The note as it rings if nothing damps it.
    pub fn note(self, frequency: f64) -> Wave {
        let seed = Seed::new(frequency.round() as i64);
        match self {
            Synth::Mallet => marimba(frequency, seed),
            Synth::Keys => piano::note(frequency),
            Synth::Pluck => guitar(frequency, seed),
            Synth::Bell => chime(frequency, seed),
            Synth::Sine => sine(frequency),
            Synth::Click => wood_block(frequency, seed),
        }
    }

    /// How long it takes to fall silent once a note is let go, seconds.
    pub fn release(self) -> f64 {
        match self {
            Synth::Bell => 1.0,
            Synth::Mallet | Synth::Keys => 0.2,
            Synth::Pluck => 0.1,
            Synth::Sine | Synth::Click => 0.02,
        }
    }

    /// How long a note with no length of its own is held, if it would not die away, seconds.
    pub fn usual_length(self) -> Option<f64> {
        (self == Synth::Sine).then_some(0.25)
    }
}

/// A wooden bar, carved so that its overtones lie at 4 and about 10 times its note. A short bar dies away sooner.
fn marimba(frequency: f64, seed: Seed) -> Wave {
    let decay = 16.0 + frequency / 26.0;
    let mut layers = Layers::silent((60.0 / decay).min(2.0));
    // A mallet is too soft to stir modes of many kilohertz.
    let stirred = |multiple: f64| from_decibels(-1.5 * multiple * frequency / 1000.0);
    for (multiple, soft, loud, haste) in [
        (1.0, 1.0, 1.0, 1.0),
        (4.0, 0.08, 0.5, 3.0),
        (9.9, 0.01, 0.25, 7.0),
        (18.5, 0.0, 0.08, 14.0),
    ] {
        layers.add_mode(
            multiple * frequency,
            [soft, loud].map(|strength| strength * stirred(multiple - 1.0)),
            decay * haste,
        );
    }
    layers.add_knock(
        seed,
        (2.0 * frequency).clamp(500.0, 2000.0),
        [0.03, 0.12],
        1200.0,
    );
    layers.finish(0.001)
}

/// A steel string that is plucked near the sound hole, with the harmonics that have a node there weak.
fn guitar(frequency: f64, seed: Seed) -> Wave {
    /// Where it is plucked, as a share of its length.
    const PLACE: f64 = 0.23;
    const STIFFNESS: f64 = 8e-5;
    let mut layers = Layers::silent(3.0);
    for number in (1..=40).map(f64::from) {
        let partial = number * frequency * (1.0 + STIFFNESS * (number * number - 1.0)).sqrt();
        let kilohertz = partial / 1000.0;
        let loud = libm::sin(number * PI * PLACE)
            * libm::pow(number, -0.9)
            * from_decibels(-1.6 * kilohertz);
        let soft = loud * from_decibels(-6.0 * (kilohertz - frequency / 1000.0));
        // It swings toward the top, which takes its energy soon, and along that, a little sharper and for longer.
        let decay = 4.0 + frequency / 40.0 + partial / 60.0;
        layers.add_mode(partial, [0.75 * soft, 0.75 * loud], 1.2 * decay);
        layers.add_mode(partial * 1.0004, [0.25 * soft, 0.25 * loud], 0.6 * decay);
    }
    // The air in the body, the top, and the pick.
    layers.add_mode(102.0, [0.04; 2], 110.0);
    layers.add_mode(196.0, [0.04; 2], 140.0);
    layers.add_knock(seed, 3000.0, [0.005, 0.04], 2500.0);
    layers.finish(0.001)
}

/// 2.76, 5.40, 8.93 and 13.34 are the modes of a free bar. No real one is quite round, so each mode is two that beat.
fn chime(frequency: f64, seed: Seed) -> Wave {
    let mut layers = Layers::silent(6.0);
    let modes = [
        (1.0, 1.0, 1.0, 6.5),
        (2.0, 0.2, 0.32, 9.0),
        (2.76, 0.2, 0.55, 12.0),
        (5.40, 0.04, 0.35, 25.0),
        (8.93, 0.005, 0.2, 55.0),
        (13.34, 0.0, 0.1, 110.0),
    ];
    for (multiple, soft, loud, decay) in modes {
        // Hz.
        let beat = 0.7 * multiple;
        layers.add_mode(multiple * frequency, [0.8 * soft, 0.8 * loud], decay);
        layers.add_mode(multiple * frequency + beat, [0.2 * soft, 0.2 * loud], decay);
    }
    layers.add_knock(seed, 5000.0, [0.01, 0.12], 2500.0);
    layers.finish(0.0005)
}

fn sine(frequency: f64) -> Wave {
    let mut layers = Layers::silent(10.0);
    layers.add_mode(frequency, [1.0; 2], 0.0);
    layers.finish(0.005)
}

/// It is over almost at once.
fn wood_block(frequency: f64, seed: Seed) -> Wave {
    let mut layers = Layers::silent(0.06);
    let modes = [
        (1.0, 1.0, 1.0, 1000.0),
        (2.7, 0.3, 0.7, 2600.0),
        (4.9, 0.12, 0.55, 4200.0),
        (8.3, 0.04, 0.4, 7000.0),
    ];
    for (multiple, soft, loud, decay) in modes {
        layers.add_mode(multiple * frequency, [soft, loud], decay);
    }
    layers.add_knock(seed, 3500.0, [0.03, 0.25], 9000.0);
    layers.finish(0.0002)
}
