//! Fault: to Rapier a ring is many chords, and a ball would bounce off each that lies ahead of it.
//!
//! Only the chord under the ball is kept, and it is given the circle's normal.

use carom_base::geom::{Piece, Vec2, arc_directions, vec2};
use carom_model::Obstacle;

use super::colliders::{RING_ERROR, vector};

use rapier2d_f64::prelude::*;

/// The cosine of the most that the normal may be turned ahead.
const MOST_TURNED: f64 = 0.99;

#[derive(Clone, Copy)]
pub struct RingChords {
    /// Where the arc ends, as a unit vector.
    pub tip: Vec2,
    /// The cosine of the angle between neighbouring chords.
    pub step_cosine: f64,
    /// The velocity of its centre, px/s.
    pub drift: Vec2,
}

impl RingChords {
    /// `None` unless the obstacle is a ring. `second` is one in the scene's unit of time.
    pub fn of(obstacle: &Obstacle, time: f64, second: f64) -> Option<RingChords> {
        let Piece::Arc { radius, tip } = obstacle.piece_at(obstacle.pieces[0], time).0 else {
            return None;
        };
        let drift = obstacle
            .trajectory
            .as_ref()
            .map_or(Vec2::ZERO, |trajectory| trajectory.velocity(time) * second);
        Some(RingChords {
            tip,
            step_cosine: arc_directions(tip, radius, RING_ERROR)[1].dot(tip),
            drift,
        })
    }
}

/// How a ball meets a ring, px/s.
pub struct RingContact {
    pub closing: f64,
    /// The closing speed that a step along the inside of the ring gives by itself.
    pub rolling: f64,
}

/// `None` unless the other collider is a ball that is on the chord in question.
pub fn round_off(
    pair: &mut ContactModificationContext,
    ring: ColliderHandle,
    chords: RingChords,
    rate: f64,
) -> Option<RingContact> {
    let is_ring_first = ring == pair.collider1;
    let ball = &pair.colliders[if is_ring_first {
        pair.collider2
    } else {
        pair.collider1
    }];
    let radius = ball.shape().as_ball()?.radius;
    let velocity = pair.bodies[ball.parent()?].linvel() - vector(chords.drift);
    let ring = pair.colliders[ring].position();
    let local = ring.inverse_transform_point(ball.translation());
    // A ball that nearly fills the ring is near every chord, and needs them all.
    if local.length() <= radius / 4.0 || !Piece::faces_arc(vec2(local.x, local.y), chords.tip) {
        return None;
    }
    let arm = ball.translation() - ring.translation;
    let outward = arm.try_normalize()?;
    let contact = pair.rigid_mut()?;
    let alignment = contact.normal.dot(outward);
    if alignment.abs() < chords.step_cosine {
        contact.solver_contacts.clear();
    }
    let gap = contact.solver_contacts.first()?.dist;
    // 1 if the ring lies outward of the ball, and −1 if inward.
    let toward_ring = if is_ring_first {
        -alignment.signum()
    } else {
        alignment.signum()
    };

    // The normal midway between the touch and the end of the step keeps the ball's angle to the ring.
    let step = 1.0 / rate;
    let until_touch = (gap / (toward_ring * velocity.dot(outward)).max(1e-9)).clamp(0.0, step);
    let midway = (arm + velocity * (until_touch + step) / 2.0).try_normalize();
    let ahead = midway
        .filter(|ahead| ahead.dot(outward) > MOST_TURNED)
        .unwrap_or(outward);
    let normal = ahead * alignment.signum();
    *contact.normal = normal;
    // A push that missed the ball's centre would spin it.
    for point in contact.solver_contacts.iter_mut() {
        point.dist += toward_ring * (arm.length() - arm.dot(ahead));
        let offset = if is_ring_first {
            -radius - point.dist
        } else {
            radius
        };
        point.anchor1 = ball.translation() + normal * offset;
        point.anchor2 = point.anchor1 + normal * point.dist;
    }
    let along = velocity.perp_dot(outward);
    Some(RingContact {
        closing: toward_ring * velocity.dot(ahead),
        rolling: toward_ring.max(0.0) * along * along / arm.length() / rate,
    })
}

impl RingContact {
    /// A turning ring seems to move along a normal that is not quite a radius, and must do no work by it. This is the
    /// restitution that gives the true bounce where Rapier sees a closing speed of `seen`.
    pub fn restitution(&self, wanted: f64, seen: f64) -> Option<f64> {
        let is_closing = self.closing > 0.0 && seen > self.closing / 2.0;
        is_closing.then(|| ((1.0 + wanted) * self.closing / seen - 1.0).max(0.0))
    }
}
