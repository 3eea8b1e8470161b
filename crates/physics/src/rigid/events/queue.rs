//! Events, in a total order that depends on the scene alone.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Among events at one time, this is their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EventKind {
    /// The path of a body's island ends before the step does.
    IslandDue,
    /// A body has come to the edge of its range.
    RangeEnds,
    /// The search for a pair's next meeting has to go on.
    Recheck,
    Impact,
    Sensing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Event {
    /// The bits of a time that is not negative sort as it does.
    time_bits: u64,
    pub kind: EventKind,
    /// The number of a pair's prediction; 0 for a body's event.
    pub prediction: u64,
    /// The index of the pair or of the body.
    pub index: usize,
}

impl Event {
    pub fn time(self) -> f64 {
        f64::from_bits(self.time_bits)
    }
}

#[derive(Clone, Default)]
pub struct Queue(BinaryHeap<Reverse<Event>>);

impl Queue {
    pub fn push(&mut self, time: f64, kind: EventKind, index: usize, prediction: u64) {
        self.0.push(Reverse(Event {
            time_bits: time.abs().to_bits(),
            kind,
            prediction,
            index,
        }));
    }

    pub fn pop_before(&mut self, limit: f64) -> Option<Event> {
        self.0.peek().filter(|first| first.0.time() < limit)?;
        self.0.pop().map(|first| first.0)
    }
}
