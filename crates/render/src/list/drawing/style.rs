//! How a drawing is placed and painted.

use carom_base::color::Rgba;
use carom_base::geom::Pose;
use carom_model::Property;

use super::instance::{DrawingInstance, Viewpoint};
use crate::list::marks::{Blend, ItemLooks, Owner, Pen, Space, Tint, image_fill};

impl DrawingInstance<'_, '_> {
    pub fn style(&self, owner: Option<(Owner, usize)>) -> Option<Style> {
        let DrawingInstance {
            drawing,
            instance,
            viewpoint: Viewpoint {
                state, appearance, ..
            },
        } = *self;
        let subject = instance.subject();
        let opacity = self
            .number("opacity", &drawing.opacity)
            .filter(|&opacity| opacity > 0.0)?;
        let tint_of = |paint| Tint::of(paint, subject, &state.scene, appearance);
        let mut looks = ItemLooks {
            glow: self.number("glow", &drawing.glow)?,
            shine: drawing.shine,
            ..ItemLooks::default()
        };
        if let Some((width, paint)) = &drawing.outline {
            looks.outline_width = self.number("outline", width)? as f32;
            looks.outline = tint_of(*paint)?;
        }
        if let Some(paint) = drawing.fill {
            looks.fill = Some(tint_of(paint)?);
        }
        if let Some(imagery) = &drawing.image {
            looks.image = Some(image_fill(imagery, subject, appearance)?);
        }
        let position = match &drawing.position {
            Some(position) => self.pair("position", position)?,
            None if instance.has_item => self.in_own_space(
                [Property::X, Property::Y]
                    .map(|axis| appearance.own(axis, subject))
                    .into(),
            ),
            None => drawing.origin,
        };
        let angle = self.number("angle", &drawing.angle)?
            + self.number("spin", &drawing.spin)? * state.time();
        let space = if drawing.is_in_picture {
            Space::Picture
        } else {
            Space::Canvas
        };
        Some(Style {
            pose: Pose::new(position, angle),
            thickness: self.number("thickness", &drawing.thickness)?,
            tint: match &drawing.coloring {
                Some(coloring) => {
                    tint_of(appearance.pick(coloring, instance.seed, instance.count, subject)?)?
                }
                None => Rgba::from_number(appearance.own(Property::Color, subject)).into(),
            },
            looks,
            label: drawing
                .label
                .as_ref()
                .map_or(Some(String::new()), |label| appearance.text(label, subject))?,
            pen: Pen {
                space,
                owner,
                blend: Blend::of(drawing.adds, &state.scene),
                opacity,
            },
        })
    }
}

/// What a drawing's keys give in this frame, besides those of its shape.
pub struct Style {
    pub pose: Pose,
    pub thickness: f64,
    pub tint: Tint,
    pub looks: ItemLooks,
    pub label: String,
    pub pen: Pen,
}
