//! The tables of a scene. Each declares its keys, and turns them into the model.

pub mod audio;
pub mod body;
pub mod camera;
pub mod canvas;
pub mod chart;
pub mod controls;
pub mod draw;
pub mod force;
pub mod link;
pub mod mastering;
pub mod obstacle;
pub mod part;
mod root;
pub mod rule;
pub mod shot;
pub mod speeds;
pub mod test;
pub mod time;
pub mod walls;

pub use body::Bodies;
pub use obstacle::{ObstacleKeys, Obstacles};
pub use root::scene_keys;
pub use root::{SceneKeys, VERSION, schema};
pub use rule::WrittenRule;
pub use rule::action_names;
