//! Predicts the next events of the bodies whose paths have changed.

use super::queue::{Event, EventKind, Queue};
use super::sensors::time_of_sensing;
use super::time_of_impact::time_of_impact;
use crate::collision::time_to_close;
use crate::rigid::graph::{ContactGraph, PairKind, RigidBody};

/// A body that is slower than this never leaves its range. The square of a speed that dies away would underflow.
const STILL: f64 = 1e-30;

#[derive(Clone, Default)]
pub struct Schedule {
    queue: Queue,
    predictions: u64,
}

impl Schedule {
    /// The next event before `limit` that still holds.
    pub fn next(&mut self, graph: &mut ContactGraph, limit: f64) -> Option<Event> {
        loop {
            let event = self.queue.pop_before(limit)?;
            let holds = match event.kind {
                EventKind::IslandDue => true,
                EventKind::RangeEnds => self.is_range_over(&mut graph.bodies[event.index], event),
                _ => graph.pairs[event.index].prediction == event.prediction,
            };
            if holds {
                return Some(event);
            }
        }
    }

    /// A body has one such event in the queue. Where its horizon has moved on since, so does the event.
    fn is_range_over(&mut self, body: &mut RigidBody, event: Event) -> bool {
        if !body.is_alive || body.queued_range != event.time() {
            return false;
        }
        body.queued_range = f64::INFINITY;
        self.queue_range(body, event.index, event.time());
        body.horizon <= event.time()
    }

    fn queue_range(&mut self, body: &mut RigidBody, index: usize, after: f64) {
        if after < body.horizon && body.horizon < body.queued_range {
            body.queued_range = body.horizon;
            self.queue
                .push(body.horizon, EventKind::RangeEnds, index, 0);
        }
    }

    /// `member` is any body of the island.
    pub fn add_island_due(&mut self, time: f64, member: usize) {
        self.queue.push(time, EventKind::IslandDue, member, 0);
    }

    /// Each body comes with the time at which it is sure to get a new path.
    pub fn predict_bodies(&mut self, graph: &mut ContactGraph, bodies: &[(usize, f64)]) {
        for &(index, path_end) in bodies {
            let body = &mut graph.bodies[index];
            let range_end = time_of_leaving_range(body, graph.now);
            body.horizon = range_end.min(path_end.next_up());
            if range_end <= path_end {
                self.queue_range(body, index, f64::NEG_INFINITY);
            }
        }
        let first = self.predictions + 1;
        for &(index, _) in bodies {
            for place in 0..graph.bodies[index].pairs.len() {
                let pair = graph.bodies[index].pairs[place];
                if graph.pairs[pair].prediction < first {
                    self.predict_pair(graph, pair);
                }
            }
        }
    }

    pub fn predict_pair(&mut self, graph: &mut ContactGraph, index: usize) {
        let pair = &graph.pairs[index];
        let [first, second] = graph.ends(pair);
        let horizon = first.horizon.min(second.horizon);
        let found = match pair.kind {
            PairKind::Joint(_) => None,
            PairKind::Sensor(sensor) => time_of_sensing(graph, index, sensor, horizon),
            _ if pair.resting != 0 && pair.has_one_point(graph.outlines(pair)) => None,
            _ => time_of_impact(graph, index, horizon),
        };
        self.predictions += 1;
        graph.pairs[index].prediction = self.predictions;
        if let Some((time, kind)) = found {
            self.queue.push(time, kind, index, self.predictions);
        }
    }
}

/// No later than the true time.
fn time_of_leaving_range(body: &RigidBody, now: f64) -> f64 {
    let motion = body.path.apparent(now);
    let offset = motion.position - body.range.centre;
    let pull = body.path.acceleration.length();
    // Its acceleration may take up to half of the room that is left. Drag only shortens the straight part of its way.
    let room = (body.range.margin - offset.length()).max(0.0);
    let curving = if pull > 0.0 {
        (room / pull).sqrt()
    } else {
        f64::INFINITY
    };
    let radius = body.range.margin - if pull > 0.0 { room / 2.0 } else { 0.0 };
    let speed_squared = motion.velocity.length_squared();
    let straight = if speed_squared > STILL * STILL {
        let outward = offset.dot(motion.velocity);
        let discriminant = outward * outward
            + speed_squared * (radius * radius - offset.length_squared()).max(0.0);
        (discriminant.sqrt() - outward) / speed_squared
    } else {
        f64::INFINITY
    };
    let turn_room = (body.range.turn_margin - (motion.angle - body.range.angle).abs()).max(0.0);
    let turning = if turn_room.is_finite() {
        let way = 1f64.copysign(motion.spin);
        let ahead = body.range.turn_margin - way * (motion.angle - body.range.angle);
        let push = body.path.turning.abs();
        time_to_close(ahead, -motion.spin.abs(), push).min(time_to_close(
            2.0 * body.range.turn_margin - ahead,
            0.0,
            push,
        ))
    } else {
        f64::INFINITY
    };
    if room == 0.0 || turn_room == 0.0 {
        return now;
    }
    (now + curving.min(straight).min(turning))
        .max(now.next_up())
        .min(body.range.expires)
        .max(now)
}
