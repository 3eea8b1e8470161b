//! `[[link]]`.

pub mod build;
mod ends;
mod machine;

pub use build::LinkKeys;
pub use ends::hinged_tables;
