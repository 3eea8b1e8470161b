//! The sound of a room: a feedback delay network, after Jot, behind all-pass filters that smear each echo.

use super::sample::{Block, SAMPLE_RATE};

/// The lengths of the delays, in samples. They are primes, so that their echoes seldom coincide.
const LINES: [usize; 8] = [1223, 1511, 1787, 2069, 2399, 2731, 3109, 3541];
const DIFFUSERS: [[usize; 4]; 2] = [[229, 173, 613, 449], [241, 163, 587, 467]];
/// In each round each sample is blended by this much with the one before, so that high notes die away sooner.
const DAMPING: f32 = 0.25;

struct Delay {
    samples: Vec<f32>,
    place: usize,
}

impl Delay {
    fn new(length: usize) -> Delay {
        Delay {
            samples: vec![0.0; length],
            place: 0,
        }
    }

    fn oldest(&self) -> f32 {
        self.samples[self.place]
    }

    fn push(&mut self, value: f32) {
        // An echo would otherwise fade into subnormal numbers, which are slow.
        self.samples[self.place] = if value.abs() < 1e-15 { 0.0 } else { value };
        self.place += 1;
        if self.place == self.samples.len() {
            self.place = 0;
        }
    }

    /// Passes `input` through Schroeder's all-pass filter.
    fn diffuse(&mut self, input: f32) -> f32 {
        const FEEDBACK: f32 = 0.65;
        let delayed = self.oldest();
        let stored = input + FEEDBACK * delayed;
        self.push(stored);
        delayed - FEEDBACK * stored
    }
}

pub struct Reverb {
    diffusers: [[Delay; 4]; 2],
    lines: [Delay; 8],
    /// By line: what is left after one round, and the last sample that it gave.
    feedbacks: [f32; 8],
    previous: [f32; 8],
    dry: f32,
    wet: f32,
}

impl Reverb {
    /// `amount` is from 0 to 1.
    pub fn new(amount: f64) -> Reverb {
        // The samples in which it falls by 60 dB.
        let length = (0.4 + 2.6 * amount) * f64::from(SAMPLE_RATE);
        let feedbacks = LINES.map(|delay| libm::pow(10.0, -3.0 * delay as f64 / length));
        // The rounds add up to 1 / (1 − g²) of the first one's energy.
        let lost = 1.0 - feedbacks.iter().map(|gain| gain * gain).sum::<f64>() / 8.0;
        // At 1 the room is as loud as the sound itself, and the two are always as loud as the sound was alone.
        let dry = 1.0 / (1.0 + amount * amount).sqrt();
        Reverb {
            diffusers: DIFFUSERS.map(|side| side.map(Delay::new)),
            lines: LINES.map(Delay::new),
            feedbacks: feedbacks.map(|gain| gain as f32),
            previous: [0.0; 8],
            dry: dry as f32,
            wet: (dry * amount * (lost / 8.0).sqrt()) as f32,
        }
    }

    pub fn process(&mut self, block: &mut Block) {
        for pair in block {
            let inputs = [0, 1].map(|side| {
                self.diffusers[side]
                    .iter_mut()
                    .fold(pair[side], |value, delay| delay.diffuse(value))
            });
            let outputs = self.lines.each_ref().map(Delay::oldest);
            let damped: [f32; 8] = std::array::from_fn(|line| {
                let before = std::mem::replace(&mut self.previous[line], outputs[line]);
                (outputs[line] + DAMPING * (before - outputs[line])) * self.feedbacks[line]
            });
            for (index, (line, mixed)) in self.lines.iter_mut().zip(hadamard(damped)).enumerate() {
                line.push(mixed * std::f32::consts::FRAC_1_SQRT_2 / 2.0 + inputs[index % 2]);
            }
            // Two sums with other signs, which are unlike each other, so that the room is wide.
            let sums = hadamard(outputs);
            *pair = [
                self.dry * pair[0] + self.wet * sums[5],
                self.dry * pair[1] + self.wet * sums[6],
            ];
        }
    }
}

/// Multiplies by the Hadamard matrix, which gives each result a share of every value, and makes the whole √8 times as long.
fn hadamard(mut values: [f32; 8]) -> [f32; 8] {
    for stride in [1, 2, 4] {
        values = std::array::from_fn(|index| match index & stride {
            0 => values[index] + values[index + stride],
            _ => values[index - stride] - values[index],
        });
    }
    values
}
