//! Finds when a pair next touches, by conservative advancement.
//!
//! Each step is one in which no gap can close: by a bound on its rate, or by its rate now and a bound on how fast that
//! changes. The second converges as Newton's method does, and ends the search at once for things that fly apart.

use carom_base::geom::Vec2;
use carom_model::Motion;

use super::queue::EventKind;
use crate::collision::{apparent_acceleration, time_to_close};
use crate::rigid::graph::{Clearance, ContactGraph, GROUND, Pair, PairKind, opening_speed};
use crate::solver::ContactTarget;
use carom_base::geom::convex::ContactPoint;

/// A gap this small is closed, px. The search aims a little past it, so that it arrives.
const CLOSED: f64 = 1e-9;
const OVERSHOOT: f64 = 1e-10;
/// Surfaces that touch and are not closing are looked at again before they can overlap by this, px.
const GRAZE: f64 = 1e-6;
/// Past a point that cannot push, the search moves on by at least this, px. In a crowd, bodies overlap by more in any case.
const LEAST_ADVANCE: f64 = 0.005;
const LEAST_ADVANCE_IN_CROWD: f64 = 0.1;
/// The points of a manifold stand for the shapes while these turn by less than this, radians, and by less than this
/// share of the angle at their bluntest corner.
const MOST_TURN: f64 = 0.3;
const MOST_TURN_SHARE: f64 = 0.45;
/// A corner that is blunter than this, radians, is too flat to matter.
const FLAT: f64 = 0.02;
/// After this many steps the search goes on from an event, by when the paths may well have changed.
pub const MAX_STEPS: u64 = 200;

/// Bounds on the relative motion of a pair, from some time up to its horizon.
pub struct RelativeBounds {
    /// How fast any gap can change.
    pub rate: f64,
    /// How fast the two outlines turn, together, in radians.
    spin: f64,
    /// How far they may turn before their manifold is found again.
    most_turn: f64,
    least_advance: f64,
    /// The acceleration of the first body from the second, and the most that all else adds to how fast a gap's rate falls.
    acceleration: Vec2,
    pressing: f64,
}

impl RelativeBounds {
    /// `left` is the time to the horizon.
    #[inline(always)]
    pub fn new(
        graph: &ContactGraph,
        pair: &Pair,
        motions: [&Motion; 2],
        time: f64,
        left: f64,
    ) -> RelativeBounds {
        let bodies = graph.ends(pair);
        let [first, second] = [&bodies[0].path, &bodies[1].path];
        let acceleration = first.acceleration - second.acceleration;
        let mut speed =
            (motions[0].velocity - motions[1].velocity).length() + acceleration.length() * left;
        let mut pressing = first.drag * speed;
        if first.drag != second.drag && pair.bodies[1] != GROUND {
            let unequal = (first.drag - second.drag).abs()
                * (motions[1].velocity.length() + second.acceleration.length() * left);
            speed += unequal * left;
            pressing = first.drag * speed + unequal;
        }
        let mut bounds = RelativeBounds {
            rate: speed,
            spin: 0.0,
            most_turn: MOST_TURN,
            least_advance: if bodies.iter().any(|body| body.is_in_crowd()) {
                LEAST_ADVANCE_IN_CROWD
            } else {
                LEAST_ADVANCE
            },
            acceleration,
            pressing,
        };
        if !(bodies[0].outline.is_round() && bodies[1].outline.is_round()) || pair.link.is_some() {
            bounds.add_turning(graph, pair, motions, left);
        }
        if pair.bodies[1] == GROUND {
            bounds.add_obstacle(graph, pair, motions[0], time, left);
        }
        bounds
    }

    /// A point that is fixed on one body, seen from a face of the other, has centripetal, Coriolis and Euler terms.
    fn add_turning(&mut self, graph: &ContactGraph, pair: &Pair, motions: [&Motion; 2], left: f64) {
        let mut rims = 0.0;
        let mut spin_change = 0.0;
        let mut span = 0.0;
        for (end, body) in graph.ends(pair).into_iter().enumerate() {
            let arm = match &pair.link {
                _ if pair.bodies[end] == GROUND => 0.0,
                Some(link) => link.ends[end].at.length(),
                None if body.outline.is_round() => 0.0,
                None => body.outline.reach(),
            };
            span += arm.max(body.outline.radius);
            if arm > 0.0 {
                let spin = (motions[end].spin.abs() + body.path.turning.abs() * left).to_radians();
                let (_, least_turn) = body.outline.shape.corners(pair.convexes[end].into());
                self.most_turn = self.most_turn.min(MOST_TURN_SHARE * least_turn.max(FLAT));
                self.spin += spin;
                rims += spin * arm;
                spin_change += body.path.turning.abs().to_radians() + body.path.drag * spin;
            }
        }
        span += self.rate * left;
        self.pressing += (self.spin * self.spin + spin_change) * span + 2.0 * self.spin * self.rate;
        self.rate += rims;
    }

