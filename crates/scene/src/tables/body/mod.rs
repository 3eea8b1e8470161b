//! `[[body]]`, `[[ball]]` and `[[block]]`.

pub mod build;
mod keys;
mod parts;
mod placement;
mod shape;
pub mod start;

pub use keys::BodyKeys;
pub use shape::SHAPE_KEYS;
pub use start::Bodies;
