//! Works out formulas, from what a world says of itself.

use super::texts::{MAX_JOINED_BYTES, Texts};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::rc::Rc;

use carom_base::color::Rgba;
use carom_base::formula::{Expr, Source, Type};
use carom_base::geom::Vec2;
use carom_base::random::Seed;

use super::formula::{Fault, Formula};
use super::item::{Item, NEVER, Property};
use super::quantity::{
    Aggregate, AggregateKind, ContactValue, DataColumn, Quantity, SceneValue, Term, TextPart,
};
use crate::table::Group;
use crate::time::Keyframes;

/// A colour may follow another that follows another, up to this many.
const MAX_COLOR_DEPTH: u8 = 3;

/// A world at one instant.
pub trait Facts {
    fn value(&self, value: SceneValue) -> f64;
    /// For a colour that is a formula, see [`Facts::color_formula`].
    fn property(&self, item: Item, property: Property) -> f64;
    fn color_formula(&self, _item: Item) -> Option<&Formula> {
        None
    }
    /// The living ones, in order of id.
    fn members(&self, group: Group) -> Vec<Item>;
    fn first(&self, group: Group) -> Item;
    fn nth(&self, group: Group, index: u64) -> Item;
    /// The sum, highest or lowest of an aggregate, if that is kept up to date.
    fn running(&self, _aggregate: &Aggregate) -> Option<f64> {
        None
    }
    /// The value of a smoothing for an item, or for copy `index` of its drawing. `None` before it has begun to follow.
    fn smoothed(&self, _id: usize, _item: Item, _index: f64) -> Option<f64> {
        None
    }
    fn texts(&self) -> &Texts;
    fn seed(&self) -> Seed;
}

/// A contact, from the side of one body.
#[derive(Clone, Copy, Debug, Default)]
pub struct Touch {
    pub point: Vec2,
    /// From the other toward the body.
    pub normal: Vec2,
    /// The velocities of the body and of the other, just before.
    pub before: [Vec2; 2],
}

impl Touch {
    pub fn reversed(self) -> Touch {
        Touch {
            normal: -self.normal,
            before: [self.before[1], self.before[0]],
            ..self
        }
    }
}

/// What set a rule off.
#[derive(Clone, Copy, Debug, Default)]
pub struct TriggerContext {
    pub body: Item,
    pub other: Item,
    pub touch: Touch,
    /// Across the contact.
    pub speed: f64,
}

/// Whom a formula is worked out for.
#[derive(Clone, Copy, Default)]
pub struct Subject<'a> {
    /// The item that bare names, such as `x`, refer to.
    pub item: Item,
    pub trigger: Option<&'a TriggerContext>,
    /// Gives the same item other random values.
    pub draw: u64,
    /// For a drawing: values that take the place of the item's own, and those that it keeps from its firing.
    pub overrides: &'a [(Property, f64)],
    pub then: &'a [f64],
}

impl Subject<'_> {
    pub fn of(item: Item) -> Subject<'static> {
        Subject {
            item,
            ..Subject::default()
        }
    }
}

impl From<Item> for Subject<'_> {
    fn from(item: Item) -> Self {
        Subject::of(item)
    }
}

/// A member's value and id. The highest comes first.
type Ranking = Rc<[(f64, f64, Item)]>;

#[derive(Clone)]
enum Outcome {
    Number(f64),
    Ranking(Ranking),
}

/// It goes through a table once for each aggregate, however many items ask. So it is for one state of the world.
pub struct Evaluator<'a, F: ?Sized> {
    pub facts: &'a F,
    /// By aggregate, and the rule's items and draw if it reads those.
    known: RefCell<BTreeMap<(usize, Item, Item, u64), Outcome>>,
}

impl<'a, F: Facts + ?Sized> Evaluator<'a, F> {
    pub fn new(facts: &'a F) -> Self {
        Evaluator {
            facts,
            known: RefCell::default(),
        }
    }

    pub fn value(&self, formula: &Formula, subject: Subject) -> f64 {
        self.term(&formula.term, formula.source.seed, subject)
    }

    pub fn checked(&self, formula: &Formula, subject: Subject) -> Result<f64, Fault> {
        formula.checked(self.value(formula, subject))
    }

