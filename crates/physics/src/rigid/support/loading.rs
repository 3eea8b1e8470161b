//! Copies an island from the graph into the flat lists that the integrator works on, and its forces back.

use super::contact::{Material, RestingPoint};
use super::joints::Joints;
use crate::impact::Mover;
use crate::rigid::graph::{ContactGraph, Movers, Outline, PairKind};
use carom_base::geom::Vec2;
use carom_model::{Motion, Obstacle, ROLLING_RESISTANCE, Surface};

/// In inner radii of the smaller body.
const DEEPEST_PUSH: f64 = 0.5;
/// In a large island, a manifold stands until its bodies have moved this far on each other, px. Until then a gap follows
/// from its opening speed, and is out by about the square of this over a body's radius.
const MOST_TRAVEL: f64 = 0.2;

/// What a mover has besides its velocity and its mass.
#[derive(Clone)]
pub struct Placement {
    pub position: Vec2,
    /// Degrees.
    pub angle: f64,
    pub outline: Outline,
    pub acceleration: Vec2,
    /// Radians.
    pub turning: f64,
    pub drag: f64,
}

impl Placement {
    /// Where a mover is after it has gone on for `time`.
    #[inline]
    pub fn motion_after(&self, mover: &Mover, time: f64) -> Motion {
        let spin = mover.spin.to_degrees();
        Motion {
            position: self.position + mover.velocity * time,
            velocity: mover.velocity,
            angle: self.angle + spin * time,
            spin,
        }
    }
}

#[derive(Clone, Copy)]
pub struct RestingPair {
    pub index: usize,
    pub movers: [usize; 2],
    /// Its points are this many from `first`.
    pub first: usize,
    pub count: usize,
    /// With no seam between them.
    pub are_balls: bool,
    /// How fast the surface of its obstacle turns, radians.
    pub obstacle_spin: f64,
    /// The sum of its normal impulses so far.
    pub impulse: f64,
    /// How much further its bodies may move on each other before its manifold is found again, px.
    pub travel_left: f64,
    /// How far its manifold holds. 0 if it is to be found in every substep.
    pub most_travel: f64,
    pub reaches: [f64; 2],
}

#[derive(Clone)]
pub struct HeldAssembly {
    pub index: usize,
    pub places: Vec<usize>,
    pub compliance: f64,
    /// By row: the force, the impulse in this substep, and the sum of the impulses so far.
    pub forces: Vec<f64>,
    pub impulses: Vec<f64>,
    pub sums: Vec<f64>,
    pub bounded: Vec<HeldBound>,
}

/// The same for a constraint whose force has bounds.
#[derive(Clone, Copy, Default)]
pub struct HeldBound {
    pub force: f64,
    pub impulse: f64,
    pub sum: f64,
}

/// Its lists are kept only for their memory.
#[derive(Clone, Default)]
pub struct Integrator {
    /// The island's members come first. What else they touch keeps to its own path.
    pub movers: Movers,
    pub placements: Vec<Placement>,
    pub pairs: Vec<RestingPair>,
    pub points: Vec<RestingPoint>,
    pub assemblies: Vec<HeldAssembly>,
    /// How fast the fastest contact turns, radians, and how fast the fastest closes.
    pub turning: f64,
    pub closing: f64,
    pub has_static_friction: bool,
    pub is_large: bool,
}

impl Integrator {
    /// The motion that the member in `place` has reached.
    pub fn motion(&self, place: usize) -> Motion {
        self.placements[place].motion_after(&self.movers.list[place], 0.0)
    }

    /// Each resting pair with its least gap.
    pub fn gaps(&self) -> impl Iterator<Item = (usize, f64)> {
        self.pairs.iter().map(|pair| {
            let held = self.points[pair.first..][..pair.count]
                .iter()
                .filter(|point| point.is_held);
            (
                pair.index,
                held.map(|point| point.gap).fold(f64::INFINITY, f64::min),
            )
        })
    }

