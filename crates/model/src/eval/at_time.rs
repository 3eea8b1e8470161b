//! A world as it is, but for its clock.

use super::texts::Texts;
use carom_base::random::Seed;

use super::evaluator::Facts;
use super::item::{Item, Property};
use super::quantity::{Aggregate, SceneValue};
use crate::table::Group;

/// With it, a formula of `time` can be worked out ahead.
pub struct AtTime<'a> {
    pub world: &'a dyn Facts,
    pub time: f64,
}

impl Facts for AtTime<'_> {
    fn value(&self, value: SceneValue) -> f64 {
        if value == SceneValue::Time {
            self.time
        } else {
            self.world.value(value)
        }
    }

    fn property(&self, item: Item, property: Property) -> f64 {
        self.world.property(item, property)
    }

    fn members(&self, group: Group) -> Vec<Item> {
        self.world.members(group)
    }

    fn first(&self, group: Group) -> Item {
        self.world.first(group)
    }

    fn nth(&self, group: Group, index: u64) -> Item {
        self.world.nth(group, index)
    }

    fn running(&self, aggregate: &Aggregate) -> Option<f64> {
        self.world.running(aggregate)
    }

    fn texts(&self) -> &Texts {
        self.world.texts()
    }

    fn seed(&self) -> Seed {
        self.world.seed()
    }
}
