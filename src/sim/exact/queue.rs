//! Each ball's next event, and which of them comes first.

use prefetch_index::prefetch_index;

/// What an event is. Among those at one time, this is their order.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Kind {
    /// The ball moves to the next cell of the grid, toward the side in `second`.
    Crossing,
    /// The ball has come to the end of what was searched.
    Recheck,
    Pair,
    Wall,
    Piece,
    // From here on, events leave the motion alone.
    PassingPair,
    PassingPiece,
    LeavesEnclosure,
    LeavesCanvas,
}

/// An event as one number, so that comparing two gives the total order of events: by time, kind, then who is in it.
///
/// From the top: 64 bits of time, 7 of kind, 28 for the (lower) ball, 28 for the other ball, side or piece, and
/// one that says whether it is the second ball's event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Event(u128);

impl Event {
    pub const NEVER: Event = Event((f64::INFINITY.to_bits() as u128) << 64);
    const INDEX: u128 = (1 << 28) - 1;

    /// `time` must not be negative.
    pub fn new(time: f64, kind: Kind, ball: usize, second: usize) -> Event {
        let who = (kind as u64) << 57 | (ball as u64) << 29 | (second as u64) << 1;
        Event(u128::from(time.abs().to_bits()) << 64 | u128::from(who))
    }

    pub fn pair(time: f64, kind: Kind, owner: usize, partner: usize) -> Event {
        Event(
            Event::new(time, kind, owner.min(partner), owner.max(partner)).0
                | u128::from(owner > partner),
        )
    }

    /// The later of a pair's two copies of this event.
    pub fn last_copy(self) -> Event {
        Event(self.0 | 1)
    }

    pub fn time(self) -> f64 {
        f64::from_bits((self.0 >> 64) as u64)
    }

    pub fn kind(self) -> Kind {
        use Kind::*;
        [
            Crossing,
            Recheck,
            Pair,
            Wall,
            Piece,
            PassingPair,
            PassingPiece,
            LeavesEnclosure,
            LeavesCanvas,
        ][(self.0 >> 57) as usize & 127]
    }

    /// The ball whose event it is, and the other ball, side or piece.
    pub fn parties(self) -> (usize, usize) {
        let first = (self.0 >> 29 & Self::INDEX) as usize;
        let second = (self.0 >> 1 & Self::INDEX) as usize;
        if self.0 & 1 == 0 {
            (first, second)
        } else {
            (second, first)
        }
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Heat([Event; 4]);

/// A knock-out tournament with four events to a heat, which is one cache line.
pub struct Queue {
    /// The first round has a place for every ball; the last is a single heat.
    rounds: Vec<Vec<Heat>>,
    first: Event,
}

impl Queue {
    pub fn new(capacity: usize) -> Queue {
        let sizes = std::iter::successors(Some(capacity.div_ceil(4).max(1)), |&size| {
            (size > 1).then(|| size.div_ceil(4))
        });
        Queue {
            rounds: sizes
                .map(|size| vec![Heat([Event::NEVER; 4]); size])
                .collect(),
            first: Event::NEVER,
        }
    }

    pub fn capacity(&self) -> usize {
        self.rounds[0].len() * 4
    }

    pub fn first(&self) -> Event {
        self.first
    }

    /// The first event among the 4^`round` balls that `ball` has been drawn with.
    pub fn winner(&self, ball: usize, round: usize) -> Event {
        let place = ball >> (2 * round);
        self.rounds[round][place / 4].0[place % 4]
    }

    /// Fetches a ball's early heats, which are too many to stay in the cache.
    pub fn prefetch(&self, ball: usize) {
        for round in 0..3 {
            prefetch_index(&self.rounds[round], ball >> (2 * round + 2));
        }
    }

    pub fn set(&mut self, ball: usize, event: Event) {
        let mut place = ball;
        let mut winner = event;
        for round in &mut self.rounds {
            let Heat(heat) = &mut round[place / 4];
            if heat[place % 4] == winner {
                return;
            }
            let rivals = [1, 2, 3].map(|offset| heat[(place + offset) % 4].0);
            heat[place % 4] = winner;
            place /= 4;
            winner = Event(winner.0.min(rivals[0].min(rivals[1]).min(rivals[2])));
        }
        self.first = winner;
    }
}
