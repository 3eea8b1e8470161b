//! Obstacles as they look.

use carom_base::color::Rgba;
use carom_base::geom::{Laps, Rect};
use carom_model::{Item, Obstacle, Shadow, Subject, TableId};
use carom_sim::{Appearance, State};

use super::marks::{
    Blend, ItemLooks, Mark, Movement, Owner, Pen, Solid, Space, Stroke, Tint, shadow,
};

/// The marks of the obstacles on one side of the bodies.
pub struct ObstacleMarks {
    pub shadows: Vec<Mark>,
    /// Every fill lies under every glow, and that under every obstacle.
    pub solids: Vec<Mark>,
}

/// Those that reach into `visible`: behind the bodies, and in front of them.
pub fn marks(
    state: &State,
    appearance: &Appearance,
    visible: Rect,
    background: Rgba,
) -> [ObstacleMarks; 2] {
    let keeps_sprites = !state.scene.has_moving_camera();
    [true, false].map(|is_behind| {
        let obstacles = state
            .obstacles()
            .filter(|(_, obstacle)| obstacle.is_behind == is_behind);
        let solids: Vec<Solid> = obstacles
            .flat_map(|(index, obstacle)| {
                all_laps(obstacle, state)
                    .into_iter()
                    .map(move |laps| (index, obstacle, laps))
            })
            .filter_map(|(index, obstacle, laps)| {
                // What is kept of its coverage is that of the obstacle as it is written.
                solid(
                    (index, laps),
                    obstacle,
                    keeps_sprites && laps == [0; 2],
                    visible,
                    state,
                    appearance,
                )
            })
            .collect();
        let mut marks = Vec::new();
        solids.iter().for_each(|solid| solid.add_inside(&mut marks));
        solids.iter().for_each(|solid| solid.add_glow(&mut marks));
        solids
            .iter()
            .for_each(|solid| solid.add_rest(&mut marks, background));
        let shadow_of = |solid: &Solid| {
            let (shadow, mut own) = (solid.looks.shadow?, Vec::new());
            solid.add_inside(&mut own);
            solid.add_rest(&mut own, background);
            shadow::cast_by(&own, shadow)
        };
        ObstacleMarks {
            shadows: solids.iter().filter_map(shadow_of).collect(),
            solids: marks,
        }
    })
}

/// Where the canvas wraps, what sticks out over one edge comes in at the other.
fn all_laps(obstacle: &Obstacle, state: &State) -> Vec<Laps> {
    if !state.wrap().is_on() {
        return vec![[0; 2]];
    }
    let (pieces, half_width) = obstacle.pieces_at(state.time());
    let pose = obstacle.pose_at(state.time());
    let bounds = pieces
        .iter()
        .map(|piece| piece.bounds(pose))
        .fold(Rect::EMPTY, Rect::union);
    let reach = (half_width + obstacle.glow).min(state.wrap().shortest_period());
    let (bounds, window) = (bounds.grown(reach), state.scene.arena.obstacle_window());
    let within = Rect {
        min: bounds.min.max(window.min),
        max: bounds.max.min(window.max),
    };
    state.wrap().laps_onto_canvas(within).collect()
}

/// `None` if it cannot be seen.
fn solid<'a>(
    (index, laps): (usize, Laps),
    obstacle: &'a Obstacle,
    keeps_sprites: bool,
    visible: Rect,
    state: &State,
    appearance: &Appearance,
) -> Option<Solid<'a>> {
    /// A label may stand out of a small shape by this much, px.
    const LABEL_REACH: f64 = 20.0;
    let scene = &*state.scene;
    let item = Item::Obstacle(index);
    let own = ItemLooks::own(obstacle.opacity, obstacle.glow, obstacle.outline);
    let looks = own.now(
        item,
        obstacle.table_id(),
        TableId::Obstacles(obstacle.origin),
        scene,
        appearance,
    )?;
    let form = obstacle.form_at(state.time());
    let reach = 1.5 * form.radius
        + obstacle.half_width
        + looks.glow
        + looks.shadow.map_or(0.0, Shadow::reach)
        + LABEL_REACH;
    let pose_at = |time: f64| {
        let mut pose = obstacle.pose_at(time);
        pose.position += state.wrap().shift(laps);
        pose
    };
    let pose = pose_at(state.time());
    if !Rect::around(pose.position, reach).meets(visible) {
        return None;
    }
    let is_still = !obstacle.pieces.iter().any(|&piece| obstacle.sweeps(piece));
    let (pieces, half_width) = obstacle.pieces_at(state.time());
    Some(Solid {
        shape: &obstacle.shape,
        form,
        stroke: Stroke {
            pieces,
            half_width,
            pose: if is_still { pose_at(0.0) } else { pose },
            movement: match (keeps_sprites, is_still, &obstacle.trajectory) {
                (true, true, _) => Movement::Still,
                (true, false, None) => Movement::Turns,
                _ => Movement::Free,
            },
        },
        closed_pieces: obstacle.closed_pieces,
        pose,
        tint: Tint::of(obstacle.paint, Subject::of(item), scene, appearance)?,
        label: obstacle.label.map_or(Some(String::new()), |label| {
            appearance.text(&scene.style.labels[label as usize], item)
        })?,
        pen: Pen {
            space: Space::Canvas,
            owner: keeps_sprites.then_some((Owner::Obstacle, index)),
            blend: Blend::of(looks.adds, scene),
            opacity: looks.opacity,
        },
        looks,
    })
}
