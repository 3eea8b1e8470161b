//! The only code that knows TOML: text goes in, and a checked [`crate::model::Scene`] comes out.
//!
//! Each table has a file, which declares its keys and turns them into the model. `declare` finds the
//! names that formulas may read, and then `build` calls those files in turn.

mod actions;
mod advice;
mod assets;
mod backdrop;
mod backing;
mod bodies;
mod body;
mod build;
mod burst;
mod camera;
mod canvas;
mod chart;
mod checks;
mod compile;
mod context;
mod declare;
mod drawing;
mod drawn_shape;
mod edits;
mod files;
mod fonts;
mod force;
mod images;
mod layout;
mod limits;
mod link;
mod link_ends;
mod load;
mod looks;
mod motion_hash;
mod names;
mod notes;
mod obstacle;
mod order;
mod outlook;
mod paint;
mod placement;
mod root;
mod rule;
mod settings;
mod shape;
mod solver;
mod sound;
mod speeds;
mod suggest;
mod syntax;
mod test;
mod text;
mod time;
mod vars;
mod walls;
mod world;
mod written_vars;

pub use advice::setting_path;
pub use assets::Assets;
pub use edits::edits;
pub use files::{SceneFile, files_below};
pub use load::{LoadOptions, Query, load, load_with};
pub use motion_hash::motion_hash;
pub use root::schema;
pub use syntax::Source;
pub use written_vars::{WrittenVar, written_vars};
