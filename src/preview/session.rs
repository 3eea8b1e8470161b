//! Works on one version of a scene, on threads of its own.

use super::film;
use carom_base::geom::Vec2;
use carom_play::Animation;
use serde_json::{Value, json};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use carom_base::error::Result;
use carom_base::sync::lock;
use carom_model::{Dimension, Scene};
use carom_render::TrailMemory;
use carom_sim::{Prepass, Supervisor};

use super::checkpoints::Checkpoints;
use super::lookahead::{MOST_CHECKPOINT_BYTES, Run};
use super::motion::{Motion, WHOLE};
use super::progress::{Progress, Readiness};
use super::viewer::{Order, Viewer};

/// The preview's work on one version of a scene. Its threads stop, even in the middle of a long run, once this is dropped.
pub struct Session {
    shared: Arc<Shared>,
    orders: Sender<Order>,
}

struct Shared {
    scene: Arc<Scene>,
    supervisor: Supervisor,
    progress: Mutex<Progress>,
    /// The latest that was tried, and whether an earlier version made it.
    motion: Mutex<Option<(Arc<Motion>, bool)>>,
}

impl Session {
    pub fn start(animation: Animation, motion_hash: u128, earlier: Option<&Session>) -> Session {
        let scene = animation.scene.clone();
        let kept = earlier.and_then(|earlier| earlier.shared.motion());
        let kept = kept.filter(|motion| {
            motion.hash == motion_hash && (motion.is_lost() || motion.recording.serves(&scene))
        });
        let shared = Arc::new(Shared {
            scene,
            supervisor: Supervisor::default(),
            progress: Mutex::default(),
            motion: Mutex::new(kept.map(|motion| (motion, true))),
        });
        let (orders, inbox) = channel();
        let own = shared.clone();
        std::thread::spawn(move || match own.scene.is_film() {
            true => own.note_failure(film::serve(
                &animation,
                &own.progress,
                &own.supervisor,
                &inbox,
            )),
            false => own.work(motion_hash, &inbox),
        });
        Session { shared, orders }
    }

    /// The order is taken only if its `frame` is ready.
    pub fn order(&self, frame: u32, order: Order) -> Readiness {
        let readiness = lock(&self.shared.progress).readiness(frame);
        if let Readiness::Ready = readiness {
            let _ = self.orders.send(order);
        }
        readiness
    }

    pub fn timeline(&self) -> Value {
        json!(lock(&self.shared.progress).timeline)
    }

    pub fn sound(&self, second: usize) -> Option<Vec<u8>> {
        lock(&self.shared.progress).sound(second)
    }

    /// The page's `Scene`.
    pub fn facts(&self) -> Value {
        let scene = &self.shared.scene;
        let motion = lock(&self.shared.motion).clone();
        let recorded = motion.as_ref().map_or(0, |(motion, _)| {
            motion.last_frame().clamp(0, scene.clock.frames.into())
        });
        let progress = lock(&self.shared.progress);
        let mut warnings: Vec<String> = scene
            .report
            .warnings
            .iter()
            .map(|warning| warning.render(false))
            .collect();
        warnings.extend(progress.warnings.iter().cloned());
        let units = &scene.units;
        let time_unit = if scene.clock.second == 1.0 {
            "s"
        } else {
            "frame"
        };
        let pixel = units.pair_to_scene(Dimension::OFFSET, Vec2::splat(1.0));
        json!({
            "frames": progress.frames,
            "ready": progress.ready,
            "recorded": recorded,
            "reusesMotion": motion.is_some_and(|(motion, is_kept)| is_kept && !motion.is_lost()),
            "failure": progress.failure,
            "fps": scene.clock.fps,
            "width": scene.canvas.view.x,
            "height": scene.canvas.view.y,
            "seed": scene.seed.to_string(),
            "solver": (!scene.is_film()).then(|| scene.physics.solver.name()),
            "shots": Vec::from_iter(scene.shots.iter().map(|shot| json!({ "name": shot.name, "start": shot.frames.start }))),
            "speedUnit": format!("{}/{time_unit}", units.length_name),
            "origin": [units.origin.x, units.origin.y],
            "pixel": [pixel.x, pixel.y],
            "hasSound": scene.has_sound(),
            "warnings": warnings.join("\n\n"),
        })
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.shared.supervisor.cancel();
    }
}

impl Shared {
    fn motion(&self) -> Option<Arc<Motion>> {
        lock(&self.motion)
            .as_ref()
            .map(|(motion, _)| motion.clone())
    }

    /// Tries an earlier version's motion, then a recording of its own, and last simulates as it goes. New looks can ask
    /// about moments that were not recorded, and a recording can outgrow its memory.
    fn work(&self, motion_hash: u128, inbox: &Receiver<Order>) {
        if let Some(kept) = self.motion().filter(|motion| !motion.is_lost())
            && !self.run_until_miss(Some(&kept), inbox)
        {
            return;
        }
        if !self.motion().is_some_and(|motion| motion.is_lost()) {
            let own = Motion::start(self.scene.clone(), motion_hash).map(Arc::new);
            *lock(&self.motion) = own.clone().map(|motion| (motion, false));
            if own.is_some_and(|own| !self.run_until_miss(Some(&own), inbox)) {
                return;
            }
        }
        self.run_until_miss(None, inbox);
    }

    /// Returns false if it has ended for another reason.
    fn run_until_miss(&self, motion: Option<&Motion>, inbox: &Receiver<Order>) -> bool {
        *lock(&self.progress) = Progress::default();
        self.note_failure(self.run(motion, inbox));
        let has_missed = self.supervisor.take_miss();
        if has_missed {
            *lock(&self.progress) = Progress::default();
            // The next run is not ready for them yet.
            inbox.try_iter().for_each(drop);
        }
        has_missed
    }

    fn run(&self, motion: Option<&Motion>, inbox: &Receiver<Order>) -> Result<()> {
        let scene = &self.scene;
        if let Some(motion) = motion {
            // Even a prepass that needs no run may look at the first frame.
            motion.wait_for(
                if Prepass::needs_run(scene) { WHOLE } else { 0 },
                &self.supervisor,
            )?;
        }
        let prepass = Prepass::supervised(
            scene,
            motion.map(|motion| &motion.recording),
            self.supervisor.clone(),
        )?;
        *lock(&self.progress) = Progress::of_clip(prepass.frames);
        let run = Run {
            scene,
            prepass: &prepass,
            motion,
            memory: TrailMemory::new(scene),
            supervisor: &self.supervisor,
            progress: &self.progress,
            checkpoints: Mutex::new(Checkpoints::new(MOST_CHECKPOINT_BYTES)),
        };
        let viewer = &Viewer::new(&run);
        std::thread::scope(|scope| {
            scope.spawn(|| self.note_failure(run.look_ahead()));
            scope.spawn(|| self.note_failure(viewer.draw_trails_ahead()));
            while !self.supervisor.is_stopped() {
                if let Ok(order) = inbox.recv_timeout(Duration::from_millis(20)) {
                    scope.spawn(move || viewer.answer(order));
                }
            }
        });
        Ok(())
    }

    fn note_failure(&self, outcome: Result<()>) {
        if let Some(error) = outcome.err().filter(|_| !self.supervisor.is_stopped()) {
            lock(&self.progress).failure = Some(error.to_string());
        }
    }
}
