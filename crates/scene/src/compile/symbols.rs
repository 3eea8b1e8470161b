//! What a scene declares, and what its formulas turn out to need.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use carom_base::formula::Type;
use carom_base::geom::Vec2;
use carom_base::random::Seed;
use carom_base::span::Span;
use carom_media::decode::Sheet;
use carom_model::{
    Conversion, DataColumn, Dimension, Formula, ItemVar, Ownership, PROPERTIES, Property, TableId,
    Texts, TrackedQuantities, Unions, Units,
};

use super::answers::ShotAnswers;
use super::frame::PartFrame;
use super::namespace::{Namespaces, Seen, UsedPart, UsedParts};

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
    pub parts: UsedParts,
    pub names: Namespaces,
    /// As they are called in messages.
    pub table_names: BTreeMap<TableId, String>,
    pub unions: Unions,
    /// As written, for the tables of bodies and for those of obstacles.
    pub body_counts: Vec<u64>,
    pub obstacle_counts: Vec<u64>,
    pub all_bodies: u64,
    /// For those that have vars or data.
    pub contents: BTreeMap<TableId, Contents>,
    /// The tables that a rule has items `become`.
    pub joined: BTreeSet<TableId>,
    /// By `[[link]]`: the dimension of how far it moves.
    pub strokes: Vec<Dimension>,
    /// By table of parts.
    pub ownerships: BTreeMap<usize, Ownership>,
    /// The names that rules set or add to.
    pub assigned: BTreeSet<String>,
    /// By place.
    pub scene_vars: Vec<SceneVar>,
    /// The values of those, by their places.
    pub start_values: Vec<f64>,
    /// Each with its place.
    pub item_vars: BTreeMap<String, (u32, Type)>,
    /// In a film: the shots before this one.
    pub shots: ShotAnswers,
    pub texts: Texts,
    pub gathered: RefCell<Gathered>,
}

#[derive(Default)]
pub struct Contents {
    pub vars: BTreeSet<String>,
    pub sheet: Option<Arc<Sheet>>,
}

pub struct SceneVar {
    /// As it is called in messages.
    pub name: String,
    pub kind: Type,
    /// Whether a rule sets it.
    pub is_assigned: bool,
    /// Whether a file declares it, a rule sets it or a formula reads it. Otherwise only `--set` or a cell names it.
    pub is_used: Cell<bool>,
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
            parts: UsedParts::new(seed),
            names: Namespaces::default(),
            table_names: BTreeMap::new(),
            unions: Unions::default(),
            body_counts: Vec::new(),
            obstacle_counts: Vec::new(),
            all_bodies: 0,
            contents: BTreeMap::new(),
            joined: BTreeSet::new(),
            ownerships: BTreeMap::new(),
            assigned: BTreeSet::new(),
            view: None,
            scene_vars: Vec::new(),
            start_values: Vec::new(),
            item_vars: BTreeMap::new(),
            shots: ShotAnswers::new(),
            texts: Texts::default(),
            gathered: RefCell::default(),
        }
    }

    pub fn seen_from(&self, place: Span) -> Seen<'_> {
        self.names.seen_from(&self.parts, place)
    }

    /// A var of the scene itself, and not of a part.
    pub fn own_var(&self, name: &str) -> Option<&SceneVar> {
        let var = *self.seen_from(Span::NONE).vars.get(name)?;
        Some(&self.scene_vars[var as usize])
    }

    /// The copy of a part that `place` is in; or else the scene.
    pub fn part_at(&self, place: Span) -> &UsedPart {
        &self.parts.all[self.parts.at(place)]
    }

    pub fn frame_at(&self, place: Span) -> PartFrame {
        match self.parts.at(place) {
            0 => PartFrame {
                origin: self.units.origin,
                centre: self.canvas / 2.0,
                size: self.canvas,
                angle: 0.0,
            },
            part => self.parts.all[part].frame,
        }
    }

    pub fn conversion_at(&self, place: Span, dimension: Dimension) -> Conversion {
        self.units
            .conversion_from(self.frame_at(place).origin, dimension)
    }

    /// Whether it may have items that another table made.
    pub fn is_mixed(&self, table: TableId) -> bool {
        self.joined.contains(&table) || self.unions.is_union(table)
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
