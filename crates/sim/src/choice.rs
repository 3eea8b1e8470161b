//! Gives a run its solver.

use std::sync::Arc;

use carom_base::sync::lock;
use carom_model::{Scene, SolverKind};
use carom_physics::{Exact, Grains, Rigid, Solver};

use crate::log::Record;
use crate::prepass_results::MotionSource;
use crate::replay::{Player, RecordingSolver};
use crate::watch::watch;

/// Returns it with where its motion comes from. A replay is used only if it has all the contacts that the run watches for.
pub fn solver(
    scene: &Scene,
    offered: &MotionSource,
    record: Record,
) -> (Box<dyn Solver>, MotionSource) {
    let watch = watch(scene, record);
    let motion = match offered {
        MotionSource::Replayed(replay) if record.events || !lock(replay).serves(watch) => {
            MotionSource::Simulated
        }
        _ => offered.clone(),
    };
    let setup = Arc::new(scene.solver_setup());
    let real = || -> Box<dyn Solver> {
        match scene.physics.solver {
            SolverKind::Exact => Box::new(Exact::new(&setup, watch)),
            SolverKind::Rigid => Box::new(Rigid::new(&setup, watch)),
            SolverKind::Grains => Box::new(Grains::new(&setup, watch)),
        }
    };
    let solver: Box<dyn Solver> = match &motion {
        MotionSource::Recorded(replay) => Box::new(RecordingSolver::new(real(), replay.clone())),
        MotionSource::Replayed(replay) => Box::new(Player::new(&setup, replay.clone())),
        MotionSource::Simulated => real(),
    };
    (solver, motion)
}
