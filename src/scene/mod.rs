//! The only code that knows TOML: text goes in, and a checked [`crate::model::Scene`] comes out.
//!
//! Each table has a file, which declares its keys and turns them into the model. `build` calls them in turn.

mod advice;
mod assets;
mod body;
mod build;
mod canvas;
mod context;
mod files;
mod layout;
mod limits;
mod load;
mod names;
mod obstacle;
mod outlook;
mod paint;
mod placement;
mod root;
mod rule;
mod solver;
mod sound;
mod speeds;
mod syntax;
mod test;
mod text;
mod time;
mod walls;
mod world;

pub use advice::setting_path;
pub use files::{SceneFile, files_below};
pub use load::{LoadOptions, load};
pub use root::schema;
pub use syntax::Source;
