//! How a table makes its bodies, and where it puts them.

mod layout;
mod placement;
mod template;

pub use layout::{Layout, LayoutKind};
pub use template::{BodySize, StartVelocity, Template};
