//! What a table's name stands for.

use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TableId {
    /// Counts the `[[ball]]` tables, then those of `[[block]]`, and then those of `[[body]]`.
    Bodies(usize),
    /// Counts the `[[obstacle]]` tables.
    Obstacles(usize),
}

/// One table, or with `None` all bodies.
pub type Group = Option<TableId>;

impl TableId {
    /// Never 0, which is what no item has.
    pub fn to_number(self) -> f64 {
        match self {
            TableId::Bodies(table) => 1.0 + table as f64,
            TableId::Obstacles(table) => -1.0 - table as f64,
        }
    }

    pub fn is_bodies(self) -> bool {
        matches!(self, TableId::Bodies(_))
    }
}

/// The pairs of tables whose members neither touch nor hit each other.
#[derive(Clone, Debug, Default)]
pub struct Ignores(BTreeSet<(TableId, TableId)>);

impl Ignores {
    pub fn add(&mut self, one: TableId, other: TableId) {
        self.0.insert((one.min(other), one.max(other)));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn has(&self, one: TableId, other: TableId) -> bool {
        !self.is_empty() && self.0.contains(&(one.min(other), one.max(other)))
    }
}
