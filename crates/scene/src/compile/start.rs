//! The scene at time 0, as far as it is made, for the formulas that are worked out on loading.

use std::collections::BTreeMap;
use std::ops::Range;

use carom_base::random::Seed;
use carom_model::{
    Body, Evaluator, Facts, Fault, Formula, Group, History, Item, NEVER, Obstacle, Property,
    SceneValue, Subject, TableId, Texts, VarRows,
};

use super::symbols::Symbols;

/// Bodies or obstacles, in the order in which they were made.
pub struct StartItems<T> {
    pub items: Vec<T>,
    pub vars: VarRows,
    /// By table: where its items are, and the id of the first.
    tables: BTreeMap<usize, (Range<usize>, usize)>,
}

impl<T> Default for StartItems<T> {
    fn default() -> Self {
        StartItems {
            items: Vec::new(),
            vars: VarRows::default(),
            tables: BTreeMap::new(),
        }
    }
}

impl<T> StartItems<T> {
    /// The items of one table must come together. Only those of a table that `is_named` can be read by that.
    pub fn push(&mut self, item: T, vars: &[f64], table: usize, id: usize, is_named: bool) {
        let place = self.items.len();
        self.items.push(item);
        self.vars.push(vars);
        if is_named {
            self.tables.entry(table).or_insert((place..place, id)).0.end = place + 1;
        }
    }

    fn places(&self, table: usize) -> Range<usize> {
        self.tables
            .get(&table)
            .map_or(0..0, |(places, _)| places.clone())
    }
}

pub struct StartWorld<'a> {
    symbols: &'a Symbols,
    bodies: Option<&'a StartItems<Body>>,
    obstacles: Option<(&'a StartItems<Obstacle>, &'a [Obstacle])>,
}

impl<'a> StartWorld<'a> {
    /// With no items.
    pub fn new(symbols: &'a Symbols) -> StartWorld<'a> {
        StartWorld {
            symbols,
            bodies: None,
            obstacles: None,
        }
    }

    /// `obstacles` are those that `made` has, or had.
    pub fn with_obstacles(
        self,
        made: &'a StartItems<Obstacle>,
        obstacles: &'a [Obstacle],
    ) -> StartWorld<'a> {
        StartWorld {
            obstacles: Some((made, obstacles)),
            ..self
        }
    }

    pub fn with_bodies(self, bodies: &'a StartItems<Body>) -> StartWorld<'a> {
        StartWorld {
            bodies: Some(bodies),
            ..self
        }
    }

    /// Of each table that the group stands for.
    fn places(&self, group: Group) -> Vec<Range<usize>> {
        let of_table = |table| match table {
            TableId::Bodies(table) => self.bodies.map(|bodies| bodies.places(table)),
            TableId::Obstacles(table) => self.obstacles.map(|(made, _)| made.places(table)),
        };
        match group {
            None => Vec::from_iter(self.bodies.map(|bodies| 0..bodies.items.len())),
            Some(table) => self
                .symbols
                .unions
                .members(table)
                .into_iter()
                .filter_map(of_table)
                .collect(),
        }
    }
}

fn item_at(group: Group, place: usize) -> Item {
    if group.is_none_or(TableId::is_bodies) {
        Item::Body(place)
    } else {
        Item::Obstacle(place)
    }
}

impl Facts for StartWorld<'_> {
    fn value(&self, value: SceneValue) -> f64 {
        match value {
            SceneValue::Var(var) => self.symbols.start_values[var as usize],
            SceneValue::Count(None) => self.symbols.all_bodies as f64,
            SceneValue::Count(Some(table)) => {
                let members = self.symbols.unions.members(table);
                members
                    .into_iter()
                    .map(|member| self.symbols.count(member))
                    .sum::<u64>() as f64
            }
            SceneValue::GravityX => self.symbols.gravity.x,
            SceneValue::GravityY => self.symbols.gravity.y,
            SceneValue::Since(_) | SceneValue::ClipSince(_) | SceneValue::When(_) => NEVER,
            _ => 0.0,
        }
    }

    fn property(&self, item: Item, property: Property) -> f64 {
        match (item, property, self.bodies, self.obstacles) {
            (Item::None, ..) => 0.0,
            (_, Property::SinceHit, ..) => History::starting(0.0).property(property, 0.0),
            (Item::Body(place), Property::Var(var), Some(bodies), _) => bodies.vars.get(place, var),
            (Item::Body(place), Property::Id, Some(bodies), _) => {
                let body = &bodies.items[place];
                bodies
                    .tables
                    .get(&(body.table as usize))
                    .map_or(place, |(_, first)| first + body.index as usize) as f64
            }
            (Item::Body(place), _, Some(bodies), _) => {
                let body = &bodies.items[place];
                let datum = self.symbols.units.datum(self.symbols.canvas);
                body.property(property, || body.start, datum)
            }
            (Item::Obstacle(index), Property::Var(var), _, Some((made, _))) => {
                made.vars.get(index, var)
            }
            (Item::Obstacle(index), _, _, Some((_, obstacles))) => {
                obstacles[index].property(property, index, 0.0)
            }
            _ => 0.0,
        }
    }

    fn members(&self, group: Group) -> Vec<Item> {
        self.places(group)
            .into_iter()
            .flatten()
            .map(|place| item_at(group, place))
            .collect()
    }

    fn first(&self, group: Group) -> Item {
        self.nth(group, 0)
    }

    fn nth(&self, group: Group, index: u64) -> Item {
        self.places(group)
            .into_iter()
            .find_map(|mut places| places.nth(index as usize))
            .map_or(Item::None, |place| item_at(group, place))
    }

    fn texts(&self) -> &Texts {
        &self.symbols.texts
    }

    fn seed(&self) -> Seed {
        self.symbols.seed
    }
}

impl Symbols {
    /// For a formula that reads no item.
    pub fn work_out(&self, formula: &Formula) -> Result<f64, Fault> {
        Evaluator::new(&StartWorld::new(self)).checked(formula, Subject::default())
    }

    /// Works out a text that reads no item. It is empty if a number in it is not finite.
    pub fn spell_out(&self, formula: &Formula) -> String {
        Evaluator::new(&StartWorld::new(self))
            .text(formula, Subject::default())
            .unwrap_or_default()
    }
}
