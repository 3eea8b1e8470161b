//! Plays one version of a scene. It records, looks ahead and draws trails in turn, where the preview has a thread for each.

use std::rc::Rc;
use std::sync::{Arc, Mutex};

use carom_base::error::Result;
use carom_base::sync::lock;
use carom_model::Scene;
use carom_play::preview::{LookAhead, Motion, Pick, Picture, Progress, Run, Viewer};
use carom_sim::Supervisor;
use serde_json::Value;

use crate::browser::clock;
use crate::recorded::Recorded;
use crate::session::Session;

type Workers<'a> = (LookAhead<'a>, Viewer<'a>);

self_cell::self_cell!(
    struct Running {
        owner: Run,
        #[not_covariant]
        dependent: Workers,
    }
);

pub struct SceneSession {
    scene: Arc<Scene>,
    progress: Arc<Mutex<Progress>>,
    supervisor: Supervisor,
    motion_hash: u128,
    /// The latest that was tried.
    recorded: Option<Rc<Recorded>>,
    source: MotionSource,
    running: Option<Running>,
}

/// They are tried in this order. New looks can ask about moments that were not recorded, and a recording can outgrow
/// its memory.
#[derive(Clone, Copy, PartialEq)]
enum MotionSource {
    EarlierVersion,
    OwnRecording,
    Simulation,
}

impl SceneSession {
    pub fn new(
        scene: Arc<Scene>,
        progress: Arc<Mutex<Progress>>,
        motion_hash: u128,
        earlier: Option<Rc<Recorded>>,
    ) -> SceneSession {
        SceneSession {
            recorded: earlier.filter(|earlier| earlier.motion.holds_for(&scene, motion_hash)),
            scene,
            progress,
            supervisor: Supervisor::default(),
            motion_hash,
            source: MotionSource::EarlierVersion,
            running: None,
        }
    }

    fn start_again_with_next_source(&mut self) {
        self.running = None;
        *lock(&self.progress) = Progress::default();
        let is_lost = self
            .recorded
            .as_ref()
            .is_some_and(|recorded| recorded.motion.is_lost());
        if self.source == MotionSource::EarlierVersion && !is_lost {
            self.recorded = Recorded::new(&self.scene, self.motion_hash).map(Rc::new);
            self.source = MotionSource::OwnRecording;
        } else {
            self.source = MotionSource::Simulation;
        }
    }

    /// If `outcome` failed for want of a recorded moment, the run starts again, and this gives `otherwise`.
    fn unless_missed<T>(&mut self, outcome: Result<T>, otherwise: T) -> Result<T> {
        if !self.supervisor.take_miss() {
            return outcome;
        }
        self.start_again_with_next_source();
        Ok(otherwise)
    }

    /// The frame of the motion that the next step needs.
    fn needed_frame(&self) -> i64 {
        match &self.running {
            None => Motion::needed_to_begin(&self.scene),
            Some(running) => running.with_dependent(|_, (look_ahead, _)| look_ahead.needed_frame()),
        }
    }

    fn step_run(&mut self, motion: Option<&Motion>) -> Result<bool> {
        let Some(running) = &mut self.running else {
            let run = Run::new(&self.scene, motion, &self.supervisor, &self.progress, clock)?;
            self.running = Some(Running::new(run, |run| {
                (LookAhead::new(run), Viewer::new(run))
            }));
            return Ok(true);
        };
        running.with_dependent_mut(|_, (look_ahead, viewer)| {
            if look_ahead.is_finished() {
                Ok(viewer.has_long_trails() && viewer.draw_trail_ahead()?)
            } else {
                look_ahead.step().map(|()| true)
            }
        })
    }

    fn view<T>(&mut self, ask: impl FnOnce(&Viewer) -> Result<Option<T>>) -> Result<Option<T>> {
        let outcome = self.running.as_ref().map_or(Ok(None), |running| {
            running.with_dependent(|_, (_, viewer)| ask(viewer))
        });
        self.unless_missed(outcome, None)
    }
}

impl Session for SceneSession {
    fn step(&mut self) -> Result<bool> {
        let recorded = self.recorded.clone();
        let outcome = match recorded {
            _ if self.source == MotionSource::Simulation => self.step_run(None),
            Some(recorded) if recorded.motion.last_frame() >= self.needed_frame() => {
                self.step_run(Some(&recorded.motion))
            }
            Some(recorded) if !recorded.motion.is_lost() => {
                recorded.record_frame();
                Ok(true)
            }
            _ => {
                self.start_again_with_next_source();
                Ok(true)
            }
        };
        self.unless_missed(outcome, true)
    }

    fn picture(
        &mut self,
        number: u32,
        scale: f64,
        is_quick: bool,
        has_time: &dyn Fn() -> bool,
    ) -> Result<Option<Picture>> {
        self.view(|viewer| viewer.picture(number, scale, is_quick, has_time))
    }

    fn body(&mut self, number: u32, pick: Pick) -> Result<Option<Value>> {
        self.view(|viewer| viewer.body(number, pick, &|| true))
    }

    fn motion(&self) -> Option<Rc<Recorded>> {
        self.recorded.clone()
    }
}