    /// `seed` is the source of its `random`.
    pub fn term(&self, term: &Term, seed: Seed, subject: Subject) -> f64 {
        term.value(&Reader {
            evaluator: self,
            seed,
            subject,
            color_depth: 0,
        })
    }

    /// For a text with placeholders. `None` if a number in it is not finite.
    pub fn text(&self, formula: &Formula, subject: Subject) -> Option<String> {
        let Expr::Name(Quantity::Text(parts)) = &formula.term else {
            return None;
        };
        let mut text = String::new();
        Reader {
            evaluator: self,
            seed: formula.source.seed,
            subject,
            color_depth: 0,
        }
        .write(parts, &mut text)?;
        Some(text)
    }
}

struct Reader<'a, F: ?Sized> {
    evaluator: &'a Evaluator<'a, F>,
    seed: Seed,
    subject: Subject<'a>,
    color_depth: u8,
}

impl<F: Facts + ?Sized> Source<Quantity> for Reader<'_, F> {
    #[inline]
    fn read(&self, quantity: &Quantity) -> f64 {
        match quantity {
            Quantity::Scene(value) => self.facts().value(*value),
            Quantity::Property(None, property) if !self.subject.overrides.is_empty() => {
                self.own(*property)
            }
            Quantity::Property(item, Property::Color) => self.color(self.item(item)),
            Quantity::Property(item, property) => self.facts().property(self.item(item), *property),
            Quantity::Mapped(map, fraction) => {
                let fraction = fraction.value(self);
                if fraction.is_finite() {
                    map.at(fraction).to_number()
                } else {
                    f64::NAN
                }
            }
            _ => self.read_compound(quantity),
        }
    }

    fn random(&self, draw: u32) -> f64 {
        // In a rule, items of any table may share an `i`.
        let known_by = if self.subject.trigger.is_some() {
            Property::Id
        } else {
            Property::Index
        };
        let item = self.own(known_by);
        self.seed
            .nth(item as u64)
            .nth(self.subject.draw)
            .nth(draw.into())
            .fraction()
    }

    fn noise_height(&self, at: i64) -> f64 {
        self.facts().seed().named("noise").nth(at as u64).fraction()
    }
}

