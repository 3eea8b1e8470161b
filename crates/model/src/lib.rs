//! A checked scene as plain data, and the arithmetic on it. Nothing here knows TOML.
//!
//! No name is a string and no default is left open. Times, speeds and accelerations stay in the scene's own unit of
//! time; [`Clock::second`] converts.
//!
//! This crate is a part of `carom`, and has no stable interface of its own.

mod arena;
mod body;
mod bounds;
mod commands;
mod eval;
mod flat_colors;
mod force;
mod link;
mod obstacle;
mod rule;
mod scene;
mod side;
mod solver;
mod spawn;
mod style;
mod table;
mod time;
mod units;

pub use arena::Arena;
pub use body::{Body, BodyShape, MassBasis, MassLaw, Motion, Mount, PosedShape, SpeedLimits};
pub use bounds::Bounds;
pub use commands::{Check, Claim, Inspection, LoadReport, NamedVar, Naming, TestPlan};
pub use eval::{
    Aggregate, AggregateKind, AtTime, ContactValue, DataColumn, Evaluator, Facts, Fault, ForceKind,
    Formula, FormulaSource, History, ImpulseTarget, Item, ItemVar, KeyResolver, LinkValue,
    MotorPart, NEVER, PROPERTIES, Property, Quantity, Reads, Recipe, SceneValue, Smoothed,
    Smoothing, Subject, Term, TextPart, Texts, Touch, TrackedQuantities, TriggerContext, VarRows,
    Vary, VectorPart, YIELDING_PROPERTIES,
};
pub use force::{Attraction, Force, PairForce};
pub use link::{Direction, LinkEnd, LinkKind, LinkTable, Timed};
pub use obstacle::{Form, MAX_CHANGING_SIDES, MotionBounds, Obstacle, Parameter, Shape, Surface};
pub use rule::{
    Assignment, Backing, Instrument, ItemAction, Mastering, Music, Partner, Play, RecordedNote,
    Role, Rule, SceneAction, Schedule, Setting, Shatter, Sound, Spawn, Target, Trigger,
};
pub use scene::{BodyTable, Emitter, Joining, Ownership, Physics, Scene, Shot, Transition};
pub use side::Side;
pub use solver::{
    KICKS_PER_SECOND, MAX_PRECISION, ROLLING_RESISTANCE, STEPS_PER_SECOND, SolverKind, SolverSetup,
};
pub use spawn::{
    Artwork, BodySize, Layout, LayoutKind, OutlineTemplate, Sides, StartVelocity, Template,
    WrittenOutline,
};
pub use style::{
    Axes, Backdrop, Burst, Camera, Canvas, Caption, Chart, ChartKind, Coloring, Copies, DrawLayer,
    Drawing, DrawnShape, Framing, Gradient, Histogram, Imagery, ItemBars, Live, LivePaint, Looks,
    Outline, Paint, Picture, SceneStyle, Series, Shadow, SparkShape, round_step,
};
pub use table::{Group, Ignores, TableId, Unions};
pub use time::{Clock, Curve, CurveError, Ease, Keyframes, Pacing, Ramp, Repeat, Track};
pub use units::{Conversion, Dimension, Units, significant};
