//! What a rule can play.

use std::sync::Arc;

use crate::audio::Stereo;

#[derive(Clone, Debug, PartialEq)]
pub enum Sound {
    /// Hz.
    Note(f64),
    Recording(Arc<Vec<Stereo>>),
}
