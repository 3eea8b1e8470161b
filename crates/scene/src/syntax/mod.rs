//! TOML, and reading typed values from it. Nothing here knows which keys a scene has.

mod declared;
mod formulas;
mod keyframes;
pub mod keywords;
mod overrides;
mod pairs;
mod parse;
mod problems;
mod source;
pub mod tables;
mod tree;
mod value;
mod vary;

pub use declared::{DeclaredKey, KeyRole};
pub use formulas::{BirthText, LiveMath, LiveText, Unchecked, each_of, read_formula};
pub use keyframes::{LiveColor, LiveNumber, Moving, Planned, PlannedInClip, is_keyframes};
pub(crate) use keywords::keywords;
pub use pairs::{Pair, Size};
pub use parse::{hash_values, parse};
pub use problems::Problems;
pub use source::Source;
pub(crate) use tables::table;
pub use tables::{Key, Repeated};
pub use tree::{Node, Toml, TomlTable};
pub use value::{OneOr, Slot, Value, number};
pub use vary::vary_of;
