//! The forces on a body, from those that the support solver last found for its pairs.

use carom_base::geom::Vec2;
use carom_model::Motion;

use super::graph::{ContactGraph, Pair, PairKind};
use crate::links::{Constraint, Link};
use crate::solver::Reactions;

pub fn on_body(graph: &ContactGraph, body: usize, time: f64) -> Reactions {
    let mut sum = Reactions::default();
    let pairs = graph.bodies[body]
        .pairs
        .iter()
        .map(|&pair| &graph.pairs[pair]);
    for pair in pairs.filter(|pair| pair.is_holding()) {
        let end = usize::from(pair.bodies[1] == body);
        let motions = graph.ends(pair).map(|body| body.path.at(time));
        if let (PairKind::Joint(_), Some(link)) = (pair.kind, &pair.link) {
            sum.joints += joint_force(pair, link, &motions, end);
            continue;
        }
        let sign = if end == 0 { 1.0 } else { -1.0 };
        let outlines = graph.outlines(pair);
        pair.points(
            outlines,
            motions.each_ref(),
            &graph.scenery,
            time,
            |number, point| {
                let [push, grip, _] = pair.forces[number];
                if pair.kind.is_link() {
                    sum.joints += point.normal * (sign * push);
                } else {
                    sum.normal += point.normal * (sign * push);
                    sum.friction += point.normal.perp() * (sign * grip);
                }
            },
        );
    }
    sum
}

/// The tension of a rod or a rope; or the size of the force in any other joint.
pub fn in_joint(graph: &ContactGraph, pair: &Pair, time: f64) -> f64 {
    match pair.link.as_deref() {
        Some(link) if link.kind.is_bearing() => {
            let motions = graph.ends(pair).map(|body| body.path.at(time));
            joint_force(pair, link, &motions, 0).length()
        }
        Some(link) if link.reeving().is_some() => pair.forces[1][0],
        _ => pair.forces[0][0],
    }
}

/// On one end. The force of an equality shortens it, and that of an inequality keeps it from falling.
fn joint_force(pair: &Pair, link: &Link, motions: &[Motion; 2], end: usize) -> Vec2 {
    let along = |constraint: Constraint| link.gradient(constraint, motions).forces[end];
    let mut sum = Vec2::ZERO;
    for (constraint, force) in link.equalities().into_iter().zip(pair.forces[0]) {
        sum -= along(constraint) * force;
    }
    for (constraint, force) in link.inequalities().into_iter().zip(pair.forces[1]) {
        sum += along(constraint) * force;
    }
    sum
}
