//! Places to carry on from, spread evenly over the work that lies between them, in bounded memory.

use std::sync::Arc;
use std::time::Duration;

/// The work between two, until the memory is full.
const FIRST_SPACING: Duration = Duration::from_millis(20);

pub struct Checkpoint<T> {
    /// The step that follows on from it.
    pub next: u32,
    pub value: T,
    bytes: usize,
}

pub struct Checkpoints<T> {
    /// In order.
    all: Vec<Arc<Checkpoint<T>>>,
    most_bytes: usize,
    spacing: Duration,
    /// Since the last.
    work: Duration,
}

impl<T> Checkpoints<T> {
    pub fn new(most_bytes: usize) -> Checkpoints<T> {
        Checkpoints {
            all: Vec::new(),
            most_bytes,
            spacing: FIRST_SPACING,
            work: Duration::ZERO,
        }
    }

    /// Returns whether it is time for another.
    pub fn note_work(&mut self, work: Duration) -> bool {
        self.work += work;
        self.work >= self.spacing
    }

    /// When the memory is full, every other one goes, and later ones are twice as far apart. The first always stays.
    pub fn add(&mut self, next: u32, value: T, bytes: usize) {
        self.work = Duration::ZERO;
        self.all.push(Arc::new(Checkpoint { next, value, bytes }));
        while self.all.len() > 1 && self.bytes() > self.most_bytes {
            self.all = self.all.iter().step_by(2).cloned().collect();
            self.spacing = self.spacing.saturating_mul(2);
        }
    }

    /// The last from which `step` can be reached.
    pub fn before(&self, step: u32) -> Option<Arc<Checkpoint<T>>> {
        let count = self
            .all
            .partition_point(|checkpoint| checkpoint.next <= step);
        self.all[..count].last().cloned()
    }

    fn bytes(&self) -> usize {
        self.all.iter().map(|checkpoint| checkpoint.bytes).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_stay_within_their_memory_and_evenly_spread() {
        let mut checkpoints = Checkpoints::new(1000);
        checkpoints.add(0, (), 10);
        for step in 1..10_000 {
            if checkpoints.note_work(Duration::from_millis(5)) {
                checkpoints.add(step, (), 10);
            }
            assert!(checkpoints.bytes() <= 1000);
        }
        // At least half of the 100 that fit are there.
        for step in 0..10_000 {
            assert!(step - checkpoints.before(step).unwrap().next <= 10_000 / 50);
        }
    }
}
