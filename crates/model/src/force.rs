//! Fields, attraction, and forces between pairs.

use crate::eval::{Formula, Property};
use crate::table::{Group, TableId};

/// One `[[force]]`.
#[derive(Clone, Debug)]
pub struct Force {
    /// The bodies that feel it.
    pub group: Group,
    /// An acceleration.
    pub field: Option<[Formula; 2]>,
    pub attraction: Option<Attraction>,
    pub pair: Option<PairForce>,
}

/// It acts alike on a body of the force's group and on one of `others`.
#[derive(Clone, Debug)]
pub struct PairForce {
    /// Positive repels. Its `distance` is its first `then`.
    pub law: Formula,
    pub others: Group,
    /// Beyond this there is no force. It may be infinite.
    pub range: f64,
}

impl PairForce {
    /// Whether the members of `table` are among `others`.
    pub fn has_other(&self, table: TableId) -> bool {
        self.others.is_none_or(|group| group == table)
    }
}

#[derive(Clone, Debug)]
pub struct Attraction {
    /// The constant G.
    pub strength: Formula,
    pub toward: Group,
    pub softening: f64,
}

impl Force {
    pub fn acts_on(&self, table: TableId) -> bool {
        self.group.is_none_or(|group| group == table)
    }

    /// Whether the members of `table` feel any of it.
    pub fn moves(&self, table: TableId) -> bool {
        let is_other = |pair: &PairForce| pair.has_other(table);
        self.acts_on(table) || self.pair.as_ref().is_some_and(is_other)
    }

    pub fn pulls_toward(&self, table: TableId) -> bool {
        let toward = self.attraction.as_ref().map(|attraction| attraction.toward);
        toward.is_some_and(|toward| toward.is_none_or(|group| group == table))
    }

    /// Whether its field depends on the velocity of the body that feels it.
    pub fn reads_velocity(&self) -> bool {
        let parts = [Property::Vx, Property::Vy, Property::Speed];
        let reads = |formula: &Formula| parts.iter().any(|part| formula.reads.own.contains(part));
        self.field.iter().flatten().any(reads)
    }
}
