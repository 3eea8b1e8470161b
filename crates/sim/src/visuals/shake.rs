//! How the picture shakes. Times are seconds of the clip, so it goes on through a pause.

use std::f64::consts::TAU;

use carom_base::geom::{Vec2, vec2};

const DURATION: f64 = 0.4;
/// Across and down, Hz. They are in no simple ratio, and under half of any usual frame rate.
const FREQUENCIES: [f64; 2] = [8.3, 11.1];

#[derive(Clone, Copy, Default)]
pub struct Shake {
    start: f64,
    /// Pixels, at the start.
    strength: f64,
}

impl Shake {
    /// It takes the place of a weaker one, so that many hits shake no harder than the hardest.
    pub fn add(&mut self, now: f64, strength: f64) {
        if strength > self.amplitude(now) {
            *self = Shake {
                start: now,
                strength,
            };
        }
    }

    fn amplitude(&self, now: f64) -> f64 {
        let left = (1.0 - (now - self.start) / DURATION).clamp(0.0, 1.0);
        self.strength * left * left
    }

    /// In pixels. Its phase goes by the clip's own time, so no two shakes begin alike.
    pub fn offset(&self, now: f64) -> Vec2 {
        let [across, down] = FREQUENCIES.map(|frequency| TAU * frequency * now);
        vec2(libm::sin(across), libm::cos(down)) * self.amplitude(now)
    }
}
