//! Fault: Rapier puts a slow body to sleep even while it is gaining speed, as on a gentle slope.
//!
//! A body that has gained speed for a while is kept awake.

use crate::rigid::engine::{Engine, Handle};
use crate::rigid::state::Tracked;

/// A body that has gained speed for this many steps in a row is not at rest, however slow it still is.
const GAINING_STEPS: u32 = 50;
/// The least growth of the squared speed in a step that counts as gaining.
const LEAST_GAIN: f64 = 1e-4;

pub fn keep_awake(engine: &mut Engine, handle: Handle, tracked: &mut Tracked) {
    let gains = tracked.after.velocity.length_squared()
        > (1.0 + LEAST_GAIN) * tracked.before.velocity.length_squared();
    tracked.gaining = if gains { tracked.gaining + 1 } else { 0 };
    if tracked.gaining >= GAINING_STEPS {
        engine.keep_awake(handle);
    }
}
