//! The only code that knows TOML: text goes in, and a checked [`carom_model::Scene`] comes out.
//!
//! Each table has a file, which declares its keys and turns them into the model. `declare` finds the
//! names that formulas may read, and then `build` calls those files in turn.

mod advice;
mod assets;
mod build;
mod checks;
mod compare;
mod compile;
mod keys;
mod load;
mod suggest;
pub mod syntax;
mod tables;

pub use advice::setting_path;
pub use assets::Assets;
pub use compare::{WrittenVar, edits, motion_hash, written_vars};
pub use load::{LoadOptions, Query, load, load_with};
pub use syntax::{DeclaredKey, Source};
pub use tables::{scene_keys, schema};
