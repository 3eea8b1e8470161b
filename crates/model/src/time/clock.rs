//! Frames and the unit of time.

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub fps: f64,
    /// The most there can be; a `stop` rule may end the scene sooner.
    pub frames: u32,
    /// One second, in the scene's unit of time.
    pub second: f64,
    /// The simulated times of the last frame and of the end of the longest possible clip, if nothing pauses.
    pub last: f64,
    pub end: f64,
}

impl Clock {
    /// The time of the clip at which a frame, which may be fractional, is seen.
    pub fn time(&self, frame: f64) -> f64 {
        frame / self.frames_per_unit()
    }

    /// Exactly 1 when the unit is the frame.
    pub fn frames_per_unit(&self) -> f64 {
        self.fps / self.second
    }
}
