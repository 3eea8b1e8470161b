//! Finds a body that a moving obstacle presses against something that does not give.

use crate::rigid::graph::{ContactGraph, PairKind};
use carom_base::geom::convex::ContactPoint;

/// Contacts bear any weight or blow at a smaller overlap than this: px, or inner radii of the smaller body if that is less.
const DEPTH: f64 = 1.5;
const DEPTH_SHARE: f64 = 0.4;

/// `gaps` are an island's resting pairs, each with its gap at the end of the step. Returns the pair of the body and
/// the obstacle that presses hardest.
pub fn find_pinch(graph: &ContactGraph, gaps: &[(usize, f64)]) -> Option<usize> {
    let visit_resting = |index: usize, visit: &mut dyn FnMut(&ContactPoint)| {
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
    };
    let is_crushed = |&(index, gap): &(usize, f64)| {
        let pair = &graph.pairs[index];
        let outlines = graph.outlines(pair);
        let radius = outlines[0]
            .inner_radius()
            .min(outlines[usize::from(pair.kind == PairKind::Bodies)].inner_radius());
        let mut before = f64::INFINITY;
        if gap < -DEPTH.min(DEPTH_SHARE * radius) {
            visit_resting(index, &mut |point| before = before.min(point.gap));
        }
        before.is_finite() && gap < before - 1e-4 * radius
    };
    let is_advancing = |&index: &usize| {
        let mut advances = false;
        if graph
            .obstacle(&graph.pairs[index])
            .is_some_and(|obstacle| !obstacle.is_static())
        {
            visit_resting(index, &mut |point| {
                advances |= point.surface_velocity.dot(point.normal)
                    > 1e-9 * point.surface_velocity.length()
            });
        }
        advances
    };
    gaps.iter().find(|gap| is_crushed(gap))?;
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
