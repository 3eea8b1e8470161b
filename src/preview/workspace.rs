//! The last good version of a scene, and the seed and vars that are being tried on it.

use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use carom_base::error::Result;
use carom_base::sync::lock;
use carom_play::Animation;
use carom_play::preview::{Trial, render_command};
use carom_scene as scene;
use carom_scene::{Assets, LoadOptions, Source, WrittenVar};

use super::session::Session;

pub struct Workspace {
    path: PathBuf,
    /// The options of the command line.
    options: LoadOptions,
    current: Mutex<Current>,
}

#[derive(Default)]
struct Current {
    version: String,
    session: Option<Arc<Session>>,
    /// What renders the session's scene.
    command: String,
    error: Option<String>,
    vars: Vec<WrittenVar>,
    trial: Trial,
    /// The one that was last loaded.
    loaded_trial: Trial,
    is_loading: bool,
}

impl Workspace {
    pub fn new(path: PathBuf, options: LoadOptions) -> Workspace {
        Workspace {
            path,
            options,
            current: Mutex::default(),
        }
    }

    /// Returns the files and folders to watch, the scene's first.
    pub fn load(&self, source: &Result<Source>) -> Vec<PathBuf> {
        let mut paths = vec![self.path.clone()];
        let vars = source
            .as_ref()
            .ok()
            .and_then(|source| scene::written_vars(source, &self.options));
        let options = self.begin_loading(vars);
        let loaded = source.as_ref().map_err(Clone::clone).and_then(|source| {
            let mut assets = Assets::new(source);
            let (animation, files) = Animation::load_with(source, &options, &mut assets);
            paths.extend(files);
            // An empty path is the working folder.
            paths.extend(assets.folders().map(|folder| folder.join(".")));
            let animation = animation?;
            let motion_hash = scene::motion_hash(&animation.scene, source, &options, &mut assets);
            Ok(Session::start(
                animation,
                motion_hash,
                self.session().as_deref(),
            ))
        });

        let mut current = lock(&self.current);
        current.is_loading = false;
        current.error = loaded.as_ref().err().map(ToString::to_string);
        if let Ok(session) = loaded {
            let current = &mut *current;
            current.trial.keep_only(&current.vars);
            current.loaded_trial.keep_only(&current.vars);
            // From the clock, so that a page that outlives the server sees the next one's scene as new.
            let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
            current.version = now.as_nanos().to_string();
            current.session = Some(Arc::new(session));
            current.command = render_command(&self.path.to_string_lossy(), &options);
        }
        paths
    }

    /// Returns the options with the trial in them.
    fn begin_loading(&self, vars: Option<Vec<WrittenVar>>) -> LoadOptions {
        let current = &mut *lock(&self.current);
        if let Some(vars) = vars {
            current.vars = vars;
        }
        current.loaded_trial = current.trial.clone();
        current.is_loading = true;
        current.trial.applied(&self.options, &current.vars)
    }

    pub fn has_new_trial(&self) -> bool {
        let current = lock(&self.current);
        current.trial != current.loaded_trial
    }

    pub fn try_seed(&self, text: Option<String>) -> Result<(), String> {
        Ok(lock(&self.current).trial.set_seed(text.as_deref())?)
    }

    pub fn try_var(&self, name: String, text: Option<String>) -> Result<(), String> {
        let mut current = lock(&self.current);
        if !current.vars.iter().any(|var| var.name == name) {
            return Err(format!("the scene has no var named `{name}`"));
        }
        match text {
            Some(text) => current.trial.vars.insert(name, text),
            None => current.trial.vars.remove(&name),
        };
        Ok(())
    }

    pub fn session(&self) -> Option<Arc<Session>> {
        lock(&self.current).session.clone()
    }

    /// The page's `State`.
    pub fn state(&self) -> Value {
        let current = lock(&self.current);
        json!({
            "version": current.version,
            "name": self.path.display().to_string(),
            "scene": current.session.as_ref().map(|session| session.facts()),
            "error": current.error,
            "command": current.command,
            "vars": current.vars,
            "triedVars": current.trial.vars,
            "triedSeed": current.trial.seed.map(|seed| seed.to_string()),
            "isLoading": current.is_loading || current.trial != current.loaded_trial,
        })
    }
}
