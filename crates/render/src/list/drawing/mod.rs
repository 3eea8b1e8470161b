//! Drawings as they look.

mod arrow;
mod axes;
mod field;
mod figures;
mod forces;
mod grid;
mod instance;
mod layer;
mod shapes;
mod style;

pub use instance::Viewpoint;
pub use layer::marks;
