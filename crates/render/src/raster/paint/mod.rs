//! Paints a frame onto one band of the picture.

mod brush;
mod marks;
mod painter;
mod seams;

pub use brush::Brush;
pub use painter::Painter;
pub use seams::Seams;
