//! How large a scene may be.

pub const MAX_FRAMES: u64 = 1_000_000;
pub const MAX_BODIES: u64 = 2_000_000;
pub const MAX_OBSTACLES: u64 = 100_000;
/// The sides of all obstacles together.
pub const MAX_PIECES: u64 = 2_000_000;