impl<'a, F: Facts + ?Sized> Reader<'a, F> {
    fn facts(&self) -> &'a F {
        self.evaluator.facts
    }

    fn for_item(&self, item: Item) -> Reader<'a, F> {
        Reader {
            subject: Subject {
                item,
                overrides: &[],
                ..self.subject
            },
            ..*self
        }
    }

    /// A property of the item whose names are bare.
    fn own(&self, property: Property) -> f64 {
        match self
            .subject
            .overrides
            .iter()
            .find(|known| known.0 == property)
        {
            Some(&(_, value)) => value,
            None if property == Property::Color => self.color(self.subject.item),
            None => self.facts().property(self.subject.item, property),
        }
    }

    fn item(&self, term: &Option<Box<Term>>) -> Item {
        match term {
            Some(term) => Item::from_number(term.value(self)),
            None => self.subject.item,
        }
    }

    fn trigger(&self) -> TriggerContext {
        self.subject.trigger.copied().unwrap_or_default()
    }

    #[inline(never)]
    fn read_compound(&self, quantity: &Quantity) -> f64 {
        let color_number = |color: Option<Rgba>| color.map_or(f64::NAN, Rgba::to_number);
        match quantity {
            Quantity::Data(item, column) => self.cell(self.item(item), column),
            Quantity::Then(place) => self.subject.then.get(*place).copied().unwrap_or(0.0),
            Quantity::Body => self.trigger().body.to_number(),
            Quantity::Other => self.trigger().other.to_number(),
            Quantity::Contact(value) => self.contact(*value),
            Quantity::First(group) => self.facts().first(*group).to_number(),
            Quantity::Nth(group, index) => match index.value(self) {
                index if index >= 0.0 => self.facts().nth(*group, index as u64).to_number(),
                _ => Item::None.to_number(),
            },
            Quantity::NthLink(table, number, value) => match number.value(self) {
                number if number >= 0.0 => {
                    self.facts()
                        .value(SceneValue::Link(*table, Some(number as u32), *value))
                }
                _ => 0.0,
            },
            Quantity::Aggregate(aggregate) => self.aggregate(aggregate),
            Quantity::Channels(color_of, terms) => {
                let channels = terms.each_ref().map(|term| term.value(self));
                color_number(
                    channels
                        .iter()
                        .all(|value| value.is_finite())
                        .then(|| color_of(channels)),
                )
            }
            Quantity::ColorOf(text) => {
                color_number(self.facts().texts().get(text.value(self)).color)
            }
            Quantity::Text(parts) => {
                let mut text = String::with_capacity(32);
                color_number(
                    self.write(parts, &mut text)
                        .and_then(|()| Rgba::parse(&text)),
                )
            }
            Quantity::Joined(parts) => {
                let mut text = String::new();
                let is_sound =
                    self.write(parts, &mut text).is_some() && text.len() <= MAX_JOINED_BYTES;
                if is_sound {
                    self.facts().texts().number_of(&text)
                } else {
                    f64::NAN
                }
            }
            Quantity::Smooth(smoothing) => {
                let known = self.facts().smoothed(
                    smoothing.id,
                    self.subject.item,
                    self.own(Property::Index),
                );
                known.unwrap_or_else(|| smoothing.target.value(self))
            }
            Quantity::Keyframes {
                clock,
                keyframes,
                is_color,
            } => self.blend(keyframes, clock.value(self), *is_color),
            Quantity::Scene(_) | Quantity::Property(..) | Quantity::Mapped(..) => {
                self.read(quantity)
            }
        }
    }

    fn color(&self, item: Item) -> f64 {
        let Some(formula) = self.facts().color_formula(item) else {
            return self.facts().property(item, Property::Color);
        };
        if self.color_depth == MAX_COLOR_DEPTH {
            return f64::NAN;
        }
        let reader = Reader {
            evaluator: self.evaluator,
            seed: formula.source.seed,
            subject: Subject::of(item),
            color_depth: self.color_depth + 1,
        };
        formula.term.value(&reader)
    }

    /// Items that are spawned past the last row start again from the first.
    fn cell(&self, item: Item, column: &DataColumn) -> f64 {
        // A drawing keeps the values of an item that is gone.
        let property = |property| {
            if item == Item::None {
                self.own(property)
            } else {
                self.facts().property(item, property)
            }
        };
        let origin = property(Property::Origin);
        let index = property(Property::Index) as usize;
        let table = column
            .tables
            .iter()
            .find(|(table, _)| table.to_number() == origin);
        table.map_or(0.0, |(_, cells)| cells[index % cells.len()])
    }

    fn contact(&self, value: ContactValue) -> f64 {
        let TriggerContext {
            body,
            other,
            touch,
            speed,
        } = self.trigger();
        let before = || match self.subject.item {
            item if item == body => touch.before[0],
            item @ Item::Body(_) if item == other => touch.before[1],
            item => [Property::Vx, Property::Vy]
                .map(|part| self.facts().property(item, part))
                .into(),
        };
        match value {
            ContactValue::X => touch.point.x,
            ContactValue::Y => touch.point.y,
            ContactValue::NormalX => touch.normal.x,
            ContactValue::NormalY => touch.normal.y,
            ContactValue::Speed => speed,
            ContactValue::VxBefore => before().x,
            ContactValue::VyBefore => before().y,
        }
    }

    fn blend(&self, keyframes: &Keyframes<Term>, time: f64, is_color: bool) -> f64 {
        /// A time that falls this little short of a key is at it, but for rounding: 0.3 − 0.2 is less than 0.1.
        const ALLOWANCE: f64 = 1e-9;
        if time >= NEVER {
            return keyframes.keys[0].1.value(self);
        }
        let at = |time: f64| keyframes.stretch(time, |time| time.value(self));
        let mut stretch = at(time);
        if stretch.left < ALLOWANCE {
            stretch = at(time + ALLOWANCE);
        }
        let from = keyframes.keys[stretch.from].1.value(self);
        let to = keyframes.keys[stretch.to].1.value(self);
        let done = keyframes.ease.at(stretch.share);
        if is_color {
            Rgba::from_number(from)
                .mix(Rgba::from_number(to), done.clamp(0.0, 1.0))
                .to_number()
        } else {
            from + (to - from) * done
        }
    }

    fn write(&self, parts: &[TextPart], text: &mut String) -> Option<()> {
        for part in parts {
            match part {
                TextPart::Literal(literal) => text.push_str(literal),
                TextPart::Each(texts) => {
                    let index = self.own(Property::Index);
                    self.write(&texts[index as usize % texts.len()], text)?;
                }
                TextPart::Value(term, kind, format) => {
                    // A text that is only shown is not kept, since it may be new in every frame.
                    let term = term.chosen(self);
                    if let Expr::Name(Quantity::Joined(parts)) = term {
                        self.write(parts, text)?;
                        continue;
                    }
                    let value = Some(term.value(self)).filter(|value| value.is_finite())?;
                    match kind {
                        Type::Text => text.push_str(&self.facts().texts().get(value).text),
                        Type::Color => write!(text, "{}", Rgba::from_number(value)).ok()?,
                        Type::Number | Type::Item => format.write(value, text),
                    }
                }
            }
        }
        Some(())
    }

    fn aggregate(&self, aggregate: &Aggregate) -> f64 {
        if let Some(total) = self.facts().running(aggregate) {
            return finish(
                aggregate,
                total,
                self.facts().value(SceneValue::Count(aggregate.group)),
            );
        }
        match (self.outcome(aggregate), &aggregate.kind) {
            (Outcome::Number(value), _) => value,
            (Outcome::Ranking(ranking), AggregateKind::Best(place)) => {
                let place = place.value(self);
                let item = match ranking.get((place as usize).wrapping_sub(1)) {
                    Some(&(.., item)) => item,
                    None if place == 1.0 => self.facts().first(aggregate.group),
                    None => Item::None,
                };
                item.to_number()
            }
            (Outcome::Ranking(ranking), _) => {
                let (value, id, _) = self.standing(aggregate, self.subject.item);
                let ahead = ranking
                    .partition_point(|other| other.0 > value || (other.0 == value && other.1 < id));
                (ahead + 1) as f64
            }
        }
    }

    /// What is not a number comes last.
    fn standing(&self, aggregate: &Aggregate, item: Item) -> (f64, f64, Item) {
        let value = aggregate.inner.value(&self.for_item(item));
        let value = if value.is_nan() {
            f64::NEG_INFINITY
        } else {
            value + 0.0
        };
        (value, self.facts().property(item, Property::Id), item)
    }

    fn outcome(&self, aggregate: &Aggregate) -> Outcome {
        let key = if aggregate.reads_rule {
            (
                aggregate.id,
                self.trigger().body,
                self.trigger().other,
                self.subject.draw,
            )
        } else {
            (aggregate.id, Item::None, Item::None, 0)
        };
        if let Some(known) = self.evaluator.known.borrow().get(&key) {
            return known.clone();
        }
        let members = self.facts().members(aggregate.group);
        let outcome = if let AggregateKind::Best(_) | AggregateKind::Rank = aggregate.kind {
            let mut ranking: Vec<_> = members
                .into_iter()
                .map(|item| self.standing(aggregate, item))
                .collect();
            ranking.sort_by(|a, b| b.0.total_cmp(&a.0));
            Outcome::Ranking(ranking.into())
        } else {
            let values = members
                .iter()
                .map(|&item| aggregate.inner.value(&self.for_item(item)));
            let total = values.fold(aggregate.kind.start(), |total, value| {
                aggregate.kind.combine(total, value)
            });
            Outcome::Number(finish(aggregate, total, members.len() as f64))
        };
        self.evaluator
            .known
            .borrow_mut()
            .insert(key, outcome.clone());
        outcome
    }
}

/// An empty table gives 0.
fn finish(aggregate: &Aggregate, total: f64, count: f64) -> f64 {
    match aggregate.kind {
        _ if count == 0.0 => 0.0,
        AggregateKind::Mean => total / count,
        _ => total,
    }
}
