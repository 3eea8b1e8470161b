//! The walls and obstacles as they are now.

use crate::model::{Arena, Obstacle};

#[derive(Clone)]
pub struct Scenery<'a> {
    arena: &'a Arena,
    /// By obstacle.
    is_removed: Vec<bool>,
}

impl<'a> Scenery<'a> {
    pub fn new(arena: &'a Arena) -> Scenery<'a> {
        Scenery {
            arena,
            is_removed: vec![false; arena.obstacles.len()],
        }
    }

    /// Removed obstacles keep their places in it.
    pub fn arena(&self) -> &Arena {
        self.arena
    }

    pub fn obstacle(&self, index: usize) -> &Obstacle {
        &self.arena.obstacles[index]
    }

    /// The index of the obstacle that a piece belongs to.
    pub fn owner(&self, piece: usize) -> usize {
        self.arena.pieces[piece].0
    }

    pub fn is_removed(&self, obstacle: usize) -> bool {
        self.is_removed[obstacle]
    }

    /// Whether an obstacle is still there, and deflects bodies.
    pub fn is_solid(&self, obstacle: usize) -> bool {
        !self.is_removed[obstacle] && !self.obstacle(obstacle).passes
    }

    pub fn remove(&mut self, obstacle: usize) {
        self.is_removed[obstacle] = true;
    }

    /// Those that are still there, with their indexes.
    pub fn obstacles(&self) -> impl Iterator<Item = (usize, &Obstacle)> {
        self.arena
            .obstacles
            .iter()
            .enumerate()
            .filter(|&(index, _)| !self.is_removed[index])
    }
}
