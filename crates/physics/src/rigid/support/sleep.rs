//! An island that has all but stopped is stopped altogether, and costs nothing until something touches it.

use crate::links::Link;
use crate::rigid::graph::ContactGraph;

/// Seconds for which its bodies must have been slow.
const QUIET_TIME: f64 = 0.5;
/// A body is slow under the speed that its acceleration gives it in this time, and under this many inner radii a second.
const FALL_TIME: f64 = 0.002;
const RADII_PER_SECOND: f64 = 0.2;

/// Until when an island may sleep; `None` if it must go on moving.
pub fn may_sleep_until(graph: &mut ContactGraph, members: &[usize]) -> Option<f64> {
    let (now, second, lossiness) = (graph.now, graph.setup.second, graph.lossiness);
    let mut quiet_since: f64 = 0.0;
    let mut gain = 0.0;
    for &index in members {
        let body = &mut graph.bodies[index];
        let speed = body
            .path
            .start
            .velocity
            .length()
            .max(body.path.start.spin.to_radians().abs() * body.outline.reach());
        let limit = (body.acceleration.length() * FALL_TIME * second)
            .min(body.outline.inner_radius() * RADII_PER_SECOND / second);
        if speed > lossiness * limit + 1e-9 / second || body.is_driven {
            body.quiet = (now, speed);
        }
        quiet_since = quiet_since.max(body.quiet.0);
        gain += (speed * speed - body.quiet.1 * body.quiet.1 - 1e-12 / (second * second))
            / body.inverse_mass;
    }
    if now - quiet_since < QUIET_TIME * second {
        return None;
    }
    // What a weak pull has only begun to move is not at rest.
    if gain > 0.0 {
        for &index in members {
            let body = &mut graph.bodies[index];
            body.quiet = (
                now,
                body.path
                    .start
                    .velocity
                    .length()
                    .max(body.path.start.spin.to_radians().abs() * body.outline.reach()),
            );
        }
        return None;
    }
    let mut until = f64::INFINITY;
    for &index in members {
        for pair in graph.bodies[index]
            .pairs
            .iter()
            .map(|&pair| &graph.pairs[pair])
            .filter(|pair| pair.is_holding())
        {
            let other = &graph.bodies[pair.other(index)];
            if other.island.is_some() || (other.is_fixed() && other.path.start.spin != 0.0) {
                return None;
            }
            let is_driven = |link: &Link| link.anchor().is_some() || link.drive_speed() != 0.0;
            if pair.link.as_deref().is_some_and(is_driven)
                || graph
                    .obstacle(pair)
                    .is_some_and(|obstacle| obstacle.belt != 0.0)
            {
                return None;
            }
            if let Some(bounds) = graph
                .obstacle(pair)
                .map(|obstacle| obstacle.motion_bounds(now))
            {
                if bounds.speed + bounds.spin + bounds.swell > 0.0 {
                    return None;
                }
                until = until.min(now + bounds.lasts + 1e-10 * second);
            }
        }
    }
    Some(until)
}
