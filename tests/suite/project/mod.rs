//! The Rust interface, and that the documents are true.

mod architecture;
mod key_tables;
mod library;
mod manual;
mod public_api;
mod release;
