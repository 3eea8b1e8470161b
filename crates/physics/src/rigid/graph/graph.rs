//! The lists of bodies and pairs. Each keeps its index for as long as it lasts.

use std::sync::Arc;

use carom_model::{Body, Motion, Obstacle, SolverSetup, Surface};

use super::body::RigidBody;
use super::clearance::Clearance;
use super::pair::{Outline, Pair, PairKind, Sensor};
use crate::scenery::Scenery;
use crate::solver::{ContactTarget, Watch};

/// The index of the body that stands for walls, obstacles and fixed points. It has no list of pairs.
pub const GROUND: usize = 0;

#[derive(Clone)]
pub struct ContactGraph {
    pub setup: Arc<SolverSetup>,
    pub scenery: Scenery,
    pub watch: Watch,
    /// From 0.02 in an elastic scene to 1 in one where a bounce can lose a tenth of its energy.
    pub lossiness: f64,
    pub now: f64,
    /// The steps that have ended.
    pub step: u64,
    pub bodies: Vec<RigidBody>,
    pub pairs: Vec<Pair>,
    /// The bodies that are waiting for new paths and predictions.
    pub changed: Vec<usize>,
    /// The work of this simulated second, in looks at a contact.
    pub effort: u64,
    free_bodies: Vec<usize>,
    free_pairs: Vec<usize>,
}

impl ContactGraph {
    pub fn new(setup: &Arc<SolverSetup>, watch: Watch) -> ContactGraph {
        let mut graph = ContactGraph {
            lossiness: 0.02,
            setup: setup.clone(),
            scenery: Scenery::new(setup),
            watch,
            now: 0.0,
            step: 0,
            bodies: vec![RigidBody::ground()],
            pairs: Vec::new(),
            changed: Vec::new(),
            effort: 0,
            free_bodies: Vec::new(),
            free_pairs: Vec::new(),
        };
        let solid = setup
            .arena
            .obstacles
            .iter()
            .filter(|obstacle| !obstacle.passes)
            .map(|obstacle| obstacle.surface);
        solid
            .chain(setup.arena.walls.into_iter().flatten())
            .for_each(|surface| graph.note_losses(surface, 0.0));
        graph
    }

    pub fn note_losses(
        &mut self,
        Surface {
            restitution,
            friction,
            slip,
            ..
        }: Surface,
        drag: f64,
    ) {
        let share = (1.0 - restitution * restitution)
            + friction / 2.0
            + (1.0 - slip)
            + drag * self.setup.second;
        self.lossiness = self.lossiness.max((10.0 * share).sqrt().min(1.0));
    }

    /// Gives a body the size, mass and materials of `body`, and puts it in free flight.
    pub fn set_body(&mut self, index: usize, body: &Body, motion: Motion) {
        self.note_losses(
            Surface {
                restitution: body.restitution,
                friction: body.friction,
                static_friction: body.static_friction,
                slip: 1.0,
            },
            body.drag,
        );
        let changed = &mut self.bodies[index];
        changed.take_properties(body);
        changed.launch(motion, self.now);
        changed.quiet = (self.now, 0.0);
        for &pair in &changed.pairs {
            self.pairs[pair].clearance = Clearance::default();
        }
        self.note_change(index);
    }

    /// Gives a part that passes its owner's path.
    pub fn follow_leader(&mut self, index: usize) {
        if let Some(leader) = self.bodies[index].leader {
            self.bodies[index].path = self.bodies[leader].path;
        }
    }

    /// When the present step ends.
    pub fn step_end(&self) -> f64 {
        (self.step + 1) as f64 * self.setup.second / self.setup.steps_per_second()
    }

    pub fn is_step_starting(&self) -> bool {
        self.now == self.step as f64 * self.setup.second / self.setup.steps_per_second()
    }

    pub fn add_body(&mut self, body: RigidBody) -> usize {
        store(&mut self.bodies, &mut self.free_bodies, body)
    }

    /// Lets another body have the index of one that is removed.
    pub fn forget_body(&mut self, body: usize) {
        self.free_bodies.push(body);
    }

    pub fn note_change(&mut self, body: usize) {
        if self.bodies[body].is_alive && !std::mem::replace(&mut self.bodies[body].is_changed, true)
        {
            self.changed.push(body);
        }
    }

