//! Sounds that have no note.

use std::f64::consts::{PI, TAU};

use carom_base::random::Seed;

use super::layers::{BandNoise, Layers, from_decibels};
use crate::audio::sample::Wave;
use crate::audio::tune::frequency_of;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Pop,
    Thud,
    Clack,
    Clang,
    Glass,
    Whoosh,
    Fanfare,
}

impl Effect {
    pub const NAMES: [(&str, Effect); 7] = [
        ("pop", Effect::Pop),
        ("thud", Effect::Thud),
        ("clack", Effect::Clack),
        ("clang", Effect::Clang),
        ("glass", Effect::Glass),
        ("whoosh", Effect::Whoosh),
        ("fanfare", Effect::Fanfare),
    ];
    /// Each has so many variants, which differ a little in pitch, in colour and in their noise.
    pub const VARIANTS: u64 = 16;

    pub fn wave(self, variant: u64) -> Wave {
        let seed = Seed::new(variant as i64).named("effect");
        // Up to a semitone and a half either way.
        let pitch = 0.92 + 0.16 * (variant as f64 + 0.5) / Effect::VARIANTS as f64;
        match self {
            Effect::Pop => pop(pitch, seed),
            Effect::Thud => thud(pitch, seed),
            Effect::Clack => clack(pitch, seed),
            Effect::Clang => clang(pitch, seed),
            Effect::Glass => glass(pitch, seed),
            Effect::Whoosh => whoosh(pitch, seed),
            Effect::Fanfare => fanfare(seed),
        }
    }
}

/// A bubble, whose note rises as it reaches the surface.
fn pop(pitch: f64, seed: Seed) -> Wave {
    let mut layers = Layers::silent(0.16);
    layers.add_glide([380.0 * pitch, 1050.0 * pitch], 0.035, [1.0; 2], 480.0);
    layers.add_glide([900.0 * pitch, 2300.0 * pitch], 0.03, [0.02, 0.3], 900.0);
    layers.add_knock(seed, 2500.0, [0.02, 0.25], 6000.0);
    layers.finish(0.0008)
}

/// Something heavy on a floor. The higher modes are there so that a phone's speaker can play it.
fn thud(pitch: f64, seed: Seed) -> Wave {
    let mut layers = Layers::silent(0.4);
    layers.add_glide([170.0 * pitch, 58.0 * pitch], 0.028, [1.0; 2], 150.0);
    add_struck(
        &mut layers,
        seed,
        190.0 * pitch,
        &[(1.0, 0.35, 260.0), (1.63, 0.3, 340.0), (2.4, 0.2, 480.0)],
    );
    layers.add_knock(seed, 600.0, [0.04, 0.3], 1100.0);
    layers.finish(0.001)
}

/// Two billiard balls.
fn clack(pitch: f64, seed: Seed) -> Wave {
    let mut layers = Layers::silent(0.07);
    add_struck(
        &mut layers,
        seed,
        1750.0 * pitch,
        &[
            (1.0, 1.0, 1300.0),
            (1.52, 1.0, 1500.0),
            (2.23, 0.8, 2100.0),
            (3.4, 0.5, 3200.0),
        ],
    );
    layers.add_mode(620.0 * pitch, [0.3; 2], 1100.0);
    layers.add_knock(seed, 3800.0, [0.1, 0.6], 5000.0);
    layers.finish(0.0001)
}

/// A metal plate, whose many modes are in no harmony.
fn clang(pitch: f64, seed: Seed) -> Wave {
    let mut layers = Layers::silent(1.8);
    // It is the same plate in each variant.
    let plate = Seed::new(0).named("plate");
    let mode = |index: u64| {
        let multiple = libm::pow(index as f64 + 1.0 + 0.7 * plate.nth(index).fraction(), 0.95);
        (multiple, libm::pow(multiple, -0.5), 24.0 + 5.0 * multiple)
    };
    add_struck(
        &mut layers,
        seed,
        330.0 * pitch,
        &(0..26).map(mode).collect::<Vec<_>>(),
    );
    layers.add_knock(seed, 3500.0, [0.1, 0.9], 1200.0);
    layers.finish(0.0003)
}

