//! `[[obstacle]]`.

pub mod build;
mod keys;

pub use build::Obstacles;
pub use keys::ObstacleKeys;
