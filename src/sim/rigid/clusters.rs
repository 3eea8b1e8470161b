//! Groups of bodies that pushed on each other in one step, and the energy that each may have.

use super::engine::{Push, resting_speed};
use super::{Rigid, Tracked};
use crate::geom::Vec2;
use crate::scene::{Motion, Obstacle};
use crate::sim::solver::Other;

pub struct Clusters {
    /// By slot: the slot that stands for its cluster.
    leaders: Vec<usize>,
    /// By leader.
    scenery: Vec<Scenery>,
}

/// The walls and obstacles that a cluster touches.
#[derive(Clone, Copy, PartialEq)]
pub enum Scenery {
    None,
    Fixed,
    /// This turning obstacle, and nothing else.
    Turning(usize),
    /// A turning obstacle and something else.
    Mixed,
}

impl Clusters {
    pub fn new(slots: usize, pushes: &[Push], obstacles: &[Obstacle]) -> Clusters {
        let mut leaders: Vec<usize> = (0..slots).collect();
        let leader = |leaders: &mut [usize], mut slot: usize| {
            while leaders[slot] != slot {
                leaders[slot] = leaders[leaders[slot]];
                slot = leaders[slot];
            }
            slot
        };
        for push in pushes {
            if let Other::Body(other) = push.other {
                let follower = leader(&mut leaders, other);
                leaders[follower] = leader(&mut leaders, push.slot);
            }
        }
        for slot in 0..slots {
            leaders[slot] = leader(&mut leaders, slot);
        }
        let mut scenery = vec![Scenery::None; slots];
        for push in pushes {
            let touched = match push.other {
                Other::Body(_) => continue,
                Other::Obstacle(index) if obstacles[index].spin != 0.0 => Scenery::Turning(index),
                Other::Obstacle(_) | Other::Wall(_) => Scenery::Fixed,
            };
            let so_far = &mut scenery[leaders[push.slot]];
            *so_far = if [Scenery::None, touched].contains(so_far) {
                touched
            } else {
                Scenery::Mixed
            };
        }
        Clusters { leaders, scenery }
    }

    pub fn scenery(&self, slot: usize) -> Scenery {
        self.scenery[self.leaders[slot]]
    }
}

/// The sums over one cluster.
#[derive(Clone, Copy, Default)]
struct Account {
    mass: f64,
    momentum: Vec2,
    /// The kinetic energy that it has, and the most that it may have.
    found: f64,
    allowed: f64,
    has_pushed: bool,
    /// Whether anything in it is meant to lose energy.
    is_lossy: bool,
}

impl Rigid<'_> {
    /// Rapier bounces each contact of a cluster as if it were the only one, which can make energy; and it bounces a
    /// lone body as if from a little higher up, which loses some.
    ///
    /// A turning obstacle does work, so there the energy is that in its own frame (Jacobi's integral).
    pub(super) fn balance_energy(&mut self, pushes: &[Push], clusters: &Clusters) {
        let arena = &self.scene.arena;
        let step = self.time(1.0);
        let mut accounts = vec![Account::default(); self.bodies.len()];
        for push in pushes {
            let account = &mut accounts[clusters.leaders[push.slot]];
            let surface = match push.other {
                Other::Body(_) => None,
                Other::Wall(side) => arena.walls[side as usize],
                Other::Obstacle(index) => Some(arena.obstacles[index].surface),
            };
            let Tracked { body, before, .. } = &self.bodies[push.slot];
            account.has_pushed = true;
            account.is_lossy |= surface
                .is_some_and(|surface| surface.restitution < 1.0 || surface.friction > 0.0)
                || before.velocity.length() < 2.0 * resting_speed(body.acceleration.length(), step);
        }
        // The velocity and spin of the cluster's frame, where a body is.
        let frame = |slot: usize, motion: &Motion| match clusters.scenery(slot) {
            Scenery::Turning(index) => (
                arena.obstacles[index].velocity_at(motion.position),
                arena.obstacles[index].spin,
            ),
            _ => (Vec2::ZERO, 0.0),
        };
        for (
            slot,
            Tracked {
                body,
                before,
                after,
                ..
            },
        ) in self.live()
        {
            let account = &mut accounts[clusters.leaders[slot]];
            let [(energy_before, carried_before), (energy, carried)] =
                [before, after].map(|motion| {
                    let (velocity, spin) = frame(slot, motion);
                    (
                        body.kinetic_energy(&Motion {
                            velocity: motion.velocity - velocity,
                            spin: motion.spin - spin,
                            ..*motion
                        }),
                        velocity,
                    )
                });
            let travel =
                after.position - before.position - (carried + carried_before) * (step / 2.0);
            let centrifugal = (carried.length_squared() - carried_before.length_squared()) / 2.0;
            account.mass += body.mass;
            account.momentum += after.velocity * body.mass;
            account.found += energy;
            account.allowed +=
                energy_before + body.mass * (body.acceleration.dot(travel) + centrifugal);
            account.is_lossy |= body.restitution < 1.0 || body.friction > 0.0 || body.drag > 0.0;
        }
        for (slot, tracked) in self.bodies.iter_mut().enumerate() {
            let account = accounts[clusters.leaders[slot]];
            let scenery = clusters.scenery(slot);
            // A free cluster keeps its momentum, so only the motion within it is scaled.
            let drift = if scenery == Scenery::None {
                account.momentum / account.mass
            } else {
                Vec2::ZERO
            };
            let carried = account.mass * drift.length_squared() / 2.0;
            let share = ((account.allowed - carried) / (account.found - carried)).sqrt();
            let is_off = match scenery {
                Scenery::None | Scenery::Fixed => {
                    share < 1.0 - 1e-6 || !account.is_lossy && (1.0 + 1e-6..4.0).contains(&share)
                }
                Scenery::Turning(_) => share < 1.0 - 1e-3,
                Scenery::Mixed => false,
            };
            if let Some(handle) = tracked.handle.filter(|_| account.has_pushed && is_off) {
                let after = &mut tracked.after;
                let (velocity, spin) = frame(slot, after);
                after.velocity = drift + velocity + (after.velocity - drift - velocity) * share;
                after.spin = spin + (after.spin - spin) * share;
                self.engine.set_velocity(handle, after);
            }
        }
    }
}
