//! A scene's files, and the last good version of it. Structured values cross to JavaScript as JSON.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use carom_base::error::Result;
use carom_base::geom::vec2;
use carom_base::sync::lock;
use carom_media::files::MemoryFiles;
use carom_play::preview::{self, Pick, Progress, Trial, render_command};
use carom_play::{Animation, Overrides};
use carom_scene::{Assets, LoadOptions, Source};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use crate::browser::{js_error, within};
use crate::export::Export;
use crate::film::FilmSession;
use crate::problems::problem;
use crate::scene::SceneSession;
use crate::session::Session;

#[wasm_bindgen]
#[derive(Default)]
pub struct Workspace {
    files: MemoryFiles,
    version: Option<Version>,
}

struct Version {
    animation: Rc<Animation>,
    progress: Arc<Mutex<Progress>>,
    session: Box<dyn Session>,
}

/// The page's `Project`, without its files.
#[derive(Deserialize)]
struct Request {
    entry: String,
    #[serde(default)]
    overrides: Overrides,
    seed: Option<String>,
    vars: BTreeMap<String, String>,
}

#[wasm_bindgen(getter_with_clone)]
pub struct Picture {
    pub rgba: js_sys::Uint8ClampedArray,
    pub width: u32,
    #[wasm_bindgen(js_name = isExact)]
    pub is_exact: bool,
    /// Left, top, right and bottom, in the world.
    pub corners: Vec<f64>,
}

#[wasm_bindgen]
impl Workspace {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Workspace {
        Workspace::default()
    }

    /// Without `bytes` it removes the file.
    #[wasm_bindgen(js_name = setFile)]
    pub fn set_file(&mut self, path: &str, bytes: Option<Vec<u8>>) {
        match bytes {
            Some(bytes) => self.files.insert(Path::new(path), bytes.into()),
            None => self.files.remove(Path::new(path)),
        }
    }

    /// Returns the page's `Loaded`. A scene that is wrong leaves the last good one in place.
    pub fn load(&mut self, request: &str) -> Result<String, JsError> {
        let request: Request = serde_json::from_str(request)?;
        let mut trial = Trial {
            seed: None,
            vars: request.vars,
        };
        trial.set_seed(request.seed.as_deref()).map_err(js_error)?;
        let source = Source::from_file(Arc::new(self.files.clone()), Path::new(&request.entry));
        let options = request.overrides.into_options();
        let vars = source
            .as_ref()
            .ok()
            .and_then(|source| carom_scene::written_vars(source, &options));
        let options = trial.applied(&options, vars.as_deref().unwrap_or_default());
        let mut named = Vec::new();
        let version = source.and_then(|source| self.next_version(&source, &options, &mut named));
        let problems: Vec<Value> = match &version {
            Ok(version) => version
                .animation
                .scene
                .report
                .warnings
                .iter()
                .map(problem)
                .collect(),
            Err(error) => error.diagnostics().iter().map(problem).collect(),
        };
        let loaded = json!({
            "error": version.as_ref().err().map(ToString::to_string),
            "problems": problems,
            "vars": vars,
            "named": named,
            "command": render_command(&request.entry, &options),
        });
        self.version = version.ok().or(self.version.take());
        Ok(loaded.to_string())
    }

    /// Goes on through the clip for about so many milliseconds. Returns false if there is nothing to do just now.
    pub fn work(&mut self, milliseconds: f64) -> bool {
        let has_time = within(milliseconds);
        let Some(version) = &mut self.version else {
            return false;
        };
        while lock(&version.progress).failure.is_none() {
            match version.session.step() {
                Ok(true) if has_time() => {}
                Ok(has_more) => return has_more,
                Err(error) => lock(&version.progress).failure = Some(error.to_string()),
            }
        }
        false
    }

