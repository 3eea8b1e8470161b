//! Turns draw lists into pixels.
//!
//! The picture is cut into bands of fixed height, which threads draw independently. Each band keeps its own trail.

mod band;
mod brush;
mod coverage;
mod disc;
mod fill;
mod glow;
mod layer;
mod lettering;
mod lines;
mod marks;
mod mask;
mod memory;
mod outlines;
mod painter;
mod prepared;
mod renderer;
mod scan;
mod shader;
mod sprite;
mod stencil;
mod stroke;

pub use memory::TrailMemory;
pub use renderer::{Renderer, Trails};
