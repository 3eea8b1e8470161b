//! Writing files.

use std::ops::{Bound, RangeBounds};
use std::path::{Path, PathBuf};

use carom_base::error::{Diagnostic, Error, Result};

use super::scene::Scene;
use crate::pipeline::{self, Job, Options, Output, Selection};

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

    /// For GIF and video, from 1 to 100: lower is smaller and less faithful. By default it is 80.
    pub fn quality(mut self, quality: u8) -> Render {
        self.options.quality = Some(quality.clamp(1, 100));
        self
    }

    /// The number of threads; 0 for one on each core. It never changes a byte.
    pub fn jobs(mut self, jobs: usize) -> Render {
        self.jobs = jobs;
        self
    }

    /// Writes every output. Each file appears whole or not at all.
    pub fn run(self) -> Result<(), Error> {
        self.__run().map(drop)
    }

    /// Returns the warnings, for the Python module. Not part of the library's interface.
    #[doc(hidden)]
    pub fn __run(self) -> Result<Vec<Diagnostic>> {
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
        let reports = pipeline::threads(self.jobs)?.install(|| job.run(&|_, _| {}))?;
        Ok(reports
            .into_iter()
            .flat_map(|report| report.written.warnings)
            .collect())
    }
}
