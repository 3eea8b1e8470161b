//! Tells the hits of the last step from its resting contacts.

use carom_base::geom::{TOUCHING, Vec2};

use super::corrections::ring_rolling;
use super::push::{self, ContactImpulse};
use super::state::{Rigid, Tracked};
use super::tuning::{ROLLING_MARGIN, resting_speed};
use crate::solver::{Contact, ContactKind, ContactTarget};
use crate::stepping::Stepped;

impl Rigid {
    /// A hit is a push that was not there in the step before.
    pub fn find_hits(&mut self, pushes: &[ContactImpulse]) -> Vec<Contact> {
        // Segments that meet at a corner, and the chords of a ring, can each report the one contact.
        let is_same = |a: &ContactImpulse, b: &ContactImpulse| {
            a.segment == b.segment || a.normal.dot(b.normal) > 0.9999
        };
        let mut hits = Vec::new();
        for pair in push::by_pair(pushes) {
            for (index, push) in pair.iter().enumerate() {
                let is_new = self.pushing.binary_search(&self.identity(push)).is_err();
                if is_new && !pair[..index].iter().any(|earlier| is_same(earlier, push)) {
                    hits.extend(self.hit(push));
                }
            }
        }
        self.pushing = pushes.iter().map(|push| self.identity(push)).collect();
        self.pushing.sort_unstable();
        hits
    }

    /// What a push is known by from one step to the next.
    fn identity(&self, push: &ContactImpulse) -> (usize, ContactTarget, u32) {
        let other = match push.other {
            ContactTarget::Body(slot) => ContactTarget::Body(self.bodies[slot].id),
            other => other,
        };
        (self.bodies[push.slot].id, other, push.segment)
    }

    /// `None` if the contact is resting, or was there at birth.
    fn hit(&self, push: &ContactImpulse) -> Option<Contact> {
        let tracked = &self.bodies[push.slot];
        let mut acceleration = tracked.body.acceleration.length();
        let mut first_step = tracked.first_step;
        let mut relative = velocity_before(tracked, push.point);
        match push.other {
            ContactTarget::Body(slot) => {
                let other = &self.bodies[slot];
                relative -= velocity_before(other, push.point);
                acceleration = acceleration.max(other.body.acceleration.length());
                first_step = other.first_step;
            }
            ContactTarget::Obstacle(index) => {
                // Along the normal, the surface moves as it would at a ball's centre. Its point may be a chord's end.
                let is_block = !tracked.body.shape.is_round();
                let point = if is_block {
                    push.point
                } else {
                    tracked.before.position
                };
                relative -= self
                    .scenery
                    .obstacle(index)
                    .velocity_at(point, self.time_within(0.5));
            }
            ContactTarget::Wall(_) => {}
        }
        let closing = -relative.dot(push.normal);
        let is_from_birth = first_step == self.steps && push.gap <= TOUCHING;
        if is_from_birth || closing <= self.least_hit_speed(push, acceleration) {
            return None;
        }
        let fraction = push.gap / (closing * self.step_time());
        let mut contact = self.contact(
            fraction.clamp(0.0, 0.999),
            ContactKind::Hit,
            push.slot,
            push.other,
            push.normal,
            closing,
        );
        if !tracked.body.shape.is_round() {
            contact.touch.point = push.point;
        }
        Some(contact)
    }

    fn least_hit_speed(&self, push: &ContactImpulse, acceleration: f64) -> f64 {
        let tracked = &self.bodies[push.slot];
        let step = self.step_time();
        let resting = resting_speed(acceleration, step).max(1e-6 / step);
        let rolling = 2.0 * ROLLING_MARGIN * ring_rolling::closing_speed(self, push);
        // Rapier turns the point of contact with a ball, so one that spins fast loses touch, and falls for a few steps.
        let spin = tracked.before.spin.to_radians();
        let falling = (tracked.body.radius * spin * spin / 2.0).min(3.0 * acceleration) * step;
        resting + rolling + falling
    }
}

/// The velocity of a body's surface at `point`, as far as it can close a contact: a ball's spin cannot.
fn velocity_before(tracked: &Tracked, point: Vec2) -> Vec2 {
    if tracked.body.shape.is_round() {
        return tracked.before.velocity;
    }
    let arm = point - tracked.after.position;
    tracked.before.velocity + arm.perp() * tracked.before.spin.to_radians()
}
