//! Compiles the formulas of a scene: says what their names mean where they stand. Nothing here knows TOML.

pub mod answers;
mod channels;
mod drawn;
mod frame;
mod items;
mod links;
mod named;
mod names;
mod namespace;
mod paths;
mod place;
mod scope;
mod start;
mod symbols;
mod tables;
mod text;

pub use frame::{PairKind, PartFrame};
pub use names::is_built_in;
pub use namespace::UsedPart;
pub use place::{Among, DrawnScope, Row, RuleItems, Scope, Site, When};
pub use start::{StartItems, StartWorld};
pub use symbols::{MAX_ITEM_VARS, SceneVar, Symbols};
