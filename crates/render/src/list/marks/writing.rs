//! The marks of a text.

use std::sync::Arc;

use carom_base::geom::{Pose, Rect, Vec2, vec2};
use carom_media::font::{Align, LINE_HEIGHT, Lettering, Line, Typeface, math};
use carom_model::{Caption, Formula, Scene, Subject};
use carom_sim::Appearance;

use super::figure::{Figure, FigurePart, Writing};
use super::looks::ItemLooks;
use super::mark::{Blend, Extent, Mark, Owner, Pen, Space, Tint};
use super::shadow;

impl Writing {
    /// Plain text, not wrapped, with half of its lines above `pose`.
    pub fn centred(
        text: String,
        pose: Pose,
        size: f64,
        align: Align,
        typeface: &Arc<Typeface>,
    ) -> Self {
        Self {
            text,
            is_math: false,
            pose,
            size,
            align,
            width: None,
            is_centred: true,
            is_see_through: false,
            typeface: typeface.clone(),
        }
    }

    /// `place` is given points in ems, from `pose`.
    pub fn typeset(&self, place: impl Fn(Vec2) -> Vec2) -> Lettering {
        if self.is_math {
            return math::typeset(&self.text, &self.typeface, self.align, place);
        }
        let lines = self.lines();
        let lift = if self.is_centred {
            LINE_HEIGHT * (lines.len() - 1) as f64 / 2.0
        } else {
            0.0
        };
        self.typeface
            .typeset(&lines, self.align, |point| place(point - vec2(0.0, lift)))
    }

    fn lines(&self) -> Vec<Line<'_>> {
        match self.width {
            Some(width) => self.typeface.wrap(&self.text, width / self.size),
            None => Line::unwrapped(&self.text),
        }
    }

    fn extent(&self) -> Extent {
        if self.is_math {
            let corners = self.typeset(|point| point * self.size).contours.concat();
            let bounds = Rect::of(corners.into_iter().chain([Vec2::ZERO]));
            return Extent {
                pose: Pose {
                    position: self.pose.to_world(bounds.centre()),
                    ..self.pose
                },
                half_size: bounds.size() / 2.0,
                is_round: false,
            };
        }
        let lines = self.lines();
        let width = self.typeface.width(&lines);
        let height = LINE_HEIGHT * (lines.len() - 1) as f64;
        let across = match self.align {
            Align::Left => width / 2.0,
            Align::Center => 0.0,
            Align::Right => -width / 2.0,
        };
        let centre = vec2(across, if self.is_centred { 0.0 } else { height / 2.0 }) * self.size;
        Extent {
            pose: Pose {
                position: self.pose.to_world(centre),
                ..self.pose
            },
            half_size: vec2(width, height + 0.8) * self.size / 2.0,
            is_round: false,
        }
    }

    pub fn add_marks(mut self, tint: &Tint, looks: &ItemLooks, pen: Pen, marks: &mut Vec<Mark>) {
        // An outline that stops at the letters leaves a seam of up to alpha / 4. One that runs under them shows steps of 1 − alpha.
        self.is_see_through = f64::from(tint.color.alpha()) / 255.0 < 0.8 && looks.image.is_none();
        let figure = |layer: FigurePart| Figure::Writing(self.clone(), layer);
        if looks.glow > 0.0 {
            marks.push(
                pen.tinted(0, figure(FigurePart::Glow(looks.glow)), tint, || {
                    self.extent()
                }),
            );
        }
        if looks.outline_width > 0.0 {
            marks.push(pen.tinted(
                1,
                figure(FigurePart::Outline(looks.outline_width.into())),
                &looks.outline,
                || self.extent(),
            ));
        }
        if !looks.image.as_ref().is_some_and(|image| image.is_bare) {
            marks.push(pen.tinted(2, figure(FigurePart::Whole), tint, || self.extent()));
        }
        marks.extend(
            looks
                .image
                .as_ref()
                .map(|image| pen.pictured(2, figure(FigurePart::Whole), image, self.extent())),
        );
    }
}

/// `None` if it cannot be seen.
pub fn add_caption(
    index: usize,
    caption: &Caption,
    scene: &Scene,
    appearance: &Appearance,
    marks: &mut Vec<Mark>,
) -> Option<()> {
    let subject = Subject::default();
    let number = |formula: &Formula| appearance.number(formula, subject);
    let opacity = number(&caption.opacity).filter(|&opacity| opacity > 0.0)?;
    let writing = Writing {
        text: appearance.text(&caption.text, subject)?,
        is_math: caption.is_math,
        pose: Pose::new(
            vec2(number(&caption.position[0])?, number(&caption.position[1])?),
            number(&caption.angle)?,
        ),
        size: number(&caption.size)?,
        align: caption.align,
        width: caption.width.as_ref().and_then(number),
        is_centred: false,
        is_see_through: false,
        typeface: caption.typeface.clone(),
    };
    let mut looks = ItemLooks {
        glow: number(&caption.glow)?,
        ..ItemLooks::default()
    };
    if let Some((width, paint)) = &caption.outline {
        looks.outline_width = number(width)? as f32;
        looks.outline = Tint::of(*paint, subject, scene, appearance)?;
    }
    let pen = Pen {
        space: Space::Picture,
        owner: Some((Owner::Caption, index)),
        blend: Blend::of(caption.adds, scene),
        opacity,
    };
    let first = marks.len();
    writing.add_marks(
        &Tint::of(caption.color, subject, scene, appearance)?,
        &looks,
        pen,
        marks,
    );
    shadow::insert(marks, first, caption.shadow);
    Some(())
}
