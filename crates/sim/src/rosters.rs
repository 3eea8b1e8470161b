//! Who is in a table, and who has left it. They are kept only for the tables that formulas or rules go through.

use std::collections::{BTreeMap, BTreeSet};

use carom_model::{Group, Item, Property, Scene, TableId, Target};

/// Members are known by their places: a body's slot, or an obstacle's index.
#[derive(Clone, Default)]
struct Roster {
    /// By place: when it joined, counted in joinings, and its `i`.
    members: BTreeMap<usize, (u64, u32)>,
    by_joining: BTreeSet<(u64, usize)>,
    by_index: BTreeSet<(u32, usize)>,
    is_indexed: bool,
    /// These two are places among the records of those that have left.
    last_gone: Option<usize>,
    gone_by_index: BTreeMap<u32, usize>,
}

impl Roster {
    fn insert(&mut self, place: usize, joining: u64, index: u32) {
        self.members.insert(place, (joining, index));
        self.by_joining.insert((joining, place));
        if self.is_indexed {
            self.by_index.insert((index, place));
        }
    }
}

/// Every property of an item as it last was, in order of property.
pub type LastValues = Vec<(Property, f64)>;

#[derive(Clone)]
pub struct Rosters {
    rosters: BTreeMap<Group, Roster>,
    joinings: u64,
    departed: Vec<LastValues>,
}

fn item_at(group: Group, place: usize) -> Item {
    if group.is_none_or(TableId::is_bodies) {
        Item::Body(place)
    } else {
        Item::Obstacle(place)
    }
}

impl Rosters {
    pub fn new(scene: &Scene) -> Rosters {
        let mut groups = scene.tracked.groups.clone();
        let mut indexed = scene.tracked.indexed.clone();
        for force in &scene.physics.forces {
            let attracting = force.attraction.iter().map(|attraction| attraction.toward);
            for others in attracting.chain(force.pair.iter().map(|pair| pair.others)) {
                groups.extend([force.group, others].into_iter().filter(Option::is_some));
            }
        }
        for rule in &scene.rules {
            groups.extend(
                rule.body
                    .filter(|_| rule.trigger.partner().is_none())
                    .map(Some),
            );
            if let Target::Table(table, index) = rule.target {
                groups.insert(Some(table));
                indexed.extend(index.map(|_| Some(table)));
            }
        }
        let roster = |group: Group| {
            (
                group,
                Roster {
                    is_indexed: indexed.contains(&group),
                    ..Roster::default()
                },
            )
        };
        Rosters {
            rosters: groups.into_iter().map(roster).collect(),
            joinings: 0,
            departed: Vec::new(),
        }
    }

    pub fn join(&mut self, group: Group, place: usize, index: u32) {
        if let Some(roster) = self.rosters.get_mut(&group) {
            self.joinings += 1;
            roster.insert(place, self.joinings, index);
        }
    }

    /// `values` are wanted only if a formula reads the group.
    pub fn leave(&mut self, group: Group, place: usize, values: Option<LastValues>) {
        let Some(roster) = self.rosters.get_mut(&group) else {
            return;
        };
        let Some((joining, index)) = roster.members.remove(&place) else {
            return;
        };
        roster.by_joining.remove(&(joining, place));
        roster.by_index.remove(&(index, place));
        let Some(values) = values else { return };
        let replaced = if roster.is_indexed {
            roster.gone_by_index.get(&index).copied()
        } else {
            roster.last_gone
        };
        let record = replaced.unwrap_or(self.departed.len());
        self.departed
            .resize(self.departed.len().max(record + 1), Vec::new());
        self.departed[record] = values;
        roster.last_gone = Some(record);
        if roster.is_indexed {
            roster.gone_by_index.insert(index, record);
        }
    }

    /// In order of id.
    pub fn members(&self, group: Group) -> Vec<Item> {
        self.rosters[&group]
            .members
            .keys()
            .map(|&place| item_at(group, place))
            .collect()
    }

    pub fn first(&self, group: Group) -> Item {
        let roster = &self.rosters[&group];
        let living = roster
            .by_joining
            .first()
            .map(|&(_, place)| item_at(group, place));
        living
            .or(roster.last_gone.map(Item::Departed))
            .unwrap_or_default()
    }

    pub fn nth(&self, group: Group, index: u32) -> Item {
        let roster = &self.rosters[&group];
        let living = roster
            .by_index
            .range((index, 0)..=(index, usize::MAX))
            .next()
            .map(|&(_, place)| item_at(group, place));
        living
            .or(roster
                .gone_by_index
                .get(&index)
                .copied()
                .map(Item::Departed))
            .unwrap_or_default()
    }

    pub fn last_value(&self, record: usize, property: Property) -> f64 {
        let values = &self.departed[record];
        values
            .iter()
            .find(|known| known.0 == property)
            .map_or(0.0, |known| known.1)
    }

    /// `kept` has the old slots of the bodies that are left.
    pub fn compact(&mut self, kept: &[usize]) {
        for (_, roster) in self
            .rosters
            .iter_mut()
            .filter(|(group, _)| group.is_none_or(TableId::is_bodies))
        {
            roster.by_joining.clear();
            roster.by_index.clear();
            for (slot, (joining, index)) in std::mem::take(&mut roster.members) {
                roster.insert(kept.partition_point(|&old| old < slot), joining, index);
            }
        }
    }
}
