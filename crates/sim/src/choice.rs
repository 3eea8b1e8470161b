//! Gives a run its solver.

use std::sync::Arc;

use carom_base::sync::lock;
use carom_model::{Scene, SolverKind};
use carom_physics::{Exact, Grains, Rigid, Solver};

use crate::log::Record;
use crate::prepass_results::MotionSource;
use crate::replay::{Player, Recorder};
use crate::watch::watch;

/// Where a run's motion comes from. A replay is used only if it has all the contacts that the run watches for.
pub fn motion_source(scene: &Scene, offered: &MotionSource, record: Record) -> MotionSource {
    match offered {
        MotionSource::Replayed(replay)
            if record.events || !lock(replay).serves(watch(scene, record)) =>
        {
            MotionSource::Simulated
        }
        _ => offered.clone(),
    }
}

/// `motion` is what [`motion_source`] chose.
pub fn solver(scene: &Scene, motion: &MotionSource, record: Record) -> Box<dyn Solver> {
    let watch = watch(scene, record);
    let setup = Arc::new(scene.solver_setup());
    let real = || -> Box<dyn Solver> {
        match scene.physics.solver {
            SolverKind::Exact => Box::new(Exact::new(&setup, watch)),
            SolverKind::Rigid => Box::new(Rigid::new(&setup, watch)),
            SolverKind::Grains => Box::new(Grains::new(&setup, watch)),
        }
    };
    match motion {
        MotionSource::Recorded(replay) => Box::new(Recorder::new(real(), replay.clone())),
        MotionSource::Replayed(replay) => Box::new(Player::new(&setup, replay.clone())),
        MotionSource::Simulated => real(),
    }
}
