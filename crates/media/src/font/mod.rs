//! Turns text into outlines and pictures. Installed fonts are never consulted.

mod emoji;
mod face;
mod flatten;
mod lines;
pub mod math;
mod typeface;

pub use face::Font;
pub use lines::Line;
pub use typeface::{Align, LINE_HEIGHT, Lettering, Typeface};
