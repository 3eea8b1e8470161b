//! Runs a clip once from start to end, for its checkpoints, its timeline and its sound.

use carom_base::error::Result;
use carom_base::sync::lock;
use carom_sim::{Cue, World};

use super::progress::{frames_heard, mix_more};
use super::run::Run;
use crate::soundtrack::{Lossy, Master, Mixdown, Score};

pub struct LookAhead<'a> {
    run: &'a Run,
    world: World,
    /// A step.
    next: u32,
    /// The frames that have sound.
    heard: u32,
    sound: Sound<'a>,
}

enum Sound<'a> {
    /// There is none, or no more.
    Done,
    Mixing(Box<Mixdown<'a>>),
    /// A clip with a loudness first has to be run to its end.
    Collecting(Vec<Cue>),
    Mastering(Box<Master<'a>>),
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
            sound: match (scene.has_sound(), scene.is_mixed_afterwards()) {
                (false, _) => Sound::Done,
                (true, false) => Sound::Mixing(Box::new(Mixdown::new(
                    scene,
                    &(0..heard),
                    frames,
                    Lossy::Decoded,
                ))),
                (true, true) => Sound::Collecting(Vec::new()),
            },
        };
        look_ahead.leave_checkpoint();
        look_ahead
    }

    pub fn is_finished(&self) -> bool {
        self.next == self.run.prepass.frames + self.run.memory.lead
            && !matches!(self.sound, Sound::Mastering(_))
    }

    /// The frame of a recorded motion that the next step needs. The last that is heard lasts until the next would begin.
    pub fn needed_frame(&self) -> i64 {
        let frame = self.run.memory.frame_of(self.next) as i64;
        frame
            + i64::from(
                self.end_of_listening()
                    .is_some_and(|end| frame + 1 == i64::from(end)),
            )
    }

    /// The frame after the last whose cues are still needed.
    fn end_of_listening(&self) -> Option<u32> {
        match self.sound {
            Sound::Mixing(_) => Some(self.heard),
            Sound::Collecting(_) => Some(self.run.prepass.frames),
            Sound::Done | Sound::Mastering(_) => None,
        }
    }

    pub fn step(&mut self) -> Result<()> {
        let run = self.run;
        if let Sound::Mastering(master) = &mut self.sound {
            mix_more(master, &run.progress)?;
            if master.is_finished() {
                self.sound = Sound::Done;
            }
            return Ok(());
        }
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
        match &mut self.sound {
            Sound::Mixing(mixdown) => mixdown.listen(&mut self.world, &mut keep_sound)?,
            Sound::Collecting(cues) => cues.extend(self.world.take_cues()),
            Sound::Done | Sound::Mastering(_) => drop(self.world.take_cues()),
        }
        if is_due {
            self.leave_checkpoint();
        }
        if frame.is_none_or(|frame| Some(frame + 1) != self.end_of_listening()) {
            return Ok(());
        }
        let mut world = self.world.clone();
        run.advance(&mut world, self.next)?;
        match std::mem::replace(&mut self.sound, Sound::Done) {
            Sound::Mixing(mut mixdown) => {
                mixdown.listen(&mut world, &mut keep_sound)?;
                mixdown.finish(&mut world, &mut keep_sound)?;
                lock(&run.progress).is_sound_whole = true;
            }
            Sound::Collecting(mut cues) => {
                cues.extend(world.take_cues());
                let score = Score::new(&run.scene, run.prepass.frames, cues.into(), Lossy::Decoded);
                self.sound = Sound::Mastering(Box::new(Master::new(score, 0..self.heard)));
            }
            Sound::Done | Sound::Mastering(_) => {}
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
