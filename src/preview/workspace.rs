//! The last good version of a scene, and the seed and vars that are being tried on it.

use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use carom_base::error::Result;
use carom_base::shell::shell_word;
use carom_base::sync::lock;
use carom_play::Animation;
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

/// What the page has put in place of the scene's own values.
#[derive(Clone, Default, PartialEq)]
struct Trial {
    seed: Option<i64>,
    vars: BTreeMap<String, String>,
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
            // Only a sound scene shows that a var is gone: a typo can hide it too.
            let Current {
                trial,
                loaded_trial,
                vars,
                ..
            } = &mut *current;
            for trial in [trial, loaded_trial] {
                trial
                    .vars
                    .retain(|name, _| vars.iter().any(|var| var.name == *name));
            }
            // From the clock, so that a page that outlives the server sees the next one's scene as new.
            let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
            current.version = now.as_nanos().to_string();
            current.session = Some(Arc::new(session));
            current.command = format!(
                "carom render {}{}",
                shell_word(&self.path.to_string_lossy()),
                options.flags()
            );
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

        let mut options = self.options.clone();
        options.seed = current.trial.seed.or(options.seed);
        for var in &current.vars {
            if let Some(text) = current.trial.vars.get(&var.name) {
                let key = format!("vars.{}=", var.name);
                options
                    .settings
                    .retain(|setting| !setting.starts_with(&key));
                options.settings.push(var.setting(text));
            }
        }
        options
    }

    pub fn has_new_trial(&self) -> bool {
        let current = lock(&self.current);
        current.trial != current.loaded_trial
    }

    pub fn try_seed(&self, text: Option<String>) -> Result<(), String> {
        let seed = text.map(|text| text.trim().parse()).transpose();
        lock(&self.current).trial.seed =
            seed.map_err(|_| "a seed is a whole number of up to 18 digits")?;
        Ok(())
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
