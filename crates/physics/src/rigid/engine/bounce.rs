//! Fault: Rapier bounces a contact however slowly it closes, which keeps a bouncy heap trembling. And it adds the
//! rebound after friction, so that friction acts through only part of a bounce.
//!
//! A resting contact gets no restitution, and the friction of any other is raised by the rebound's share.

use carom_model::Body;

/// Up to this restitution, a ball's bounces are left as Rapier finds them.
const DULL: f64 = 0.25;

/// Corrected contacts are worked out afresh in every step, so the balls of a dull heap go without.
pub fn applies(body: &Body) -> bool {
    let is_block = !body.shape.is_round();
    body.restitution > if is_block { 0.0 } else { DULL }
}

pub fn correct(is_resting: bool, restitution: &mut f64, friction: &mut f64) {
    if is_resting {
        *restitution = 0.0;
    } else {
        *friction *= 1.0 + *restitution;
    }
}
