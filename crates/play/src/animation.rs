//! A scene or a film that is ready to run.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use carom_base::error::{Diagnostic, Result};
use carom_model::{Facts, Scene};
use carom_scene::{self as scene, Assets, LoadOptions, Runner, Source};
use carom_sim::{Prepass, Record, Supervisor, World};

use crate::bundle::Inputs;

/// A scene, and what its prepass found once that was needed.
pub struct Animation {
    pub scene: Arc<Scene>,
    /// A shot has none of its own.
    inputs: Option<Inputs>,
    prepass: OnceLock<Result<Prepass>>,
    supervisor: Option<Supervisor>,
    /// For each shot of a film.
    shots: Vec<Animation>,
}

/// The shots that have been run while a film was loaded, whose motion is kept.
struct Runs {
    done: Vec<Animation>,
    supervisor: Option<Supervisor>,
}

impl Runs {
    fn prepass(&mut self, scene: &Arc<Scene>) -> Result<&Prepass> {
        if self
            .done
            .last()
            .is_none_or(|last| !Arc::ptr_eq(&last.scene, scene))
        {
            let prepass = OnceLock::from(Prepass::recorded(scene, self.supervisor.clone()));
            self.done.push(Animation {
                scene: scene.clone(),
                inputs: None,
                supervisor: self.supervisor.clone(),
                prepass,
                shots: Vec::new(),
            });
        }
        self.done[self.done.len() - 1].prepass()
    }

    fn animation(&mut self, scene: &Arc<Scene>) -> Animation {
        match self
            .done
            .iter()
            .position(|run| Arc::ptr_eq(&run.scene, scene))
        {
            Some(place) => self.done.swap_remove(place),
            None => Animation {
                scene: scene.clone(),
                inputs: None,
                supervisor: self.supervisor.clone(),
                prepass: OnceLock::new(),
                shots: scene
                    .shots
                    .iter()
                    .map(|shot| self.animation(&shot.scene))
                    .collect(),
            },
        }
    }
}

impl Runner for Runs {
    fn count_frames(&mut self, scene: &Arc<Scene>) -> Result<u32> {
        Ok(if scene.can_stop() {
            self.prepass(scene)?.frames
        } else {
            scene.clock.frames
        })
    }

    fn read_last_frame(
        &mut self,
        scene: &Arc<Scene>,
        read: &mut dyn FnMut(&dyn Facts),
    ) -> Result<()> {
        let prepass = self.prepass(scene)?;
        let mut world = prepass.world(Record::default());
        world.advance_to_frame(prepass.frames - 1)?;
        read(world.state());
        Ok(())
    }
}

impl Animation {
    pub fn load(source: &Source, options: &LoadOptions) -> Result<Animation> {
        Animation::load_with(source, options, &mut Assets::new(source)).0
    }

    /// With files that earlier loads have read already. Also returns the files that it names, even if it is wrong.
    pub fn load_with(
        source: &Source,
        options: &LoadOptions,
        assets: &mut Assets,
    ) -> (Result<Animation>, Vec<PathBuf>) {
        Animation::load_cancellable(source, options, assets, None)
    }

    /// Once `supervisor` cancels, the load and every run of the scene soon fail.
    pub fn load_cancellable(
        source: &Source,
        options: &LoadOptions,
        assets: &mut Assets,
        supervisor: Option<Supervisor>,
    ) -> (Result<Animation>, Vec<PathBuf>) {
        let mut runs = Runs {
            done: Vec::new(),
            supervisor,
        };
        let loaded = scene::load_with(source, options, assets, Some(&mut runs));
        let animation = loaded.scene.map(|scene| Animation {
            inputs: Some(Inputs {
                source: source.clone(),
                options: options.clone(),
                names: assets.names().map(str::to_owned).collect(),
            }),
            ..runs.animation(&scene)
        });
        (animation, loaded.files)
    }

    pub fn inputs(&self) -> &Inputs {
        self.inputs.as_ref().expect("it is not a shot")
    }

    /// For a film, it is that of what lies over the shots.
    pub fn prepass(&self) -> Result<&Prepass> {
        let outcome = self
            .prepass
            .get_or_init(|| Prepass::new(&self.scene, self.supervisor.clone()));
        outcome.as_ref().map_err(Clone::clone)
    }

    /// A film's shot in this place, with its frames. A scene is its own only shot.
    pub fn shot(&self, place: usize) -> Result<(&Animation, Range<u32>)> {
        Ok(match self.shots.get(place) {
            Some(shot) => (shot, self.scene.shots[place].frames.clone()),
            None => (self, 0..self.prepass()?.frames),
        })
    }

    pub fn worlds(&self, record: Record) -> Worlds<'_> {
        Worlds {
            animation: self,
            record,
            current: None,
            warnings: Vec::new(),
        }
    }

    pub fn world_at(&self, frame: u32) -> Result<World> {
        let (shot, frames) = self.shot(self.scene.shot_at(frame))?;
        let mut world = shot.prepass()?.world(Record {
            visuals: true,
            ..Record::default()
        });
        world.advance_to_frame(frame - frames.start)?;
        Ok(world)
    }
}

/// The world of each shot in turn. In a transition, it is that of the shot that comes in.
pub struct Worlds<'a> {
    animation: &'a Animation,
    record: Record,
    /// With the place of its shot.
    current: Option<(usize, World)>,
    warnings: Vec<Diagnostic>,
}

impl Worlds<'_> {
    /// The world of a frame that is no earlier than the last, and the frame of its own that it is to be advanced to.
    pub fn open(&mut self, frame: u32) -> Result<(&mut World, u32)> {
        let place = self.animation.scene.shot_at(frame);
        let (shot, frames) = self.animation.shot(place)?;
        let ended = self.current.take_if(|current| current.0 != place);
        self.warnings
            .extend(ended.iter().flat_map(|(_, world)| world.warnings()));
        let prepass = shot.prepass()?;
        let (_, world) = self
            .current
            .get_or_insert_with(|| (place, prepass.world(self.record)));
        Ok((world, frame - frames.start))
    }

    pub fn at(&mut self, frame: u32) -> Result<&mut World> {
        let (world, own) = self.open(frame)?;
        world.advance_to_frame(own)?;
        Ok(world)
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        let current = self.current.iter().flat_map(|(_, world)| world.warnings());
        self.warnings.iter().cloned().chain(current).collect()
    }
}
