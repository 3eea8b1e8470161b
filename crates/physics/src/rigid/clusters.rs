//! Groups of bodies that pushed on each other in one step, or that joints hold together.

use super::push::ContactImpulse;
use super::state::Rigid;
use crate::solver::ContactTarget;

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
    /// A fixed body is a support, and joins no cluster.
    pub fn new(solver: &Rigid, pushes: &[ContactImpulse]) -> Clusters {
        let movable = |slot: usize| Some(slot).filter(|&slot| !solver.bodies[slot].body.is_fixed);
        let of_push = |push: &ContactImpulse| match push.other {
            ContactTarget::Body(other) => ([movable(push.slot), movable(other)], Support::Static),
            ContactTarget::Obstacle(index)
                if !solver.scenery.obstacle(index).is_still(solver.step_times()) =>
            {
                ([movable(push.slot), None], Support::Moving(index))
            }
            ContactTarget::Obstacle(_) | ContactTarget::Wall(_) => {
                ([movable(push.slot), None], Support::Static)
            }
        };
        let of_joints = solver.joints.iter().map(|held| {
            (
                held.link.ends.map(|end| end.slot.and_then(movable)),
                Support::Static,
            )
        });
        // The two sides of each, and what the one rests on if the other is not a body that can move.
        let ties = pushes.iter().map(of_push).chain(of_joints);

        let slots = solver.bodies.len();
        let mut roots: Vec<usize> = (0..slots).collect();
        for (sides, _) in ties.clone() {
            if let [Some(slot), Some(other)] = sides {
                let joined = find_root(&mut roots, other);
                roots[joined] = find_root(&mut roots, slot);
            }
        }
        for slot in 0..slots {
            roots[slot] = find_root(&mut roots, slot);
        }
        let mut supports = vec![Support::None; slots];
        for (sides, touched) in ties {
            let ([Some(slot), None] | [None, Some(slot)]) = sides else {
                continue;
            };
            let support = &mut supports[roots[slot]];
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
