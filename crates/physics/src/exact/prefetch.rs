//! Fetches from memory what the coming events will read. It changes no result.
//!
//! Events come in order of time, not of place, so in a large scene each would wait on a chain of cache misses: the
//! ball, its cells, their balls. An event wins its way up the queue some dozens of events before it is due, and one
//! link of its chain is then fetched after each of the next three.

use carom_model::Side;

use super::queue::{Prediction, PredictionKind};
use super::state::Exact;

use prefetch_index::prefetch_index as prefetch;

/// Fewer balls than this stay in the cache unaided.
pub const MANY_BALLS: usize = 25_000;

impl Exact {
    /// Prepares for the events that have moved up the queue now that `done` is out of it.
    pub(super) fn prefetch_after(&mut self, done: Prediction) {
        // The level in which between 16 and 64 events are left.
        let level = (self.balls.len() / 16).ilog2() as usize / 2;
        for ball in balls_of(done) {
            let [near, nearer] = self.prefetched;
            let coming = self.queue.winner(ball, level);
            self.prefetched = [coming, near];
            for ball in balls_of(coming) {
                prefetch(&self.paths, ball);
                prefetch(&self.balls, ball);
                self.grid.prefetch_home(ball);
                self.queue.prefetch(ball);
            }
            for ball in balls_of(near) {
                self.grid.prefetch_cells(ball);
            }
            let crossing =
                (nearer.kind() == PredictionKind::Crossing).then(|| Side::ALL[nearer.parties().1]);
            for ball in balls_of(nearer) {
                self.grid.visit_coming(ball, crossing, |other| {
                    prefetch(&self.paths, other as usize)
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
