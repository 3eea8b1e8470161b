//! Gives a run its solver.

use carom_base::sync::lock;
use carom_model::{Scene, SolverKind};

use super::exact::Exact;
use super::foresight::MotionSource;
use super::grains::Grains;
use super::log::Record;
use super::replay::{Player, Recorder};
use super::rigid::Rigid;
use super::solver::Solver;
use super::watch::watch;

/// A replay is used only if it has all the contacts that the run watches for.
pub fn solver<'a>(
    scene: &'a Scene,
    motion: &'a MotionSource,
    record: Record,
) -> Box<dyn Solver<'a> + 'a> {
    let watch = watch(scene, record);
    let real = || -> Box<dyn Solver<'a> + 'a> {
        match scene.solver {
            SolverKind::Exact => Box::new(Exact::new(scene, watch)),
            SolverKind::Rigid => Box::new(Rigid::new(scene, watch)),
            SolverKind::Grains => Box::new(Grains::new(scene, watch)),
        }
    };
    match motion {
        MotionSource::Recorded(replay) => Box::new(Recorder::new(real(), replay)),
        MotionSource::Replayed(replay) if lock(replay).serves(watch) && !record.events => {
            Box::new(Player::new(scene, replay))
        }
        _ => real(),
    }
}
