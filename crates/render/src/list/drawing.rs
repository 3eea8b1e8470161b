//! Drawings as they look.

use std::sync::Arc;

use carom_base::color::Rgba;
use carom_base::formula::Format;
use carom_base::geom::{Contour, Piece, Pose, Rect, Vec2, vec2};
use carom_media::font::{Align, Typeface};
use carom_model::{DrawLayer, Drawing, DrawnShape, Live, Property, Shape};
use carom_sim::{Appearance, Instance, State};

use super::marks::{
    Blend, Extent, Figure, FigurePart, ItemLooks, Mark, Owner, Pen, Solid, Space, Stroke, Tint,
    Writing, image_fill, lines,
};
use crate::view::View;

/// Where the drawings of one frame are seen from.
#[derive(Clone, Copy)]
pub struct Viewpoint<'a, 'state> {
    pub state: &'state State,
    pub appearance: &'a Appearance<'state>,
    pub world: View,
    pub picture: View,
    pub background: Rgba,
}

/// Those of one layer, table by table.
pub fn marks(layer: DrawLayer, viewpoint: Viewpoint) -> Vec<Mark> {
    let scene = &*viewpoint.state.scene;
    let is_view_moving = scene.has_moving_camera();
    let mut marks = Vec::new();
    for (index, drawing) in scene
        .drawings
        .iter()
        .enumerate()
        .filter(|(_, drawing)| drawing.layer == layer)
    {
        for instance in &viewpoint.state.instances(index) {
            let is_kept = instance.is_lasting && (drawing.is_in_picture || !is_view_moving);
            let owner = is_kept.then_some((Owner::Drawing(instance.seed.index as u32), index));
            DrawingInstance {
                drawing,
                instance,
                viewpoint,
            }
            .add_marks(owner, &mut marks);
        }
    }
    marks
}

/// One copy of a drawing. Each method gives `None` if it cannot be seen.
struct DrawingInstance<'a, 'state> {
    drawing: &'a Drawing,
    instance: &'a Instance<'a>,
    viewpoint: Viewpoint<'a, 'state>,
}

/// What its keys give now, besides those of its shape.
struct Style {
    pose: Pose,
    thickness: f64,
    tint: Tint,
    looks: ItemLooks,
    label: String,
    pen: Pen,
}

impl DrawingInstance<'_, '_> {
    fn number(&self, key: &str, value: &Live) -> Option<f64> {
        self.viewpoint
            .appearance
            .live(key, value, self.instance.seed, self.instance.subject())
    }

    fn number_or(&self, key: &str, value: &Option<Live>, default: f64) -> Option<f64> {
        value
            .as_ref()
            .map_or(Some(default), |value| self.number(key, value))
    }

    fn pair(&self, key: &str, [x, y]: &[Live; 2]) -> Option<Vec2> {
        let seed = self.instance.seed.redrawn(0);
        Some(vec2(
            self.number(key, x)?,
            self.viewpoint
                .appearance
                .live(key, y, seed, self.instance.subject())?,
        ))
    }

    fn points(&self, points: &[[Live; 2]]) -> Option<Vec<Vec2>> {
        let point = |(pair, number): (&[Live; 2], u64)| {
            let part = |axis: usize| {
                let seed = self.instance.seed.redrawn(2 * number + axis as u64);
                self.viewpoint
                    .appearance
                    .live("points", &pair[axis], seed, self.instance.subject())
            };
            Some(vec2(part(0)?, part(1)?))
        };
        points.iter().zip(0..).map(point).collect()
    }

    fn view(&self) -> View {
        if self.drawing.is_in_picture {
            self.viewpoint.picture
        } else {
            self.viewpoint.world
        }
    }

    /// A point of the world, in the drawing's own space.
    fn in_own_space(&self, point: Vec2) -> Vec2 {
        if self.drawing.is_in_picture {
            self.viewpoint
                .picture
                .to_world(self.viewpoint.world.to_picture(point))
        } else {
            point
        }
    }

