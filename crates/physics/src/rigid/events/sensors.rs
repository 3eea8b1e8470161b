//! Meetings that deflect nothing: exits, and hits on what bodies pass through.

use carom_base::geom::{Gap, Piece, TOUCHING, Vec2};
use carom_model::{Motion, Obstacle, Touch};

use super::queue::EventKind;
use super::time_of_impact::{MAX_STEPS, RelativeBounds};
use crate::collision::{with_piece, with_wall};
use crate::rigid::graph::{ContactGraph, Pair, Sensor, opening_speed};
use crate::solver::{Contact, ContactKind};
use carom_base::geom::convex::{ContactPoint, with_hull};

/// The search moves on by at least this, px. It can miss only a graze that is less deep.
const LEAST_ADVANCE: f64 = 0.05;

/// The point of a sensor whose gap falls through zero when what it looks for happens.
fn measure(
    graph: &ContactGraph,
    pair: &Pair,
    sensor: Sensor,
    motions: [&Motion; 2],
    time: f64,
) -> ContactPoint {
    let shift = pair.shift(&graph.scenery);
    let mut point = measure_in_place(
        graph,
        pair,
        sensor,
        [&motions[0].shifted(shift), motions[1]],
        time,
    );
    point.positions[0] -= shift;
    point
}

/// For bodies with no seam between them.
fn measure_in_place(
    graph: &ContactGraph,
    pair: &Pair,
    sensor: Sensor,
    motions: [&Motion; 2],
    time: f64,
) -> ContactPoint {
    let outlines = graph.outlines(pair);
    let centre = outlines[0].own_motion(motions[0]).position;
    let mut nearest = ContactPoint::of_disc(
        centre,
        0.0,
        Gap {
            distance: f64::INFINITY,
            normal: Vec2::X,
        },
    );
    let mut keep_nearest = |_, point: ContactPoint| {
        if point.gap < nearest.gap {
            nearest = point;
        }
    };
    match sensor {
        Sensor::Bodies => {
            let [first, second] = [0, 1].map(|end| outlines[end].posed(motions[end]));
            if first.shape.is_compound() || second.shape.is_compound() {
                return first.nearest(&second, outlines[0].reach().min(outlines[1].reach()) / 2.0);
            }
            with_hull(&first.hull(0), &second.hull(0), &mut keep_nearest);
        }
        Sensor::Obstacle(index) => {
            let obstacle = graph.scenery.obstacle(index);
            let shape = outlines[0].posed(motions[0]);
            let reach = shape.shape.reach(shape.radius);
            for &piece in obstacle.pieces_in_use(time) {
                // From afar, the disc that holds the body stands for it.
                let bound = ContactPoint::of_disc(centre, reach, obstacle.gap(piece, centre, time));
                if bound.gap > reach / 2.0 {
                    keep_nearest(0, bound);
                    continue;
                }
                for hull in shape.hulls() {
                    with_piece(&hull, obstacle, piece, time, &mut keep_nearest);
                }
            }
        }
        Sensor::Wall(side) => {
            for hull in outlines[0].posed(motions[0]).hulls() {
                with_wall(&hull, graph.scenery.arena(), side, &mut keep_nearest);
            }
        }
        Sensor::Enclosure(index) => {
            return depth_within(graph.scenery.obstacle(index), centre, time);
        }
        Sensor::Edge(side) => {
            let mut showing = f64::NEG_INFINITY;
            for hull in outlines[0].posed(motions[0]).hulls() {
                with_wall(&hull, graph.scenery.arena(), side, &mut |_, point| {
                    showing = showing.max(point.gap + 2.0 * hull.radius)
                });
            }
            return ContactPoint {
                gap: showing,
                normal: side.inward(),
                ..nearest
            };
        }
    }
    nearest
}

