//! Keeps a pair for everything that a body can meet within its range.

use std::collections::BTreeSet;

use carom_base::geom::{DiscIndex, Laps, Piece, Rect, Vec2};
use carom_model::{LinkKind, Side};

use super::body::{Range, RigidBody};
use super::graph::{ContactGraph, GROUND};
use super::pair::{Pair, PairKind, Sensor};
use crate::solver::{ContactTarget, MAX_OVERLAPS};

/// A range reaches as far as its body goes in this time, if there is room, seconds.
const LOOK_AHEAD: f64 = 0.05;
/// However little room there is, it lasts for this long, seconds.
const SHORTEST: f64 = 1e-4;
/// It lasts for at most the first of these, and near an obstacle that moves for the second, seconds.
const LONGEST: f64 = 0.25;
const LONGEST_NEAR_MOVING: f64 = 0.03;
/// The range of a compound is no wider than this share of its reach, or each of its pieces would pair with all of another's.
const COMPOUND_MARGIN: f64 = 0.08;
/// With [`MAX_OVERLAPS`], the budget of pairs.
const PAIRS_PER_BODY: usize = 100;

#[derive(Clone)]
pub struct Neighbours {
    /// The ranges of bodies, with their reach. It also has old ranges, until it is built again.
    index: DiscIndex,
    entries: usize,
    capacity: usize,
    /// What passes through each other until it is apart. Of two bodies, the older is first.
    pub passing: BTreeSet<(usize, ContactTarget)>,
    /// The body at which the budget of pairs was spent.
    pub overcrowded: Option<usize>,
    /// The bodies that are alive.
    pub count: usize,
    /// Kept for its memory.
    wanted: Vec<Wanted>,
}

/// A pair that a body should have.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Wanted {
    other: usize,
    kind: PairKind,
    convexes: [u16; 2],
    laps: Laps,
    is_there: bool,
}

impl Wanted {
    fn new(other: usize, kind: PairKind, convexes: [usize; 2], laps: Laps) -> Wanted {
        Wanted {
            other,
            kind,
            convexes: convexes.map(|number| number as u16),
            laps,
            is_there: false,
        }
    }
}

impl Neighbours {
    pub fn new() -> Neighbours {
        Neighbours {
            index: DiscIndex::new(1),
            entries: 0,
            capacity: 0,
            passing: BTreeSet::new(),
            overcrowded: None,
            count: 0,
            wanted: Vec::new(),
        }
    }

    /// Visits each living body whose range meets a disc, once or more.
    pub fn search(
        &self,
        graph: &ContactGraph,
        centre: Vec2,
        radius: f64,
        mut visit: impl FnMut(usize),
    ) {
        let wrap = graph.setup.arena.wrap;
        for laps in wrap.laps_onto_canvas(Rect::around(
            centre,
            radius.min(wrap.shortest_period() * 4.0),
        )) {
            self.index
                .search(centre + wrap.shift(laps), radius, |index| {
                    let body = &graph.bodies[index];
                    let reach = radius + body.range.margin + body.outline.reach();
                    if body.is_alive
                        && wrap.shortest(body.range.centre - centre).length_squared()
                            <= reach * reach
                    {
                        visit(index);
                    }
                });
        }
    }

    /// Whether a body has slowed down so much that its range holds needless pairs.
    pub fn is_loose(&self, graph: &ContactGraph, body: usize) -> bool {
        let body = &graph.bodies[body];
        let motion = body.path.at(graph.now);
        body.range.margin > 3.0 * self.margin(graph, body, motion.velocity.length())
            || body.range.turn_margin > 3.0 * self.turn_margin(graph, body, motion.spin)
    }

    /// Degrees, as `spin` is.
    fn turn_margin(&self, graph: &ContactGraph, body: &RigidBody, spin: f64) -> f64 {
        if body.outline.shape.piece_count() == 1 {
            return f64::INFINITY;
        }
        let reach = body.outline.reach();
        (self.margin(graph, body, spin.to_radians().abs() * reach) / reach).to_degrees()
    }

    fn margin(&self, graph: &ContactGraph, body: &RigidBody, speed: f64) -> f64 {
        let setup = &graph.setup;
        let spacing =
            (setup.size.x * setup.size.y / self.count.max(setup.body_count).max(1) as f64).sqrt();
        let mut room = (spacing / 2.0).max(body.outline.inner_radius());
        if body.outline.shape.piece_count() > 1 {
            room = room.min(COMPOUND_MARGIN * body.outline.reach());
        }
        let room = room.max(speed * SHORTEST * setup.second);
        (speed * LOOK_AHEAD * setup.second)
            .min(room)
            .min(setup.arena.wrap.shortest_period() / 4.0)
            .max(0.1 + body.outline.inner_radius() / 8.0)
    }

