//! `[[ball]]` and `[[block]]`.

pub mod keys;
mod placement;
pub mod start;

pub use keys::BodyKeys;
pub use start::Bodies;
