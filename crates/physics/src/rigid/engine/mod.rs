//! Rapier, and the corrections that are made within its step. Each correction begins by stating its fault.

pub mod bounce;
mod colliders;
pub mod drag;
mod engine;
pub mod flat_face;
mod hooks;
pub mod look_ahead;
pub mod ring_normal;

pub use colliders::vector;
pub use engine::{Engine, Handle, JointHandle};
