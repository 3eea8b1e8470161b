//! Frames and the unit of time.

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub fps: f64,
    /// The most there can be; a `stop` rule may end the scene sooner.
    pub frames: u32,
    /// One second, in the scene's unit of time.
    pub second: f64,
}

impl Clock {
    /// When a frame, which may be fractional, is seen.
    pub fn time(&self, frame: f64) -> f64 {
        frame / self.frames_per_unit()
    }

    /// When the longest possible clip is over.
    pub fn end(&self) -> f64 {
        self.time(self.frames.into())
    }

    /// Exactly 1 when the unit is the frame.
    pub fn frames_per_unit(&self) -> f64 {
        self.fps / self.second
    }
}