/// How far `centre` is inside the centre line of a closed obstacle, or inside a solid one. The normal points inward.
fn depth_within(obstacle: &Obstacle, centre: Vec2, time: f64) -> ContactPoint {
    let pose = obstacle.pose_at(time);
    let local = pose.to_local(centre);
    let (pieces, half_width) = obstacle.pieces_at(time);
    let to_edge = |&piece: &Piece| match (piece, half_width) {
        (Piece::Arc { radius, .. }, _) => Piece::Arc {
            radius,
            tip: Vec2::X,
        }
        .gap(local),
        (solid @ Piece::Box(_), corner) => {
            let gap = solid.gap(local).less(corner);
            Gap {
                distance: gap.distance.abs(),
                normal: gap.normal * gap.distance.signum(),
            }
        }
        (line, _) => line.gap(local),
    };
    let edge = if matches!(pieces[0], Piece::Segment(..)) {
        &pieces[..obstacle.closed_pieces.min(pieces.len())]
    } else {
        &pieces[..1]
    };
    let gap = Gap::least(edge.iter().map(to_edge)).unwrap_or(Gap::to_point(local));
    let sign = if obstacle.surrounds(centre, time) {
        1.0
    } else {
        -1.0
    };
    ContactPoint {
        positions: [centre; 2],
        normal: gap.normal.rotate(pose.turn) * sign,
        gap: gap.distance * sign,
        curvature: 0.0,
        surface_velocity: obstacle.velocity_at(centre, time),
        is_solid: false,
    }
}

/// When what a sensor looks for next happens, or is over; `None` if not before `horizon`.
pub fn time_of_sensing(
    graph: &mut ContactGraph,
    index: usize,
    sensor: Sensor,
    horizon: f64,
) -> Option<(f64, EventKind)> {
    let pair = &graph.pairs[index];
    let [first, second] = graph.ends(pair);
    let motions_at = |time: f64| [first.path.apparent(time), second.path.apparent(time)];
    let gap_at = |time: f64| measure(graph, pair, sensor, motions_at(time).each_ref(), time).gap;
    let mut time = graph.now;
    let mut gap = gap_at(time);
    // What was so at birth, or what a rule has brought about, is no meeting.
    let is_new = pair.prediction == 0 && first.born.max(second.born) == time;
    let is_sensing = if gap.abs() > 2.0 * TOUCHING || is_new {
        gap <= 0.0
    } else {
        pair.is_sensing
    };
    let has_turned = |gap: f64| {
        if is_sensing {
            gap > TOUCHING
        } else {
            gap <= 0.0
        }
    };
    let mut found = has_turned(gap).then_some((time, EventKind::Sensing));
    for steps in 1..=MAX_STEPS {
        if found.is_some() || time >= horizon {
            break;
        }
        let bounds = RelativeBounds::new(
            graph,
            pair,
            motions_at(time).each_ref(),
            time,
            horizon - time,
        );
        let next = (time + gap.abs().max(LEAST_ADVANCE) / bounds.rate)
            .max(time.next_up())
            .min(horizon);
        gap = gap_at(next);
        if has_turned(gap) {
            found = Some((
                first_time(time, next, |time| has_turned(gap_at(time))),
                EventKind::Sensing,
            ));
        } else if steps == MAX_STEPS {
            found = Some((next, EventKind::Recheck));
        }
        time = next;
    }
    graph.pairs[index].is_sensing = is_sensing;
    found
}

/// By bisection. `holds` is false at `early` and true at `late`.
fn first_time(mut early: f64, mut late: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..36 {
        let middle = (early + late) / 2.0;
        if holds(middle) {
            late = middle
        } else {
            early = middle
        }
    }
    late
}

/// Carries out a sensor's event. Returns the contact to report, unless a meeting has only ended.
pub fn sense(graph: &mut ContactGraph, index: usize, sensor: Sensor) -> Option<Contact> {
    graph.pairs[index].is_sensing ^= true;
    let pair = Some(&graph.pairs[index]).filter(|pair| pair.is_sensing)?;
    let motions = graph.ends(pair).map(|body| body.path.at(graph.now));
    let point = measure(graph, pair, sensor, motions.each_ref(), graph.now);
    let (kind, normal) = match sensor {
        Sensor::Bodies | Sensor::Obstacle(_) | Sensor::Wall(_) => (ContactKind::Hit, point.normal),
        Sensor::Enclosure(_) => (ContactKind::Exit, -point.normal),
        Sensor::Edge(_) => (ContactKind::Exit, point.normal),
    };
    Some(Contact {
        time: graph.now,
        kind,
        slot: graph.ends(pair)[0].slot,
        other: graph.reported_target(pair)?,
        speed: opening_speed(&point, motions.each_ref()).abs(),
        touch: Touch {
            point: point.positions[0],
            normal,
            before: [0, 1].map(|end| graph.outlines(pair)[end].own_motion(&motions[end]).velocity),
        },
    })
}
