//! The walls and obstacles as they are now.

use std::sync::Arc;

use carom_model::{Arena, ImpulseTarget, Obstacle, Side, SolverSetup, TableId};

use crate::impulses::Impulses;

#[derive(Clone)]
pub struct Scenery {
    /// Shared with the scene until a rule changes an obstacle.
    arena: Arc<Arena>,
    setup: Arc<SolverSetup>,
    /// By obstacle.
    is_removed: Vec<bool>,
    impulses: Impulses,
}

impl Scenery {
    pub fn new(setup: &Arc<SolverSetup>) -> Scenery {
        Scenery {
            arena: setup.arena.clone(),
            setup: setup.clone(),
            is_removed: vec![false; setup.arena.obstacles.len()],
            impulses: Impulses::default(),
        }
    }

    /// Removed obstacles keep their places in it.
    #[inline]
    pub fn arena(&self) -> &Arena {
        &self.arena
    }

    pub fn obstacle(&self, index: usize) -> &Obstacle {
        &self.arena.obstacles[index]
    }

    /// The solver must be told of any change that bodies can feel.
    pub fn obstacle_mut(&mut self, index: usize) -> &mut Obstacle {
        &mut Arc::make_mut(&mut self.arena).obstacles[index]
    }

    /// After a change to an obstacle that bodies can feel.
    pub fn note_change(&mut self, index: usize, time: f64) {
        self.obstacle_mut(index).changed_at = time;
        Arc::make_mut(&mut self.arena).update_bounds(index);
    }

    /// The index of the obstacle that a piece belongs to.
    pub fn owner(&self, piece: usize) -> usize {
        self.arena.pieces[piece].0
    }

    pub fn is_removed(&self, obstacle: usize) -> bool {
        self.is_removed[obstacle]
    }

    /// Whether an obstacle is still there, and the bodies of `table` do not ignore it.
    #[inline]
    pub fn can_touch(&self, obstacle: usize, table: TableId) -> bool {
        !self.is_removed[obstacle]
            && (self.setup.ignores.is_empty()
                || !self
                    .setup
                    .ignores
                    .has(table, self.obstacle(obstacle).table_id()))
    }

    /// Whether it also deflects them.
    pub fn is_solid(&self, obstacle: usize, table: TableId) -> bool {
        self.can_touch(obstacle, table) && !self.obstacle(obstacle).passes
    }

    pub fn remove(&mut self, obstacle: usize) {
        self.is_removed[obstacle] = true;
    }

    /// The obstacles that are still there, with their indexes.
    pub fn obstacles(&self) -> impl Iterator<Item = (usize, &Obstacle)> {
        self.arena
            .obstacles
            .iter()
            .enumerate()
            .filter(|&(index, _)| !self.is_removed[index])
    }

    pub fn impulse(&self, struck: ImpulseTarget) -> f64 {
        self.impulses.get(struck)
    }

    pub fn add_wall_impulse(&mut self, side: Side, size: f64) {
        self.impulses.walls[side as usize] += size;
    }

    pub fn add_obstacle_impulse(&mut self, obstacle: usize, size: f64) {
        let table = self.obstacle(obstacle).table;
        *self.impulses.tables.entry(table).or_default() += size;
    }
}