    pub fn load(
        &mut self,
        graph: &ContactGraph,
        joints: &mut Joints,
        members: &[usize],
        time: f64,
    ) {
        self.movers.clear();
        self.placements.clear();
        self.pairs.clear();
        self.points.clear();
        self.assemblies.clear();
        self.has_static_friction = false;
        for &index in members {
            let body = &graph.bodies[index];
            let motion = body.path.at(time);
            self.movers.add(index, body.mover(&motion));
            let (acceleration, turning) = (body.acceleration, body.turning.to_radians());
            self.placements.push(Placement {
                position: motion.position,
                angle: motion.angle,
                outline: body.outline.clone(),
                acceleration,
                turning,
                drag: body.drag,
            });
        }
        // The last contact of a sweep is met best. So what cannot be pushed comes last, and nothing is pressed through it.
        let mut by_turn = [Vec::new(), Vec::new(), Vec::new()];
        let mut assemblies = Vec::new();
        for (place, &body) in members.iter().enumerate() {
            for &index in &graph.bodies[body].pairs {
                let pair = &graph.pairs[index];
                if !pair.is_holding() {
                    continue;
                }
                let other = self.place_of(graph, pair.other(body), time);
                if other < place {
                    continue;
                } else if matches!(pair.kind, PairKind::Joint(_)) {
                    assemblies.extend(joints.assembly_of_pair(index));
                } else if !graph.bodies[pair.other(body)].is_fixed() {
                    by_turn[0].push(index);
                } else {
                    by_turn[if graph
                        .obstacle(pair)
                        .is_some_and(|obstacle| !obstacle.is_static())
                    {
                        1
                    } else {
                        2
                    }]
                    .push(index);
                }
            }
        }
        for pairs in by_turn {
            // Neighbours share bodies, and would wait for each other's results. Far ones can be worked on together.
            let stride = pairs.len().div_ceil(4);
            let interleaved = (0..stride).flat_map(|first| pairs[first..].iter().step_by(stride));
            interleaved.for_each(|&index| self.load_pair(graph, index, time));
        }
        assemblies.sort_unstable();
        assemblies.dedup();
        for index in assemblies {
            let assembly = &mut joints.assemblies[index];
            let places = assembly
                .bodies
                .iter()
                .map(|&body| self.place_of(graph, body, time))
                .collect();
            let forces: Vec<f64> = assembly
                .lengths
                .iter()
                .map(|length| graph.pairs[length.pair].forces[0][length.part])
                .collect();
            let zeros = vec![0.0; forces.len()];
            self.assemblies.push(HeldAssembly {
                index,
                places,
                compliance: assembly.weigh(graph),
                forces,
                impulses: zeros.clone(),
                sums: zeros,
                bounded: assembly
                    .bounded
                    .iter()
                    .map(|length| HeldBound {
                        force: graph.pairs[length.pair].forces[1][length.part],
                        ..HeldBound::default()
                    })
                    .collect(),
            });
            assembly.aim(|body| self.motion_of(body, 0.0));
        }
    }

    /// A body that is no member is added as one that cannot be pushed.
    fn place_of(&mut self, graph: &ContactGraph, index: usize, time: f64) -> usize {
        self.movers.place(index).unwrap_or_else(|| {
            let body = &graph.bodies[index];
            let motion = body.path.apparent(time);
            let (acceleration, turning) = (body.path.acceleration, body.path.turning.to_radians());
            self.placements.push(Placement {
                position: motion.position,
                angle: motion.angle,
                outline: body.outline.clone(),
                acceleration,
                turning,
                drag: body.path.drag,
            });
            self.movers.add(
                index,
                Mover {
                    inverse_mass: 0.0,
                    inverse_inertia: 0.0,
                    ..body.mover(&motion)
                },
            )
        })
    }

