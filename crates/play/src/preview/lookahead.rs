//! Runs a clip once from start to end, for its checkpoints, its timeline and its sound.

use carom_base::error::Result;
use carom_base::sync::lock;
use carom_sim::World;

use super::progress::frames_heard;
use super::run::Run;
use crate::soundtrack::{Lossy, Mixdown};

pub struct LookAhead<'a> {
    run: &'a Run,
    world: World,
    /// A step.
    next: u32,
    /// The frames that have sound.
    heard: u32,
    mixdown: Option<Mixdown<'a>>,
}

impl<'a> LookAhead<'a> {
    pub fn new(run: &'a Run) -> LookAhead<'a> {
        let (scene, frames) = (&*run.scene, run.prepass.frames);
        let heard = frames_heard(scene, frames);
        let look_ahead = LookAhead {
            run,
            world: run.new_world(),
            next: 0,
            heard,
            mixdown: scene
                .has_sound()
                .then(|| Mixdown::new(scene, &(0..heard), frames, Lossy::Decoded)),
        };
        look_ahead.leave_checkpoint();
        look_ahead
    }

    pub fn is_finished(&self) -> bool {
        self.next == self.run.prepass.frames + self.run.memory.lead
    }

    /// The frame of a recorded motion that the next step needs. The last that is heard lasts until the next would begin.
    pub fn needed_frame(&self) -> i64 {
        let frame = self.run.memory.frame_of(self.next) as i64;
        frame + i64::from(self.mixdown.is_some() && frame + 1 == i64::from(self.heard))
    }

    pub fn step(&mut self) -> Result<()> {
        let run = self.run;
        let mut keep_sound = |samples: &[i16]| {
            lock(&run.progress).add_sound(samples);
            Ok(())
        };
        let began = (run.clock)();
        run.advance(&mut self.world, self.next)?;
        let is_due = lock(&run.checkpoints).note_work((run.clock)() - began);
        let frame = self.next.checked_sub(run.memory.lead);
        self.next += 1;
        self.report(frame);
        if let Some(mixdown) = &mut self.mixdown {
            mixdown.listen(&mut self.world, &mut keep_sound)?;
        }
        self.world.take_cues();
        if is_due {
            self.leave_checkpoint();
        }
        if let Some(mut mixdown) = self.mixdown.take_if(|_| frame == Some(self.heard - 1)) {
            let mut world = self.world.clone();
            run.advance(&mut world, self.next)?;
            mixdown.listen(&mut world, &mut keep_sound)?;
            mixdown.finish(&mut world, &mut keep_sound)?;
            lock(&run.progress).is_sound_whole = true;
        }
        Ok(())
    }

    fn leave_checkpoint(&self) {
        let copy = self.world.clone();
        lock(&self.run.checkpoints).add(self.next, copy, self.world.footprint());
    }

    fn report(&self, frame: Option<u32>) {
        let warnings = self.world.warnings();
        let mut progress = lock(&self.run.progress);
        progress.timeline.note(frame, self.world.state());
        progress.ready = frame.map_or(0, |frame| frame + 1);
        progress.warnings = warnings;
    }
}
