//! What a frame shows, copied out of the world so that the simulation can run on while it is drawn.

mod body;
mod body_shadows;
mod chart;
mod draw_list;
mod drawing;
mod link;
mod marks;
mod obstacle;
mod sparks;
mod squash;

pub use body::{BodyFigure, Details, body_figures};
pub use draw_list::{DrawList, Exposure, Layer};
pub use marks::{
    Blend, Extent, Figure, FigurePart, Key, Label, Mark, Movement, Owner, Pattern, Room,
    RoundedBox, Shading, Space, Stroke, Writing,
};
pub use squash::Squash;
