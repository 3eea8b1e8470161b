//! How stiff the contacts of an island have to be, which sets the length of its substeps.
//!
//! A resting contact is a damped spring, as the "soft constraint" of Box2D 3 is. In each substep its force is raised by a
//! share of the overlap, and lets go a share of itself. So shorter substeps bear a greater load at the same overlap.

use crate::rigid::graph::{ContactGraph, PairKind};

/// In each substep a contact pushes out this share of its overlap, and lets go this share of its impulse. If the first were
/// much the larger, a heavy body on a light one would never stop ringing.
const PUSH_SHARE: f64 = 0.08;
const RELEASE_SHARE: f64 = 0.14;
/// The overlap under an island's whole load, and the stretch of a rope that is tied to another, px.
const OVERLAP: f64 = 0.13;
const ROPE_STRETCH: f64 = 0.005;
/// For a small body the overlap is no more than this share of its inner radius.
const OVERLAP_SHARE: f64 = 0.04;
/// A step has between these many substeps, but for what turns fast.
const FEWEST_SUBSTEPS: f64 = 4.0;
const MOST_SUBSTEPS: f64 = 4096.0;

/// The spring of a contact, over one substep.
#[derive(Clone, Copy)]
pub struct Softness {
    /// The speed at which an overlap of 1 px is pushed apart.
    pub push_rate: f64,
    /// The speed at which it gives way to an impulse, as a share of what that impulse would do to the free pair.
    pub compliance: f64,
}

impl Softness {
    /// `usual` is the island's substep, and `substep` this one, which may be shorter.
    pub fn new(usual: f64, substep: f64) -> Softness {
        Softness {
            push_rate: PUSH_SHARE / usual,
            compliance: RELEASE_SHARE * usual / substep,
        }
    }
}

/// The step, halved until the lightest body can bear the island's load. It depends on the masses and not on the forces of
/// the moment, so that it stays the same while a heap settles.
pub fn usual_substep(graph: &ContactGraph, members: &[usize]) -> f64 {
    let mut total: f64 = 0.0;
    let mut heaviest: f64 = 0.0;
    let mut most_mobile: f64 = 0.0;
    let mut overlap = OVERLAP;
    let mut inertial: f64 = 0.0;
    let mut heights = (f64::INFINITY, f64::NEG_INFINITY);
    let mut diameters = 0.0;
    let down = graph.bodies[members[0]].acceleration.direction();
    for body in members.iter().map(|&body| &graph.bodies[body]) {
        let mut acceleration = body.acceleration.length();
        for pair in body
            .pairs
            .iter()
            .map(|&pair| &graph.pairs[pair])
            .filter(|pair| pair.resting != 0)
        {
            let is_between_bodies = graph.ends(pair).iter().all(|end| !end.is_fixed());
            if is_between_bodies && matches!(pair.kind, PairKind::Rope(_)) {
                overlap = overlap.min(ROPE_STRETCH);
            }
            if let Some(obstacle) = graph
                .obstacle(pair)
                .filter(|obstacle| !obstacle.is_static())
            {
                let bounds = obstacle.motion_bounds(graph.now);
                let arm = (body.path.start.position + pair.shift(&graph.scenery)
                    - obstacle.position_at(graph.now))
                .length();
                let carried = bounds.acceleration
                    + bounds.swell_change
                    + (bounds.spin * bounds.spin + bounds.spin_change) * arm;
                acceleration = acceleration.max(body.acceleration.length() + carried);
            }
            if let Some(obstacle) = graph
                .obstacle(pair)
                .filter(|obstacle| obstacle.shape.encloses())
            {
                let arm = (body.path.start.position + pair.shift(&graph.scenery)
                    - obstacle.position_at(graph.now))
                .length();
                acceleration = acceleration
                    .max(body.path.start.velocity.length_squared() / arm.max(body.outline.radius));
            }
            inertial = inertial.max(pair.load * body.inverse_mass);
        }
        let height = body.path.start.position.dot(down);
        heights = (heights.0.min(height), heights.1.max(height));
        overlap = overlap.min(OVERLAP_SHARE * body.outline.inner_radius());
        diameters += 2.0 * body.outline.inner_radius();
        total += acceleration / body.inverse_mass;
        heaviest = heaviest.max(acceleration / body.inverse_mass);
        most_mobile = most_mobile.max(body.inverse_mass);
    }
    // A body at the bottom of a heap bears the column above it.
    let load = total.min(heaviest + total * (heights.1 - heights.0) / diameters) * most_mobile;
    // A load that gravity does not explain counts only once it is far greater, and only so far.
    let load = load.max(
        (inertial / 4.0).min(16.0 * load.max(1000.0 / (graph.setup.second * graph.setup.second))),
    );
    let step = graph.setup.second / graph.setup.steps_per_second();
    let precision = f64::from(graph.setup.precision);
    let mut substeps = FEWEST_SUBSTEPS;
    // Between two equal bodies the overlap is this × load × substep².
    let give = RELEASE_SHARE / PUSH_SHARE;
    while substeps < MOST_SUBSTEPS
        && give * load * step * step * precision * precision > overlap * substeps * substeps
    {
        substeps *= 2.0;
    }
    step / substeps
}
