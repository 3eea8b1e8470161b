//! What a scene declares, and what its formulas turn out to need.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use carom_base::formula::Type;
use carom_base::geom::Vec2;
use carom_base::random::Seed;
use carom_base::span::Span;
use carom_media::decode::Sheet;
use carom_model::{
    DataColumn, Dimension, Formula, ItemVar, Ownership, PROPERTIES, Property, TableId, Texts,
    TrackedQuantities, Units,
};

/// Each item has room for every one of them.
pub const MAX_ITEM_VARS: usize = 256;

pub struct Symbols {
    pub seed: Seed,
    /// In pixels.
    pub canvas: Vec2,
    pub units: Units,
    /// The size of the picture, once the vars are known.
    pub view: Option<Vec2>,
    pub gravity: Vec2,
    /// One second, in the scene's unit of time.
    pub second: f64,
    pub tables: BTreeMap<String, TableId>,
    /// As written, for the tables of bodies and for those of obstacles.
    pub body_counts: Vec<u64>,
    pub obstacle_counts: Vec<u64>,
    pub all_bodies: u64,
    /// For those that have vars or data.
    pub contents: BTreeMap<TableId, Contents>,
    /// The tables that a rule has items `become`.
    pub joined: BTreeSet<TableId>,
    pub rules: BTreeMap<String, usize>,
    pub drawings: BTreeMap<String, usize>,
    pub links: BTreeMap<String, usize>,
    /// By `[[link]]`: the dimension of how far it moves.
    pub strokes: Vec<Dimension>,
    /// By table of parts.
    pub ownerships: BTreeMap<usize, Ownership>,
    /// The names that rules set or add to.
    pub assigned: BTreeSet<String>,
    pub scene_vars: BTreeMap<String, SceneVar>,
    /// The values of those, by their places.
    pub start_values: Vec<f64>,
    /// Each with its place.
    pub item_vars: BTreeMap<String, (u32, Type)>,
    /// The text of each of `[formulas]`.
    pub formulas: BTreeMap<String, String>,
    pub texts: Texts,
    pub gathered: RefCell<Gathered>,
}

#[derive(Default)]
pub struct Contents {
    pub vars: BTreeSet<String>,
    pub sheet: Option<Arc<Sheet>>,
}

#[derive(Clone, Copy)]
pub struct SceneVar {
    pub var: u32,
    pub kind: Type,
    /// Whether a rule sets it.
    pub is_assigned: bool,
}

#[derive(Default)]
pub struct Gathered {
    columns: BTreeMap<(String, Type), Arc<DataColumn>>,
    pub aggregates: usize,
    pub tracked: TrackedQuantities,
    /// Vars without a name keep what keyframes work out at birth. These are those of the table that is being read.
    pub unnamed_vars: Vec<ItemVar>,
    pub unnamed_count: usize,
    /// Where something that affects the motion reads a colour, and of which table if that is known.
    pub color_reads: Vec<(Span, Option<TableId>)>,
    /// Where a key that is worked out only once reads a var that a rule changes.
    pub early_reads: Vec<EarlyRead>,
    /// How many formulas of rules have drawn from each source of random values.
    pub draws: BTreeMap<u64, u64>,
    /// How many have drawn from any.
    pub random_formulas: u64,
    /// For each `then` of the drawing that is being read: its formula in each rule that leaves that.
    pub thens: Vec<Vec<Formula>>,
}

pub struct EarlyRead {
    pub place: Span,
    pub key: String,
    pub var: String,
    /// The table at whose births the key is worked out; `None` if that is on loading.
    pub births_of: Option<TableId>,
}

impl Symbols {
    pub fn new(seed: Seed) -> Symbols {
        Symbols {
            seed,
            canvas: Vec2::ZERO,
            units: Units::default(),
            strokes: Vec::new(),
            gravity: Vec2::ZERO,
            second: 1.0,
            tables: BTreeMap::new(),
            body_counts: Vec::new(),
            obstacle_counts: Vec::new(),
            all_bodies: 0,
            contents: BTreeMap::new(),
            joined: BTreeSet::new(),
            rules: BTreeMap::new(),
            drawings: BTreeMap::new(),
            links: BTreeMap::new(),
            ownerships: BTreeMap::new(),
            assigned: BTreeSet::new(),
            view: None,
            scene_vars: BTreeMap::new(),
            start_values: Vec::new(),
            item_vars: BTreeMap::new(),
            formulas: BTreeMap::new(),
            texts: Texts::default(),
            gathered: RefCell::default(),
        }
    }

    pub fn count(&self, table: TableId) -> u64 {
        match table {
            TableId::Bodies(table) => self.body_counts[table],
            TableId::Obstacles(table) => self.obstacle_counts[table],
        }
    }

    /// How many different items a table has: its count, or the rows of its data.
    pub fn rows(&self, table: TableId) -> u64 {
        let sheet = self
            .contents
            .get(&table)
            .and_then(|contents| contents.sheet.as_ref());
        sheet.map_or(self.count(table), |sheet| sheet.rows as u64)
    }

    pub fn column(&self, name: &str, kind: Type) -> Arc<DataColumn> {
        let key = (name.to_owned(), kind);
        if let Some(known) = self.gathered.borrow().columns.get(&key) {
            return known.clone();
        }
        let cells_of = |contents: &Contents| {
            let column = contents.sheet.as_ref()?.column(name)?;
            match kind {
                Type::Text => Some(
                    column
                        .cells
                        .iter()
                        .map(|cell| self.texts.number_of(cell))
                        .collect(),
                ),
                _ => column.numbers.clone().ok(),
            }
        };
        let tables = self
            .contents
            .iter()
            .filter_map(|(&table, contents)| Some((table, cells_of(contents)?)));
        let column = Arc::new(DataColumn {
            name: name.to_owned(),
            tables: tables.collect(),
        });
        self.gathered
            .borrow_mut()
            .columns
            .insert(key, column.clone());
        column
    }

    pub fn name_of(&self, property: Property) -> &str {
        let var = self
            .item_vars
            .iter()
            .find(|(_, var)| Property::Var(var.0) == property)
            .map(|(name, _)| name.as_str());
        var.or(PROPERTIES
            .iter()
            .find(|known| known.1 == property)
            .map(|known| known.0))
            .unwrap_or("keys")
    }

    /// The vars that each item has room for.
    pub fn item_var_count(&self) -> usize {
        self.item_vars.len() + self.gathered.borrow().unnamed_count
    }
}
