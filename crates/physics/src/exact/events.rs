//! The parts of the exact solver, and how they carry out the event that is due.

use std::sync::Arc;

use carom_base::geom::{Piece, TOUCHING};
use carom_model::Side;

use super::balls::Balls;
use super::bounce::bounce;
use super::budget::LOOKS_PER_CONTACT;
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
        self.schedule.predict(&mut self.balls, &self.scenery, ball);
        if kind == PredictionKind::Pair {
            self.schedule
                .predict(&mut self.balls, &self.scenery, second);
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
        relative.velocity.dot(relative.position.direction()).abs()
    }

    fn speed_across_edge(&self, ball: usize, side: Side) -> f64 {
        self.balls.paths[ball]
            .velocity_at(self.balls.now)
            .dot(side.inward())
            .abs()
    }

    /// The speed across a piece that deflects nothing; `None` if this only continues a contact with the same obstacle.
    fn sense_piece(&mut self, kind: PredictionKind, ball: usize, piece: usize) -> Option<f64> {
        let path = self.balls.paths[ball].from(self.balls.now);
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
