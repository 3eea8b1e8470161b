//! A jam makes a ball a hair smaller. A rule that changes the ball gives it its full size again, if there is room.

use carom_base::geom::Rect;

use super::balls::Balls;
use super::geometry::grid::Grid;
use crate::scenery::Scenery;

/// For a ball whose path has just been given its full radius. With that it might overlap what it touches, and
/// then pass through it.
pub fn keep_shrinkage_if_needed(balls: &mut Balls, scenery: &Scenery, grid: &Grid, slot: usize) {
    if balls.details[slot].shrinkage == 0.0 {
        return;
    }
    if has_room(balls, scenery, grid, slot) {
        balls.details[slot].shrinkage = 0.0;
    } else {
        balls.paths[slot].radius -= balls.details[slot].shrinkage;
    }
}

fn has_room(balls: &Balls, scenery: &Scenery, grid: &Grid, slot: usize) -> bool {
    let path = balls.paths[slot];
    let mut least_distance = f64::INFINITY;
    let mut neighbours = Vec::new();
    grid.near(path.position, path.radius, &mut neighbours);
    for other in neighbours.iter().map(|&other| other as usize) {
        if other != slot
            && !balls.states[slot].passes
            && !balls.states[other].passes
            && !balls.ignore_each_other(slot, other)
        {
            let between_centres = balls
                .wrap
                .shortest(balls.paths[other].position_at(path.since) - path.position);
            least_distance =
                least_distance.min(between_centres.length() - balls.paths[other].radius);
        }
    }
    let arena = scenery.arena();
    arena.pieces_near(Rect::around(path.position, path.radius), |piece| {
        if scenery.is_solid(scenery.owner(piece), balls.details[slot].table) {
            let gap = arena.gap(piece, path.position, path.since);
            least_distance = least_distance.min(gap.distance);
        }
    });
    least_distance >= path.radius - balls.slack()
}
