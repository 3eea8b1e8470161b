//! TOML, and reading typed values from it. Nothing here knows which keys a scene has.

pub mod keywords;
mod overrides;
mod parse;
mod problems;
mod source;
pub mod tables;
mod value;
mod vary;

pub(crate) use keywords::keywords;
pub use parse::{hash_values, parse};
pub use problems::{Problems, Span};
pub use source::Source;
pub(crate) use tables::table;
pub use tables::{Key, Repeated};
pub use value::{Bounds, Node, OneOr, Slot, Value, number};
