//! A checked scene as plain data, and the arithmetic on it. Nothing here knows TOML.
//!
//! No name is a string and no default is left open. Times, speeds and accelerations stay in the scene's own unit of
//! time; [`Clock::second`] converts.

mod arena;
mod body;
mod bounds;
mod camera;
mod canvas;
mod chart;
mod clock;
mod course;
mod drawing;
mod easing;
mod evaluator;
mod force;
mod formula;
mod item;
mod keyframes;
mod layout;
mod link;
mod looks;
mod naming;
mod newborn;
mod obstacle;
mod pacing;
mod paint;
mod placement;
mod precision;
mod quantity;
mod reads;
mod rule;
mod scene;
mod shape;
mod side;
mod solid;
mod sound;
mod speeds;
mod table;
mod template;
mod test_plan;
mod text;
mod track;
mod vary;

pub use arena::{Arena, Fit};
pub use body::{Body, MassLaw, Motion};
pub use bounds::Bounds;
pub use camera::{Camera, Shot};
pub use canvas::Canvas;
pub use chart::{Axes, Chart, ChartKind, Histogram, Series, round_step};
pub use clock::Clock;
pub use course::{Agitation, Dimension, Form};
pub use drawing::{Burst, Copies, DrawLayer, Drawing, DrawnShape};
pub use easing::Ease;
pub use evaluator::{Evaluator, Facts, Occasion, Subject, Touch};
pub use force::{Attraction, Force};
pub use formula::{About, Demands, Fault, Formula, Phrase};
pub use item::{History, Item, NEVER, PROPERTIES, Property, VarRows};
pub use keyframes::{Keyframes, Repeat};
pub use layout::{Layout, LayoutKind};
pub use link::{LinkEnd, LinkKind, LinkTable};
pub use looks::{Imagery, Live, Looks};
pub use naming::{NamedVar, Naming};
pub use newborn::{ItemVar, Newborn, Recipe};
pub use obstacle::{Obstacle, Surface};
pub use pacing::Pacing;
pub use paint::{Backdrop, Coloring, Gradient, LivePaint, Outline, Paint, Picture};
pub use precision::{
    KICKS_PER_SECOND, MASS_RATIO, MAX_PRECISION, STEPS_PER_SECOND, USE_EXACT, mass_ratio_doubt,
};
pub use quantity::{
    Aggregate, AggregateKind, ContactValue, DataColumn, Quantity, SceneValue, Struck, Term,
    TextPart,
};
pub use reads::Reads;
pub use rule::{
    Assignment, ItemAction, Partner, Role, Rule, SceneAction, Schedule, Setting, Spawn, Target,
    Trigger,
};
pub use scene::{BodyTable, Emitter, Joining, Scene, SolverKind};
pub use shape::Shape;
pub use side::Side;
pub use sound::{Backing, Instrument, Music, Play, Sound};
pub use speeds::SpeedLimits;
pub use table::{Group, Ignores, TableId};
pub use template::{BodySize, StartVelocity, Template};
pub use test_plan::{Check, Claim, TestPlan};
pub use text::Caption;
pub use track::{Ramp, Track};
pub use vary::Vary;
