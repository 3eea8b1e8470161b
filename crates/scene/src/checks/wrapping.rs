//! What is too large for a canvas that wraps.

use carom_base::geom::{Rect, Vec2};
use carom_base::span::Span;
use carom_model::{Body, Scene, TableId};

use crate::keys::table_node;
use crate::syntax::{Node, Problems};

pub fn check(scene: &Scene, root: &Node, problems: &mut Problems) {
    let arena = &scene.arena;
    if !arena.wrap.is_on() {
        return;
    }
    let place = |table: TableId| table_node(root, table).map_or(Span::NONE, Node::span);
    let most = Body::most_reach(arena.wrap);
    if let Some(body) = scene.typical_bodies().find(|body| body.reach() > most) {
        problems.reject(
            place(body.table_id()),
            "this body is too large for a canvas that wraps",
            format!(
                "it could meet another on two sides at once: it may reach {} from its centre",
                scene.units.spell_length(most)
            ),
        );
    }
    let window = arena.obstacle_window();
    let is_within = |bounds: Rect| {
        let beyond = (window.min - bounds.min)
            .max(bounds.max - window.max)
            .max(Vec2::ZERO);
        beyond.dot(arena.wrap.periods) == 0.0
    };
    let mut pieces = arena
        .pieces
        .iter()
        .map(|&(owner, piece)| (&arena.obstacles[owner], piece));
    if let Some((obstacle, _)) =
        pieces.find(|&(obstacle, piece)| !is_within(obstacle.swept_bounds(piece)))
    {
        problems.reject(
            place(obstacle.table_id()),
            "this obstacle goes too far off a canvas that wraps",
            "keep it within one width or height of the canvas",
        );
    }
}
