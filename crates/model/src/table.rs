//! What a table's name stands for.

use std::collections::{BTreeMap, BTreeSet};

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

    pub fn pairs(&self) -> impl Iterator<Item = (TableId, TableId)> {
        self.0.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn has(&self, one: TableId, other: TableId) -> bool {
        !self.is_empty() && self.0.contains(&(one.min(other), one.max(other)))
    }
}

/// A *union* is a table that makes nothing, and stands for one table of a part in all its copies.
#[derive(Clone, Debug, Default)]
pub struct Unions {
    by_member: BTreeMap<TableId, Vec<TableId>>,
    members: BTreeMap<TableId, Vec<TableId>>,
}

impl Unions {
    pub fn add(&mut self, union: TableId, member: TableId) {
        self.by_member.entry(member).or_default().push(union);
        self.members.entry(union).or_default().push(member);
    }

    pub fn is_union(&self, table: TableId) -> bool {
        self.members.contains_key(&table)
    }

    /// `table`, and the unions that it is in.
    #[inline]
    pub fn holding(&self, table: TableId) -> impl Iterator<Item = TableId> {
        std::iter::once(table).chain(self.by_member.get(&table).into_iter().flatten().copied())
    }

    /// Whether the items of `table` are among those of `named`.
    #[inline]
    pub fn is_in(&self, table: TableId, named: TableId) -> bool {
        table == named
            || (!self.members.is_empty() && self.holding(table).any(|union| union == named))
    }

    /// The tables whose items are those of `named`.
    pub fn members(&self, named: TableId) -> Vec<TableId> {
        self.members.get(&named).cloned().unwrap_or(vec![named])
    }
}
