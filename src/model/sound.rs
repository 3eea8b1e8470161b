//! What a rule can play.

use std::sync::Arc;

/// Samples per second of all sound.
pub const SAMPLE_RATE: u32 = 48_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Sound {
    /// Hz.
    Note(f64),
    /// Left and right samples.
    Recording(Arc<Vec<[f32; 2]>>),
}
