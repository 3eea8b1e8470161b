//! The only code that knows TOML: text goes in, and a checked, expanded [`Scene`] comes out.
//!
//! In a `Scene` no name is a string and no default is left open. Times, speeds and accelerations stay in the
//! scene's own unit of time; [`Clock::second`] converts.

mod arena;
mod assets;
mod bodies;
mod build;
mod files;
mod layout;
mod obstacles;
mod overrides;
mod paint;
mod placement;
mod rules;
mod settings;
mod solver;
mod source;
mod tables;
mod text;
mod value;
mod vary;

pub use arena::{Arena, Obstacle, Surface};
pub use bodies::{Body, Motion, Template};
pub use build::{LoadOptions, load};
pub use files::{SceneFile, files_below};
pub use paint::{LivePaint, Paint};
pub use rules::{Rule, RuleColor, Sound, Spawn, Target};
pub use solver::SolverKind;
pub use source::Source;
pub use tables::{Align, MassLaw, Removal, Side, Trigger, schema};
pub use text::{Caption, Counted, Part};
pub use value::short;
pub use vary::Item;

use crate::color::Rgba;
use crate::error::{Diagnostic, Error, Result};
use crate::geom::Vec2;
use std::path::PathBuf;

/// Samples per second of all sound.
pub const SAMPLE_RATE: u32 = 48_000;

pub struct Scene {
    /// The file's name, for messages.
    pub name: String,
    pub seed: i64,
    pub canvas: Canvas,
    pub clock: Clock,
    pub arena: Arena,
    pub solver: SolverKind,
    pub solver_reason: String,
    pub mass_law: MassLaw,
    pub max_speed: f64,
    pub max_bodies: usize,
    /// One for each `[[ball]]`, then each `[[block]]`.
    pub groups: Vec<Group>,
    /// Those present at time 0, by id.
    pub bodies: Vec<Body>,
    pub emitters: Vec<Emitter>,
    pub rules: Vec<Rule>,
    pub sounds: Vec<Sound>,
    pub paints: Vec<LivePaint>,
    pub labels: Vec<Vec<Part>>,
    pub captions: Vec<Caption>,
    /// The frames to keep as golden pictures, if the scene names them.
    pub kept_frames: Option<Vec<u32>>,
    /// A hash of every value, and of the files that the scene names.
    pub fingerprint: u128,
    pub warnings: Vec<Diagnostic>,
    /// The pictures, fonts and sounds that it names.
    pub assets: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug)]
pub struct Canvas {
    pub size: Vec2,
    pub background: Rgba,
    pub clear: f64,
    pub border: Option<Outline>,
    pub samples: u32,
    pub shutter: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Outline {
    pub color: Rgba,
    pub width: f32,
}

impl Canvas {
    /// Whether `samples` goes into the trails, and not into motion blur.
    pub fn has_streaks(&self) -> bool {
        self.samples > 1 && self.shutter == 0.0 && self.clear < 1.0
    }
    /// The picture's size in pixels, if it is within the limits.
    pub fn picture_size(&self, scale: f64) -> Result<(u32, u32)> {
        if !(scale > 0.0 && scale.is_finite()) {
            return Err(Error::input(format!("the scale cannot be {scale}"))
                .hint("use a number above 0, such as 0.5 or 2"));
        }
        let width = (self.size.x * scale).round().max(1.0);
        let height = (self.size.y * scale).round().max(1.0);
        if width.max(height) > 16_384.0 || width * height > 67_108_864.0 {
            let message = format!(
                "a picture of {}×{} is too large",
                value::short(width),
                value::short(height)
            );
            return Err(Error::input(message)
                .hint("the limit is 16384 a side and 67108864 pixels, after `--scale`"));
        }
        Ok((width as u32, height as u32))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub fps: f64,
    /// The most there can be; a `stop` rule may end the scene sooner.
    pub frames: u32,
    /// One second, in the scene's unit of time.
    pub second: f64,
}

impl Clock {
    /// When a frame, which may be fractional, is seen.
    pub fn time(&self, frame: f64) -> f64 {
        frame / self.frames_per_unit()
    }

    /// Exactly 1 when the unit is the frame.
    pub fn frames_per_unit(&self) -> f64 {
        self.fps / self.second
    }
}

/// A table of bodies.
pub struct Group {
    pub count: u32,
    /// Kept only where bodies may be made later or may join the table.
    pub template: Option<Box<Template>>,
}

/// The bodies of a table that are born after time 0.
#[derive(Clone, Copy, Debug)]
pub struct Emitter {
    pub group: usize,
    /// The first that is not in [`Scene::bodies`].
    pub first: u64,
    pub start: f64,
    /// Infinite if all come at once.
    pub rate: f64,
}

/// The outcome of loading a scene.
pub struct Loaded {
    pub scene: Result<Scene>,
    /// The other files that it names, whether or not they could be read.
    pub files: Vec<PathBuf>,
}
