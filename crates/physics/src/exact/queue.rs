//! Each ball's next event, and which of them comes first.

use prefetch_index::prefetch_index;

/// What an event is. Among those at one time, this is their order.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum PredictionKind {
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
pub struct Prediction(u128);

impl Prediction {
    pub const NEVER: Prediction = Prediction((f64::INFINITY.to_bits() as u128) << 64);
    const INDEX: u128 = (1 << 28) - 1;

    /// `time` must not be negative.
    pub fn new(time: f64, kind: PredictionKind, ball: usize, second: usize) -> Prediction {
        let who = (kind as u64) << 57 | (ball as u64) << 29 | (second as u64) << 1;
        Prediction(u128::from(time.abs().to_bits()) << 64 | u128::from(who))
    }

    pub fn pair(time: f64, kind: PredictionKind, owner: usize, partner: usize) -> Prediction {
        Prediction(
            Prediction::new(time, kind, owner.min(partner), owner.max(partner)).0
                | u128::from(owner > partner),
        )
    }

    /// The later of a pair's two copies of this event.
    pub fn last_copy(self) -> Prediction {
        Prediction(self.0 | 1)
    }

    pub fn time(self) -> f64 {
        f64::from_bits((self.0 >> 64) as u64)
    }

    pub fn kind(self) -> PredictionKind {
        use PredictionKind::*;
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
struct Node([Prediction; 4]);

/// A tournament tree with four events to a node, which is one cache line.
#[derive(Clone)]
pub struct Queue {
    /// The first level has a place for every ball; the last is a single node.
    levels: Vec<Vec<Node>>,
    first: Prediction,
}

impl Queue {
    pub fn new(capacity: usize) -> Queue {
        let mut size = capacity.div_ceil(4).max(1);
        let mut sizes = vec![size];
        while size > 1 {
            size = size.div_ceil(4);
            sizes.push(size);
        }
        let sizes = sizes.into_iter();
        Queue {
            levels: sizes
                .map(|size| vec![Node([Prediction::NEVER; 4]); size])
                .collect(),
            first: Prediction::NEVER,
        }
    }

    pub fn capacity(&self) -> usize {
        self.levels[0].len() * 4
    }

    pub fn first(&self) -> Prediction {
        self.first
    }

    /// The first event among the 4^`level` balls that share a subtree with `ball`.
    pub fn winner(&self, ball: usize, level: usize) -> Prediction {
        let place = ball >> (2 * level);
        self.levels[level][place / 4].0[place % 4]
    }

    /// Fetches a ball's early nodes, which are too many to stay in the cache.
    pub fn prefetch(&self, ball: usize) {
        for level in 0..3 {
            prefetch_index(&self.levels[level], ball >> (2 * level + 2));
        }
    }

    pub fn set(&mut self, ball: usize, event: Prediction) {
        let mut place = ball;
        let mut winner = event;
        for level in &mut self.levels {
            let Node(node) = &mut level[place / 4];
            if node[place % 4] == winner {
                return;
            }
            let siblings = [1, 2, 3].map(|offset| node[(place + offset) % 4].0);
            node[place % 4] = winner;
            place /= 4;
            winner = Prediction(winner.0.min(siblings[0].min(siblings[1]).min(siblings[2])));
        }
        self.first = winner;
    }
}
