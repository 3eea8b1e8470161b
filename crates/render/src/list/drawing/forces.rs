//! A free-body diagram: an arrow from a body's centre for each kind of force on it.

use std::sync::Arc;

use carom_base::color::Rgba;
use carom_base::error::short;
use carom_base::geom::{Pose, Rect, Vec2, vec2};
use carom_media::font::{Align, Line, Typeface};
use carom_model::{Dimension, ForceKind, Live, Units, significant};

use super::instance::DrawingInstance;
use super::style::Style;
use crate::list::marks::{ItemLooks, Mark, Writing};

/// By default the longest arrow is this share of the picture's shorter side.
const LONGEST: f64 = 0.22;
/// A force is left out if its arrow would be shorter than this, in pixels of the picture.
const SHORTEST: f64 = 1.5;

/// Each can be told from the others on light and on dark.
fn name_and_color(kind: ForceKind) -> (&'static str, u32) {
    match kind {
        ForceKind::Weight => ("weight", 0xe5484d),
        ForceKind::Normal => ("normal", 0x2f7de1),
        ForceKind::Friction => ("friction", 0xe07800),
        ForceKind::Drag => ("drag", 0x12a0b0),
        ForceKind::Tension => ("tension", 0x1f9d63),
        ForceKind::Field => ("field", 0x9a5fe0),
    }
}

/// To three digits. With metres, it is taken to be in newtons.
fn spell(force: f64, units: &Units) -> String {
    let size = significant(units.to_scene(Dimension::FORCE, force), 3);
    let number = match size {
        1.0..10.0 => format!("{size:.2}"),
        10.0..100.0 => format!("{size:.1}"),
        _ => short(size),
    };
    number + if units.length_name == "m" { " N" } else { "" }
}

impl DrawingInstance<'_, '_> {
    pub fn add_forces(
        &self,
        scale: &Option<Live>,
        em: f64,
        typeface: &Arc<Typeface>,
        mut style: Style,
        marks: &mut Vec<Mark>,
    ) -> Option<()> {
        let (state, pixel) = (self.viewpoint.state, self.pixel());
        let picture = state.scene.canvas.view;
        let fitted = LONGEST * picture.x.min(picture.y) * pixel / state.largest_force();
        let scale = self
            .number_or("scale", scale, fitted)
            .filter(|scale| scale.is_finite())?;
        let (centre, em) = (style.pose.position, em * pixel);
        style.pose = Pose::new(centre, 0.0);
        style.thickness *= pixel;
        let own_tint = style.tint.clone();
        let mut labels: Vec<(Rect, String, _)> = Vec::new();
        for (kind, force) in ForceKind::ALL
            .into_iter()
            .zip(state.forces_on(self.instance.item))
        {
            // What is far longer than the picture shows as well if it is cut off.
            let arrow = (force * scale).capped(4.0 * picture.length() * pixel);
            if arrow.length() < SHORTEST * pixel {
                continue;
            }
            let (name, rgb) = name_and_color(kind);
            let by_kind = Rgba((rgb << 8 | 255).to_be_bytes()).into();
            style.tint = if self.drawing.coloring.is_some() {
                own_tint.clone()
            } else {
                by_kind
            };
            self.add_arrow(&[Vec2::ZERO, arrow], pixel, &None, &style, marks);
            let text = format!("{name} {}", spell(force.length(), &state.scene.units));
            let half = vec2(typeface.width(&Line::unwrapped(&text)), 1.1) * (em / 2.0);
            let along = arrow.direction();
            // A label begins at the tip, with the side or the corner that faces it, and moves on outward until it is
            // clear of those before it.
            let facing = |part: f64| (1.5 * part).clamp(-1.0, 1.0);
            let first = centre + arrow + vec2(half.x * facing(along.x), half.y * facing(along.y));
            let area_at = |step: u32| {
                let middle = first + along * ((0.4 + f64::from(step) / 4.0) * em);
                Rect::of([middle - half, middle + half])
            };
            let is_clear = |area: &Rect| labels.iter().all(|(other, ..)| !other.meets(*area));
            let area = (0..200).map(area_at).find(is_clear).unwrap_or(area_at(0));
            labels.push((area, text, style.tint.clone()));
        }
        // An edge in the colour of the background keeps a label readable over whatever it crosses.
        let looks = ItemLooks {
            outline: self.viewpoint.background.into(),
            outline_width: (em / 7.0) as f32,
            ..ItemLooks::default()
        };
        for (area, text, tint) in labels.into_iter().filter(|_| em > 0.0) {
            let writing = Writing::centred(
                text,
                Pose::new(area.centre(), 0.0),
                em,
                Align::Center,
                typeface,
            );
            writing.add_marks(&tint, &looks, style.pen, marks);
        }
        Some(())
    }
}
