//! Keys that several tables share, and what is known while the tables are read.

mod context;
pub mod declare;
pub mod fonts;
pub mod images;
pub mod layout;
mod limits;
pub mod looks;
pub mod names;
mod order;
pub mod paint;
pub mod shadow;
pub mod shapes;
mod solver;
pub mod text;
pub mod turning;
pub mod units;
pub mod vars;
mod world;

pub use context::{Context, SceneParts};
pub use declare::{
    BODY_KINDS, body_place, has_keyword, read_table, repeated, stroke, table_node, table_scope,
    text_of,
};
pub use fonts::FontNames;
pub use images::{ImageKeys, ImageValue};
pub use layout::LayoutKeys;
pub(crate) use layout::item_table;
pub use limits::{MAX_BODIES, MAX_FRAMES, MAX_OBSTACLES, MAX_PIECES};
pub use looks::{LookKeys, OutlineKeys};
pub use names::{PARTNER_WORDS, lookup};
pub use paint::{Blend, ColorValue, Painted};
pub use solver::SolverNeeds;
pub use text::TextKeys;
pub use vars::{Sources, VarsKey};
pub use world::{Collisions, WorldKeys};
