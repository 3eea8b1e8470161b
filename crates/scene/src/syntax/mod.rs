//! TOML, and reading typed values from it. Nothing here knows which keys a scene has.

mod declared;
mod formulas;
mod keyframes;
pub mod keywords;
pub mod overrides;
mod pairs;
mod parse;
mod places;
mod plain_or;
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
pub use places::{Cell, NamedFile, Texts};
pub use plain_or::PlainOr;
pub use problems::Problems;
pub use source::{Source, toml_text};
pub(crate) use tables::table;
pub use tables::{Key, Repeated};
pub use tree::{Node, Toml, TomlKey, TomlTable};
pub use value::{OneOr, Slot, Value, number};
pub use vary::vary_of;
