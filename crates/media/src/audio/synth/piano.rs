//! A grand piano. Its laws are fitted to recordings of a Yamaha C5, soft and loud, from C2 to C7: see the manual's page on sound.

use carom_base::random::Seed;

use super::layers::{Layers, from_decibels};
use crate::audio::sample::Wave;

const MIDDLE_C: f64 = 261.63;

pub fn note(frequency: f64) -> Wave {
    /// No partial above this is loud enough to matter, Hz.
    const HIGHEST: f64 = 12_000.0;
    let seed = Seed::new(frequency.round() as i64).named("piano");
    let height = frequency / MIDDLE_C;
    let mut layers = Layers::silent((5.0 * libm::pow(height, -0.3)).clamp(2.5, 6.0));
    // A stiff string has its partial n at n f √(1 + B n²), here scaled so that the first is in tune.
    let stiffness = (3e-4 * height * height.sqrt()).max(3.4e-5);
    // The strings of a note first move together, and soon give their energy to the bridge. This share is left once they
    // have fallen out of step, and lasts.
    let lasting = (0.125 * libm::pow(height, -0.35)).min(0.2);
    for number in (1..=64).map(f64::from) {
        let partial =
            number * frequency * ((1.0 + stiffness * number * number) / (1.0 + stiffness)).sqrt();
        if partial > HIGHEST {
            break;
        }
        let chance = |label: &str| seed.nth(number as u64).named(label).fraction();
        let sign = if chance("sign") < 0.5 { -1.0 } else { 1.0 };
        // The soundboard favours some frequencies over their neighbours.
        let unevenness = if number > 1.0 {
            6.0 * chance("level") - 3.0
        } else {
            0.0
        };
        let loud = sign * loud_strength(number, partial) * from_decibels(unevenness);
        // Felt that strikes softly stays longer on the string, and so damps the high partials.
        let soft =
            loud * from_decibels(-5.0 * libm::pow((partial - frequency).max(0.0) / 1000.0, 1.3));
        let share = |share: f64| [soft * share, loud * share];
        layers.add_mode(
            partial,
            share(1.0 - lasting),
            16.0 + frequency / 38.0 + partial / 350.0,
        );
        // The strings are up to a cent and a half apart, so they beat.
        let detuning = 0.0002 + 0.00025 * chance("tuning");
        for (side, part) in [(1.0, 0.7), (-1.0, 0.3)] {
            layers.add_mode(
                partial * (1.0 + side * detuning),
                share(lasting * part),
                3.0 + partial / 500.0,
            );
        }
    }
    // The hammer's own knock, and the thump of the case, which stands out more the higher the note is.
    let knock = 0.02 * height.sqrt().min(2.0);
    layers.add_knock(
        seed,
        (3.0 * frequency).clamp(600.0, 2500.0),
        [0.3 * knock, knock],
        700.0,
    );
    // The other strings and the soundboard hum faintly with it.
    layers.add_knock(
        seed.named("board"),
        900.0,
        [0.05 * knock, 0.12 * knock],
        45.0,
    );
    for (thump, decay) in [(96.0, 130.0), (171.0, 160.0), (283.0, 200.0)] {
        layers.add_mode(thump, [knock; 2], decay);
    }
    layers.finish(0.002)
}

/// The amplitude of the partial with this `number` and `frequency`, in a loud note.
fn loud_strength(number: f64, frequency: f64) -> f64 {
    // The hammer strikes an eighth of the way along, near a node of every eighth partial.
    let place = if number % 8.0 == 0.0 { 0.3 } else { 1.0 };
    let felt = from_decibels(-0.85 * libm::pow(frequency / 1000.0, 1.55));
    // The soundboard is too small to radiate the lowest frequencies.
    let radiated = 1.0 / (1.0 + libm::pow(115.0 / frequency, 10.0)).sqrt();
    libm::pow(number, -1.25) * place * felt * radiated
}
