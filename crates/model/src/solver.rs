//! What a solver is told of a scene before its first body is added.

use std::sync::Arc;

use carom_base::geom::Vec2;

use crate::arena::Arena;
use crate::body::SpeedLimits;
use crate::table::Ignores;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SolverKind {
    Exact,
    Rigid,
    Grains,
}

impl SolverKind {
    pub fn name(self) -> &'static str {
        match self {
            SolverKind::Exact => "exact",
            SolverKind::Rigid => "rigid",
            SolverKind::Grains => "grains",
        }
    }
}

/// All that a solver knows of a scene. Bodies and joints are handed to it as they come.
pub struct SolverSetup {
    /// The scene's name, for messages.
    pub name: String,
    pub kind: SolverKind,
    /// One second, in the scene's unit of time.
    pub second: f64,
    /// The size of the canvas, px.
    pub size: Vec2,
    /// Multiplies the steps and the kicks a second.
    pub precision: u32,
    pub speeds: SpeedLimits,
    pub arena: Arc<Arena>,
    pub ignores: Ignores,
    /// How many bodies there are at time 0.
    pub body_count: usize,
    /// The inner radius that a tenth of the bodies are below, px.
    pub small_radius: f64,
    /// Whether links or forces will drive bodies.
    pub has_drives: bool,
    /// Whether there are rods, ropes or hinges.
    pub has_joints: bool,
    /// Whether bodies may change their size.
    pub has_growth: bool,
    /// Whether bodies or obstacles may be removed in the middle of the canvas.
    pub has_removals: bool,
}
