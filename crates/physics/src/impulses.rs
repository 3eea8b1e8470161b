//! The sums of the sizes of the normal impulses that walls and obstacles have taken.

use std::collections::BTreeMap;

use carom_model::ImpulseTarget;

#[derive(Clone, Default)]
pub struct Impulses {
    /// By side.
    pub walls: [f64; 4],
    /// By table of obstacles.
    pub tables: BTreeMap<usize, f64>,
}

impl Impulses {
    pub fn get(&self, struck: ImpulseTarget) -> f64 {
        match struck {
            ImpulseTarget::Wall(side) => self.walls[side as usize],
            ImpulseTarget::AnyWall => self.walls.iter().sum(),
            ImpulseTarget::Table(table) => self.tables.get(&table).copied().unwrap_or(0.0),
            ImpulseTarget::AnyObstacle => self.tables.values().fold(0.0, |sum, size| sum + size),
        }
    }
}
