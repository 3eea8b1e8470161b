//! Links, as a scene asks for them.

use carom_base::geom::Disc;
use carom_base::random::Seed;

use crate::eval::Vary;
use crate::style::{Coloring, Live};
use crate::time::Track;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LinkKind {
    Rod,
    Rope,
    Spring,
    Hinge,
    Weld,
    Slider,
}

impl LinkKind {
    /// Whether it fixes one body to the other, so that they have no length between them and do not collide.
    pub fn is_bearing(self) -> bool {
        matches!(self, LinkKind::Hinge | LinkKind::Weld | LinkKind::Slider)
    }
}

/// Bodies are named by the table that made them and their `i`.
#[derive(Clone, Debug)]
pub enum LinkEnd {
    Point([Vary; 2]),
    /// For link number i, body number i + `offset`.
    Each {
        table: u32,
        offset: u32,
    },
    One {
        table: u32,
        index: u32,
    },
}

impl LinkEnd {
    pub fn table(&self) -> Option<u32> {
        match *self {
            LinkEnd::Point(_) => None,
            LinkEnd::Each { table, .. } | LinkEnd::One { table, .. } => Some(table),
        }
    }

    /// The table and the `i` of the body at this end of link number `link`.
    pub fn body(&self, link: u32) -> Option<(u32, u32)> {
        match *self {
            LinkEnd::Point(_) => None,
            LinkEnd::Each { table, offset } => Some((table, link.saturating_add(offset))),
            LinkEnd::One { table, index } => Some((table, index)),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Direction {
    Degrees(Vary),
    Vector([Vary; 2]),
}

/// A number that may change as the scene runs.
#[derive(Clone, Debug)]
pub enum Timed {
    /// A formula in it is worked out again at each step.
    Value(Vary),
    Keyed(Track),
}

/// One `[[link]]`.
#[derive(Clone, Debug)]
pub struct LinkTable {
    pub kind: LinkKind,
    /// `from` and `to`.
    pub ends: [LinkEnd; 2],
    /// The end whose body its formulas are worked out for.
    pub own_end: usize,
    /// Where each end is fixed, in its body's frame.
    pub at: [[Vary; 2]; 2],
    /// `None` for the distance at first.
    pub length: Option<Vary>,
    pub stiffness: Vary,
    pub damping: Vary,
    pub breaks: Option<Vary>,
    /// A slider's, in degrees or as a vector.
    pub direction: Direction,
    pub limits: Option<[Vary; 2]>,
    /// Its speed and its force.
    pub motor: Option<[Timed; 2]>,
    /// What a rope runs round. A fixed point has no radius.
    pub via: Vec<Disc>,
    /// A spring is drawn as a line.
    pub is_straight: bool,
    pub coloring: Coloring,
    pub thickness: Live,
    pub seed: Seed,
    /// How many links it makes of the bodies as written.
    pub count: u64,
}
