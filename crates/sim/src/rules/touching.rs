//! What the rules on a touch remember.

use std::collections::BTreeSet;

use carom_model::{Scene, Trigger};
use carom_physics::ContactTarget;

/// A body and what it touches, with bodies named by id, the lower first.
pub type Pair = (usize, ContactTarget);

#[derive(Clone, Default)]
pub struct Touches {
    /// The indexes of the rules on a touch.
    pub rules: Vec<usize>,
    /// The pairs that have hit and not yet parted. Nothing else tells of bodies that pass through each other.
    pub hit: BTreeSet<Pair>,
    /// Each pair with a rule that has fired for it, and whose `if` has held since.
    pub holding: BTreeSet<(Pair, usize)>,
}

impl Touches {
    pub fn new(scene: &Scene) -> Touches {
        let rules = (0..scene.rules.len())
            .filter(|&index| matches!(scene.rules[index].trigger, Trigger::Touch(_)));
        Touches {
            rules: rules.collect(),
            ..Touches::default()
        }
    }

    pub fn are_watched(&self) -> bool {
        !self.rules.is_empty()
    }
}
