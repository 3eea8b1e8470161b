//! What a solver is told of a scene before its first body is added.

use std::sync::Arc;

use carom_base::geom::Vec2;

use crate::arena::Arena;
use crate::body::SpeedLimits;
use crate::table::Ignores;
use crate::units::Units;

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
    /// For messages.
    pub units: Units,
    /// The size of the canvas, px.
    pub size: Vec2,
    /// Multiplies the steps and the kicks a second.
    pub precision: u32,
    pub speeds: SpeedLimits,
    pub arena: Arc<Arena>,
    pub ignores: Ignores,
    /// How many bodies there are at time 0.
    pub body_count: usize,
    /// Whether links or forces will drive bodies.
    pub has_drives: bool,
    /// Whether there are rods, ropes or hinges.
    pub has_joints: bool,
    /// Whether bodies may change their size.
    pub has_growth: bool,
    pub has_moving_obstacles: bool,
}

impl SolverSetup {
    /// A simulated time, for a message.
    pub fn spell_time(&self, time: f64, decimals: usize) -> String {
        self.units.spell_time(time / self.second, decimals)
    }

    /// The step rate of the rigid solver and of the grain solver.
    pub fn steps_per_second(&self) -> f64 {
        STEPS_PER_SECOND * f64::from(self.precision)
    }
}

pub const MAX_PRECISION: u64 = 64;
/// The least rate at which links and forces act, at a precision of 1. Under the grain solver they act once a step.
pub const KICKS_PER_SECOND: f64 = 2000.0;
/// The step rate at a precision of 1.
pub const STEPS_PER_SECOND: f64 = 200.0;
/// Balls are not quite round. Two resist rolling on each other with a torque of up to this many times their friction,
/// their load and their reduced radius. Without it, a heap would stand at only 16°.
pub const ROLLING_RESISTANCE: f64 = 0.15;
