//! Finds a body that a moving obstacle or a motor presses against something that does not give.

use crate::rigid::graph::{ContactGraph, PairKind};
use carom_base::geom::convex::ContactPoint;

/// Contacts bear any weight or blow at a smaller overlap than this: px, or inner radii of the smaller body if that is less.
const DEPTH: f64 = 1.5;
const DEPTH_SHARE: f64 = 0.4;

/// A motor is blocked where the overlap is this many times as deep.
const BLOCKED: f64 = 3.0;

fn visit_resting(graph: &ContactGraph, index: usize, visit: &mut dyn FnMut(&ContactPoint)) {
    let pair = &graph.pairs[index];
    let motions = graph.ends(pair).map(|body| body.path.at(graph.now));
    pair.points(
        graph.outlines(pair),
        motions.each_ref(),
        &graph.scenery,
        graph.now,
        |number, point| {
            if pair.resting & 1 << number != 0 {
                visit(&point);
            }
        },
    );
}

/// Whether a pair, with this gap at the end of the step, is deeper than `times` what contacts bear, and still sinking.
fn is_crushed(graph: &ContactGraph, (index, gap): (usize, f64), times: f64) -> bool {
    let pair = &graph.pairs[index];
    let outlines = graph.outlines(pair);
    let radius = outlines[0]
        .inner_radius()
        .min(outlines[usize::from(pair.kind == PairKind::Bodies)].inner_radius());
    let mut before = f64::INFINITY;
    if gap < -(times * DEPTH).min(DEPTH_SHARE * radius) {
        visit_resting(graph, index, &mut |point| before = before.min(point.gap));
    }
    before.is_finite() && gap < before - 1e-4 * radius
}

/// The body of `members` that a motor without a limit drives, if that crushes something. `gaps` are as for [`find_pinch`].
pub fn find_blocked_motor(
    graph: &ContactGraph,
    members: &[usize],
    mut gaps: impl Iterator<Item = (usize, f64)>,
) -> Option<usize> {
    let is_driven = |&pair: &usize| {
        let link = graph.pairs[pair].link.as_deref();
        link.is_some_and(|link| link.drive_force().is_infinite() && link.drive_speed() != 0.0)
    };
    gaps.find(|&gap| is_crushed(graph, gap, BLOCKED))?;
    let mut driven = members.iter().copied();
    driven.find(|&body| graph.bodies[body].pairs.iter().any(is_driven))
}

/// `gaps` are an island's resting pairs, each with its gap at the end of the step. Returns the pair of the body and
/// the obstacle that presses hardest.
pub fn find_pinch(graph: &ContactGraph, gaps: &[(usize, f64)]) -> Option<usize> {
    let is_advancing = |&index: &usize| {
        let mut advances = false;
        if graph
            .obstacle(&graph.pairs[index])
            .is_some_and(|obstacle| !obstacle.is_static())
        {
            visit_resting(graph, index, &mut |point| {
                advances |= point.surface_velocity.dot(point.normal)
                    > 1e-9 * point.surface_velocity.length()
            });
        }
        advances
    };
    gaps.iter().find(|gap| is_crushed(graph, **gap, 1.0))?;
    let loaded = || {
        gaps.iter()
            .map(|gap| gap.0)
            .filter(|&index| graph.pairs[index].load > 0.0)
    };
    let pusher = loaded()
        .filter(is_advancing)
        .max_by(|&a, &b| graph.pairs[a].load.total_cmp(&graph.pairs[b].load))?;
    // An obstacle that keeps its size cannot pinch by itself.
    let pushing = graph.target(&graph.pairs[pusher]);
    let is_backing = |index: usize| {
        let pair = &graph.pairs[index];
        graph.ends(pair).iter().any(|body| body.is_fixed()) && graph.target(pair) != pushing
    };
    let is_jointed = graph.setup.has_joints;
    (graph.obstacle(&graph.pairs[pusher])?.changes_size() || is_jointed || loaded().any(is_backing))
        .then_some(pusher)
}
