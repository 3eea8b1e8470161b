//! How a hit flattens a body that has `squash`.

use std::f64::consts::TAU;

use carom_base::geom::Vec2;

/// The seconds until it is round again, and those of one wobble.
const DURATION: f64 = 0.4;
const PERIOD: f64 = 0.24;
/// A hit at this speed flattens it half as far as the hardest can, px/s.
const MEDIUM_SPEED: f64 = 300.0;

#[derive(Clone, Copy)]
pub struct Dent {
    /// In simulated seconds.
    pub time: f64,
    /// From what it hit toward the body.
    pub normal: Vec2,
    /// The share of its width that it loses at first.
    depth: f64,
}

impl Dent {
    /// `speed` is in px/s.
    pub fn new(time: f64, normal: Vec2, speed: f64, squash: f64) -> Dent {
        Dent {
            time,
            normal,
            depth: 0.55 * squash * speed / (speed + MEDIUM_SPEED),
        }
    }

    /// The size of its wobble at a `time`.
    pub fn amplitude(&self, time: f64) -> f64 {
        let left = (1.0 - (time - self.time) / DURATION).clamp(0.0, 1.0);
        self.depth * left * left * left
    }

    /// The share of its width that it has lost. It is negative while it springs back too far.
    pub fn depth_at(&self, time: f64) -> f64 {
        self.amplitude(time) * libm::cos(TAU * (time - self.time) / PERIOD)
    }
}
