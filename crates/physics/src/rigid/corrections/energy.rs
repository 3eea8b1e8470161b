//! Fault: Rapier bounces each contact of a cluster as if it were the only one, which can make energy; and it bounces a
//! lone body as if from a little higher up, which loses some. Its joints lose some in every step.
//!
//! In a scene with a bouncy body or a joint, each cluster's motion is scaled to the energy that it may have. A turning obstacle
//! does work, so there the energy is that in its own frame (Jacobi's integral).

use carom_base::geom::Vec2;
use carom_model::Motion;

use crate::rigid::clusters::{Clusters, Support};
use crate::rigid::push::ContactImpulse;
use crate::rigid::state::{Rigid, Tracked};
use crate::rigid::tuning::resting_speed;
use crate::scenery::Scenery;
use crate::solver::ContactTarget;
use crate::stepping::Stepped;

/// Up to this restitution, the errors of a bounce die away unaided.
const BOUNCY: f64 = 0.5;
/// Speeds that are off by less than this share are left; on a moving obstacle, by less than the second.
const TOLERANCE: f64 = 1e-6;
const MOVING_TOLERANCE: f64 = 1e-3;
/// A cluster that has lost more than this factor of its speed is jammed, and is not set going again.
const MOST_RESTORED: f64 = 4.0;
/// Joints alone take less than this in a step. More is the speed along a rod, which is meant to be lost.
const MOST_LOST_IN_JOINTS: f64 = 1.01;

/// The sums over one cluster.
#[derive(Clone, Copy, Default)]
struct Totals {
    mass: f64,
    momentum: Vec2,
    /// The kinetic energy that it has, and the most that it may have.
    found: f64,
    allowed: f64,
    has_pushed: bool,
    has_joint: bool,
    /// Whether anything in it is meant to lose energy.
    is_lossy: bool,
}

pub fn applies(solver: &Rigid) -> bool {
    !solver.joints.is_empty()
        || solver
            .live()
            .any(|(_, tracked)| tracked.body.restitution > BOUNCY)
}

/// `slowed` are the slots of bodies that a rope has stopped.
pub fn balance(
    solver: &mut Rigid,
    pushes: &[ContactImpulse],
    slowed: &[usize],
    clusters: &Clusters,
) {
    let mut all_totals = add_up(solver, pushes, clusters);
    for &slot in slowed {
        all_totals[clusters.root(slot)].is_lossy = true;
    }
    for (slot, tracked) in solver.bodies.iter_mut().enumerate() {
        let totals = all_totals[clusters.root(slot)];
        let Some(handle) = tracked
            .handle
            .filter(|_| (totals.has_pushed || totals.has_joint) && !tracked.body.is_fixed)
        else {
            continue;
        };
        let support = clusters.support(slot);
        // A free cluster keeps its momentum, so only the motion within it is scaled.
        let drift = if support == Support::None {
            totals.momentum / totals.mass
        } else {
            Vec2::ZERO
        };
        let drift_energy = totals.mass * drift.length_squared() / 2.0;
        let mut allowed = totals.allowed - drift_energy;
        // A joint can lift a body further than its speed would have taken it.
        if totals.has_joint {
            allowed = allowed.max(0.0);
        }
        let factor = (allowed / (totals.found - drift_energy)).sqrt();
        let is_off = match support {
            Support::None | Support::Static => {
                let most = if totals.has_pushed {
                    MOST_RESTORED
                } else {
                    MOST_LOST_IN_JOINTS
                };
                let has_lost = (1.0 + TOLERANCE..most).contains(&factor);
                factor < 1.0 - TOLERANCE || (has_lost && !totals.is_lossy)
            }
            // One that follows a trajectory does work in any frame.
            Support::Moving(index) if solver.scenery.obstacle(index).trajectory.is_some() => false,
            Support::Moving(_) => factor < 1.0 - MOVING_TOLERANCE,
            Support::Mixed => false,
        };
        if is_off {
            let after = &mut tracked.after;
            let frame = frame_at(&solver.scenery, support, after.position);
            after.velocity =
                drift + frame.velocity + (after.velocity - drift - frame.velocity) * factor;
            after.spin = frame.spin + (after.spin - frame.spin) * factor;
            solver.engine.set_velocity(handle, after);
        }
    }
}

/// By the root of each cluster.
fn add_up(solver: &Rigid, pushes: &[ContactImpulse], clusters: &Clusters) -> Vec<Totals> {
    let step = solver.step_time();
    let mut all_totals = vec![Totals::default(); solver.bodies.len()];
    for push in pushes {
        // The first of a pair may be the fixed one.
        let (slot, other) = match push.other {
            ContactTarget::Body(other) if solver.bodies[push.slot].body.is_fixed => {
                (other, ContactTarget::Body(push.slot))
            }
            other => (push.slot, other),
        };
        let totals = &mut all_totals[clusters.root(slot)];
        let surface = match other {
            ContactTarget::Body(other) => {
                let body = &solver.bodies[other].body;
                totals.is_lossy |= body.restitution < 1.0 || body.friction > 0.0;
                None
            }
            ContactTarget::Wall(side) => solver.scenery.arena().walls[side as usize],
            ContactTarget::Obstacle(index) => Some(solver.scenery.obstacle(index).surface),
        };
        let Tracked { body, before, .. } = &solver.bodies[slot];
        let is_resting =
            before.velocity.length() < 2.0 * resting_speed(body.acceleration.length(), step);
        totals.has_pushed = true;
        totals.is_lossy |= is_resting;
        totals.is_lossy |=
            surface.is_some_and(|surface| surface.restitution < 1.0 || surface.friction > 0.0);
    }
    for (
        slot,
        Tracked {
            body,
            before,
            after,
            turning,
            joints,
            ..
        },
    ) in solver.live()
    {
        let totals = &mut all_totals[clusters.root(slot)];
        let frame_before = frame_at(&solver.scenery, clusters.support(slot), before.position);
        let frame_after = frame_at(&solver.scenery, clusters.support(slot), after.position);
        let travel = after.position
            - before.position
            - (frame_after.velocity + frame_before.velocity) * (step / 2.0);
        let centrifugal =
            (frame_after.velocity.length_squared() - frame_before.velocity.length_squared()) / 2.0;
        let torque = body.inertia() * turning.to_radians();
        let work = body.mass * (body.acceleration.dot(travel) + centrifugal)
            + torque * (after.angle - before.angle).to_radians();
        totals.mass += body.mass;
        totals.momentum += after.velocity * body.mass;
        totals.found += body.kinetic_energy(&relative(after, &frame_after));
        totals.allowed += body.kinetic_energy(&relative(before, &frame_before)) + work;
        totals.has_joint |= *joints > 0;
        totals.is_lossy |= body.drag > 0.0
            || (totals.has_pushed && (body.restitution < 1.0 || body.friction > 0.0));
    }
    all_totals
}

/// The velocity and spin, at a point, of the frame in which a cluster's energy is measured.
fn frame_at(scenery: &Scenery, support: Support, point: Vec2) -> Motion {
    let Support::Moving(index) = support else {
        return Motion::default();
    };
    let obstacle = scenery.obstacle(index);
    Motion {
        velocity: obstacle.frame_velocity(point, 0.0),
        spin: obstacle.spin,
        ..Motion::default()
    }
}

fn relative(motion: &Motion, frame: &Motion) -> Motion {
    Motion {
        velocity: motion.velocity - frame.velocity,
        spin: motion.spin - frame.spin,
        ..*motion
    }
}
