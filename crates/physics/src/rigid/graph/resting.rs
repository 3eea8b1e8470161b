//! Tells a contact that rests from one that bounces.
//!
//! A body that loses energy would ideally bounce infinitely often, so a slow enough contact has to rest. That loses the
//! energy of its last hop. So the limit follows what the scene loses anyway, and is next to nothing in an elastic one.

use carom_base::geom::Vec2;
use carom_base::geom::convex::MAX_POINTS;

use super::clearance::Clearance;
use super::graph::ContactGraph;
use super::pair::{Pair, opening_speed};
use crate::solver::RESTING_DROP;

/// Surfaces this close take part in one impact, px.
pub const TOUCH: f64 = 0.001;
/// A body that has been bounced this often in a step or two is pressed from every side, as one in a crowd is.
const RATTLING: u32 = 4;
/// These are px/s: the least resting speed, and what each recent bounce adds to it, in a scene that loses energy.
const LEAST_SPEED: f64 = 0.01;
const SPEED_PER_BOUNCE: f64 = 0.05;
/// In any scene the square of the bounces adds this, which ends the rattle of a body that has no room at all.
const SPEED_PER_SQUARED_BOUNCE: f64 = 1e-5;
/// Bodies that overlap are eased apart, and so rest, unless they close faster than this many times the depth a second.
const EASING_RATE: f64 = 50.0;

/// The widest gap at which a contact rests: the height of a hop at the resting speed.
pub fn gap(graph: &ContactGraph) -> f64 {
    TOUCH + graph.lossiness * graph.lossiness * RESTING_DROP / 2.0
}

/// The speed under which a contact of this pair rests, leaving aside its recent bounces.
#[inline]
pub fn speed(graph: &ContactGraph, pair: &Pair, normal: Vec2) -> f64 {
    let [first, second] = graph.ends(pair);
    let is_crowded = first.is_in_crowd()
        || second.is_in_crowd()
        || first
            .recent_bounces(graph.step)
            .max(second.recent_bounces(graph.step))
            >= RATTLING;
    let pressing = if is_crowded {
        first
            .acceleration
            .length_squared()
            .max(second.acceleration.length_squared())
            .sqrt()
    } else {
        first
            .acceleration
            .dot(normal)
            .abs()
            .max(second.acceleration.dot(normal).abs())
    };
    LEAST_SPEED / graph.setup.second + graph.lossiness * (pressing * RESTING_DROP).sqrt()
}

/// What rattling adds to the resting speed. It takes two to rattle, unless one of them cannot move.
#[inline]
pub fn rattling_speed(graph: &ContactGraph, pair: &Pair) -> f64 {
    let count = graph.ends(pair).map(|body| {
        if body.is_fixed() {
            u32::MAX
        } else {
            body.recent_bounces(graph.step)
        }
    });
    let bounces = f64::from(count[0].min(count[1]));
    bounces * (graph.lossiness * SPEED_PER_BOUNCE + bounces * SPEED_PER_SQUARED_BOUNCE)
        / graph.setup.second
}

/// Decides which points of a pair rest now.
pub fn update(graph: &mut ContactGraph, index: usize) {
    let pair = &graph.pairs[index];
    let [first, second] = graph.ends(pair);
    let motions = [&first.path.at(graph.now), &second.path.at(graph.now)];
    let outlines = graph.outlines(pair);
    if pair.resting | pair.jammed == 0 && pair.least_gap(0, outlines, motions) >= gap(graph) {
        return;
    }
    let mut resting = pair.jammed;
    let mut gaps = [f64::INFINITY; MAX_POINTS];
    pair.points(
        outlines,
        motions,
        &graph.scenery,
        graph.now,
        |number, point| {
            gaps[number] = point.gap;
            if point.gap >= gap(graph) || !point.is_solid {
                return;
            }
            let mut limit = speed(graph, pair, point.normal)
                + rattling_speed(graph, pair)
                + EASING_RATE * (-point.gap).max(0.0) / graph.setup.second;
            if pair.is_undisturbed && pair.forces[number][0] > 0.0 {
                // What the support solver has left unsolved is no blow.
                limit += 2.0
                    * (first
                        .acceleration
                        .length()
                        .max(second.acceleration.length())
                        * RESTING_DROP)
                        .sqrt();
            }
            let opening = opening_speed(&point, motions);
            let is_eased = opening > 0.0 && point.gap < -gap(graph);
            resting |= u8::from(opening.abs() <= limit || is_eased) << number;
        },
    );
    if pair.keeps_clearance(outlines) {
        let loose = (0..MAX_POINTS).filter(|number| resting & 1 << number == 0);
        let least = loose
            .map(|number| gaps[number])
            .fold(f64::INFINITY, f64::min);
        graph.pairs[index].clearance = Clearance::new(least, resting, motions);
    }
    graph.pairs[index].set_resting(resting);
    if graph.now >= graph.pairs[index].jammed_until {
        graph.pairs[index].jammed = 0;
    }
}
