//! What every stage of carom uses: geometry, colour, pixels, errors and the formula language.
//!
//! This crate is a part of `carom`, and has no stable interface of its own.

pub mod color;
pub mod error;
pub mod formula;
pub mod geom;
pub mod hash;
pub mod pixels;
pub mod random;
pub mod shell;
pub mod simd;
pub mod span;
pub mod sync;
pub mod version;
