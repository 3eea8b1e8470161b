//! What a frame shows, copied out of the world so that the simulation can run on while it is drawn.

mod body;
mod draw_list;
mod figure;
mod label;
mod looks;
mod obstacle;

pub use body::{BodyFigure, Details, body_figures};
pub use draw_list::{Coat, DrawList};
pub use figure::{Figure, Layer, Stroke, Writing};
pub use label::{Label, Room};
