//! The shadows of bodies.

use carom_base::geom::{Pose, Rect, Vec2};
use carom_model::{BodyShape, TableId};
use carom_sim::State;

use super::body::{BodyFigure, body_figures};
use super::marks::{Blend, Figure, Mark, Pen, RoundedBox, Space, is_hollow, shadow};
use crate::view::View;

/// Those that reach into the picture, even if their bodies do not.
pub fn marks(state: &State, view: View) -> Vec<Mark> {
    let mut looks = state.scene.style.looks.iter();
    if !looks.any(|(table, looks)| matches!(table, TableId::Bodies(_)) && looks.shadow.is_some()) {
        return Vec::new();
    }
    body_figures(state, View::WORLD)
        .iter()
        .filter_map(|body| mark(body, view))
        .collect()
}

fn mark(body: &BodyFigure, view: View) -> Option<Mark> {
    let details = body.details.as_ref()?;
    let shadow = details.shadow?;
    Rect::around(body.disc.centre, body.reach() + shadow.reach())
        .meets(view.visible())
        .then_some(())?;
    let hole = body
        .outline()
        .filter(|&outline| is_hollow(body.color, outline));
    let pose = Pose {
        position: body.disc.centre,
        turn: details.turn,
    };
    let rounded =
        |half_size: Vec2, radius: f64| Figure::RoundedBox(RoundedBox::new(pose, half_size, radius));
    let is_simple = hole.is_none() && details.squash.is_none();
    let caster = match details.shape {
        BodyShape::Ball if is_simple => rounded(Vec2::ZERO, body.disc.radius),
        BodyShape::Block { half_size } if is_simple => rounded(half_size, 0.0),
        _ => {
            let error = 0.1 / view.scale;
            let mut contours = body.contours(0.0, error);
            for mut inner in hole
                .into_iter()
                .flat_map(|outline| body.contours(outline.width.into(), error))
            {
                inner.reverse();
                contours.push(inner);
            }
            Figure::Polygons(contours)
        }
    };
    let pen = Pen {
        space: Space::Canvas,
        owner: None,
        blend: Blend::Over,
        opacity: details.opacity * f64::from(body.main_color().alpha()) / 255.0,
    };
    Some(pen.mark(0, shadow::figure(vec![caster], shadow), shadow.color))
}
