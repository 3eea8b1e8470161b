//! Groups of bodies that pushed on each other in one step.

use super::push::Push;
use crate::sim::scenery::Scenery;
use crate::sim::solver::Other;

pub struct Clusters {
    /// By slot: the slot that stands for its cluster.
    roots: Vec<usize>,
    /// By root.
    supports: Vec<Support>,
}

/// The walls and obstacles that a cluster touches.
#[derive(Clone, Copy, PartialEq)]
pub enum Support {
    None,
    Static,
    /// This moving obstacle, and nothing else.
    Moving(usize),
    /// A moving obstacle and something else.
    Mixed,
}

impl Clusters {
    /// `times` are the start and the end of the step.
    pub fn new(slots: usize, pushes: &[Push], scenery: &Scenery, times: [f64; 2]) -> Clusters {
        let mut roots: Vec<usize> = (0..slots).collect();
        for push in pushes {
            if let Other::Body(other) = push.other {
                let joined = find_root(&mut roots, other);
                roots[joined] = find_root(&mut roots, push.slot);
            }
        }
        for slot in 0..slots {
            roots[slot] = find_root(&mut roots, slot);
        }
        let mut supports = vec![Support::None; slots];
        for push in pushes {
            let touched = match push.other {
                Other::Body(_) => continue,
                Other::Obstacle(index) if !scenery.obstacle(index).is_still(times) => {
                    Support::Moving(index)
                }
                Other::Obstacle(_) | Other::Wall(_) => Support::Static,
            };
            let support = &mut supports[roots[push.slot]];
            let is_alone = *support == Support::None || *support == touched;
            *support = if is_alone { touched } else { Support::Mixed };
        }
        Clusters { roots, supports }
    }

    pub fn root(&self, slot: usize) -> usize {
        self.roots[slot]
    }

    pub fn support(&self, slot: usize) -> Support {
        self.supports[self.roots[slot]]
    }
}

/// Union-find, with path halving.
fn find_root(parents: &mut [usize], mut slot: usize) -> usize {
    while parents[slot] != slot {
        parents[slot] = parents[parents[slot]];
        slot = parents[slot];
    }
    slot
}