    /// Gives a body a new range about where it is, and the pairs that go with that.
    pub fn renew(&mut self, graph: &mut ContactGraph, index: usize) {
        graph.follow_leader(index);
        let body = &graph.bodies[index];
        let motion = body.path.apparent(graph.now);
        let margin = self.margin(graph, body, motion.velocity.length());
        let turn_margin = self.turn_margin(graph, body, motion.spin);
        let ahead = (motion.velocity * (LOOK_AHEAD * graph.setup.second)).capped(0.7 * margin);
        let mut range = Range {
            centre: motion.position + ahead,
            margin,
            angle: motion.angle
                + (motion.spin * LOOK_AHEAD * graph.setup.second)
                    .clamp(-0.7 * turn_margin, 0.7 * turn_margin),
            turn_margin,
            expires: graph.now + LONGEST * graph.setup.second,
        };
        self.wanted.clear();
        if self.overcrowded.is_none() {
            self.want_bodies(graph, index, range);
            self.want_scenery(graph, index, &mut range);
        }
        graph.bodies[index].range = range;
        self.add_to_index(graph, index);
        self.match_pairs(graph, index);
        if graph.pair_count() > MAX_OVERLAPS + PAIRS_PER_BODY * self.count {
            self.overcrowded.get_or_insert(index);
        }
    }

    fn add_to_index(&mut self, graph: &ContactGraph, index: usize) {
        let insert = |discs: &mut DiscIndex, index: usize| {
            let body = &graph.bodies[index];
            if !body.passes || graph.watch.passing_pairs {
                let (centre, reach) = (body.range.centre, body.range.margin + body.outline.reach());
                let wrap = graph.setup.arena.wrap;
                for laps in wrap.laps_onto_canvas(Rect::around(centre, reach)) {
                    discs.insert(index, centre + wrap.shift(laps), reach);
                }
            }
        };
        self.entries += 1;
        if self.entries <= self.capacity {
            return insert(&mut self.index, index);
        }
        self.entries = self.count;
        self.capacity = self.count + self.count / 2 + 8;
        self.index = DiscIndex::new(self.capacity);
        graph
            .living()
            .for_each(|index| insert(&mut self.index, index));
    }

    fn want_bodies(&mut self, graph: &ContactGraph, index: usize, range: Range) {
        let body = &graph.bodies[index];
        if body.passes && !graph.watch.passing_pairs {
            return;
        }
        let mut wanted = std::mem::take(&mut self.wanted);
        self.search(
            graph,
            range.centre,
            range.margin + body.outline.reach(),
            |other_index| {
                let other = &graph.bodies[other_index];
                if other.family == body.family || graph.setup.ignores.has(body.table, other.table) {
                    return;
                }
                let [older, younger] = if body.id < other.id {
                    [index, other_index]
                } else {
                    [other_index, index]
                };
                let key = (older, ContactTarget::Body(younger));
                let can_move = !body.is_fixed() || !other.is_fixed();
                let is_welded = body.weldment.is_some() && body.weldment == other.weldment;
                let mut ends = [(body, range), (other, other.range)];
                if older != index {
                    ends.reverse();
                }
                let [from, to] = ends.map(|(body, range)| {
                    Rect::around(range.centre, range.margin + body.outline.reach())
                });
                let wrap = graph.setup.arena.wrap;
                for laps in wrap.laps_into(from, to) {
                    if body.passes || other.passes {
                        wanted.push(Wanted::new(
                            other_index,
                            PairKind::Sensor(Sensor::Bodies),
                            [0; 2],
                            laps,
                        ));
                    } else if can_move && !is_welded && !self.passing.contains(&key) {
                        let mut ends = ends;
                        ends[0].1.centre += wrap.shift(laps);
                        close_convexes(ends, |convexes| {
                            wanted.push(Wanted::new(other_index, PairKind::Bodies, convexes, laps))
                        });
                    }
                }
            },
        );
        if graph.setup.has_joints {
            for pair in body
                .pairs
                .iter()
                .map(|&pair| &graph.pairs[pair])
                .filter(|pair| keeps_apart(graph, pair))
            {
                wanted.retain(|one| (one.other, one.kind) != (pair.other(index), PairKind::Bodies));
            }
        }
        self.wanted = wanted;
    }

