//! Compiled formulas, what their names stand for, and working them out.

mod evaluator;
mod formula;
mod item;
mod key_resolver;
mod quantity;
mod reads;
mod vary;

pub use evaluator::{Evaluator, Facts, Occasion, Subject, Touch};
pub use formula::{About, Demands, Fault, Formula, Phrase};
pub use item::{History, Item, NEVER, PROPERTIES, Property, VarRows};
pub use key_resolver::{ItemVar, Newborn, Recipe};
pub use quantity::{
    Aggregate, AggregateKind, ContactValue, DataColumn, Quantity, SceneValue, Struck, Term,
    TextPart,
};
pub use reads::Reads;
pub use vary::Vary;
