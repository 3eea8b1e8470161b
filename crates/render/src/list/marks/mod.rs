//! Marks: the figures, each with its paint, that a draw list is made of.

mod figure;
mod label;
pub mod lines;
mod looks;
mod mark;
pub mod shadow;
mod solid;
mod ticks;
pub mod writing;

pub use figure::{Figure, FigurePart, Movement, RoundedBox, Stroke, Writing};
pub use label::{Label, Room, is_hollow, label_color};
pub use looks::{ItemLooks, image_fill};
pub use mark::{Blend, Extent, ImageFill, Key, Mark, Owner, Pattern, Pen, Shading, Space, Tint};
pub use solid::Solid;
pub use ticks::ticks;
