//! The form that all sound has.

use std::ops::Range;

/// Samples per second.
pub const SAMPLE_RATE: u32 = 48_000;

/// Left and right, from −1 to 1.
pub type Stereo = [f32; 2];

/// A gain that rises from 0 to 1 over the first `rise` samples of `range`, and falls over the last `fall`.
pub fn fade(index: u64, range: &Range<u64>, rise: u32, fall: u32) -> f32 {
    let rising = (index - range.start + 1) as f32 / rise as f32;
    let falling = (range.end - index) as f32 / fall as f32;
    rising.min(falling).min(1.0)
}
