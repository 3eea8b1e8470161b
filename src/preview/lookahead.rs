//! Runs a clip once from start to end, for its checkpoints, its timeline and its sound.

use std::sync::Mutex;
use std::time::Instant;

use carom_base::error::Result;
use carom_base::sync::lock;
use carom_model::Scene;
use carom_play::{Lossy, Mixdown};
use carom_render::TrailMemory;
use carom_sim::{Prepass, Supervisor, World};

use super::checkpoints::Checkpoints;
use super::motion::{Motion, RECORD};
use super::progress::{MOST_SOUND, Progress};

pub const MOST_CHECKPOINT_BYTES: usize = 400_000_000;

/// One run of a scene, as the threads that work on it share it.
pub struct Run<'a> {
    pub scene: &'a Scene,
    pub prepass: &'a Prepass,
    /// `None` if it is simulated.
    pub motion: Option<&'a Motion>,
    pub memory: TrailMemory,
    pub supervisor: &'a Supervisor,
    pub progress: &'a Mutex<Progress>,
    pub checkpoints: Mutex<Checkpoints<World>>,
}

impl<'a> Run<'a> {
    pub fn new_world(&self) -> World {
        self.prepass.world(RECORD)
    }

    /// Takes `world` through the samples of a step, as drawing it would.
    pub fn advance(&self, world: &mut World, step: u32) -> Result<()> {
        let frame = self.memory.frame_of(step);
        let start = self.scene.pacing.clip_at(0.0);
        for lag in self.scene.canvas.sample_lags() {
            world.advance_clip(self.scene.clock.time(frame - lag).max(start))?;
        }
        Ok(())
    }

    pub fn look_ahead(&self) -> Result<()> {
        let frames = self.prepass.frames;
        let heard = frames.min((MOST_SOUND as f64 * self.scene.clock.fps).ceil() as u32);
        let mut mixdown = self
            .scene
            .has_sound()
            .then(|| Mixdown::new(self.scene, &(0..heard), frames, Lossy::Decoded));
        let mut keep_sound = |samples: &[i16]| {
            lock(self.progress).add_sound(samples);
            Ok(())
        };

        // Making a world already asks the replay.
        self.wait_for(0)?;
        let mut world = self.new_world();
        self.leave_checkpoint(0, &world);
        for step in 0..frames + self.memory.lead {
            self.wait_for(step)?;
            let began = Instant::now();
            self.advance(&mut world, step)?;
            let is_due = lock(&self.checkpoints).note_work(began.elapsed());
            let frame = step.checked_sub(self.memory.lead);
            self.report(frame, &world);
            if let Some(mixdown) = &mut mixdown {
                mixdown.listen(&mut world, &mut keep_sound)?;
            }
            world.take_cues();
            if is_due {
                self.leave_checkpoint(step + 1, &world);
            }
            if let Some(mut mixdown) = mixdown.take_if(|_| frame == Some(heard - 1)) {
                // The last frame lasts until the next would begin.
                let mut world = world.clone();
                self.wait_for(step + 1)?;
                self.advance(&mut world, step + 1)?;

                mixdown.listen(&mut world, &mut keep_sound)?;
                mixdown.finish(&mut world, &mut keep_sound)?;
                lock(self.progress).is_sound_whole = true;
            }
        }
        Ok(())
    }

    fn wait_for(&self, step: u32) -> Result<()> {
        let frame = self.memory.frame_of(step) as i64;
        self.motion
            .map_or(Ok(()), |motion| motion.wait_for(frame, self.supervisor))
    }

    fn leave_checkpoint(&self, next: u32, world: &World) {
        let copy = world.clone();
        lock(&self.checkpoints).add(next, copy, world.state().footprint());
    }

    fn report(&self, frame: Option<u32>, world: &World) {
        let warnings = world.warnings();
        let mut progress = lock(self.progress);
        progress.timeline.note(frame, world.state());
        progress.ready = frame.map_or(0, |frame| frame + 1);
        if warnings.len() != progress.warnings.len() {
            progress.warnings = warnings
                .iter()
                .map(|warning| warning.render(false))
                .collect();
        }
    }
}
