//! Bodies that are born, or leave the canvas, while a scene runs.

mod births;
pub mod edges;
pub mod nearby;
mod parts;
mod pending;
mod room;
mod shards;

pub use births::Births;
pub use parts::add_parts;
pub use pending::Presets;
pub use room::{has_room_in_place, room_to_grow, spot_near};
pub use shards::{Shattering, shatter};
