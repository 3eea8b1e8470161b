//! The built-in instruments and effects. Each is a sum of vibrations that die away, and of filtered noise.

mod effects;
mod instruments;
mod layers;
mod piano;

pub use effects::Effect;
pub use instruments::Synth;