    fn style(&self, owner: Option<(Owner, usize)>) -> Option<Style> {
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

    fn add_marks(&self, owner: Option<(Owner, usize)>, marks: &mut Vec<Mark>) -> Option<()> {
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
                return self.add_arrow(&self.points(points)?, size, &style, marks);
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
                    self.number_or("size", size, 12.0)?,
                    typeface,
                    &style,
                    marks,
                );
            }
            DrawnShape::Text {
                text,
                size,
                align,
                typeface,
            } => {
                let text = self
                    .viewpoint
                    .appearance
                    .text(text, self.instance.subject())?;
                let writing = writing(
                    text,
                    style.pose,
                    self.number("size", size).filter(|&size| size > 0.0)?,
                    *align,
                    typeface,
                );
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

    /// One value for both sides is drawn once.
    fn size(&self, [width, height]: &[Live; 2]) -> Option<Vec2> {
        Some(vec2(
            self.number("size", width)?,
            self.number("size", height)?,
        ))
    }

    /// The length in its own space of a pixel of the picture at a scale of 1.
    fn pixel(&self) -> f64 {
        self.viewpoint.picture.scale / self.view().scale
    }

    /// What leaves a trail may come into sight later.
    fn is_in_sight(&self, centre: Vec2, reach: f64) -> bool {
        self.drawing.layer == DrawLayer::Trail
            || Rect::around(centre, reach).meets(self.view().visible())
    }

    fn path(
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

    fn add_solid(&self, shape: &Shape, style: Style, marks: &mut Vec<Mark>) -> Option<()> {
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
            is_still: false,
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

    fn add_arrow(
        &self,
        points: &[Vec2],
        size: &Option<Live>,
        style: &Style,
        marks: &mut Vec<Mark>,
    ) -> Option<()> {
        let points: Vec<Vec2> = points
            .iter()
            .map(|&point| style.pose.to_world(point))
            .collect();
        let (&tip, shaft) = points.split_last()?;
        let bend = *shaft.last()?;
        let outline = lines::arrow(bend, tip, style.thickness)?;
        add_lines(
            shaft.windows(2).map(|pair| [pair[0], pair[1]]).collect(),
            style,
            marks,
        );
        let edges: Vec<[Vec2; 2]> = outline
            .iter()
            .zip(outline.iter().cycle().skip(1))
            .map(|(&start, &end)| [start, end])
            .collect();
        let extent = || extent_of(Rect::of(points.iter().copied()));
        if style.looks.glow > 0.0 {
            marks.push(style.pen.tinted(
                3,
                Figure::Stroke(stroke_of(&edges, 0.0), FigurePart::Glow(style.looks.glow)),
                &style.tint,
                extent,
            ));
        }
        if style.looks.outline_width > 0.0 {
            marks.push(style.pen.tinted(
                4,
                Figure::Lines(edges, style.looks.outline_width.into()),
                &style.looks.outline,
                extent,
            ));
        }
        marks.push(
            style
                .pen
                .tinted(5, Figure::Polygons(vec![outline]), &style.tint, extent),
        );
        if !style.label.is_empty() {
            let em = self.number_or("size", size, 10.0 + 2.0 * style.thickness)?;
            let typeface = &self.viewpoint.state.scene.typeface;
            let along = (tip - bend).direction();
            let clearance = along
                .abs()
                .dot(vec2(typeface.width(&style.label) / 2.0, 0.5))
                + 0.3;
            let label = writing(
                style.label.clone(),
                Pose::new(tip + along * (em * clearance), 0.0),
                em,
                Align::Center,
                typeface,
            );
            marks.push(style.pen.mark(
                6,
                Figure::Writing(label, FigurePart::Whole),
                style.tint.color,
            ));
        }
        Some(())
    }

    fn add_track(&self, length: &Option<Live>, style: &Style, marks: &mut Vec<Mark>) -> Option<()> {
        let state = self.viewpoint.state;
        let since = state.time() - self.number_or("length", length, f64::INFINITY)?;
        let segments = lines::track(&state.track(self.instance.item), since)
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

    /// They stand along the lines through the origin, or along the edge of the picture where those are out of sight.
    fn add_numbers(
        &self,
        spacing: Vec2,
        unit: f64,
        em: f64,
        typeface: &Arc<Typeface>,
        style: &Style,
        marks: &mut Vec<Mark>,
    ) -> Option<()> {
        let origin = style.pose.position;
        let Rect { min, max } = self.view().visible();
        // Numbers are rounded to a power of ten that is at most a hundredth of a step.
        let fineness = libm::pow(
            10.0,
            (2.0 - libm::log10(spacing.x.min(spacing.y) / unit))
                .ceil()
                .max(0.0),
        );
        let spelt = |distance: f64| {
            let mut text = String::new();
            Format::shortest().write((distance / unit * fineness).round() / fineness, &mut text);
            text
        };
        let least = (1.6 * em).max(8.0 * self.pixel());
        let widest = [min.x, max.x].map(|x| {
            typeface
                .width(&spelt(((x - origin.x) / spacing.x).round() * spacing.x))
                .max(typeface.width(&spelt(spacing.x)))
        });
        let row = (origin.y + 0.8 * em).max(min.y + em).min(max.y - em);
        let column = (origin.x + 0.3 * em)
            .max(min.x + 0.5 * em)
            .min(max.x - 3.0 * em);
        let across = lines::grid_places(
            origin.x,
            spacing.x,
            least.max((widest[0].max(widest[1]) + 1.0) * em),
            [min.x, max.x],
        )
        .filter(|x| x + (0.3 + typeface.width(&spelt(x - origin.x))) * em <= max.x)
        .map(|x| (x - origin.x, vec2(x + 0.3 * em, row)));
        let up = lines::grid_places(origin.y, spacing.y, least, [min.y, max.y])
            .map(|y| (origin.y - y, vec2(column, y + 0.8 * em)));
        for ((distance, place), part) in across
            .chain(up.filter(|(distance, _)| *distance != 0.0))
            .zip(3..)
        {
            let number = writing(
                spelt(distance),
                Pose::new(place, 0.0),
                em,
                Align::Left,
                typeface,
            );
            // Faint lines still need numbers that can be read.
            let [r, g, b, alpha] = style.tint.color.0;
            marks.push(style.pen.mark(
                part,
                Figure::Writing(number, FigurePart::Whole),
                Rgba([r, g, b, alpha.max(200)]),
            ));
        }
        Some(())
    }
}

fn writing(text: String, pose: Pose, size: f64, align: Align, typeface: &Arc<Typeface>) -> Writing {
    Writing {
        text,
        pose,
        size,
        align,
        width: None,
        is_centred: true,
        typeface: typeface.clone(),
    }
}

fn extent_of(bounds: Rect) -> Extent {
    Extent {
        pose: Pose::new(bounds.centre(), 0.0),
        half_size: bounds.size() / 2.0,
        is_round: false,
    }
}

fn stroke_of(lines: &[[Vec2; 2]], half_width: f64) -> Stroke {
    Stroke {
        pieces: lines
            .iter()
            .map(|&[start, end]| Piece::Segment(start, end))
            .collect(),
        half_width,
        pose: Pose::new(Vec2::ZERO, 0.0),
        is_still: false,
    }
}

/// Their outline lies outside them.
fn add_lines(lines: Vec<[Vec2; 2]>, style: &Style, marks: &mut Vec<Mark>) {
    if lines.is_empty() {
        return;
    }
    let half_width = style.thickness / 2.0;
    let extent = extent_of(Rect::of(lines.iter().flatten().copied()));
    if style.looks.glow > 0.0 {
        marks.push(style.pen.tinted(
            0,
            Figure::Stroke(
                stroke_of(&lines, half_width),
                FigurePart::Glow(style.looks.glow),
            ),
            &style.tint,
            || extent,
        ));
    }
    if style.looks.outline_width > 0.0 {
        let wider = Figure::Lines(
            lines.clone(),
            half_width + f64::from(style.looks.outline_width),
        );
        marks.push(style.pen.tinted(1, wider, &style.looks.outline, || extent));
    }
    marks.push(
        style
            .pen
            .tinted(2, Figure::Lines(lines, half_width), &style.tint, || extent),
    );
}