    /// The page's `Scene`, or null.
    pub fn facts(&self) -> String {
        let facts = self.version.as_ref().map(|version| {
            let recorded = version.session.motion();
            let motion = recorded.as_ref().map(|recorded| &recorded.motion);
            preview::facts(&version.animation.scene, &lock(&version.progress), motion)
        });
        json!(facts).to_string()
    }

    /// The page's `Timeline`, or null.
    pub fn timeline(&self) -> String {
        let version = self.version.as_ref();
        version
            .map_or(Value::Null, |version| {
                json!(lock(&version.progress).timeline)
            })
            .to_string()
    }

    /// Left and right in turn, in 16 bits; nothing until all of that second is mixed.
    pub fn sound(&self, second: usize) -> Option<Vec<u8>> {
        lock(&self.version.as_ref()?.progress).sound(second)
    }

    #[wasm_bindgen(js_name = isReady)]
    pub fn is_ready(&self, frame: u32) -> bool {
        let version = self.version.as_ref();
        version.is_some_and(|version| frame < lock(&version.progress).ready)
    }

    /// Nothing if the frame is not ready, or not drawn within so many milliseconds. Asking again then carries on.
    pub fn picture(
        &mut self,
        frame: u32,
        scale: f64,
        is_quick: bool,
        milliseconds: f64,
    ) -> Result<Option<Picture>, JsError> {
        let Some(session) = self.session_with(frame) else {
            return Ok(None);
        };
        let picture = session.picture(frame, scale, is_quick, &within(milliseconds))?;
        Ok(picture.map(|picture| Picture {
            rgba: picture.frame.rgba().into(),
            width: picture.frame.width,
            is_exact: picture.is_exact,
            corners: picture
                .corners
                .iter()
                .flat_map(|corner| [corner.x, corner.y])
                .collect(),
        }))
    }

    /// The page's `Body` with this `id`, or else within `reach` of a point. Nothing if the frame is not ready.
    pub fn body(
        &mut self,
        frame: u32,
        id: Option<usize>,
        x: f64,
        y: f64,
        reach: f64,
    ) -> Result<Option<String>, JsError> {
        let pick = id.map_or(Pick::Near(vec2(x, y), reach), Pick::Id);
        let body = self
            .session_with(frame)
            .map_or(Ok(None), |session| session.body(frame, pick))?;
        Ok(body.map(|body| body.to_string()))
    }

    /// The last good version, at this many times its size.
    pub fn export(&self, scale: f64) -> Result<Export, JsError> {
        let version = self
            .version
            .as_ref()
            .ok_or_else(|| js_error("no scene is loaded"))?;
        Ok(Export::new(version.animation.clone(), scale)?)
    }
}

impl Workspace {
    /// `named` takes the files that the scene names, even if it is wrong.
    fn next_version(
        &self,
        source: &Source,
        options: &LoadOptions,
        named: &mut Vec<String>,
    ) -> Result<Version> {
        let mut assets = Assets::new(source);
        let (animation, files) = Animation::load_with(source, options, &mut assets);
        named.extend(files.iter().map(|path| MemoryFiles::key(path)));
        let animation = Rc::new(animation?);
        let scene = animation.scene.clone();
        let progress: Arc<Mutex<Progress>> = Arc::default();
        let session: Box<dyn Session> = if scene.is_film() {
            Box::new(FilmSession::new(animation.clone(), progress.clone())?)
        } else {
            let hash = carom_scene::motion_hash(&scene, source, options, &mut assets);
            let earlier = self
                .version
                .as_ref()
                .and_then(|version| version.session.motion());
            Box::new(SceneSession::new(scene, progress.clone(), hash, earlier))
        };
        Ok(Version {
            animation,
            progress,
            session,
        })
    }

    fn session_with(&mut self, frame: u32) -> Option<&mut Box<dyn Session>> {
        let is_ready = self.is_ready(frame);
        Some(&mut self.version.as_mut().filter(|_| is_ready)?.session)
    }
}
