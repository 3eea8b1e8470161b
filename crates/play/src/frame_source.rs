//! Plays a scene or a film: its pictures, and its sound.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use carom_base::error::{Diagnostic, Result};
use carom_base::pixels::Frame;
use carom_base::sync::lock;
use carom_encode::Clip;
use carom_model::Scene;
use carom_render::View;
use carom_sim::{Cue, Record, State, World};

use super::animation::Animation;
use super::seeker::{CuesByShot, FrameSeeker};
use crate::soundtrack::{Lossy, Master, Mixdown, Score, ShotSounds, Under};

/// A scene or a film in one view.
#[derive(Clone, Copy)]
pub struct FrameSource<'a> {
    pub animation: &'a Animation,
    pub scene: &'a Scene,
    /// The number of frames, after any `stop`.
    pub length: u32,
    pub view: View,
}

/// Takes the sound of the time that `frames` fill: samples, left and right in turn.
pub struct Listener<'a> {
    pub frames: Range<u32>,
    pub lossy: Lossy,
    pub write: &'a mut (dyn FnMut(&[i16]) -> Result<()> + Send),
}

const WITH_CUES: Record = Record {
    events: false,
    is_brief: false,
    cues: true,
    hits: false,
    visuals: false,
    positions: false,
};

impl<'a> FrameSource<'a> {
    pub fn new(animation: &'a Animation, scale: f64) -> Result<FrameSource<'a>> {
        let scene = &*animation.scene;
        Ok(FrameSource {
            animation,
            scene,
            view: View::new(&scene.canvas, scale)?,
            length: animation.prepass()?.frames,
        })
    }

    /// What a format is told of these frames, with every option at its default.
    pub fn clip(&self, frames: &Range<u32>) -> Clip {
        let scene = self.scene;
        Clip {
            size: self.view.size,
            scale: self.view.scale,
            fps: scene.clock.fps,
            first: frames.start,
            frames: frames.len() as u32,
            background: scene.background(),
            flat_colors: scene.flat_colors(),
            loops: 0,
            quality: None,
            max_size: None,
            dithers: false,
            is_draft: false,
            fingerprint: format!(
                "{} scene {:032x} scale {}",
                carom_base::version::VERSION,
                scene.report.fingerprint,
                self.view.scale
            ),
        }
    }

    pub fn seeker(&self) -> FrameSeeker<'a> {
        FrameSeeker::new(self.animation, self.view, Record::default())
    }

    /// Draws the `wanted` frames, which must be in order, and hands them to `consume` a batch at a time. Each comes with
    /// what `observe` saw of its world, which also looks at some frames that are not wanted. Returns the run's warnings.
    pub fn play<T: Send>(
        &self,
        wanted: &[u32],
        mut listener: Option<Listener>,
        mut observe: impl FnMut(&State) -> T + Send,
        consume: impl FnMut(&[Frame], Vec<T>) -> Result<()> + Send,
    ) -> Result<Vec<Diagnostic>> {
        let record = Record {
            cues: listener.is_some(),
            ..Record::default()
        };
        let mut seeker = FrameSeeker::new(self.animation, self.view, record);
        let mut mixing = listener.take_if(|_| !self.scene.is_mixed_afterwards()).map(
            |Listener {
                 frames,
                 lossy,
                 write,
             }| (Mixdown::new(self.scene, &frames, self.length, lossy), write),
        );
        let listen = |world: &mut World| {
            if let Some((mixdown, write)) = &mut mixing {
                mixdown.listen(world, write)?;
            }
            Ok(observe(world.state()))
        };
        seeker.stream(wanted, listen, consume)?;
        if let Some((mixdown, mut write)) = mixing {
            let Some(world) = seeker.world(0) else {
                let mut world = self.animation.prepass()?.world(WITH_CUES);
                mixdown.finish(&mut world, &mut write)?;
                return Ok(world.warnings());
            };
            mixdown.finish(world, &mut write)?;
        }
        let (mut warnings, mut cues) = seeker.finish()?;
        if let Some(mut listener) = listener {
            if !self.scene.is_film() && self.scene.plays() && cues.is_empty() {
                let mut world = run_for_cues(self.animation, self.length)?;
                cues.insert(0, world.take_cues());
                warnings = world.warnings();
            }
            let mut master = self.master(listener.frames, listener.lossy, cues);
            while !master.is_finished() {
                master.step(&mut listener.write)?;
            }
            warnings.extend(master.warning);
        }
        Ok(warnings)
    }

    /// Draws some frames, which must be in order, and passes each to `visit`.
    pub fn visit(
        &self,
        wanted: &[u32],
        mut visit: impl FnMut(&Frame) -> Result<()> + Send,
    ) -> Result<()> {
        self.play(
            wanted,
            None,
            |_| (),
            |frames, _| frames.iter().try_for_each(&mut visit),
        )
        .map(drop)
    }

    /// The sound alone.
    pub fn listen(&self, listener: Listener) -> Result<()> {
        self.play(&[], Some(listener), |_| (), |_, _| Ok(()))
            .map(drop)
    }

    /// A shot of a film whose cues are not `known` is run for them, once its sound is reached.
    pub(crate) fn master(
        &self,
        frames: Range<u32>,
        lossy: Lossy,
        mut known: CuesByShot,
    ) -> Master<'a> {
        let (animation, scene) = (self.animation, self.scene);
        let own = if scene.is_film() {
            None
        } else {
            known.remove(&0)
        };
        let known: BTreeMap<usize, Arc<[Cue]>> = known
            .into_iter()
            .map(|(place, cues)| (place, cues.into()))
            .collect();
        let known = Arc::new(Mutex::new(known));
        let start_shots = move || -> Under<'a> {
            let known = known.clone();
            let cues_of = move |place: usize| {
                let (shot, frames) = animation.shot(place)?;
                let mut known = lock(&known);
                if shot.scene.plays() && !known.contains_key(&place) {
                    known.insert(
                        place,
                        run_for_cues(shot, frames.len() as u32)?.take_cues().into(),
                    );
                }
                Ok(known.get(&place).cloned().unwrap_or_default())
            };
            let mut shots = ShotSounds::new(scene, lossy, cues_of);
            Box::new(move |index| shots.sample(index))
        };
        let score = Score {
            shots: scene.is_film().then(|| Box::new(start_shots) as Box<_>),
            ..Score::new(scene, self.length, own.unwrap_or_default().into(), lossy)
        };
        Master::new(score, frames)
    }
}

/// The world after so many frames, with all their cues.
fn run_for_cues(animation: &Animation, frames: u32) -> Result<World> {
    let mut world = animation.prepass()?.world(WITH_CUES);
    world.advance_to_frame(frames)?;
    Ok(world)
}
