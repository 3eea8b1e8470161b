//! `[[link]]`.

pub mod build;
mod ends;

pub use build::LinkKeys;
pub use ends::hinged_tables;
