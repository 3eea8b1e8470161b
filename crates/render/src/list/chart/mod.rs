//! Charts.

mod bars;
mod frame;
mod plot;

pub use plot::marks;
