//! How much of each pixel a shape covers.

pub mod disc;
mod fill;
mod glow;
pub mod grid;
mod line;
mod mask;
pub mod rounded_box;
mod span;
mod sprite;
mod stencil;
pub mod stroke;

pub use disc::{DiscTables, SmallDisc, TABLES};
pub use glow::Glowing;
pub use mask::Contour;
pub use span::{BAND, Coverage, ROUND, pixels_within};
pub use sprite::{Sprite, pixel_ranges};
pub use stencil::Stencil;
pub use stroke::CURVE_ERROR;