    /// An obstacle that moves also makes the range expire sooner.
    fn want_scenery(&mut self, graph: &ContactGraph, index: usize, range: &mut Range) {
        let body = &graph.bodies[index];
        let (arena, now, second) = (graph.scenery.arena(), graph.now, graph.setup.second);
        let reach = range.margin + body.outline.reach();
        let mut want = |kind: PairKind, convex: usize, laps: Laps| {
            self.wanted
                .push(Wanted::new(GROUND, kind, [convex, 0], laps))
        };
        let (swept, slack) = range.sweep(&body.outline);
        for side in Side::ALL {
            let depth = arena.depth(side, range.centre);
            match arena.walls[side as usize] {
                Some(_) if depth <= reach && !body.is_fixed() => {
                    for (convex, hull) in swept.hulls().enumerate() {
                        if swept.shape.piece_count() == 1
                            || hull
                                .tips()
                                .any(|(_, tip)| arena.depth(side, tip) - hull.radius <= slack)
                        {
                            want(PairKind::Wall(side), convex, [0; 2]);
                        }
                    }
                }
                Some(_) if depth <= reach && body.leader.is_some() && graph.watch.hits => {
                    want(PairKind::Sensor(Sensor::Wall(side)), 0, [0; 2])
                }
                None if depth.abs() <= reach && arena.is_open(side) => {
                    want(PairKind::Sensor(Sensor::Edge(side)), 0, [0; 2])
                }
                _ => {}
            }
        }
        arena.pieces_laps_away(Rect::around(range.centre, reach), |piece_index, laps| {
            let (owner, piece) = arena.pieces[piece_index];
            if !graph.scenery.can_touch(owner, body.table) {
                return;
            }
            let obstacle = &arena.obstacles[owner];
            let mut pose = obstacle.pose_at(now);
            pose.position -= arena.wrap.shift(laps);
            let mut travel = 0.0;
            if obstacle.sweeps(piece) {
                let bounds = obstacle.motion_bounds(now);
                let duration = bounds.lasts.min(LONGEST_NEAR_MOVING * second);
                range.expires = range.expires.min(now + duration + 1e-10 * second);
                let arm = (range.centre - pose.position).length() + reach + bounds.speed * duration;
                let turning = if matches!(piece, Piece::Arc { .. }) {
                    0.0
                } else {
                    bounds.spin * arm
                };
                travel = (bounds.speed + bounds.swell + turning) * duration;
            }
            // The exit from a ring is over its whole circle.
            let (whole, half_width) = match obstacle.piece_at(piece, now) {
                (Piece::Arc { radius, .. }, half_width) => (
                    Piece::Arc {
                        radius,
                        tip: Vec2::X,
                    },
                    half_width,
                ),
                other => other,
            };
            if whole.gap(pose.to_local(range.centre)).distance - half_width > reach + travel {
                return;
            }
            if graph.watch.enclosures && obstacle.shape.encloses() {
                want(PairKind::Sensor(Sensor::Enclosure(owner)), 0, laps);
            }
            if (obstacle.passes || body.leader.is_some()) && graph.watch.hits {
                want(PairKind::Sensor(Sensor::Obstacle(owner)), 0, laps);
            } else if !obstacle.passes
                && !body.is_fixed()
                && !self
                    .passing
                    .contains(&(index, ContactTarget::Obstacle(owner)))
            {
                for (convex, hull) in swept.hulls().enumerate() {
                    let gap = || {
                        whole.gap(pose.to_local(hull.centre)).distance
                            - half_width
                            - hull.reach(hull.centre)
                    };
                    if swept.shape.piece_count() == 1 || gap() <= slack + travel {
                        want(PairKind::Piece(piece_index), convex, laps);
                    }
                }
            }
        });
    }

    /// Removes the pairs that are not wanted, and adds those that are missing.
    fn match_pairs(&mut self, graph: &mut ContactGraph, index: usize) {
        self.wanted.sort_unstable();
        self.wanted.dedup();
        graph.effort += 4 + self.wanted.len() as u64;
        for place in (0..graph.bodies[index].pairs.len()).rev() {
            let pair_index = graph.bodies[index].pairs[place];
            let pair = &graph.pairs[pair_index];
            match self.wanted.binary_search_by_key(
                &(pair.other(index), pair.kind, pair.convexes, pair.laps),
                |wanted| (wanted.other, wanted.kind, wanted.convexes, wanted.laps),
            ) {
                Ok(found) => self.wanted[found].is_there = true,
                Err(_) if pair.kind.is_link() => {}
                Err(_) => graph.remove_pair(pair_index),
            }
        }
        for &Wanted {
            other,
            kind,
            convexes,
            laps,
            ..
        } in self.wanted.iter().filter(|wanted| !wanted.is_there)
        {
            let is_older = graph.bodies[index].id < graph.bodies[other].id;
            let bodies = if is_older {
                [index, other]
            } else {
                [other, index]
            };
            graph.add_pair(Pair {
                convexes,
                laps,
                ..Pair::new(bodies, kind)
            });
        }
    }
}

/// Visits the numbers of the convex pieces of two bodies that can meet within their ranges.
fn close_convexes(ends: [(&RigidBody, Range); 2], mut visit: impl FnMut([usize; 2])) {
    if !ends
        .iter()
        .any(|(body, _)| body.outline.shape.piece_count() > 1)
    {
        return visit([0; 2]);
    }
    let [(first, first_slack), (second, second_slack)] =
        ends.map(|(body, range)| range.sweep(&body.outline));
    first.close_pieces(&second, first_slack + second_slack, |convexes, _| {
        visit(convexes)
    });
}

/// The two bodies of a hinge, a weld or a slider do not collide, and two balls with a rod between their centres cannot.
fn keeps_apart(graph: &ContactGraph, pair: &Pair) -> bool {
    pair.link.as_ref().is_some_and(|link| {
        let is_central = |end: usize| {
            link.ends[end].at == Vec2::ZERO && graph.outlines(pair)[end].shape.is_round()
        };
        link.kind.is_bearing() || (link.kind == LinkKind::Rod && is_central(0) && is_central(1))
    })
}
