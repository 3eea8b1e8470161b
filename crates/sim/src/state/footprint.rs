//! About how much memory a clone of a world takes.

use carom_model::SolverKind;

use super::state::State;
use crate::prepass_results::MotionSource;

impl State {
    /// In bytes, and rather too many than too few.
    pub(crate) fn footprint(&self, motion: &MotionSource) -> usize {
        let (for_body, for_piece) = match (motion, self.scene.physics.solver) {
            (MotionSource::Replayed(_), _) => (500, 100),
            (_, SolverKind::Exact) => (1500, 100),
            (_, SolverKind::Grains) => (3000, 100),
            (_, SolverKind::Rigid) => (8000, 100),
        };
        let arena = self.scenery().arena();
        let drawn = self.visuals.as_ref().map_or(0, |visuals| {
            visuals.placed.count() + visuals.tracks.point_count()
        });
        200_000
            + for_body * (self.population.slots().len() + self.mechanics.links.len())
            + for_piece * arena.pieces.len()
            + 1000 * arena.obstacles.len()
            + 200 * drawn
    }
}
