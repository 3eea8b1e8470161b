//! Pictures and outlines.

mod artwork;
mod layers;
mod lookup;
mod outlines;
mod path;
mod picture;
mod profile;
mod svg;
mod tone_curve;

pub use outlines::svg_outlines;
pub use path::path;
pub use picture::picture;
