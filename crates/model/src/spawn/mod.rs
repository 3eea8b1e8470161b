//! How a table makes its bodies, and where it puts them.

mod artwork;
mod layout;
mod outline;
mod placement;
mod template;

pub use artwork::Artwork;
pub use layout::{Layout, LayoutKind};
pub use outline::{OutlineTemplate, Sides, WrittenOutline};
pub use template::{BodySize, StartVelocity, Template};
