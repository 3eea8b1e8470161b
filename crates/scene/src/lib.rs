//! The only code that knows TOML: text goes in, and a checked [`carom_model::Scene`] comes out.
//!
//! Each table has a file or a folder in `tables`, which declares its keys and turns them into the model. `keys` has
//! what several tables share, `syntax` reads values, and `compile` says what the names in a formula mean. `build` calls
//! the tables in turn, and `checks` then looks at the whole.
//!
//! This crate is a part of `carom`, and has no stable interface of its own.

mod advice;
mod assets;
mod build;
mod checks;
mod compare;
mod compile;
mod documents;
mod film;
mod keys;
mod load;
mod options;
mod parts;
mod reading;
mod suggest;
pub mod syntax;
mod tables;

pub use advice::setting_path;
pub use assets::{Assets, load_sheet};
pub use compare::{Edits, WrittenVar, edits, motion_hash, written_vars};
pub use film::Runner;
pub use load::{load, load_with};
pub use options::{LoadOptions, Query, key_meant_by_column, key_of_column};
pub use syntax::Cell;
pub use syntax::{DeclaredKey, Source};
pub use tables::{scene_keys, schema};
