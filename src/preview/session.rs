//! Works on one version of a scene, on threads of its own.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};

use carom_base::error::{Error, Result};
use carom_base::sync::lock;
use carom_model::Scene;
use carom_play::Animation;
use carom_play::preview::{self, LookAhead, Motion, Progress, Readiness, Run, Viewer};
use carom_sim::Supervisor;
use serde_json::{Value, json};

use super::film;
use super::order::{Order, PngPicture, Reply};

const POLL: Duration = Duration::from_millis(20);

fn clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// The preview's work on one version of a scene. Its threads stop, even in the middle of a long run, once this is dropped.
pub struct Session {
    shared: Arc<Shared>,
    orders: Sender<Order>,
}

struct Shared {
    scene: Arc<Scene>,
    supervisor: Supervisor,
    progress: Arc<Mutex<Progress>>,
    /// The latest that was tried, and whether an earlier version made it.
    motion: Mutex<Option<(Arc<Motion>, bool)>>,
}

impl Session {
    pub fn start(animation: Animation, motion_hash: u128, earlier: Option<&Session>) -> Session {
        let scene = animation.scene.clone();
        let kept = earlier.and_then(|earlier| earlier.shared.motion());
        let kept = kept.filter(|motion| motion.holds_for(&scene, motion_hash));
        let shared = Arc::new(Shared {
            scene,
            supervisor: Supervisor::default(),
            progress: Arc::default(),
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
        let (motion, is_kept) = lock(&self.shared.motion).clone().unzip();
        let progress = lock(&self.shared.progress);
        let mut facts = preview::facts(&self.shared.scene, &progress, motion.as_deref());
        facts["reusesMotion"] =
            json!(is_kept == Some(true) && motion.is_some_and(|motion| !motion.is_lost()));
        facts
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
            let own = Motion::new(&self.scene, motion_hash).map(Arc::new);
            if let Some(recorder) = own.as_ref().map(|own| own.recorder(self.scene.clone())) {
                std::thread::spawn(move || {
                    let mut recorder = recorder();
                    while recorder.step() {}
                });
            }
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
        self.wait_for(motion, Motion::needed_to_begin(&self.scene))?;
        let run = Run::new(&self.scene, motion, &self.supervisor, &self.progress, clock)?;
        let viewer = &Viewer::new(&run);
        std::thread::scope(|scope| {
            scope.spawn(|| self.note_failure(self.look_ahead(&run, motion)));
            scope.spawn(|| self.note_failure(self.draw_trails_ahead(viewer)));
            while !self.supervisor.is_stopped() {
                if let Ok(order) = inbox.recv_timeout(POLL) {
                    scope.spawn(move || self.answer(viewer, order));
                }
            }
        });
        Ok(())
    }

    /// Returns once `frame` is recorded. If it never will be, that is a miss.
    fn wait_for(&self, motion: Option<&Motion>, frame: i64) -> Result<()> {
        while let Some(motion) = motion.filter(|motion| motion.last_frame() < frame) {
            if motion.is_lost() {
                self.supervisor.note_miss();
            }
            if self.supervisor.is_stopped() {
                return Err(Error::failed("the run was stopped"));
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        Ok(())
    }

    fn look_ahead(&self, run: &Run, motion: Option<&Motion>) -> Result<()> {
        let mut look_ahead = LookAhead::new(run);
        while !look_ahead.is_finished() {
            self.wait_for(motion, look_ahead.needed_frame())?;
            look_ahead.step()?;
        }
        Ok(())
    }

    fn draw_trails_ahead(&self, viewer: &Viewer) -> Result<()> {
        while viewer.has_long_trails() && !self.supervisor.is_stopped() {
            if !viewer.draw_trail_ahead()? {
                std::thread::sleep(POLL);
            }
        }
        Ok(())
    }

    fn answer(&self, viewer: &Viewer, order: Order) {
        match order {
            Order::Picture {
                number,
                scale,
                is_quick,
                reply,
            } => {
                let picture = viewer.picture(number, scale, is_quick, &|| !reply.is_closed());
                let encode = |picture| PngPicture::new(picture, &self.scene);
                self.send(reply, picture.map(|picture| picture.map(encode)));
            }
            Order::Body {
                number,
                pick,
                reply,
            } => {
                let body = viewer.body(number, pick, &|| !reply.is_closed());
                self.send(reply, body);
            }
        }
    }

    /// A run that has stopped gives no answer, so that the order goes to the next.
    fn send<T>(&self, reply: Reply<T>, answer: Result<Option<T>>) {
        if let Some(answer) = answer.transpose().filter(|_| !self.supervisor.is_stopped()) {
            let _ = reply.send(answer);
        }
    }

    fn note_failure(&self, outcome: Result<()>) {
        if let Some(error) = outcome.err().filter(|_| !self.supervisor.is_stopped()) {
            lock(&self.progress).failure = Some(error.to_string());
        }
    }
}
