//! Draws frames. It is handed states of the world, and never steps one.
//!
//! `list` works out what a frame shows, through a [`View`]. `raster` fills that in, and `editing` joins the frames of shots.
//! `silhouettes` says which body is in each pixel.
//!
//! This crate is a part of `carom`, and has no stable interface of its own.

pub mod editing;
mod list;
mod raster;
mod silhouettes;
mod view;

pub use list::{BodyFigure, DrawList, body_figures};
pub use raster::{Renderer, TrailMemory, Trails};
pub use silhouettes::Silhouettes;
pub use view::View;