/// A wine glass. Its modes come in pairs that beat.
fn glass(pitch: f64, seed: Seed) -> Wave {
    let mut layers = Layers::silent(1.3);
    let modes = [
        (1.0, 1.0, 42.0),
        (1.0021, 0.5, 46.0),
        (2.32, 0.7, 75.0),
        (2.327, 0.4, 80.0),
        (4.25, 0.5, 140.0),
        (6.63, 0.35, 240.0),
    ];
    add_struck(&mut layers, seed, 1900.0 * pitch, &modes);
    layers.add_knock(seed, 8000.0, [0.02, 0.3], 6000.0);
    layers.finish(0.0002)
}

/// Each mode has its multiple of `frequency`, its strength and its decay. How much a blow stirs it depends on where that falls,
/// and a soft one stirs the high modes less.
fn add_struck(layers: &mut Layers, seed: Seed, frequency: f64, modes: &[(f64, f64, f64)]) {
    for (&(multiple, strength, decay), index) in modes.iter().zip(0..) {
        let loud = strength * (0.6 + 0.8 * seed.named("place").nth(index).fraction());
        layers.add_mode(
            multiple * frequency,
            [loud / libm::pow(multiple, 1.5), loud],
            decay,
        );
    }
}

/// Air past something that flies by: a band of noise that rises as it swells, and falls again. A fast one is higher.
fn whoosh(pitch: f64, seed: Seed) -> Wave {
    const LENGTH: f64 = 0.55;
    let mut layers = Layers::silent(LENGTH);
    let mut noises = [(); 2].map(|()| BandNoise::new(seed, 0.35));
    layers.add_signal(0.0, LENGTH, |time| {
        // It is loudest a third of the way through.
        let swell = libm::sin(PI * libm::pow(time / LENGTH, 0.63));
        let [slow, fast] = &mut noises;
        [(slow, 700.0), (fast, 2200.0)].map(|(noise, rise)| {
            noise.next(pitch * (250.0 + rise * swell * swell)) * swell * swell * swell
        })
    });
    layers.finish(0.005)
}

/// Trumpets: a rising call, and a chord of C major. It stays in tune, so only the players' timing and vibrato vary.
fn fanfare(seed: Seed) -> Wave {
    let mut layers = Layers::silent(2.0);
    // The pitch, the start and the length of each note.
    let notes = [
        (67, 0.0, 0.1),
        (72, 0.13, 0.1),
        (76, 0.26, 0.1),
        (79, 0.39, 0.2),
        (76, 0.65, 0.1),
        (79, 0.78, 0.95),
        (76, 0.78, 0.95),
        (72, 0.78, 0.95),
        (60, 0.78, 0.95),
    ];
    for ((pitch, start, length), index) in notes.into_iter().zip(0..) {
        const RELEASE: f64 = 0.12;
        let chance = seed.nth(index).fraction();
        let frequency = frequency_of(pitch);
        let strength = if length > 0.5 { 0.55 } else { 1.0 };
        layers.add_signal(start * (1.0 + 0.012 * chance), length + RELEASE, |time| {
            let breath = (time / 0.025).min(1.0) * from_decibels(-400.0 * (time - length).max(0.0));
            // The lips start a little flat, and a held note wavers.
            let scoop = 0.0006 * libm::expm1(-time / 0.02);
            let vibrato = 0.00012 * (time / 0.5).min(1.0) * libm::sin(TAU * (5.0 + chance) * time);
            let (sine, cosine) = libm::sincos(TAU * frequency * (time + scoop + vibrato));
            // Σ rⁿ⁻¹ sin nθ = sin θ / (1 − 2r cos θ + r²). Brass is brighter the harder it is blown.
            [0.45, 0.7].map(|brightness| {
                let ratio = brightness * breath;
                strength * breath * sine * (1.0 - ratio * ratio).sqrt()
                    / (1.0 - 2.0 * ratio * cosine + ratio * ratio)
            })
        });
    }
    layers.finish(0.001)
}
