//! Carries out the event that is due.

use carom_base::geom::{Piece, TOUCHING};
use carom_model::Side;

use super::budget::LOOKS_PER_CONTACT;
use super::queue::{Prediction, PredictionKind};
use super::state::Exact;
use crate::solver::{Contact, ContactKind, ContactTarget};

impl Exact {
    /// Returns the contact, if it is one to report.
    pub fn handle(&mut self, event: Prediction) -> Option<Contact> {
        let (ball, second) = event.parties();
        let kind = event.kind();
        self.now = event.time();
        self.effort += LOOKS_PER_CONTACT / 4;
        if self.is_stale(event) {
            self.predict(ball);
            return None;
        }
        self.last_handled = self.last_handled.max(event.last_copy());
        let (slot, other) = match kind {
            PredictionKind::Crossing => {
                self.cross(ball, Side::ALL[second]);
                return None;
            }
            PredictionKind::Recheck => {
                self.predict(ball);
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
        self.effort += LOOKS_PER_CONTACT * 3 / 4;
        let contact_kind = if kind >= PredictionKind::LeavesEnclosure {
            ContactKind::Exit
        } else {
            ContactKind::Hit
        };
        let touch = self
            .watch
            .touches
            .then(|| self.touch(slot, other, second, contact_kind));
        let speed = match kind {
            PredictionKind::Pair | PredictionKind::Wall | PredictionKind::Piece => {
                if self.is_jointed(slot, other) {
                    self.bounce_jointed(slot, other, second)
                } else {
                    self.bounce(slot, other, second, 1.0)
                }
            }
            PredictionKind::PassingPair => Some(self.speed_across_pair(ball, second)),
            PredictionKind::LeavesCanvas => Some(self.speed_across_edge(ball, Side::ALL[second])),
            _ => self.sense_piece(kind, ball, second),
        };
        self.predict(ball);
        if kind == PredictionKind::Pair {
            self.predict(second);
        }
        if contact_kind == ContactKind::Hit && !self.is_new_hit(event, slot, other) {
            return None;
        }
        Some(Contact {
            time: self.now,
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
                self.balls[second].changed_at > self.balls[ball].paired_at
            }
            PredictionKind::Piece
            | PredictionKind::PassingPiece
            | PredictionKind::LeavesEnclosure => {
                self.scenery.is_removed(self.scenery.owner(second))
            }
            _ => false,
        };
        let leaves_motion_alone = event.kind() >= PredictionKind::PassingPair;
        has_partner_changed || (leaves_motion_alone && event <= self.last_handled)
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
        self.watch.hits && !is_repeat && self.details[youngest].born < self.now
    }

    fn speed_across_pair(&self, ball: usize, other: usize) -> f64 {
        let relative = self.paths[ball]
            .from(self.now)
            .relative_to(&self.paths[other]);
        relative.velocity.dot(relative.position.direction()).abs()
    }

    fn speed_across_edge(&self, ball: usize, side: Side) -> f64 {
        self.paths[ball]
            .velocity_at(self.now)
            .dot(side.inward())
            .abs()
    }

    /// The speed across a piece that deflects nothing; `None` if this only continues a contact with the same obstacle.
    fn sense_piece(&mut self, kind: PredictionKind, ball: usize, piece: usize) -> Option<f64> {
        let path = self.paths[ball].from(self.now);
        let (owner, piece) = self.scenery.arena().pieces[piece];
        let obstacle = self.scenery.obstacle(owner);
        let velocity = path.velocity - obstacle.velocity_at(path.position, self.now);
        let last = self.details[ball]
            .last_sensed
            .replace((kind, owner as u32, self.now));
        if let Some((last_kind, last_owner, last_time)) = last {
            let travel = (self.now - last_time) * velocity.length();
            if last_kind == kind && last_owner == owner as u32 && travel < 100.0 * TOUCHING {
                return None;
            }
        }
        let overlaps = |&piece| {
            obstacle.gap(piece, path.position, self.now).distance - path.radius < -TOUCHING
        };
        if kind == PredictionKind::PassingPiece && obstacle.pieces.iter().any(overlaps) {
            return None;
        }
        let normal = match piece {
            Piece::Arc { .. } => (path.position - obstacle.position_at(self.now)).direction(),
            _ => obstacle.gap(piece, path.position, self.now).normal,
        };
        Some(velocity.dot(normal).abs())
    }
}
