//! Paints a frame onto one band of the picture.

mod brush;
mod marks;
mod painter;

pub use brush::Brush;
pub use painter::Painter;
