//! The parts of the exact solver, and how they carry out the event that is due.

use std::collections::VecDeque;
use std::sync::Arc;

use carom_base::geom::{Piece, TOUCHING, Vec2};
use carom_model::Side;

use super::balls::{Balls, SQUEEZED};
use super::bounce::bounce;
use super::budget::LOOKS_PER_CONTACT;
use super::cluster::Cluster;
use super::joints::driving::Driving;
use super::joints::jointed_bounce::{bounce_jointed, is_jointed};
use super::pinches::Pinches;
use super::prefetch::Prefetcher;
use super::queue::{Prediction, PredictionKind};
use super::schedule::Schedule;
use super::touch::touch;
use crate::scenery::Scenery;
use crate::solver::Watch;
use crate::solver::{Contact, ContactKind, ContactTarget};
use carom_model::SolverSetup;

#[derive(Clone)]
pub struct Exact {
    pub(super) balls: Balls,
    pub(super) scenery: Scenery,
    pub(super) schedule: Schedule,
    pub(super) driving: Driving,
    pub(super) pinches: Pinches,
    pub(super) prefetcher: Prefetcher,
    /// The hits of a cluster that the world has still to be told of.
    pub(super) hits: VecDeque<Contact>,
    /// The last contact. A rule that leaves its bodies still closing makes them bounce again at once, which is
    /// not another hit.
    last_bounce: Prediction,
}

impl Exact {
    pub fn new(setup: &Arc<SolverSetup>, watch: Watch) -> Exact {
        Exact {
            balls: Balls::new(setup, watch),
            scenery: Scenery::new(setup),
            schedule: Schedule::new(setup),
            driving: Driving::default(),
            pinches: Pinches::default(),
            prefetcher: Prefetcher::IDLE,
            hits: VecDeque::new(),
            last_bounce: Prediction::NEVER,
        }
    }

    /// Returns the contact, if it is one to report.
    pub fn handle(&mut self, event: Prediction) -> Option<Contact> {
        let (ball, second) = event.parties();
        let kind = event.kind();
        self.balls.now = event.time();
        self.schedule.budget.effort += LOOKS_PER_CONTACT / 4;
        if self.is_stale(event) {
            self.schedule.predict(&mut self.balls, &self.scenery, ball);
            return None;
        }
        self.schedule.last_handled = self.schedule.last_handled.max(event.last_copy());
        let (slot, other) = match kind {
            PredictionKind::Crossing => {
                self.schedule
                    .cross(&mut self.balls, ball, Side::ALL[second]);
                return None;
            }
            PredictionKind::Recheck => {
                self.schedule.predict(&mut self.balls, &self.scenery, ball);
                return None;
            }
            PredictionKind::Pair | PredictionKind::PassingPair => {
                (ball.min(second), ContactTarget::Body(ball.max(second)))
            }
            PredictionKind::Wall | PredictionKind::LeavesCanvas => {
                (ball, ContactTarget::Wall(Side::ALL[second]))
            }
            PredictionKind::Piece
            | PredictionKind::PassingPiece
            | PredictionKind::LeavesEnclosure => {
                (ball, ContactTarget::Obstacle(self.scenery.owner(second)))
            }
        };
        self.schedule.budget.effort += LOOKS_PER_CONTACT * 3 / 4;
        let contact_kind = if kind >= PredictionKind::LeavesEnclosure {
            ContactKind::Exit
        } else {
            ContactKind::Hit
        };
        let touch = self.balls.watch.touches.then(|| {
            touch(
                &self.balls,
                &self.scenery,
                slot,
                other,
                second,
                contact_kind,
            )
        });
        let is_solid = kind <= PredictionKind::Piece;
        if is_solid
            && self.balls.states[slot].tight_contacts == SQUEEZED
            && self.stop_collapse(slot)
        {
            return None;
        }
        let before = (kind == PredictionKind::Pair).then(|| {
            [ball, second].map(|slot| (slot, self.balls.paths[slot].velocity_at(self.balls.now)))
        });
        let speed = match kind {
            PredictionKind::Pair | PredictionKind::Wall | PredictionKind::Piece => {
                if is_jointed(&self.driving, slot, other) {
                    bounce_jointed(
                        &mut self.balls,
                        &mut self.scenery,
                        &mut self.pinches,
                        &mut self.driving,
                        &mut self.schedule,
                        (slot, other, second),
                    )
                } else {
                    bounce(
                        &mut self.balls,
                        &mut self.scenery,
                        &mut self.pinches,
                        slot,
                        other,
                        second,
                        1.0,
                    )
                }
            }
            PredictionKind::PassingPair => Some(self.speed_across_pair(ball, second)),
            PredictionKind::LeavesCanvas => Some(self.speed_across_edge(ball, Side::ALL[second])),
            _ => self.sense_piece(kind, ball, second),
        };
        for slowed in self.pinches.slowed.drain(..) {
            self.schedule
                .predict(&mut self.balls, &self.scenery, slowed);
        }
        self.schedule.most_touching = 0;
        self.schedule.predict(&mut self.balls, &self.scenery, ball);
        if kind == PredictionKind::Pair {
            self.schedule
                .predict(&mut self.balls, &self.scenery, second);
        }
        // Each of the two touches the other. Only if one touches a third can the hit have been one of several.
        if let Some(before) = before.filter(|_| speed.is_some() && self.schedule.most_touching > 1)
            && self.redo_if_tied(before)
        {
            return self.hits.pop_front();
        }
        if contact_kind == ContactKind::Hit && !self.is_new_hit(event, slot, other) {
            return None;
        }
        Some(Contact {
            time: self.balls.now,
            kind: contact_kind,
            slot,
            other,
            speed: speed?,
            touch: touch.unwrap_or_default(),
        })
    }

