//! What is due at a known time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// At one instant, timers run in this order, and before any contact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timer {
    /// The lifetime of the body with this id is over.
    Death(usize),
    /// Look for bodies that have left the canvas for good.
    Sweep,
    Emitter(usize),
    /// Try again to place the spawned bodies that are waiting.
    Spawns,
    /// Give the bodies that have just been born their parts.
    Parts,
    /// Try again to grow the bodies that have to do so in place.
    Growth,
    /// Take the bodies that swell a step further.
    Swelling,
    /// The obstacle with this index may have shrunk to nothing.
    Vanishing(usize),
    /// Make the links of the bodies at time 0, before any rule reads their energy.
    Links,
    /// Plan the rules that are for the scene.
    Start,
    /// The rule with this index may be due.
    Rule(usize, ItemId),
    /// Test the conditions that change between events.
    Tick,
    /// Test the rules on a touch.
    Touches,
    /// Give the motors their speeds and forces for a step, and look for ropes that have left a pulley.
    Mechanisms,
    /// Work out the links and forces.
    Kick,
    /// Take a point of each track.
    Track,
}

/// An item as it is known from one instant to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ItemId {
    Scene,
    Body(usize),
    Obstacle(usize),
}

/// Ordered by the bits of their times, which sort as the times do.
#[derive(Clone, Default)]
pub struct Timers(BinaryHeap<Reverse<(u64, Timer)>>);

impl Timers {
    pub fn set(&mut self, time: f64, timer: Timer) {
        self.0.push(Reverse((time.to_bits(), timer)));
    }

    pub fn next_time(&self) -> Option<f64> {
        self.0
            .peek()
            .map(|&Reverse((bits, _))| f64::from_bits(bits))
    }

    /// Takes the first timer, if it is due by `time`.
    pub fn pop_due(&mut self, time: f64) -> Option<Timer> {
        self.next_time().filter(|&due| due <= time)?;
        self.0.pop().map(|Reverse((_, timer))| timer)
    }

    pub fn retain(&mut self, is_kept: impl Fn(Timer) -> bool) {
        self.0.retain(|&Reverse((_, timer))| is_kept(timer));
    }
}
