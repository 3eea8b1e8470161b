//! What a golden holds, and its files in each format.

pub mod format1;
pub mod format2;
pub mod hashes;
pub mod manifest;
pub mod store;
