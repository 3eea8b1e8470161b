//! Compiled formulas, what their names stand for, and working them out.

mod at_time;
mod evaluator;
mod formula;
mod item;
mod key_resolver;
mod quantity;
mod reads;
mod texts;
mod vary;

pub use at_time::AtTime;
pub use evaluator::{Evaluator, Facts, Subject, Touch, TriggerContext};
pub use formula::{Fault, Formula, FormulaSource, TrackedQuantities};
pub use item::{
    ForceKind, History, Item, NEVER, PROPERTIES, Property, VarRows, VectorPart, YIELDING_PROPERTIES,
};
pub use key_resolver::{ItemVar, KeyResolver, Recipe};
pub use quantity::{
    Aggregate, AggregateKind, ContactValue, DataColumn, ImpulseTarget, LinkValue, MotorPart,
    Quantity, SceneValue, Term, TextPart,
};
pub use quantity::{Smoothed, Smoothing};
pub use reads::Reads;
pub use texts::Texts;
pub use vary::Vary;
