//! Fetches from memory what the coming events will read. It changes no result.
//!
//! Events come in order of time, not of place, so in a large scene each would wait on a chain of cache misses: the
//! ball, its cells, their balls. An event wins its way up the queue some dozens of events before it is due, and one
//! link of its chain is then fetched after each of the next three.

use carom_model::Side;

use super::balls::Balls;
use super::queue::{Prediction, PredictionKind};
use super::schedule::Schedule;

use prefetch_index::prefetch_index as prefetch;

/// Fewer balls than this stay in the cache unaided.
pub const MANY_BALLS: usize = 25_000;

/// Events that are due soon, and whose memory is being fetched.
#[derive(Clone)]
pub struct Prefetcher([Prediction; 2]);

impl Prefetcher {
    pub const IDLE: Prefetcher = Prefetcher([Prediction::NEVER; 2]);

    /// Prepares for the events that have moved up the queue now that `done` is out of it.
    pub fn fetch_after(&mut self, balls: &Balls, schedule: &Schedule, done: Prediction) {
        // The level in which between 16 and 64 events are left.
        let level = (balls.states.len() / 16).ilog2() as usize / 2;
        for ball in balls_of(done) {
            let [near, nearer] = self.0;
            let coming = schedule.queue.winner(ball, level);
            self.0 = [coming, near];
            for ball in balls_of(coming) {
                prefetch(&balls.paths, ball);
                prefetch(&balls.states, ball);
                schedule.grid.prefetch_home(ball);
                schedule.queue.prefetch(ball);
            }
            for ball in balls_of(near) {
                schedule.grid.prefetch_cells(ball);
            }
            let crossing =
                (nearer.kind() == PredictionKind::Crossing).then(|| Side::ALL[nearer.parties().1]);
            for ball in balls_of(nearer) {
                schedule.grid.visit_coming(ball, crossing, |other| {
                    prefetch(&balls.paths, other as usize)
                });
            }
        }
    }
}

fn balls_of(event: Prediction) -> impl Iterator<Item = usize> {
    let (ball, second) = event.parties();
    [ball, second]
        .into_iter()
        .take(1 + usize::from(event.kind() == PredictionKind::Pair))
}
