//! The library's interface. Everything here is promised for good, so it is kept small.

use std::fmt;
use std::ops::{Bound, Range, RangeBounds};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use carom_base::error::{Error, Result};
use carom_encode::png;
use carom_play::{Animation, FrameSource, Worlds};
use carom_scene::{LoadOptions, Source};
use carom_sim::Record;

use crate::disk::{Disk, files};
use crate::pipeline::{self, Job, Options, Output, Selection};

/// A checked scene, from a file or from text. Clones share it.
///
/// ```
/// let error = "[[ball]]\nraduis = 20".parse::<carom::Scene>().unwrap_err();
/// assert!(error.to_string().contains("did you mean `radius`?"));
/// ```
#[derive(Clone)]
pub struct Scene(Arc<Animation>);

impl Scene {
    /// Reads a scene file. The error reports every problem in it.
    pub fn load(path: impl AsRef<Path>) -> Result<Scene, Error> {
        Scene::from_source(&Source::from_file(Arc::new(Disk), path.as_ref())?)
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

/// The world at one frame.
#[derive(Clone, Debug)]
pub struct State {
    time: f64,
    bodies: Vec<Body>,
}

impl State {
    fn at(worlds: &mut Worlds, frame: u32) -> Result<State> {
        let world = worlds.at(frame)?;
        let bodies = world.state().bodies().map(|seen| Body {
            id: seen.id,
            motion: seen.motion,
            radius: seen.body.radius,
            mass: seen.body.mass,
        });
        Ok(State {
            time: world.state().time(),
            bodies: bodies.collect(),
        })
    }

    /// In the scene's unit of time.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The bodies that are alive, in order of id.
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }
}

/// A ball or block at one frame.
#[derive(Clone, Debug)]
pub struct Body {
    id: usize,
    motion: carom_model::Motion,
    radius: f64,
    mass: f64,
}

impl Body {
    /// From 0, in order of birth.
    pub fn id(&self) -> usize {
        self.id
    }

    /// The centre, in pixels right of and below the top left corner.
    pub fn position(&self) -> [f64; 2] {
        [self.motion.position.x, self.motion.position.y]
    }

    /// Pixels per unit of time.
    pub fn velocity(&self) -> [f64; 2] {
        [self.motion.velocity.x, self.motion.velocity.y]
    }

    /// For a block, that of the ball of equal area.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// By default, 1 for a ball of radius 20.
    pub fn mass(&self) -> f64 {
        self.mass
    }

    /// Degrees clockwise; it does not wrap round.
    pub fn angle(&self) -> f64 {
        self.motion.angle
    }

    /// Degrees per unit of time.
    pub fn spin(&self) -> f64 {
        self.motion.spin
    }
}

/// One picture of an animation.
#[derive(Clone)]
pub struct Frame(carom_base::pixels::Frame);

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Frame {
    /// In pixels.
    pub fn width(&self) -> u32 {
        self.0.width
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.0.height
    }

    /// Red, green, blue and straight alpha, a byte each, row by row from the top left.
    pub fn rgba(&self) -> &[u8] {
        self.0.rgba()
    }

    /// Writes a PNG file, whole or not at all. Missing folders are made.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        if !path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
        {
            return Err(
                Error::input(format!("cannot save a frame as `{}`", path.display()))
                    .hint("use a name that ends in .png"),
            );
        }
        files::write(path, &png::compact(&self.0)).map(drop)
    }
}

/// Writes a scene to files, as `carom render` does.
///
/// ```
/// # let folder = tempfile::tempdir().unwrap();
/// # let (gif, still) = (folder.path().join("balls.gif"), folder.path().join("first.png"));
/// let scene: carom::Scene = "[[ball]]\nspeed = 200".parse()?;
/// carom::Render::new(&scene).scale(0.5).to(&gif).run()?;
/// carom::Render::new(&scene).frames(0..1).to(&still).run()?;
/// # assert!(gif.is_file() && still.is_file());
/// # Ok::<(), carom::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing is written until `run` is called"]
pub struct Render {
    scene: Scene,
    outputs: Vec<PathBuf>,
    options: Options,
    jobs: usize,
}

impl Render {
    /// Every frame, at the scene's own size, on all cores.
    pub fn new(scene: &Scene) -> Render {
        Render {
            scene: scene.clone(),
            outputs: Vec::new(),
            options: Options::default(),
            jobs: 0,
        }
    }

    /// Adds an output, whose name chooses its format as with `-o`. All outputs share one simulation and one drawing.
    pub fn to(mut self, path: impl AsRef<Path>) -> Render {
        self.outputs.push(path.as_ref().to_owned());
        self
    }

    /// Redraws at this many times the size. The motion does not change.
    pub fn scale(mut self, scale: f64) -> Render {
        self.options.scale = scale;
        self
    }

    /// Writes only these frames, with the pixels that they have in a full render.
    pub fn frames(mut self, frames: impl RangeBounds<u32>) -> Render {
        let first = match frames.start_bound() {
            Bound::Included(&first) => first,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match frames.end_bound() {
            Bound::Included(&last) => Some(last.saturating_add(1)),
            Bound::Excluded(&end) => Some(end),
            Bound::Unbounded => None,
        };
        self.options.frames = Selection::Range(first, end);
        self
    }

    /// The number of threads; 0 for one on each core. It never changes a byte.
    pub fn jobs(mut self, jobs: usize) -> Render {
        self.jobs = jobs;
        self
    }

    /// Writes every output. Each file appears whole or not at all.
    pub fn run(self) -> Result<(), Error> {
        if self.outputs.is_empty() {
            return Err(Error::input("there is nothing to write").hint("name an output with `to`"));
        }
        let animation = &self.scene.0;
        let name = Path::new(
            Path::new(&animation.scene.name)
                .file_stem()
                .unwrap_or_default(),
        );
        let outputs = self
            .outputs
            .iter()
            .map(|path| Output::new(path, name))
            .collect::<Result<Vec<_>>>()?;
        let job = Job::new(animation, outputs, &self.options)?;
        Job::check_together(std::slice::from_ref(&job))?;
        pipeline::threads(self.jobs)?.install(|| job.run(&|_, _| {}).map(drop))
    }
}
