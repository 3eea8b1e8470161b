//! The sums of the sizes of the normal impulses that walls and obstacles have taken.

use std::collections::BTreeMap;

use carom_model::Struck;

#[derive(Clone, Default)]
pub struct Impulses {
    /// By side.
    pub walls: [f64; 4],
    /// By table of obstacles.
    pub tables: BTreeMap<usize, f64>,
}

impl Impulses {
    pub fn get(&self, struck: Struck) -> f64 {
        match struck {
            Struck::Wall(side) => self.walls[side as usize],
            Struck::AnyWall => self.walls.iter().sum(),
            Struck::Table(table) => self.tables.get(&table).copied().unwrap_or(0.0),
            Struck::AnyObstacle => self.tables.values().fold(0.0, |sum, size| sum + size),
        }
    }
}
