//! What a frame shows, copied out of the world so that the simulation can run on while it is drawn.

mod body;
mod chart;
mod chart_frame;
mod draw_list;
mod drawing;
mod figure;
mod label;
mod lines;
mod link;
mod looks;
mod mark;
mod obstacle;
mod solid;
mod sparks;
mod writing;

pub use body::{BodyFigure, Details, body_figures};
pub use draw_list::{Coat, DrawList, Exposure};
pub use figure::{Figure, Layer, Stroke, Writing};
pub use label::{Label, Room};
pub use mark::{Blend, Extent, Key, Mark, Pattern, Shading, Space};
