//! Loading a scene, changing it, and running it.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use carom_base::error::{Error, Result};
use carom_media::files::MemoryFiles;
use carom_play::trace::Tracer;
use carom_play::{Animation, FrameSource};
use carom_scene::{LoadOptions, Query, Source};
use carom_sim::Record;

use super::event::Event;
use super::frame::Frame;
use super::state::{State, Value};
use crate::disk::Disk;
use crate::pipeline::Selection;

/// A checked scene, from a file or from text. Clones share it.
///
/// ```
/// let error = "[[ball]]\nraduis = 20".parse::<carom::Scene>().unwrap_err();
/// assert!(error.to_string().contains("did you mean `radius`?"));
/// ```
#[derive(Clone)]
pub struct Scene(pub(super) Arc<Animation>);

impl Scene {
    /// Reads a scene file. The error reports every problem in it.
    pub fn load(path: impl AsRef<Path>) -> Result<Scene, Error> {
        Scene::from_source(&Source::from_file(Arc::new(Disk), path.as_ref())?)
    }

    /// Loads the file `entry` from among `files`, which are paths with their bytes. Nothing is read from the disk.
    ///
    /// ```
    /// let files = [("a.toml", "[[ball]]\ndata = 'rows.csv'\nradius = 'data.size'"), ("rows.csv", "size\n5\n9")];
    /// let scene = carom::Scene::from_files("a.toml", files)?;
    /// assert_eq!(scene.states().next().unwrap()?.bodies()[1].radius(), 9.0);
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn from_files(
        entry: impl AsRef<Path>,
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
    ) -> Result<Scene, Error> {
        let mut in_memory = MemoryFiles::default();
        for (path, bytes) in files {
            in_memory.insert(path.as_ref(), bytes.as_ref().into());
        }
        Scene::from_source(&Source::from_file(Arc::new(in_memory), entry.as_ref())?)
    }

    /// The same scene with another seed.
    pub fn with_seed(&self, seed: i64) -> Result<Scene, Error> {
        self.changed(|options| options.seed = Some(seed))
    }

