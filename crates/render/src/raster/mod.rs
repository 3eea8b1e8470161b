//! Turns draw lists into pixels.
//!
//! The picture is cut into bands of fixed height, which threads draw independently. Each band keeps its own trail.

mod band;
mod bloom;
mod blur;
mod bodies;
mod buffer;
mod coverage;
mod lettering;
mod memory;
mod outlines;
mod paint;
mod prepared;
mod renderer;
mod ring;
mod scrolled;
mod shader;
mod shadows;
mod shake;
mod shine;

pub use memory::TrailMemory;
pub use renderer::{Renderer, Trails};