    fn add_obstacle(
        &mut self,
        graph: &ContactGraph,
        pair: &Pair,
        motion: &Motion,
        time: f64,
        left: f64,
    ) {
        let Some(ContactTarget::Obstacle(index)) = graph.target(pair) else {
            return;
        };
        let obstacle = graph.scenery.obstacle(index);
        let sweeps = match pair.kind {
            PairKind::Piece(piece) => obstacle.sweeps(graph.scenery.arena().pieces[piece].1),
            _ => !obstacle.is_static(),
        };
        if !sweeps {
            return;
        }
        let bounds = obstacle.motion_bounds(time);
        let speed = self.rate + bounds.speed + bounds.swell;
        let arm = (motion.position + pair.shift(&graph.scenery) - obstacle.position_at(time))
            .length()
            + graph.outlines(pair)[0].reach()
            + speed * left;
        let surface_speed = bounds.speed + bounds.swell + bounds.spin * arm;
        self.pressing +=
            apparent_acceleration(&bounds, arm, speed) + 2.0 * self.spin * surface_speed;
        self.rate += surface_speed;
        self.spin += bounds.spin;
    }

    /// How long a point's gap is sure to stay open. `rate` is how fast it opens now.
    #[inline(always)]
    fn safe_time(&self, point: &ContactPoint, rate: f64, left: f64) -> f64 {
        if !point.is_solid {
            return point.gap.max(self.least_advance) / self.rate;
        }
        let mut pressing = self.pressing - self.acceleration.dot(point.normal)
            + self.rate * self.rate * point.curvature;
        let mut longest = f64::INFINITY;
        if self.spin > 0.0 {
            pressing += self.acceleration.length() * (self.spin * left).min(MOST_TURN);
            longest = self.most_turn / self.spin;
        }
        let gap = if point.gap > CLOSED {
            point.gap + OVERSHOOT
        } else {
            GRAZE
        };
        time_to_close(gap, rate, pressing)
            .min(longest)
            .max(gap / self.rate)
    }
}

/// Points that rest are left out. `None` if no other touches before `horizon`.
pub fn time_of_impact(
    graph: &mut ContactGraph,
    index: usize,
    horizon: f64,
) -> Option<(f64, EventKind)> {
    let pair = &graph.pairs[index];
    let [first, second] = graph.ends(pair);
    let mut time = graph.now;
    let outlines = graph.outlines(pair);
    let mut clearance = pair.clearance;
    // Only in a crowd may a point that newly appears beside those that rest be found a little late.
    let left_out = if first.is_in_crowd() && second.is_in_crowd() {
        pair.resting
    } else {
        0
    };
    let mut steps = 0;
    let found = loop {
        steps += 1;
        if time > horizon || steps > MAX_STEPS {
            break (time <= horizon).then_some((time, EventKind::Recheck));
        }
        let motions = [&first.path.apparent(time), &second.path.apparent(time)];
        let left = horizon - time;
        let bounds = RelativeBounds::new(graph, pair, motions, time, left);
        if steps == 1 && pair.least_gap(left_out, outlines, motions) > bounds.rate * left {
            break None;
        }
        let mut least_gap = f64::INFINITY;
        let mut safe = if pair.resting == 0 {
            f64::INFINITY
        } else {
            bounds.most_turn / bounds.spin
        };
        let mut has_closed = false;
        pair.points(outlines, motions, &graph.scenery, time, |number, point| {
            if pair.resting & 1 << number == 0 {
                least_gap = least_gap.min(point.gap);
                let rate = opening_speed(&point, motions);
                has_closed |= point.is_solid && point.gap <= CLOSED && rate < 0.0;
                safe = safe.min(bounds.safe_time(&point, rate, left));
            }
        });
        if steps == 1 && pair.keeps_clearance(outlines) {
            clearance = Clearance::new(least_gap, pair.resting, motions);
        }
        if has_closed {
            break Some((time, EventKind::Impact));
        }
        time = (time + safe).max(time.next_up());
    };
    graph.pairs[index].clearance = clearance;
    graph.effort += steps;
    found
}
