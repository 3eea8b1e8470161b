//! The marks of each shape of drawing.

use std::sync::Arc;

use carom_base::geom::{Contour, Vec2};
use carom_model::{DrawnShape, Live, Shape};

use super::field;
use super::figures::add_lines;
use super::instance::DrawingInstance;
use super::style::Style;
use crate::list::marks::{Mark, Movement, Owner, Solid, Stroke, Writing, lines};

impl DrawingInstance<'_, '_> {
    pub fn add_marks(&self, owner: Option<(Owner, usize)>, marks: &mut Vec<Mark>) -> Option<()> {
        let style = self.style(owner)?;
        let thickness = style.thickness;
        let shape = match &self.drawing.shape {
            DrawnShape::Disc { radius } => Shape::Disc {
                radius: self.number("radius", radius)?,
            },
            DrawnShape::Ring { radius, gap } => Shape::Ring {
                radius: self.number("radius", radius)?,
                thickness,
                gap: self.number("gap", gap).filter(|&gap| gap < 360.0)?,
            },
            DrawnShape::RegularPolygon { sides, radius } => Shape::regular_polygon(
                self.number("sides", sides)?.round(),
                self.number("radius", radius)?,
                thickness,
            ),
            DrawnShape::Star {
                sides,
                radius,
                inner,
            } => {
                let inner = match inner {
                    Some(inner) => Some(self.number("inner", inner)?),
                    None => None,
                };
                Shape::star(
                    self.number("sides", sides)?.round(),
                    self.number("radius", radius)?,
                    inner,
                    thickness,
                )
            }
            DrawnShape::Polygon { points } => Shape::Polygon {
                corners: self.points(points)?,
                thickness,
            },
            DrawnShape::Line { points } => Shape::Line {
                points: self.points(points)?,
                thickness,
            },
            DrawnShape::Rect { size, corner } => Shape::Rect {
                size: self.size(size)?,
                corner: self.number("corner", corner)?,
            },
            DrawnShape::Ellipse { size } => Shape::Ellipse {
                size: self.size(size)?.max(Vec2::splat(1e-6)),
                thickness,
            },
            DrawnShape::Path {
                contours,
                own_size,
                size,
            } => self.path(contours, *own_size, size, thickness)?,
            DrawnShape::Arrow { points, size } => {
                return self.add_arrow(&self.points(points)?, 1.0, size, &style, marks);
            }
            DrawnShape::Field {
                table,
                spacing,
                has_lines,
            } => {
                let forces = self.viewpoint.state.force_field(*table)?;
                let segments = if *has_lines {
                    field::field_lines
                } else {
                    field::arrows
                };
                let visible = self.view().visible();
                add_lines(
                    segments(&forces, style.pose.position, self.size(spacing)?, visible),
                    &style,
                    marks,
                );
                return Some(());
            }
            DrawnShape::Forces {
                scale,
                size,
                typeface,
            } => {
                return self.add_forces(scale, self.number("size", size)?, typeface, style, marks);
            }
            DrawnShape::Axes { size, typeface } => {
                self.add_axes(self.number("size", size)?, typeface, style, marks);
                return Some(());
            }
            DrawnShape::Track { length } => return self.add_track(length, &style, marks),
            DrawnShape::Grid {
                spacing,
                numbers,
                size,
                typeface,
            } => {
                let spacing = self.size(spacing)?;
                let grid = lines::grid(
                    style.pose.position,
                    spacing,
                    3.0 * self.pixel(),
                    self.view().visible(),
                );
                add_lines(grid, &style, marks);
                return self.add_numbers(
                    spacing,
                    self.number("numbers", numbers.as_ref()?)?,
                    self.number_or("size", size, 12.0)? * self.pixel(),
                    typeface,
                    &style,
                    marks,
                );
            }
            DrawnShape::Text {
                text,
                is_math,
                size,
                align,
                typeface,
            } => {
                let text = self
                    .viewpoint
                    .appearance
                    .text(text, self.instance.subject())?;
                let mut writing = Writing::centred(
                    text,
                    style.pose,
                    self.number("size", size).filter(|&size| size > 0.0)?,
                    *align,
                    typeface,
                );
                writing.is_math = *is_math;
                let reach = 2.0 * writing.size * writing.text.len() as f64
                    + style.looks.glow
                    + f64::from(style.looks.outline_width);
                return self
                    .is_in_sight(style.pose.position, reach)
                    .then(|| writing.add_marks(&style.tint, &style.looks, style.pen, marks));
            }
        };
        self.add_solid(&shape, style, marks)
    }

    pub fn path(
        &self,
        contours: &Arc<[Contour]>,
        own_size: Vec2,
        size: &Option<[Live; 2]>,
        thickness: f64,
    ) -> Option<Shape> {
        let Some(size) = size else {
            return Some(Shape::Outline {
                contours: contours.clone(),
                size: own_size,
                thickness,
            });
        };
        let size = self.size(size)?;
        let scale = Some((size.x / own_size.x).min(size.y / own_size.y))
            .filter(|scale| scale.is_finite())?;
        let scaled = |contour: &Contour| Contour {
            points: contour.points.iter().map(|&point| point * scale).collect(),
            ..*contour
        };
        Some(Shape::Outline {
            contours: contours.iter().map(scaled).collect(),
            size: own_size * scale,
            thickness,
        })
    }

    pub fn add_solid(&self, shape: &Shape, style: Style, marks: &mut Vec<Mark>) -> Option<()> {
        let Style {
            pose,
            tint,
            looks,
            label,
            pen,
            ..
        } = style;
        let form = shape.form();
        self.is_in_sight(
            pose.position,
            1.5 * form.radius + shape.half_width() + looks.glow + 20.0,
        )
        .then_some(())?;
        let stroke = Stroke {
            pieces: shape.pieces().into(),
            half_width: shape.half_width(),
            pose,
            movement: Movement::Free,
        };
        let solid = Solid {
            shape,
            form,
            stroke,
            closed_pieces: shape.closed_pieces(),
            pose,
            tint,
            looks,
            label,
            pen,
        };
        solid.add_inside(marks);
        solid.add_glow(marks);
        solid.add_rest(marks, self.viewpoint.background);
        Some(())
    }

    pub fn add_track(
        &self,
        length: &Option<Live>,
        style: &Style,
        marks: &mut Vec<Mark>,
    ) -> Option<()> {
        let state = self.viewpoint.state;
        let since = state.time() - self.number_or("length", length, f64::INFINITY)?;
        let track = lines::track(&state.track(self.instance.item), since);
        let segments = state
            .wrap()
            .lines(track, style.thickness / 2.0)
            .into_iter()
            .map(|ends| ends.map(|end| self.in_own_space(end)));
        let margin = style.thickness + style.looks.glow;
        add_lines(
            segments
                .filter(|&[start, end]| self.is_in_sight(start, (end - start).length() + margin))
                .collect(),
            style,
            marks,
        );
        Some(())
    }
}