    /// The same scene with other values. Each is `KEY=VALUE`, as `--set` takes it.
    ///
    /// ```
    /// let scene: carom::Scene = "[[ball]]\nspeed = 100".parse()?;
    /// let longer = scene.with_settings(["time.frames=30", "ball.0.count=4"])?.with_seed(7)?;
    /// assert_eq!((longer.frame_count()?, longer.seed()), (30, 7));
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn with_settings(
        &self,
        settings: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Scene, Error> {
        self.changed(|options| {
            options
                .settings
                .extend(settings.into_iter().map(Into::into))
        })
    }

    fn changed(&self, change: impl FnOnce(&mut LoadOptions)) -> Result<Scene> {
        let inputs = self.0.inputs();
        let mut options = inputs.options.clone();
        change(&mut options);
        Ok(Scene(Arc::new(Animation::load(&inputs.source, &options)?)))
    }

    /// For the Python module. Not part of the library's interface.
    #[doc(hidden)]
    pub fn __from_animation(animation: Arc<Animation>) -> Scene {
        Scene(animation)
    }

    /// What its random values come from.
    pub fn seed(&self) -> i64 {
        self.0.scene.seed
    }

    /// What is doubtful in the scene as it is written, as `carom check` words it.
    pub fn warnings(&self) -> Vec<String> {
        let warnings = self.0.scene.report.warnings.iter();
        warnings.map(|warning| warning.render(false)).collect()
    }

    /// A scene that a rule can stop is run to find out.
    pub fn frame_count(&self) -> Result<u32, Error> {
        Ok(self.0.prepass()?.frames)
    }

    /// The frame with this number, from 0. Each call simulates from the start, so for many use [`Scene::frames`].
    pub fn frame(&self, number: u32) -> Result<Frame, Error> {
        let source = FrameSource::new(&self.0, 1.0)?;
        Selection::Range(number, Some(number.saturating_add(1)))
            .resolve(&self.0.scene.name, source.length)?;
        source.seeker().frame(number).map(Frame)
    }

    /// Every hit, exit, birth and removal, in order of time.
    pub fn events(&self) -> Result<Vec<Event>, Error> {
        let record = Record {
            events: true,
            ..Record::default()
        };
        let mut tracer = Tracer::new(&self.0, record);
        tracer.state_at(self.frame_count()? - 1)?;
        Ok(tracer.events.into_iter().map(Event).collect())
    }

    /// The values of `formulas`: a row for each frame, as `carom trace --show` gives them.
    ///
    /// ```
    /// let scene: carom::Scene = "time.frames = 3\n[[ball]]\nname = 'gas'\ncount = 2".parse()?;
    /// let rows = scene.evaluate(["frame", "count.gas"])?;
    /// assert_eq!(rows[1], [carom::Value::Number(1.0), carom::Value::Number(2.0)]);
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn evaluate(
        &self,
        formulas: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Vec<Vec<Value>>, Error> {
        let query = |text| Query {
            flag: "--show",
            text,
            is_number: false,
        };
        let asked = self.changed(|options| {
            options.queries = formulas.into_iter().map(Into::into).map(query).collect()
        })?;
        let mut tracer = Tracer::for_formulas(&asked.0)?;
        let row = |frame| {
            Ok(tracer
                .state_at(frame)?
                .answers()
                .into_iter()
                .map(Value::new)
                .collect())
        };
        (0..asked.frame_count()?).map(row).collect()
    }

    fn from_source(source: &Source) -> Result<Scene> {
        Ok(Scene(Arc::new(Animation::load(
            source,
            &LoadOptions::default(),
        )?)))
    }

    /// Draws the frames one by one. An error, such as too many collisions, is the last item.
    pub fn frames(&self) -> impl Iterator<Item = Result<Frame, Error>> + Send + '_ {
        let start = || {
            let source = FrameSource::new(&self.0, 1.0)?;
            Ok((source.length, source.seeker()))
        };
        each_frame(start, |seeker, number| seeker.frame(number).map(Frame))
    }

    /// The motion at each frame, with nothing drawn. An error is the last item.
    pub fn states(&self) -> impl Iterator<Item = Result<State, Error>> + Send + '_ {
        let start = || {
            let prepass = self.0.prepass()?;
            Ok((prepass.frames, self.0.worlds(Record::default())))
        };
        each_frame(start, State::at)
    }
}

/// The progress of an iterator over frames. Nothing is done until its first item is wanted.
enum Progress<S> {
    NotStarted,
    Running { stepper: S, numbers: Range<u32> },
    Finished,
}

/// Calls `start` for the number of frames and a stepper, then `step` with each frame's number, until either fails.
fn each_frame<S: Send, T>(
    start: impl Fn() -> Result<(u32, S)> + Send,
    step: fn(&mut S, u32) -> Result<T>,
) -> impl Iterator<Item = Result<T>> + Send {
    let mut progress = Progress::NotStarted;
    std::iter::from_fn(move || {
        if let Progress::NotStarted = progress {
            progress = Progress::Finished;
            match start() {
                Ok((frames, stepper)) => {
                    progress = Progress::Running {
                        stepper,
                        numbers: 0..frames,
                    }
                }
                Err(error) => return Some(Err(error)),
            }
        }
        let Progress::Running { stepper, numbers } = &mut progress else {
            return None;
        };
        let item = step(stepper, numbers.next()?);
        if item.is_err() {
            progress = Progress::Finished;
        }
        Some(item)
    })
}

/// Paths in the text are relative to the working directory.
impl FromStr for Scene {
    type Err = Error;

    fn from_str(text: &str) -> Result<Scene, Error> {
        Scene::from_source(&Source::from_reader(
            Arc::new(Disk),
            "scene",
            text.as_bytes(),
        )?)
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Scene").field(&self.0.scene.name).finish()
    }
}
