//! A solver's last step, and the times within it.

use carom_base::geom::Vec2;
use carom_model::{Body, Motion, SolverSetup, Touch};

use crate::scenery::Scenery;
use crate::solver::{Contact, ContactKind, ContactTarget, Watch};

/// A body, and its motion at the start and at the end of the last step.
#[derive(Clone, Copy)]
pub struct StepMotion<'a> {
    pub body: &'a Body,
    pub before: &'a Motion,
    pub after: &'a Motion,
}

impl StepMotion<'_> {
    pub fn travel(self) -> Vec2 {
        self.after.position - self.before.position
    }

    /// At a `fraction` of the step.
    pub fn at(self, fraction: f64) -> Motion {
        let StepMotion { before, after, .. } = self;
        if fraction >= 1.0 {
            return *after;
        }
        Motion {
            position: before.position + (after.position - before.position) * fraction,
            velocity: before.velocity + (after.velocity - before.velocity) * fraction,
            angle: before.angle + (after.angle - before.angle) * fraction,
            spin: before.spin + (after.spin - before.spin) * fraction,
        }
    }

    /// The motion to show at a `fraction` of a step of length `step`. A bounce is sudden, since a blend of the velocities
    /// either side of it would be one that the body never had.
    pub fn shown_at(self, fraction: f64, step: f64) -> Motion {
        let motion = self.at(fraction);
        let smooth = 4.0
            * (self.body.acceleration.length() + self.body.drag * motion.velocity.length())
            * step;
        if fraction < 1.0 && (self.after.velocity - self.before.velocity).length() > smooth {
            Motion {
                velocity: self.before.velocity,
                spin: self.before.spin,
                ..motion
            }
        } else {
            motion
        }
    }
}

pub trait Stepped {
    fn surroundings(&self) -> (&SolverSetup, &Scenery, Watch);

    fn slot_count(&self) -> usize;

    fn is_alive(&self, slot: usize) -> bool;

    fn step_motion(&self, slot: usize) -> StepMotion<'_>;

    /// How long the last step took.
    fn step_time(&self) -> f64;

    /// The time at a `fraction` of the last step.
    fn time_within(&self, fraction: f64) -> f64;

    /// A contact at a `fraction` of the last step. `normal` points toward the body in `slot`.
    fn contact(
        &self,
        fraction: f64,
        kind: ContactKind,
        slot: usize,
        other: ContactTarget,
        normal: Vec2,
        speed: f64,
    ) -> Contact {
        let elapsed = fraction * self.step_time();
        let before = |step_motion: StepMotion| {
            step_motion.before.velocity + step_motion.body.acceleration * elapsed
        };
        let step_motion = self.step_motion(slot);
        let centre = step_motion.before.position + step_motion.before.velocity * elapsed;
        let depth = if kind == ContactKind::Hit {
            step_motion.body.extent(normal, step_motion.before.angle)
        } else {
            0.0
        };
        let other_before = if let ContactTarget::Body(other) = other {
            before(self.step_motion(other))
        } else {
            Vec2::ZERO
        };
        let touch = Touch {
            point: centre - normal * depth,
            normal,
            before: [before(step_motion), other_before],
        };
        Contact {
            time: self.time_within(fraction),
            kind,
            slot,
            other,
            speed: speed.abs(),
            touch,
        }
    }
}

/// By time, and then as under the exact solver: pairs, walls, obstacles.
pub fn order(contact: &Contact) -> (u64, ContactKind, u8, usize, ContactTarget) {
    let rank = match contact.other {
        ContactTarget::Body(_) => 0,
        ContactTarget::Wall(_) => 1,
        ContactTarget::Obstacle(_) => 2,
    };
    (
        contact.time.to_bits(),
        contact.kind,
        rank,
        contact.slot,
        contact.other,
    )
}
