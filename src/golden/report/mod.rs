//! The results of a run of tests, for people and for CI systems.

pub mod ci;
pub mod page;
