//! What a frame shows, copied out of the world so that the simulation can run on while it is drawn.

mod body;
mod draw_list;
mod text;

pub use body::{BodyFigure, Details, body_figures};
pub use draw_list::{Coat, DrawList, Figure, Stroke};
