//! Tells a contact that slides from one that static friction holds.
//!
//! While the forces of a new load settle, a contact slips a little, and then less. Only one that gains speed has let go.

/// A contact that is slower than this has stopped, px/s.
const CREEP: f64 = 0.05;
/// One that is faster than this slides at once, px/s.
const JOLT: f64 = 5.0;
/// So does one that has gained speed in this many steps running.
const GAINS: u8 = 3;

#[derive(Clone, Copy, Default)]
pub struct Sliding {
    speed: f64,
    gains: u8,
}

impl Sliding {
    /// `speed` is that at the end of a step, px/s.
    pub fn note(&mut self, speed: f64) {
        self.gains = match self.gains {
            _ if speed < CREEP => 0,
            GAINS => GAINS,
            _ if speed > JOLT => GAINS,
            gains if speed > self.speed => gains + 1,
            _ => 0,
        };
        self.speed = speed;
    }

    /// Static friction holds under this speed, px/s.
    pub fn limit(&self) -> f64 {
        if self.gains == GAINS { CREEP } else { JOLT }
    }
}
