//! A loaded scene. Python's own `Scene` checks the arguments, and documents them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use carom_base::error::{Diagnostic, Result};
use carom_base::sync::lock;
use carom_media::files::{Files, MemoryFiles};
use carom_play::arrays::{ArrayKind, Batch};
use carom_play::{Animation, Inputs};
use carom_scene::{Assets, LoadOptions, Query, Source};
use carom_sim::Supervisor;
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyDict};

use crate::frames::Frames;
use crate::messages::{Places, SceneError};
use crate::workers::Workers;
use crate::{arrays, tables};

#[pyclass(frozen, module = "carom._native")]
pub struct Scene {
    inputs: Inputs,
    places: Places,
    /// It keeps what a first run has found, until Ctrl-C cancels it.
    loaded: Mutex<(Arc<Animation>, Supervisor)>,
}

#[pymethods]
impl Scene {
    /// `text` is a name, a text, and the paths of its lines; with no text, the name is the path of a file. Without `files`,
    /// those that the scene names are on the disk.
    #[new]
    fn new(
        py: Python,
        text: (PathBuf, Option<String>, Vec<String>),
        files: Option<BTreeMap<PathBuf, PyBackedBytes>>,
        settings: Vec<String>,
        seed: Option<i64>,
    ) -> PyResult<Scene> {
        let (name, text, paths) = text;
        let is_on_disk = files.is_none();
        let files: Arc<dyn Files> = match files {
            None => Arc::new(carom::__Disk),
            Some(files) => {
                let mut in_memory = MemoryFiles::default();
                files
                    .iter()
                    .for_each(|(path, bytes)| in_memory.insert(path, bytes[..].into()));
                Arc::new(in_memory)
            }
        };
        let source = match text {
            Some(text) => Source::from_reader(files, &name.to_string_lossy(), text.as_bytes()),
            None => Source::from_file(files, &name),
        };
        let mut source = source.map_err(|error| Places::default().error(&error))?;
        if is_on_disk {
            // The working directory may change before the scene is run.
            source.folder = std::path::absolute(Path::new(".").join(&source.folder))?;
        }
        let places = Places {
            name: source.name.clone(),
            paths,
        };
        let options = LoadOptions {
            settings,
            seed,
            ..LoadOptions::default()
        };
        Scene::load(py, &source, &options, places)
    }

    fn replace(&self, py: Python, settings: Vec<String>, seed: Option<i64>) -> PyResult<Scene> {
        let mut options = self.inputs.options.clone();
        if settings.iter().any(|setting| setting.starts_with("seed=")) {
            options.seed = None;
        }
        options.settings.extend(settings);
        options.seed = seed.or(options.seed);
        Scene::load(py, &self.inputs.source, &options, self.places.clone())
    }

    /// The arguments that make it again, with its files.
    #[allow(clippy::type_complexity)]
    fn arguments<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(
        (String, String, Vec<String>),
        Bound<'py, PyDict>,
        Vec<String>,
        Option<i64>,
    )> {
        let Inputs {
            source, options, ..
        } = &self.inputs;
        let in_memory = self
            .inputs
            .files_in_memory()
            .map_err(|error| self.places.error(&error))?;
        let files = PyDict::new(py);
        for (path, bytes) in in_memory.iter() {
            files.set_item(path, PyBytes::new(py, bytes))?;
        }
        let text = (
            self.inputs.entry(),
            source.text.clone(),
            self.places.paths.clone(),
        );
        Ok((text, files, options.settings.clone(), options.seed))
    }

    /// Its name, seed, width, height and frames a second.
    fn facts(&self) -> (String, i64, f64, f64, f64) {
        let scene = lock(&self.loaded).0.scene.clone();
        (
            scene.name.clone(),
            scene.seed,
            scene.canvas.view.x,
            scene.canvas.view.y,
            scene.clock.fps,
        )
    }

    fn frame_count(&self, py: Python) -> PyResult<u32> {
        self.run(py, |animation| {
            Ok((animation.prepass()?.frames, Vec::new()))
        })
    }

    /// `frames` must be in order, and in the clip.
    fn iter_frames(&self, py: Python, frames: Vec<u32>, scale: f64) -> PyResult<Frames> {
        let Scene { loaded, places, .. } = self.load_again(py, &self.inputs.options)?;
        let (animation, supervisor) = lock(&loaded).clone();
        Frames::new(py, animation, supervisor, places, frames, scale)
    }

