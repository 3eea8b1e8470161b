//! Pictures and outlines.

mod artwork;
mod path;
mod picture;
mod profile;
mod svg;

pub use path::path;
pub use picture::picture;
pub use svg::svg;
