//! A checked scene as plain data. Nothing here knows TOML.
//!
//! No name is a string and no default is left open. Times, speeds and accelerations stay in the scene's own unit of
//! time; [`Clock::second`] converts.

mod arena;
mod body;
mod canvas;
mod clock;
mod layout;
mod obstacle;
mod paint;
mod placement;
mod precision;
mod random;
mod rule;
mod scene;
mod shape;
mod side;
mod solid;
mod sound;
mod speeds;
mod table;
mod text;
mod vary;

pub use arena::{Arena, Fit};
pub use body::{Body, BodySize, MassLaw, Motion, StartVelocity, Template};
pub use canvas::Canvas;
pub use clock::Clock;
pub use layout::{Layout, LayoutKind};
pub use obstacle::{Obstacle, Surface};
pub use paint::{Coloring, LivePaint, Outline, Paint, Picture};
pub use precision::{MASS_RATIO, MAX_PRECISION, STEPS_PER_SECOND, USE_EXACT, mass_ratio_doubt};
pub use random::{ItemSeed, Seed};
pub use rule::{Action, BodyAction, Partner, Removal, Rule, SceneAction, Spawn, Trigger};
pub use scene::{BodyTable, Emitter, Scene, SolverKind};
pub use shape::Shape;
pub use side::Side;
pub use sound::Sound;
pub use speeds::SpeedLimits;
pub use table::TableId;
pub use text::{Caption, TextPart};
pub use vary::Vary;
