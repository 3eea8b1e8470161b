//! Live values: what is worked out for each frame, and only changes how things look.

use super::state::State;
use crate::color::Rgba;
use crate::error::Diagnostic;
use crate::error::short;
use crate::formula::Type;
use crate::model::{Body, Evaluator, Facts, Fault, Formula, Item, Motion, Paint, Subject};

/// A body at the present time.
pub struct BodyState<'a> {
    pub id: usize,
    pub item: Item,
    pub body: &'a Body,
    pub motion: Motion,
    /// Transparent if it `is_hidden`, because its formula gives no colour.
    pub color: Rgba,
    pub is_hidden: bool,
}

/// Each value is `None` if it is not finite, which hides its item.
pub struct Appearance<'s, 'a>(Evaluator<'s, State<'a>>);

impl<'a> State<'a> {
    pub fn appearance(&self) -> Appearance<'_, 'a> {
        Appearance(Evaluator::new(self))
    }

    /// In order of id.
    pub fn bodies(&self) -> impl Iterator<Item = BodyState<'_>> {
        let appearance = self.appearance();
        self.population.living().map(move |(slot, member)| {
            let item = Item::Body(slot);
            let color = appearance.color(member.body.paint, item);
            BodyState {
                id: member.id,
                item,
                body: &member.body,
                motion: self.motion(slot),
                color: color.unwrap_or_default(),
                is_hidden: color.is_none(),
            }
        })
    }

    /// What the scene's queries give now.
    pub fn answers(&self) -> Vec<Answer> {
        self.scene
            .queries
            .iter()
            .map(|query| self.answer(query))
            .collect()
    }

    pub fn answer(&self, query: &Formula) -> Answer {
        self.decode(
            Evaluator::new(self).value(query, Subject::default()),
            query.kind,
        )
    }

    /// What a value of a formula stands for.
    pub fn decode(&self, value: f64, kind: Type) -> Answer {
        match kind {
            _ if !value.is_finite() => Answer::Number(value),
            Type::Text => Answer::Text(self.phrase(value).text.clone()),
            Type::Color => Answer::Text(Rgba::from_number(value).to_string()),
            _ => Answer::Number(value),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Answer {
    Number(f64),
    Text(String),
}

/// As it would be written in a formula.
impl std::fmt::Display for Answer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            // Adding zero turns −0 into 0.
            Answer::Number(value) => f.write_str(&short(value + 0.0)),
            Answer::Text(text) => write!(f, "'{text}'"),
        }
    }
}

impl Appearance<'_, '_> {
    #[inline]
    pub fn color(&self, paint: Paint, item: Item) -> Option<Rgba> {
        match self.0.facts.plain_color(paint, item) {
            Ok(color) => Some(color),
            Err(formula) => self.finite(formula, item).map(Rgba::from_number),
        }
    }

    /// Held to its key's limits.
    pub fn number(&self, formula: &Formula, item: Item) -> Option<f64> {
        let bounds = formula.about.bounds;
        Some(self.finite(formula, item)?.clamp(bounds.min, bounds.max))
    }

    pub fn text(&self, formula: &Formula, item: Item) -> Option<String> {
        self.0
            .text(formula, Subject::of(item))
            .or_else(|| self.hide(formula, f64::NAN, item))
    }

    fn finite(&self, formula: &Formula, item: Item) -> Option<f64> {
        let value = self.0.value(formula, Subject::of(item));
        if value.is_finite() {
            Some(value)
        } else {
            self.hide(formula, value, item)
        }
    }

    #[cold]
    fn hide<T>(&self, formula: &Formula, value: f64, item: Item) -> Option<T> {
        let state = self.0.facts;
        state.hidden_warning.get_or_init(|| {
            let fault = Fault {
                formula: formula.clone(),
                value,
                bounds: formula.about.bounds,
            };
            let hint = format!("what it belongs to is hidden meanwhile: {}", fault.hint());
            Diagnostic::warning(state.describe(&fault.message(), state.id_of(item))).hint(hint)
        });
        None
    }
}
