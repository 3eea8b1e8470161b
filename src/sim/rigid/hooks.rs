//! Corrects Rapier's contacts just before they are solved.

use rapier2d_f64::prelude::*;
use std::collections::BTreeSet;

use super::{RATE, ROLLING_MARGIN};
use crate::geom::{Piece, vec2};
use crate::sim::solver::Other;

#[derive(Default)]
pub struct Hooks {
    /// By the index of the collider.
    owners: Vec<Owner>,
    /// Colliders of a body and of an obstacle that it is being let through, by index.
    pub through: BTreeSet<(u32, u32)>,
    pub has_rings: bool,
}

#[derive(Clone, Copy)]
pub struct Owner {
    pub who: Other,
    /// Slower contacts do not bounce, px/s.
    pub resting_speed: f64,
    /// For a ring: the tip of its arc, and the cosine of the angle between neighbouring chords.
    pub ring: Option<(crate::geom::Vec2, f64)>,
}

/// How a ball meets a ring, px/s.
struct Curve {
    closing: f64,
    /// The closing speed that a step along the inside of the ring gives by itself.
    rolling: f64,
}

pub fn index(collider: ColliderHandle) -> u32 {
    collider.into_raw_parts().0
}

impl Hooks {
    pub fn owner(&self, collider: ColliderHandle) -> Owner {
        self.owners[index(collider) as usize]
    }

    pub fn register(&mut self, collider: ColliderHandle, owner: Owner) {
        let index = index(collider) as usize;
        self.owners.resize(self.owners.len().max(index + 1), owner);
        self.owners[index] = owner;
        self.has_rings |= owner.ring.is_some();
    }

    /// To Rapier a ring is many chords, and a ball would bounce off each that lies ahead of it. So only the chord
    /// under the ball is kept, and given the circle's normal.
    fn round_off_ring(&self, pair: &mut ContactModificationContext) -> Option<Curve> {
        let either_way = [
            [pair.collider1, pair.collider2],
            [pair.collider2, pair.collider1],
        ];
        let ([ring, ball], (tip, chord)) = either_way
            .into_iter()
            .find_map(|order| Some((order, self.owner(order[0]).ring?)))?;
        let is_ring_first = ring == pair.collider1;
        let velocity = pair.bodies[pair.colliders[ball].parent()?].linvel();
        let ring = pair.colliders[ring].position();
        let ball = &pair.colliders[ball];
        let local = ring.inverse_transform_point(ball.translation());
        // A ball that nearly fills the ring is near every chord, and needs them all.
        let radius = ball
            .shape()
            .as_ball()
            .map(|ball| ball.radius)
            .filter(|radius| {
                local.length() > radius / 4.0 && Piece::faces_arc(vec2(local.x, local.y), tip)
            })?;
        let arm = ball.translation() - ring.translation;
        let outward = arm.try_normalize()?;
        let contact = pair.rigid_mut()?;
        let alignment = contact.normal.dot(outward);
        if alignment.abs() < chord {
            contact.solver_contacts.clear();
        }
        // The normal midway between the touch and the end of the step keeps the ball's angle to the ring.
        let gap = contact.solver_contacts.first()?.dist;
        let toward_ring = if is_ring_first {
            -alignment.signum()
        } else {
            alignment.signum()
        };
        let touch = (gap / (toward_ring * velocity.dot(outward)).max(1e-9)).clamp(0.0, 1.0 / RATE);
        let ahead = (arm + velocity * (touch + 1.0 / RATE) / 2.0)
            .try_normalize()
            .filter(|ahead| ahead.dot(outward) > 0.99)
            .unwrap_or(outward);
        *contact.normal = ahead * alignment.signum();
        // A push that missed the ball's centre would spin it.
        let normal = *contact.normal;
        for point in contact.solver_contacts.iter_mut() {
            point.dist += toward_ring * (arm.length() - arm.dot(ahead));
            point.anchor1 = ball.translation()
                + normal
                    * if is_ring_first {
                        -radius - point.dist
                    } else {
                        radius
                    };
            point.anchor2 = point.anchor1 + normal * point.dist;
        }
        let rolling =
            toward_ring.max(0.0) * velocity.perp_dot(outward) * velocity.perp_dot(outward)
                / arm.length()
                / RATE;
        Some(Curve {
            closing: toward_ring * velocity.dot(ahead),
            rolling,
        })
    }
}

impl PhysicsHooks for Hooks {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let first = index(pair.collider1);
        let second = index(pair.collider2);
        (!self.through.contains(&(first, second)) && !self.through.contains(&(second, first)))
            .then(SolverFlags::default)
    }

    fn modify_solver_contacts(&self, pair: &mut ContactModificationContext) {
        let curve = self.round_off_ring(pair);
        let [first, second] =
            [pair.rigid_body1, pair.rigid_body2].map(|body| body.map(|body| &pair.bodies[body]));
        let least = self
            .owner(pair.collider1)
            .resting_speed
            .max(self.owner(pair.collider2).resting_speed);
        let Some(contact) = pair.rigid_mut() else {
            return;
        };
        let closing = |point: &SolverContact| {
            let velocity = |body: Option<&RigidBody>| {
                body.map_or(Vector::ZERO, |body| body.velocity_at_point(point.anchor1))
            };
            (velocity(first) - velocity(second)).dot(*contact.normal)
        };
        let is_resting = match &curve {
            Some(curve) => curve.closing.abs() < least + ROLLING_MARGIN * curve.rolling,
            None => contact
                .solver_contacts
                .iter()
                .all(|point| closing(point).abs() < least),
        };
        if is_resting {
            // Rapier bounces a contact however slowly it closes, which keeps a lively heap trembling.
            *contact.restitution = 0.0;
            return;
        }
        // It adds the rebound after friction, which must allow for that push too.
        *contact.friction *= 1.0 + *contact.restitution;
        if let Some((curve, seen)) = curve.zip(contact.solver_contacts.first().map(closing))
            && seen > curve.closing / 2.0
            && curve.closing > 0.0
        {
            // A turning ring seems to move along a normal that is not quite a radius, and must do no work by it.
            *contact.restitution =
                ((1.0 + *contact.restitution) * curve.closing / seen - 1.0).max(0.0);
        } else if let [one, other] = &mut contact.solver_contacts[..]
            && closing(one) > least
            && (closing(one) - closing(other)).abs() < 1e-6 * closing(one)
            && (one.dist - other.dist).abs() < 1e-6
        {
            // It also bounces the two corners of a flat face in turn, which would set a block spinning.
            one.anchor1 = (one.anchor1 + other.anchor1) / 2.0;
            one.anchor2 = (one.anchor2 + other.anchor2) / 2.0;
            contact.solver_contacts.truncate(1);
        }
    }
}