    fn cluster_around(&mut self, slot: usize) -> Option<Cluster> {
        let cluster = Cluster::around(
            &self.balls,
            &self.scenery,
            &self.schedule.grid,
            slot,
            |slot| self.driving.member(slot).is_some(),
        )?;
        self.schedule.budget.effort += cluster.slots.len() as u64 * LOOKS_PER_CONTACT / 4;
        Some(cluster)
    }

    /// For a ball that has had no room for many contacts. True if they were a hit that would go on for ever.
    #[cold]
    fn stop_collapse(&mut self, slot: usize) -> bool {
        let cluster = self.cluster_around(slot).filter(Cluster::is_collapsing);
        cluster.map(|cluster| self.resolve(cluster, true)).is_some()
    }

    /// After the hit of two balls that had the velocities `before`. True if it is taken back, and made with others.
    #[cold]
    fn redo_if_tied(&mut self, before: [(usize, Vec2); 2]) -> bool {
        let movable = before[usize::from(self.balls.states[before[0].0].is_fixed())].0;
        let Some(mut cluster) = self.cluster_around(movable) else {
            return false;
        };
        before
            .into_iter()
            .for_each(|(slot, velocity)| cluster.set_velocity(slot, velocity));
        cluster
            .has_tie()
            .then(|| self.resolve(cluster, false))
            .is_some()
    }

    fn resolve(&mut self, mut cluster: Cluster, is_squeezed: bool) {
        let hits = cluster.resolve(&mut self.balls, &mut self.scenery, is_squeezed);
        let is_born = |slot: usize| self.balls.details[slot].born < self.balls.now;
        let is_new = |hit: &Contact| {
            is_born(if let ContactTarget::Body(higher) = hit.other {
                higher
            } else {
                hit.slot
            })
        };
        self.hits.extend(
            hits.into_iter()
                .filter(|hit| self.balls.watch.hits && is_new(hit)),
        );
        for slot in cluster.slots {
            // The next contact of a squeezed ball must not bring it here again.
            self.balls.states[slot].tight_contacts += u32::from(is_squeezed);
            self.schedule.predict(&mut self.balls, &self.scenery, slot);
        }
    }

    fn is_stale(&self, event: Prediction) -> bool {
        let (ball, second) = event.parties();
        let has_partner_changed = match event.kind() {
            PredictionKind::Pair | PredictionKind::PassingPair => {
                self.balls.states[second].changed_at > self.balls.states[ball].paired_at
            }
            PredictionKind::Piece
            | PredictionKind::PassingPiece
            | PredictionKind::LeavesEnclosure => {
                self.scenery.is_removed(self.scenery.owner(second))
            }
            _ => false,
        };
        let leaves_motion_alone = event.kind() >= PredictionKind::PassingPair;
        has_partner_changed || (leaves_motion_alone && event <= self.schedule.last_handled)
    }

    /// False for a contact that was there at birth, or that only repeats the last one.
    fn is_new_hit(&mut self, event: Prediction, slot: usize, other: ContactTarget) -> bool {
        let youngest = if let ContactTarget::Body(higher) = other {
            higher
        } else {
            slot
        };
        let is_repeat = self.last_bounce == event.last_copy();
        self.last_bounce = event.last_copy();
        self.balls.watch.hits && !is_repeat && self.balls.details[youngest].born < self.balls.now
    }

    fn speed_across_pair(&self, ball: usize, other: usize) -> f64 {
        let relative = self.balls.paths[ball]
            .from(self.balls.now)
            .relative_to(&self.balls.paths[other]);
        let normal = self.balls.wrap.shortest(relative.position).direction();
        relative.velocity.dot(normal).abs()
    }

    fn speed_across_edge(&self, ball: usize, side: Side) -> f64 {
        self.balls.paths[ball]
            .velocity_at(self.balls.now)
            .dot(side.inward())
            .abs()
    }

    /// The speed across a piece that deflects nothing; `None` if this only continues a contact with the same obstacle.
    fn sense_piece(&mut self, kind: PredictionKind, ball: usize, piece: usize) -> Option<f64> {
        let path = self.balls.path_at_piece(ball, self.scenery.arena(), piece);
        let (owner, piece) = self.scenery.arena().pieces[piece];
        let obstacle = self.scenery.obstacle(owner);
        let velocity = path.velocity - obstacle.velocity_at(path.position, self.balls.now);
        let last =
            self.balls.details[ball]
                .last_sensed
                .replace((kind, owner as u32, self.balls.now));
        if let Some((last_kind, last_owner, last_time)) = last {
            let travel = (self.balls.now - last_time) * velocity.length();
            if last_kind == kind && last_owner == owner as u32 && travel < 100.0 * TOUCHING {
                return None;
            }
        }
        let overlaps = |&piece| {
            obstacle.gap(piece, path.position, self.balls.now).distance - path.radius < -TOUCHING
        };
        if kind == PredictionKind::PassingPiece && obstacle.pieces.iter().any(overlaps) {
            return None;
        }
        let normal = match piece {
            Piece::Arc { .. } => (path.position - obstacle.position_at(self.balls.now)).direction(),
            _ => obstacle.gap(piece, path.position, self.balls.now).normal,
        };
        Some(velocity.dot(normal).abs())
    }
}