    pub fn add_pair(&mut self, pair: Pair) -> usize {
        let bodies = pair.bodies;
        let index = store(&mut self.pairs, &mut self.free_pairs, pair);
        for body in bodies.into_iter().filter(|&body| body != GROUND) {
            self.bodies[body].pairs.push(index);
        }
        index
    }

    /// The bodies' other pairs keep their order, which must not depend on sensors.
    pub fn remove_pair(&mut self, index: usize) {
        for body in self.pairs[index].bodies {
            let pairs = &mut self.bodies[body].pairs;
            if let Some(place) = pairs.iter().rposition(|&other| other == index) {
                pairs.remove(place);
            }
        }
        self.pairs[index].prediction = 0;
        self.free_pairs.push(index);
    }

    pub fn pair_count(&self) -> usize {
        self.pairs.len() - self.free_pairs.len()
    }

    pub fn living(&self) -> impl Iterator<Item = usize> {
        (0..self.bodies.len()).filter(|&body| self.bodies[body].is_alive)
    }

    #[inline]
    pub fn ends(&self, pair: &Pair) -> [&RigidBody; 2] {
        [&self.bodies[pair.bodies[0]], &self.bodies[pair.bodies[1]]]
    }

    #[inline]
    pub fn outlines(&self, pair: &Pair) -> [&Outline; 2] {
        [
            &self.bodies[pair.bodies[0]].outline,
            &self.bodies[pair.bodies[1]].outline,
        ]
    }

    /// The obstacle of a solid pair.
    pub fn obstacle(&self, pair: &Pair) -> Option<&Obstacle> {
        let PairKind::Piece(piece) = pair.kind else {
            return None;
        };
        Some(self.scenery.obstacle(self.scenery.owner(piece)))
    }

    /// The smaller restitution and the larger friction count.
    pub fn surface(&self, pair: &Pair) -> Surface {
        let [first, second] = self.ends(pair);
        let own = Surface {
            restitution: second.restitution,
            friction: second.friction,
            static_friction: second.static_friction,
            slip: 1.0,
        };
        let other = match pair.kind {
            PairKind::Wall(side) => self.scenery.arena().walls[side as usize].unwrap_or(own),
            _ => self.obstacle(pair).map_or(own, |obstacle| obstacle.surface),
        };
        let larger = |one: f64, other: f64| {
            if pair.kind.is_link() {
                0.0
            } else {
                one.max(other)
            }
        };
        Surface {
            restitution: first.restitution.min(other.restitution),
            friction: larger(first.friction, other.friction),
            static_friction: larger(first.static_friction, other.static_friction),
            slip: other.slip,
        }
    }

    /// What the first body of a pair meets. A body is named by its index; `None` for a link.
    pub fn target(&self, pair: &Pair) -> Option<ContactTarget> {
        match pair.kind {
            PairKind::Bodies | PairKind::Sensor(Sensor::Bodies) => {
                Some(ContactTarget::Body(pair.bodies[1]))
            }
            PairKind::Wall(side) | PairKind::Sensor(Sensor::Edge(side) | Sensor::Wall(side)) => {
                Some(ContactTarget::Wall(side))
            }
            PairKind::Piece(piece) => Some(ContactTarget::Obstacle(self.scenery.owner(piece))),
            PairKind::Sensor(Sensor::Obstacle(index) | Sensor::Enclosure(index)) => {
                Some(ContactTarget::Obstacle(index))
            }
            PairKind::Rope(_) | PairKind::Joint(_) => None,
        }
    }

    /// As [`ContactGraph::target`], but a body is named by its slot, as the world knows it.
    pub fn reported_target(&self, pair: &Pair) -> Option<ContactTarget> {
        Some(match self.target(pair)? {
            ContactTarget::Body(body) => ContactTarget::Body(self.bodies[body].slot),
            other => other,
        })
    }

    /// Counts a normal impulse toward what the wall or the obstacle of a pair has taken.
    pub fn add_impulse(&mut self, pair: usize, size: f64) {
        match self
            .target(&self.pairs[pair])
            .filter(|_| self.watch.impulses)
        {
            Some(ContactTarget::Wall(side)) => self.scenery.add_wall_impulse(side, size),
            Some(ContactTarget::Obstacle(index)) => self.scenery.add_obstacle_impulse(index, size),
            _ => {}
        }
    }
}

fn store<T>(items: &mut Vec<T>, free: &mut Vec<usize>, item: T) -> usize {
    if let Some(index) = free.pop() {
        items[index] = item;
        index
    } else {
        items.push(item);
        items.len() - 1
    }
}
