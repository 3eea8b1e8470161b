//! Live values: what is worked out for each frame, and only changes how things look.

use carom_base::color::Rgba;
use carom_base::error::{Diagnostic, short};
use carom_base::formula::Type;
use carom_base::geom::Vec2;
use carom_base::random::ItemSeed;
use carom_model::{
    Body, Coloring, Evaluator, Facts, Fault, Formula, Item, Live, Motion, Paint, Property,
    Quantity, Subject,
};

use crate::state::State;

/// A body at the present time.
pub struct BodyState<'a> {
    pub id: usize,
    pub item: Item,
    pub body: &'a Body,
    /// Where the canvas wraps, its position is on it, and the solver has it so far from there.
    pub motion: Motion,
    pub laps_away: Vec2,
    /// Transparent if it `is_hidden`, because its formula gives no colour.
    pub color: Rgba,
    pub is_hidden: bool,
}

/// Each value is `None` if it is not finite, which hides its item.
pub struct Appearance<'s>(Evaluator<'s, State>);

impl State {
    pub fn appearance(&self) -> Appearance<'_> {
        Appearance(Evaluator::new(self))
    }

    /// In order of id.
    pub fn bodies(&self) -> impl Iterator<Item = BodyState<'_>> {
        let appearance = self.appearance();
        self.population.living().map(move |(slot, member)| {
            let item = Item::Body(slot);
            let color = appearance.color(member.body.paint, item);
            let motion = self.motion(slot);
            let position = self.wrap().on_canvas(motion.position);
            BodyState {
                id: member.id,
                item,
                body: &member.body,
                motion: Motion { position, ..motion },
                laps_away: motion.position - position,
                color: color.unwrap_or_default(),
                is_hidden: color.is_none(),
            }
        })
    }

    /// What the scene's queries give now.
    pub fn answers(&self) -> Vec<Answer> {
        self.scene
            .inspection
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
            Type::Text => Answer::Text(self.texts().get(value).text.to_string()),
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

impl Appearance<'_> {
    #[inline]
    pub fn color<'s>(&self, paint: Paint, whose: impl Into<Subject<'s>>) -> Option<Rgba> {
        let subject = whose.into();
        match self.0.facts.plain_color(paint, subject.item) {
            Ok(color) => Some(color),
            Err(formula) => self.finite(formula, subject).map(Rgba::from_number),
        }
    }

    /// For one of `count` things that keep no colour of their own.
    pub fn pick(
        &self,
        coloring: &Coloring,
        seed: ItemSeed,
        count: u64,
        subject: Subject,
    ) -> Option<Paint> {
        let value = coloring
            .formula()
            .map_or(Some(0.0), |formula| self.finite(formula, subject))?;
        Some(coloring.pick(seed, count, |_| value))
    }

    /// Held to its key's limits.
    pub fn number<'s>(&self, formula: &Formula, whose: impl Into<Subject<'s>>) -> Option<f64> {
        let bounds = formula.source.bounds;
        Some(
            self.finite(formula, whose.into())?
                .clamp(bounds.min, bounds.max),
        )
    }

    /// The value of `key` for something that keeps no values of its own.
    pub fn live(&self, key: &str, value: &Live, seed: ItemSeed, subject: Subject) -> Option<f64> {
        match value {
            Live::EachFrame(formula) => self.number(formula, subject),
            Live::AtBirth(value) => Some(value.for_item(seed, key, &|formula| {
                self.number(formula, subject).unwrap_or(f64::NAN)
            }))
            .filter(|value| value.is_finite()),
        }
    }

    pub fn own(&self, property: Property, subject: Subject) -> f64 {
        self.0
            .term(&Quantity::own(property), self.0.facts.seed(), subject)
    }

    pub fn text<'s>(&self, formula: &Formula, whose: impl Into<Subject<'s>>) -> Option<String> {
        let subject = whose.into();
        self.0
            .text(formula, subject)
            .or_else(|| self.hide(formula, f64::NAN, subject.item))
    }

    fn finite(&self, formula: &Formula, subject: Subject) -> Option<f64> {
        let value = self.0.value(formula, subject);
        if value.is_finite() {
            Some(value)
        } else {
            self.hide(formula, value, subject.item)
        }
    }

    #[cold]
    fn hide<T>(&self, formula: &Formula, value: f64, item: Item) -> Option<T> {
        let state = self.0.facts;
        state.hidden_warning.get_or_init(|| {
            let fault = Fault {
                formula: formula.clone(),
                value,
                bounds: formula.source.bounds,
            };
            let hint = format!("what it belongs to is hidden meanwhile: {}", fault.hint());
            Diagnostic::warning(state.describe(&fault.message(), state.id_of(item))).hint(hint)
        });
        None
    }
}
