//! Keeps what a solver told the first run of a scene, so that later runs need not simulate it again.
//!
//! Every run makes the same changes in the same order and meets the same contacts, whenever it is looked at. So a count
//! of those, and the time, say which moment a question belongs to.

mod player;
mod recorder;
mod store;

pub use player::Player;
pub use recorder::RecordingSolver;
pub use store::{KickOutcome, Replay, SharedReplay};
