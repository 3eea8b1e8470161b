//! Where Rapier alone would break a promise of the manual. Each file mends one fault, and begins by stating it.
//!
//! `hooks` applies those that change a contact before it is solved, `engine` those that set a body up, and `step`
//! those that change the outcome of a step.

pub mod coincident;
pub mod energy;
pub mod fast_spin;
pub mod late_hits;
pub mod leaks;
pub mod parabola;
pub mod pinch;
pub mod ring_rolling;
pub mod rope_snap;
pub mod sinking;
pub mod slow_start;
pub mod speed_limit;
pub mod true_bounce;
pub mod wedged_blocks;
