//! Follows a scene's files, and holds its last good version.
//!
//! The files are polled by name. That sees an editor replace a file, and works on network and container mounts,
//! where change events do not arrive.

use serde_json::{Value as Json, json};
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, SystemTime};

use super::session::Session;
use crate::error::Result;
use crate::pipeline::Animation;
use crate::scene::{self, LoadOptions, SceneFile, Source};
use crate::sync::lock;

const POLL: Duration = Duration::from_millis(25);
/// A page that waits for a change is answered after this long anyway.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Watched {
    current: Mutex<Current>,
    changed: Condvar,
}

#[derive(Default)]
struct Current {
    version: String,
    name: String,
    /// Of the last good scene; null before there is one.
    facts: Json,
    session: Option<Session>,
    error: Option<String>,
}

/// What tells that a file was written. Some file systems keep times only to the second, so small files are read.
#[derive(PartialEq)]
struct Stamp(Option<(u64, Option<SystemTime>, Option<Vec<u8>>)>);

fn stamp(path: &PathBuf) -> Stamp {
    let file = path.metadata().ok().filter(|file| file.is_file());
    Stamp(file.map(|file| {
        (
            file.len(),
            file.modified().ok(),
            (file.len() < 1 << 16)
                .then(|| std::fs::read(path).ok())
                .flatten(),
        )
    }))
}

impl Watched {
    pub fn start(file: SceneFile, options: LoadOptions) -> Result<Arc<Watched>> {
        let watched = Arc::new(Watched::default());
        lock(&watched.current).name = file.path.display().to_string();
        let mut seen = vec![stamp(&file.path)];
        let mut paths = watched.load(&file, Ok(file.read()?), &options);
        let shared = watched.clone();
        std::thread::spawn(move || {
            while !file.is_stdin() {
                // The scene's own stamp is from before it was read, so a save during the reading is not missed.
                seen.truncate(1);
                seen.extend(paths[1..].iter().map(stamp));
                let mut is_changed = false;
                loop {
                    std::thread::sleep(POLL);
                    let now: Vec<Stamp> = paths.iter().map(stamp).collect();
                    // Only once it has stopped changing, so that half a save is not shown as an error.
                    if now == seen && is_changed {
                        break;
                    }
                    is_changed |= now != seen;
                    seen = now;
                }
                paths = shared.load(&file, file.read(), &options);
            }
        });
        Ok(watched)
    }

    /// Returns the files to watch, the scene's first.
    fn load(
        &self,
        file: &SceneFile,
        source: Result<Source>,
        options: &LoadOptions,
    ) -> Vec<PathBuf> {
        let mut paths = vec![file.path.clone()];
        let loaded = source.and_then(|source| {
            let loaded = scene::load(&source, options);
            paths.extend(loaded.files);
            let animation = Animation::new(loaded.scene?);
            let source = animation.frame_source(1.0)?;
let scene = &animation.scene;
            let warnings: Vec<String> = scene.warnings.iter().map(|warning| warning.render(false)).collect();
            let facts = json!({
                "frames": source.prepass.frames, "fps": scene.clock.fps, "width": source.view.size.0, "height": source.view.size.1,
                "seed": scene.seed.to_string(), "solver": scene.solver.name(), "warnings": warnings.join("\n\n"),
            });
            Ok((facts, Session::start(animation)))
        });
        let mut current = lock(&self.current);
        // From the clock, so that a page that outlives the server sees the next one's scene as new.
        current.version = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_nanos()
            .to_string();
        match loaded {
            Ok((facts, session)) => {
                current.facts = facts;
                current.session = Some(session);
                current.error = None;
            }
            Err(error) => current.error = Some(error.to_string()),
        }
        self.changed.notify_all();
        paths
    }

    /// Waits a while for a version other than `after`.
    pub fn state(&self, after: Option<&str>) -> Json {
        let waited = self
            .changed
            .wait_timeout_while(lock(&self.current), PATIENCE, |current| {
                Some(&*current.version) == after
            });
        let (current, _) = waited.unwrap_or_else(std::sync::PoisonError::into_inner);
        json!({ "version": current.version, "name": current.name, "scene": current.facts, "error": current.error })
    }

    /// A PNG file; `None` if the scene has no such frame, or was replaced while it was drawn.
    pub fn frame(&self, number: u32) -> Option<Result<Vec<u8>>> {
        let answer = lock(&self.current).session.as_ref()?.order(number);
        answer.recv().ok()
    }
}
