//! Balls that links or forces act on.

pub mod assembly;
pub mod driving;
pub mod jointed_bounce;