    fn load_pair(&mut self, graph: &ContactGraph, index: usize, time: f64) {
        let pair = &graph.pairs[index];
        let movers = pair.bodies.map(|body| self.place_of(graph, body, time));
        let [first, second] = graph.ends(pair);
        let outlines = graph.outlines(pair);
        let Surface {
            friction,
            static_friction,
            ..
        } = graph.surface(pair);
        self.has_static_friction |= static_friction > friction;
        let is_between_bodies = pair.kind == PairKind::Bodies;
        let are_balls =
            is_between_bodies && outlines.iter().all(|outline| outline.shape.is_round());
        let reduced_radius =
            outlines[0].radius * outlines[1].radius / (outlines[0].radius + outlines[1].radius);
        let material = Material {
            friction,
            frictions: [friction, static_friction.max(friction)],
            static_limit: pair.sliding.limit() / graph.setup.second,
            rolling: if are_balls {
                ROLLING_RESISTANCE * friction * reduced_radius
            } else {
                0.0
            },
            give: first.inverse_mass + second.inverse_mass,
            is_firm: first.is_fixed() || second.is_fixed(),
            deepest_push: DEEPEST_PUSH
                * outlines[0]
                    .inner_radius()
                    .min(outlines[usize::from(is_between_bodies)].inner_radius()),
        };
        let count = pair.point_count(outlines, &graph.scenery);
        let obstacle = graph.obstacle(pair);
        let obstacle_spin =
            obstacle.map_or(0.0, |obstacle| obstacle.spin_at(time).to_radians().abs());
        self.pairs.push(RestingPair {
            index,
            movers,
            first: self.points.len(),
            count,
            are_balls: are_balls && pair.laps == [0; 2],
            obstacle_spin,
            impulse: 0.0,
            travel_left: 0.0,
            most_travel: if self.is_large && obstacle.is_none_or(Obstacle::is_static) {
                MOST_TRAVEL
            } else {
                0.0
            },
            reaches: outlines.map(Outline::reach),
        });
        let point = |number: usize| RestingPoint {
            is_held: pair.resting & 1 << number != 0,
            movers,
            material,
            forces: pair.forces[number],
            ..RestingPoint::default()
        };
        self.points.extend((0..count).map(point));
    }

    /// The motion of a body, by its index, after `time` at its present velocity.
    #[inline]
    pub fn motion_of(&self, body: usize, time: f64) -> Motion {
        self.movers.place(body).map_or(Motion::default(), |place| {
            self.placements[place].motion_after(&self.movers.list[place], time)
        })
    }

    pub fn store_forces(&self, graph: &mut ContactGraph, joints: &Joints, duration: f64) {
        for held in &self.pairs {
            let pair = &mut graph.pairs[held.index];
            for (number, point) in self.points[held.first..][..held.count].iter().enumerate() {
                pair.forces[number] = point.forces;
                pair.resting |= u8::from(point.is_held) << number;
            }
            if self.has_static_friction {
                let points = self.points[held.first..][..held.count].iter();
                let speeds = points
                    .filter(|point| point.is_held)
                    .map(|point| point.sliding_speed(&self.movers.list));
                pair.sliding
                    .note(speeds.fold(0.0, f64::max) * graph.setup.second);
            }
            pair.load = held.impulse / duration;
            pair.is_undisturbed = true;
        }
        for held in &self.assemblies {
            for (bound, length) in held
                .bounded
                .iter()
                .zip(&joints.assemblies[held.index].bounded)
            {
                let pair = &mut graph.pairs[length.pair];
                pair.forces[1][length.part] = bound.force;
                if length.constraint.can_break() {
                    pair.load = bound.sum / duration;
                }
            }
            for (row, length) in joints.assemblies[held.index].lengths.iter().enumerate() {
                let pair = &mut graph.pairs[length.pair];
                let mean = held.sums[row] / duration;
                pair.forces[0][length.part] = held.forces[row];
                if !length.constraint.can_break() {
                    continue;
                }
                pair.load = if length.part == 0 {
                    mean.abs()
                } else {
                    (pair.load * pair.load + mean * mean).sqrt()
                };
            }
        }
    }
}
