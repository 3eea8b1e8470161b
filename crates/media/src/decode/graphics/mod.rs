//! Pictures and outlines.

mod artwork;
mod layers;
mod outlines;
mod path;
mod picture;
mod profile;
mod svg;

pub use outlines::svg_outlines;
pub use path::path;
pub use picture::picture;
