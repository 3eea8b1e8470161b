//! What a format is told before its first frame.

use carom_base::color::Rgba;

/// What `--quality` is when it is not given.
pub const DEFAULT_QUALITY: u8 = 80;

/// The facts about an animation that a format needs before its first frame.
#[derive(Clone, Debug)]
pub struct Clip {
    pub size: (u32, u32),
    pub scale: f64,
    pub fps: f64,
    /// The number of the first frame, and how many there are.
    pub first: u32,
    pub frames: u32,
    pub background: Rgba,
    /// Colours that a palette should hold exactly.
    pub flat_colors: Vec<Rgba>,
    /// Times to play; 0 for ever.
    pub loops: u16,
    /// 1 to 100.
    pub quality: Option<u8>,
    /// Bytes.
    pub max_size: Option<u64>,
    pub dithers: bool,
    /// Video is encoded as quickly as it can be.
    pub is_draft: bool,
    /// Names what the pixels depend on.
    pub fingerprint: String,
}

impl Clip {
    /// The frame rate as frames over seconds, with neither above `limit`: exact if there is such a fraction, else the
    /// nearest that a continued fraction gives.
    pub fn rate(&self, limit: u64) -> (u64, u64) {
        let mut before = (0, 1);
        let mut best = (1, 0);
        let mut rest = self.fps;
        loop {
            let frames = rest as u64 * best.0 + before.0;
            let seconds = rest as u64 * best.1 + before.1;
            if frames.max(seconds) > limit {
                return best;
            }
            if (frames as f64 / seconds as f64 - self.fps).abs() <= 1e-10 * self.fps {
                return (frames, seconds);
            }
            before = best;
            best = (frames, seconds);
            rest = 1.0 / rest.fract();
        }
    }
}
