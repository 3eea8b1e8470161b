//! One run of a scene, as all that work on it share it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use carom_base::error::Result;
use carom_base::sync::lock;
use carom_model::Scene;
use carom_render::TrailMemory;
use carom_sim::{Prepass, Supervisor, World};

use super::checkpoints::Checkpoints;
use super::motion::{Motion, RECORD};
use super::progress::Progress;

const MOST_CHECKPOINT_BYTES: usize = 400_000_000;

/// The time since any fixed moment. It spaces checkpoints, and never changes a pixel.
pub type Clock = fn() -> Duration;

pub struct Run {
    pub(super) scene: Arc<Scene>,
    pub(super) prepass: Prepass,
    pub(super) memory: TrailMemory,
    pub(super) progress: Arc<Mutex<Progress>>,
    pub(super) checkpoints: Mutex<Checkpoints<World>>,
    pub(super) clock: Clock,
}

impl Run {
    /// Without `motion` it simulates as it goes. With it, that must have come as far as [`Motion::needed_to_begin`].
    pub fn new(
        scene: &Arc<Scene>,
        motion: Option<&Motion>,
        supervisor: &Supervisor,
        progress: &Arc<Mutex<Progress>>,
        clock: Clock,
    ) -> Result<Run> {
        let recording = motion.map(|motion| &motion.recording);
        let prepass = Prepass::supervised(scene, recording, supervisor.clone())?;
        *lock(progress) = Progress::of_clip(prepass.frames);
        Ok(Run {
            scene: scene.clone(),
            prepass,
            memory: TrailMemory::new(scene),
            progress: progress.clone(),
            checkpoints: Mutex::new(Checkpoints::new(MOST_CHECKPOINT_BYTES)),
            clock,
        })
    }

    pub(super) fn new_world(&self) -> World {
        self.prepass.world(RECORD)
    }

    /// Takes `world` through the samples of a step, as drawing it would.
    pub(super) fn advance(&self, world: &mut World, step: u32) -> Result<()> {
        let frame = self.memory.frame_of(step);
        let start = self.scene.pacing.clip_at(0.0);
        for lag in self.scene.canvas.sample_lags() {
            world.advance_clip(self.scene.clock.time(frame - lag).max(start))?;
        }
        Ok(())
    }
}
