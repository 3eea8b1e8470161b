//! Where in a scene a formula stands.

use carom_base::random::Seed;
use carom_base::span::Span;
use carom_media::decode::Sheet;
use carom_model::{Bounds, Conversion, Group, TableId};

use super::symbols::{Contents, Symbols};

/// When a formula is worked out, which decides what it may read.
#[derive(Clone, Copy, PartialEq)]
pub enum When {
    Load,
    Birth,
    Firing,
    Frame,
}

/// The key that holds a formula.
#[derive(Clone)]
pub struct Site<'a> {
    pub key: &'a str,
    /// The key or heading above it.
    pub table: &'a str,
    /// Tells apart the formulas of one key.
    pub part: u32,
    /// Bytes of the scene.
    pub place: Span,
    pub bounds: Bounds,
    /// From what the formula gives to what the key takes.
    pub conversion: Conversion,
    pub when: When,
}

/// What is known of an item before the scene runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Among {
    Nothing,
    Table(TableId),
    Bodies,
    Obstacles,
    Anything,
}

impl Among {
    pub fn of(group: Group) -> Among {
        group.map_or(Among::Bodies, Among::Table)
    }

    /// What is known of an item that is one or the other.
    pub fn or(self, other: Among) -> Among {
        match (
            self.may_be_body() || other.may_be_body(),
            self.may_be_obstacle() || other.may_be_obstacle(),
        ) {
            _ if self == other => self,
            (true, false) => Among::Bodies,
            (false, true) => Among::Obstacles,
            _ => Among::Anything,
        }
    }

    pub fn table(self) -> Option<TableId> {
        if let Among::Table(table) = self {
            Some(table)
        } else {
            None
        }
    }

    pub fn may_be_body(self) -> bool {
        matches!(
            self,
            Among::Table(TableId::Bodies(_)) | Among::Bodies | Among::Anything
        )
    }

    pub fn may_be_obstacle(self) -> bool {
        matches!(
            self,
            Among::Table(TableId::Obstacles(_)) | Among::Obstacles | Among::Anything
        )
    }

    /// What is known of the owner of such an item.
    pub fn owner(self, symbols: &Symbols) -> Among {
        match self {
            Among::Table(table) if symbols.is_mixed(table) => Among::Bodies,
            Among::Table(TableId::Bodies(table)) => symbols
                .ownerships
                .get(&table)
                .map_or(Among::Bodies, |ownership| {
                    Among::Table(TableId::Bodies(ownership.table))
                }),
            _ => Among::Bodies,
        }
    }

    /// Whether such an item can be a part.
    pub fn may_be_part(self, symbols: &Symbols) -> bool {
        symbols
            .ownerships
            .keys()
            .any(|&table| self.may_come_from(TableId::Bodies(table), symbols))
    }

    /// Whether such an item can have been made by `origin`.
    pub fn may_come_from(self, origin: TableId, symbols: &Symbols) -> bool {
        match self {
            Among::Table(table) if !symbols.is_mixed(table) => table == origin,
            Among::Table(table) if symbols.joined.is_empty() => symbols.unions.is_in(origin, table),
            _ if origin.is_bodies() => self.may_be_body(),
            _ => self.may_be_obstacle(),
        }
    }

    /// The vars and data that such an item can have, those of its own table first.
    pub fn contents(self, symbols: &Symbols) -> Vec<&Contents> {
        let mut found: Vec<&Contents> = self
            .table()
            .and_then(|table| symbols.contents.get(&table))
            .into_iter()
            .collect();
        if self.table().is_none_or(|table| symbols.is_mixed(table)) {
            let possible = symbols
                .contents
                .iter()
                .filter(|(origin, _)| self.may_come_from(**origin, symbols));
            found.extend(possible.map(|(_, contents)| contents));
        }
        found
    }
}

#[derive(Clone, Copy)]
pub struct RuleItems {
    pub body: Among,
    pub other: Among,
    pub is_contact: bool,
    /// They are the two bodies of a `pair` force, which have a `distance`.
    pub is_pair: bool,
}

/// What the names of a formula can mean.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub symbols: &'a Symbols,
    /// The source of the random values of its table.
    pub seed: Seed,
    /// The item whose names are bare.
    pub own: Among,
    /// It is worked out for each member of a table, so `kinetic` and its like are that member's own.
    pub is_over_table: bool,
    pub rule: Option<RuleItems>,
    /// For a drawing, or a chart's curve.
    pub drawn: Option<DrawnScope<'a>>,
    pub row: Option<Row<'a>>,
}

/// The `i` and the `data` of a key that is worked out on loading: for one copy of a part, or for one row of a sheet.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub index: usize,
    pub sheet: Option<&'a Sheet>,
}

#[derive(Clone, Copy)]
pub struct DrawnScope<'a> {
    /// The scopes of the rules that leave the drawing.
    pub rules: &'a [Scope<'a>],
    /// `None` for a curve.
    pub drawing: Option<usize>,
    /// It is a curve over `value`.
    pub has_value: bool,
}

impl<'a> Scope<'a> {
    /// The scope of a key which belongs to no item.
    pub fn of_scene(symbols: &'a Symbols, seed: Seed) -> Scope<'a> {
        Scope {
            symbols,
            seed,
            own: Among::Nothing,
            is_over_table: false,
            rule: None,
            drawn: None,
            row: None,
        }
    }

    /// Whether `age` is that of a drawing, which is in the time of the clip, and not that of an item.
    pub fn has_own_age(&self) -> bool {
        self.drawn
            .is_some_and(|drawn| !drawn.rules.is_empty() || self.own == Among::Nothing)
    }

    /// Whether there is an `i`, for `each` to go by.
    pub fn has_index(&self) -> bool {
        self.own != Among::Nothing || self.drawn.is_some() || self.row.is_some()
    }
}
