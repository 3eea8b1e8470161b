//! `[[draw]]`.

pub mod build;
mod keys;

pub use keys::DrawKeys;
