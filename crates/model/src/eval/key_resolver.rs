//! Works out the keys of one item. They may read each other, so each is worked out when it is first asked for.

use super::texts::Texts;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use carom_base::geom::{OutlineError, Vec2, vec2};
use carom_base::random::{ItemSeed, Seed};

use super::at_time::AtTime;
use super::evaluator::{Evaluator, Facts, Subject};
use super::formula::{Fault, Formula};
use super::item::{History, Item, LACKING, Property};
use super::quantity::{Aggregate, SceneValue};
use super::vary::Vary;
use crate::table::{Group, TableId};

/// One of a table's `vars`.
#[derive(Clone, Debug)]
pub struct ItemVar {
    /// The var's place among the vars of all items.
    pub var: u32,
    /// The label of its random values.
    pub key: String,
    pub value: Vary,
}

/// The keys of a table.
pub trait Recipe {
    fn table(&self) -> TableId;
    /// Each comes after those that it reads.
    fn vars(&self) -> &[ItemVar];
    /// 0 for one that no key gives.
    fn property(&self, property: Property, resolver: &KeyResolver) -> f64;
}

pub struct KeyResolver<'a> {
    pub item: ItemSeed,
    id: usize,
    recipe: &'a dyn Recipe,
    world: &'a dyn Facts,
    known: RefCell<BTreeMap<Property, f64>>,
    /// The first.
    fault: RefCell<Option<Fault>>,
    /// Why its keys make no shape.
    pub outline_error: Cell<Option<OutlineError>>,
}

impl<'a> KeyResolver<'a> {
    pub fn new(
        recipe: &'a dyn Recipe,
        item: ItemSeed,
        id: usize,
        world: &'a dyn Facts,
    ) -> KeyResolver<'a> {
        KeyResolver {
            item,
            id,
            recipe,
            world,
            known: RefCell::default(),
            fault: RefCell::default(),
            outline_error: Cell::default(),
        }
    }

    /// Gives a property its value, whatever the keys say.
    pub fn preset(&self, property: Property, value: f64) {
        self.known.borrow_mut().insert(property, value);
    }

    /// Works out a key that is a formula of `time`, as it will be then.
    pub fn at_time(&self, time: f64, work: impl FnOnce(&KeyResolver) -> f64) -> f64 {
        let world = AtTime {
            world: self.world,
            time,
        };
        let later = KeyResolver::new(self.recipe, self.item, self.id, &world);
        let value = work(&later);
        if let Some(fault) = later.take_fault() {
            self.fault.borrow_mut().get_or_insert(fault);
        }
        value
    }

    pub fn take_fault(&self) -> Option<Fault> {
        self.fault.take()
    }

    pub fn get(&self, key: &str, value: &Vary) -> f64 {
        self.drawn(self.item, 0, key, value)
    }

    pub fn pair(&self, key: &str, pair: &[Vary; 2]) -> Vec2 {
        vec2(self.part(key, pair, 0), self.part(key, pair, 1))
    }

    /// `value` as one of a pair.
    pub fn get_along(&self, key: &str, value: &Vary, axis: usize) -> f64 {
        self.drawn_part(self.item, 0, key, value, axis)
    }

    /// x is part 0, and y part 1.
    pub fn part(&self, key: &str, pair: &[Vary; 2], axis: usize) -> f64 {
        self.get_along(key, &pair[axis], axis)
    }

    /// These two have the random values of draw number `draw`.
    pub fn redrawn_pair(&self, draw: u64, key: &str, pair: &[Vary; 2]) -> Vec2 {
        vec2(
            self.redrawn_part(draw, key, pair, 0),
            self.redrawn_part(draw, key, pair, 1),
        )
    }

    pub fn redrawn_part(&self, draw: u64, key: &str, pair: &[Vary; 2], axis: usize) -> f64 {
        self.drawn_part(self.item.redrawn(draw), draw, key, &pair[axis], axis)
    }

    fn drawn_part(&self, item: ItemSeed, draw: u64, key: &str, value: &Vary, axis: usize) -> f64 {
        let item = if axis == 0 { item } else { item.redrawn(0) };
        self.drawn(item, draw, key, value)
    }

    fn drawn(&self, item: ItemSeed, draw: u64, key: &str, value: &Vary) -> f64 {
        value.for_item(item, key, &|formula| self.formula(formula, draw))
    }

    /// After a fault it gives a value within the bounds, so that the other keys can be worked out.
    pub fn formula(&self, formula: &Formula, draw: u64) -> f64 {
        let subject = Subject {
            draw,
            ..Subject::of(Item::KeyResolver)
        };
        Evaluator::new(self)
            .checked(formula, subject)
            .unwrap_or_else(|fault| {
                let stand_in = 0f64.clamp(fault.bounds.min, fault.bounds.max);
                self.fault.borrow_mut().get_or_insert(fault);
                stand_in
            })
    }

    pub fn text(&self, formula: &Formula) -> String {
        Evaluator::new(self)
            .text(formula, Subject::of(Item::KeyResolver))
            .unwrap_or_else(|| {
                let fault = Fault {
                    formula: formula.clone(),
                    value: f64::NAN,
                    bounds: formula.source.bounds,
                };
                self.fault.borrow_mut().get_or_insert(fault);
                String::new()
            })
    }

    /// By their places, up to the last that it has. Asked first, it keeps the calls from nesting deeply.
    pub fn vars(&self) -> Vec<f64> {
        let mut row = Vec::new();
        for ItemVar { var, .. } in self.recipe.vars() {
            let place = *var as usize;
            row.resize(row.len().max(place + 1), LACKING);
            row[place] = self.own(Property::Var(*var));
        }
        row
    }

    pub fn own(&self, property: Property) -> f64 {
        match property {
            Property::Id => return self.id as f64,
            Property::Index => return self.item.index as f64,
            Property::Number => return self.item.index as f64 + 1.0,
            _ => {}
        }
        if let Some(&known) = self.known.borrow().get(&property) {
            return known;
        }
        let value = match property {
            Property::Origin => self.recipe.table().to_number(),
            Property::Age | Property::Bounces | Property::SinceHit => {
                History::starting(0.0).property(property, 0.0)
            }
            Property::Var(var) => {
                let written = self.recipe.vars().iter().find(|written| written.var == var);
                written.map_or(0.0, |written| self.get(&written.key, &written.value))
            }
            _ => self.recipe.property(property, self),
        };
        self.preset(property, value);
        value
    }
}

impl Facts for KeyResolver<'_> {
    fn value(&self, value: SceneValue) -> f64 {
        self.world.value(value)
    }

    fn property(&self, item: Item, property: Property) -> f64 {
        if item == Item::KeyResolver {
            self.own(property)
        } else {
            self.world.property(item, property)
        }
    }

    fn members(&self, group: Group) -> Vec<Item> {
        self.world.members(group)
    }

    fn first(&self, group: Group) -> Item {
        self.world.first(group)
    }

    fn nth(&self, group: Group, index: u64) -> Item {
        self.world.nth(group, index)
    }

    fn running(&self, aggregate: &Aggregate) -> Option<f64> {
        self.world.running(aggregate)
    }

    fn texts(&self) -> &Texts {
        self.world.texts()
    }

    fn seed(&self) -> Seed {
        self.world.seed()
    }
}
