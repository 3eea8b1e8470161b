//! What loading a scene found, and what commands may ask of its runs.

use std::path::PathBuf;

use carom_base::error::Diagnostic;

use super::naming::Naming;
use super::test_plan::TestPlan;
use crate::eval::Formula;

#[derive(Default)]
pub struct LoadReport {
    pub solver_reason: String,
    /// A hash of every value, and of the files that the scene names.
    pub fingerprint: u128,
    pub warnings: Vec<Diagnostic>,
    /// The files that the scene names.
    pub assets: Vec<PathBuf>,
    /// Whether any of those is included, or used as a part or a shot.
    pub has_other_scenes: bool,
}

pub struct Inspection {
    /// The formulas that a command asks about.
    pub queries: Vec<Formula>,
    pub test: TestPlan,
    pub naming: Naming,
}
