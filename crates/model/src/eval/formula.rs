//! A compiled formula, with what is needed to say that its value is wrong.

use super::quantity::Smoothing;
use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

use carom_base::error::printable;
use carom_base::formula::{Expr, Type};
use carom_base::random::Seed;
use carom_base::span::Span;

use super::quantity::{Aggregate, Term};
use super::reads::Reads;
use crate::bounds::Bounds;
use crate::table::Group;
use crate::units::Conversion;

#[derive(Clone, Debug)]
pub struct Formula(Arc<Compiled>);

#[derive(Debug)]
pub struct Compiled {
    pub term: Term,
    pub kind: Type,
    pub reads: Reads,
    pub source: FormulaSource,
}

/// Where a formula stands.
#[derive(Clone, Debug)]
pub struct FormulaSource {
    pub key: String,
    /// As written.
    pub text: String,
    pub place: Span,
    /// These hold for the value that the term gives, which is in the engine's units.
    pub bounds: Bounds,
    pub conversion: Conversion,
    /// The source of its `random`.
    pub seed: Seed,
}

/// For a formula that stands nowhere in the scene.
impl Default for FormulaSource {
    fn default() -> FormulaSource {
        FormulaSource {
            key: String::new(),
            text: String::new(),
            place: Span::NONE,
            bounds: Bounds::FINITE,
            conversion: Conversion::NONE,
            seed: Seed::new(0),
        }
    }
}

impl Deref for Formula {
    type Target = Compiled;
    fn deref(&self) -> &Compiled {
        &self.0
    }
}

impl Formula {
    /// For a formula that is worked out millions of times a second.
    pub fn with_powers_multiplied_out(&self) -> Formula {
        let mut term = self.0.term.clone();
        term.multiply_out_powers();
        Formula(Arc::new(Compiled {
            term,
            kind: self.0.kind,
            reads: self.0.reads.clone(),
            source: self.0.source.clone(),
        }))
    }

    pub fn new(term: Term, kind: Type, source: FormulaSource) -> Formula {
        Formula(Arc::new(Compiled {
            reads: Reads::of(&term),
            term,
            kind,
            source,
        }))
    }

    pub fn constant(&self) -> Option<f64> {
        match self.term {
            Expr::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// `value`, if its key takes that.
    pub fn checked(&self, value: f64) -> Result<f64, Fault> {
        let bounds = if self.kind == Type::Number {
            self.source.bounds
        } else {
            Bounds::FINITE
        };
        // 0.1 * 30 is a whole number to whoever wrote it.
        let is_all_but_whole = bounds.whole && (value - value.round()).abs() < 1e-9;
        let value = if is_all_but_whole {
            value.round()
        } else {
            self.source.conversion.raised(value, bounds) + 0.0
        };
        if bounds.holds(value) {
            Ok(value)
        } else {
            Err(Fault {
                formula: self.clone(),
                value,
                bounds,
            })
        }
    }
}

/// A formula gave a value that its key does not take.
#[derive(Clone, Debug)]
pub struct Fault {
    pub formula: Formula,
    pub value: f64,
    pub bounds: Bounds,
}

impl Fault {
    pub fn message(&self) -> String {
        let FormulaSource { key, text, .. } = &self.formula.source;
        let outcome = match self.formula.kind {
            Type::Color => "gives no colour".to_owned(),
            _ if self.value.is_nan() => "gives no number".to_owned(),
            _ if self.value.is_infinite() => "gives an infinite number".to_owned(),
            _ => format!(
                "makes it {}",
                self.formula.source.conversion.spell(self.value)
            ),
        };
        let shown: String = text.chars().take(200).collect();
        printable(format!("`{key}` = \"{shown}\" {outcome}"))
    }

    pub fn hint(&self) -> String {
        if self.formula.kind == Type::Color {
            return "it must spell a CSS colour, with finite numbers".to_owned();
        }
        if !self.value.is_finite() {
            let causes = "a division by 0, or `sqrt` or `ln` of a negative number";
            return format!("look for {causes}; `if` or `max` can guard it");
        }
        let conversion = self.formula.source.conversion;
        let bounds = conversion.bounds_in_scene(self.bounds).describe();
        let remedy = if self.bounds.whole {
            "`round` or `clamp`"
        } else {
            "`clamp`"
        };
        format!("it must be {bounds}: {remedy} can see to that")
    }
}

/// What a run has to keep track of for a scene's formulas.
#[derive(Clone, Debug, Default)]
pub struct TrackedQuantities {
    /// The groups whose hits are counted.
    pub hits: BTreeSet<Group>,
    pub bounces: bool,
    pub since_hit: bool,
    pub impulses: bool,
    /// The forces on a body or in a link, or an acceleration.
    pub forces: bool,
    /// The place, normal or velocities of a contact.
    pub touches: bool,
    /// The groups whose members are read, and those of them that are indexed by `i`.
    pub groups: BTreeSet<Group>,
    pub indexed: BTreeSet<Group>,
    pub running: Vec<Arc<Aggregate>>,
    pub smoothings: Vec<Arc<Smoothing>>,
}
