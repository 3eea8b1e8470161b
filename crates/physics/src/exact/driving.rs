//! What the exact solver keeps for the balls that get kicks.

use std::collections::BTreeSet;

use carom_base::geom::Vec2;

use super::assembly::Assembly;
use crate::solver::JointReport;

#[derive(Clone, Default)]
pub struct Driving {
    /// By slot; empty in a scene without links or forces.
    pub balls: Vec<Driven>,
    pub assemblies: Vec<Assembly>,
    /// The bits of the time and the index of each assembly that is due before the next kick.
    pub due: BTreeSet<(u64, usize)>,
    pub report: JointReport,
    /// The time between two kicks.
    pub kick: f64,
}

#[derive(Clone, Copy, Default)]
pub struct Driven {
    pub gets_kicks: bool,
    /// Its assembly, and its place among the members of that.
    pub member: Option<(usize, usize)>,
    /// How fast its acceleration changed over its last path. It holds for the path of the change `changed_at`.
    pub jerk: Vec2,
    pub changed_at: u64,
}

impl Driving {
    pub fn member(&self, slot: usize) -> Option<(usize, usize)> {
        self.balls.get(slot)?.member
    }
}
