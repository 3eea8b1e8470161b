//! How many items are alive and how many hits there have been, in all and by table.

use carom_model::{Group, Scene, TableId, Unions};

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub count: u64,
    pub hits: u64,
}

#[derive(Clone)]
pub struct Tallies {
    all_bodies: Tally,
    body_tables: Vec<Tally>,
    obstacle_tables: Vec<Tally>,
}

impl Tallies {
    /// With no items yet.
    pub fn new(scene: &Scene) -> Tallies {
        Tallies {
            all_bodies: Tally::default(),
            body_tables: vec![Tally::default(); scene.body_tables.len()],
            obstacle_tables: vec![Tally::default(); scene.obstacle_counts.len()],
        }
    }

    /// The tally of one table, or of all bodies.
    pub fn get(&self, table: Option<TableId>) -> Tally {
        match table {
            None => self.all_bodies,
            Some(TableId::Bodies(table)) => self.body_tables[table],
            Some(TableId::Obstacles(table)) => self.obstacle_tables[table],
        }
    }

    fn of_table(&mut self, table: TableId) -> &mut Tally {
        match table {
            TableId::Bodies(table) => &mut self.body_tables[table],
            TableId::Obstacles(table) => &mut self.obstacle_tables[table],
        }
    }

    pub fn join(&mut self, group: Group) {
        self.of_group(group).count += 1;
    }

    pub fn leave(&mut self, group: Group) {
        self.of_group(group).count -= 1;
    }

    fn of_group(&mut self, group: Group) -> &mut Tally {
        match group {
            Some(table) => self.of_table(table),
            None => &mut self.all_bodies,
        }
    }

    /// `other` is `None` for a wall. A hit within one table counts once for it.
    pub fn count_hit(&mut self, table: TableId, other: Option<TableId>, unions: &Unions) {
        self.all_bodies.hits += 1;
        let of_other = other.into_iter().flat_map(|other| unions.holding(other));
        for table in unions
            .holding(table)
            .chain(of_other.filter(|&other| !unions.is_in(table, other)))
        {
            self.of_table(table).hits += 1;
        }
    }
}
