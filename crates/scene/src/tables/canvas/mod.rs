//! `[canvas]`.

pub mod backdrop;
pub mod keys;

pub use keys::CanvasKeys;