    /// `frames` must be in order.
    fn batch<'py>(
        &self,
        py: Python<'py>,
        seeds: Vec<i64>,
        outputs: Vec<String>,
        frames: Option<Vec<u32>>,
        scale: f64,
        jobs: usize,
    ) -> PyResult<Bound<'py, PyDict>> {
        let kinds: Result<Vec<ArrayKind>, String> =
            outputs.iter().map(|name| name.parse()).collect();
        let batch = Batch {
            source: &self.inputs.source,
            options: &self.inputs.options,
            seeds: &seeds,
            kinds: &kinds.map_err(SceneError::new_err)?,
            scale,
            supervisor: &Supervisor::that_only_cancels(),
        };
        arrays::of_batch(py, &batch, frames, &Workers::new(jobs)?, &self.places)
    }

    /// `frames` must be in order, and in the clip.
    fn trace<'py>(
        &self,
        py: Python<'py>,
        frames: Vec<u32>,
        formulas: Option<Vec<String>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let Some(formulas) = formulas else {
            return tables::to_dict(
                py,
                self.run(py, |animation| tables::of_bodies(animation, &frames))?,
            );
        };
        let query = |text: &String| Query {
            flag: "--show",
            text: text.clone(),
            is_number: false,
        };
        let options = LoadOptions {
            queries: formulas.iter().map(query).collect(),
            ..self.inputs.options.clone()
        };
        let asked = self.load_again(py, &options)?;
        tables::to_dict(
            py,
            asked.run(py, |animation| {
                tables::of_formulas(animation, &frames, formulas)
            })?,
        )
    }

    /// Left and right in turn.
    fn sound<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<f32>>> {
        Ok(self
            .run(py, |animation| Ok((arrays::sound(animation)?, Vec::new())))?
            .into_pyarray(py))
    }

    fn render(
        &self,
        py: Python,
        paths: Vec<PathBuf>,
        frames: (u32, u32),
        scale: f64,
        quality: Option<u8>,
        jobs: usize,
    ) -> PyResult<()> {
        self.run(py, |animation| {
            let scene = carom::Scene::__from_animation(animation.clone());
            let mut render = carom::Render::new(&scene)
                .frames(frames.0..frames.1)
                .scale(scale)
                .jobs(jobs);
            render = paths.iter().fold(render, carom::Render::to);
            render = quality.into_iter().fold(render, carom::Render::quality);
            Ok(((), render.__run()?))
        })
    }
}

impl Scene {
    fn load(py: Python, source: &Source, options: &LoadOptions, places: Places) -> PyResult<Scene> {
        let scene = Scene::load_quietly(py, source, options, places)?;
        let loaded = lock(&scene.loaded).0.clone();
        scene.places.warn(py, &loaded.scene.report.warnings)?;
        Ok(scene)
    }

    fn load_again(&self, py: Python, options: &LoadOptions) -> PyResult<Scene> {
        Scene::load_quietly(py, &self.inputs.source, options, self.places.clone())
    }

    fn load_quietly(
        py: Python,
        source: &Source,
        options: &LoadOptions,
        places: Places,
    ) -> PyResult<Scene> {
        let supervisor = Supervisor::that_only_cancels();
        let load = || {
            Animation::load_cancellable(
                source,
                options,
                &mut Assets::new(source),
                Some(supervisor.clone()),
            )
            .0
        };
        let animation = Workers::new(0)?
            .run(py, &supervisor, load)?
            .map_err(|error| places.error(&error))?;
        Ok(Scene {
            inputs: animation.inputs().clone(),
            places,
            loaded: Mutex::new((Arc::new(animation), supervisor)),
        })
    }

    /// `work` gives its warnings too.
    fn run<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Arc<Animation>) -> Result<(T, Vec<Diagnostic>)> + Send,
    ) -> PyResult<T> {
        if lock(&self.loaded).1.is_stopped() {
            let fresh = self.load_again(py, &self.inputs.options)?;
            *lock(&self.loaded) = lock(&fresh.loaded).clone();
        }
        let (animation, supervisor) = lock(&self.loaded).clone();
        let outcome = Workers::new(0)?.run(py, &supervisor, || work(&animation))?;
        let (value, warnings) = outcome.map_err(|error| self.places.error(&error))?;
        self.places.warn(py, &warnings)?;
        Ok(value)
    }
}
