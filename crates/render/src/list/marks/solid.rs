//! The marks of a shape, be it an obstacle's or a drawing's.

use carom_base::color::Rgba;
use carom_base::geom::{Disc, Piece, Pose, Rect, Vec2};
use carom_model::{Form, Outline, Shape};

use super::figure::{Figure, FigurePart, Stroke};
use super::label::{Label, Room, is_hollow, label_color};
use super::looks::ItemLooks;
use super::mark::{Extent, Mark, Pen, Shading, Tint};

pub struct Solid<'a> {
    /// Only its kind is read.
    pub shape: &'a Shape,
    pub form: Form,
    pub stroke: Stroke,
    pub closed_pieces: usize,
    /// The true pose. The one in `stroke` may leave out a turn that does not show.
    pub pose: Pose,
    pub tint: Tint,
    pub looks: ItemLooks,
    pub label: String,
    pub pen: Pen,
}

impl Solid<'_> {
    /// What lies inside a closed stroke.
    pub fn add_inside(&self, marks: &mut Vec<Mark>) {
        let inside = || {
            let closed = &self.stroke.pieces[..self.closed_pieces.min(self.stroke.pieces.len())];
            Figure::Inside(Stroke {
                pieces: closed.into(),
                ..self.stroke.clone()
            })
        };
        if let Some(fill) = &self.looks.fill {
            marks.push(self.pen.tinted(0, inside(), fill, || self.extent(0.0)));
        }
        if let Some(image) = self.looks.image.as_ref().filter(|_| self.is_open_inside()) {
            marks.push(self.pen.pictured(0, inside(), image, self.extent(0.0)));
        }
    }

    pub fn add_glow(&self, marks: &mut Vec<Mark>) {
        if self.looks.glow > 0.0 {
            let tint = if is_hollow(self.tint.color, self.looks.plain_outline()) {
                &self.looks.outline
            } else {
                &self.tint
            };
            let glow = Figure::Stroke(self.stroke.clone(), FigurePart::Glow(self.looks.glow));
            marks.push(self.pen.tinted(1, glow, tint, || self.whole_extent()));
        }
    }

    /// The shape itself, with its outline and its label.
    pub fn add_rest(&self, marks: &mut Vec<Mark>, background: Rgba) {
        let image = self.looks.image.as_ref().filter(|_| !self.is_open_inside());
        if !image.is_some_and(|image| image.is_bare) {
            marks.push(Mark {
                may_abut: matches!(self.shape, Shape::Rect { .. }),
                ..self
                    .pen
                    .tinted(2, self.whole(), &self.tint, || self.whole_extent())
            });
        }
        marks.extend(image.map(|image| {
            self.pen
                .pictured(2, self.whole(), image, self.whole_extent())
        }));
        if self.looks.shine > 0.0 {
            let alpha = if image.is_some() {
                1.0
            } else {
                f64::from(self.tint.color.alpha()) / 255.0
            };
            marks.push(Mark {
                shading: Shading::shine(
                    self.looks.shine,
                    self.whole_extent(),
                    self.pen.opacity * alpha,
                ),
                ..self.pen.mark(2, self.whole(), Rgba::BLACK)
            });
        }
        if self.looks.outline_width > 0.0 {
            let outline = Figure::Stroke(
                self.stroke.clone(),
                FigurePart::Outline(self.looks.outline_width.into()),
            );
            marks.push(
                self.pen
                    .tinted(3, outline, &self.looks.outline, || self.whole_extent()),
            );
        }
        if !self.label.is_empty() {
            marks.push(
                self.pen
                    .mark(4, Figure::Label(self.label()), self.label_color(background)),
            );
        }
    }

    fn is_open_inside(&self) -> bool {
        self.shape.encloses() && !self.shape.is_solid()
    }

    /// What is not kept from frame to frame takes the quicker figure, where there is one.
    fn whole(&self) -> Figure {
        let Stroke {
            pieces,
            half_width,
            pose,
            ..
        } = &self.stroke;
        let ends = |piece: &Piece| {
            if let Piece::Segment(start, end) = piece {
                Some([*start, *end].map(|at| pose.to_world(at)))
            } else {
                None
            }
        };
        match self
            .pen
            .owner
            .is_none()
            .then(|| pieces.iter().map(ends).collect::<Option<Vec<_>>>())
            .flatten()
        {
            Some(_) if matches!(self.shape, Shape::Disc { .. }) => Figure::Disc(Disc {
                centre: pose.position,
                radius: *half_width,
            }),
            Some(lines) => Figure::Lines(lines, *half_width),
            None => Figure::Stroke(self.stroke.clone(), FigurePart::Whole),
        }
    }

    /// The bounds of the centre line, in the solid's own frame.
    fn own_bounds(&self) -> Rect {
        let upright = Pose::new(Vec2::ZERO, 0.0);
        self.stroke
            .pieces
            .iter()
            .fold(Rect::EMPTY, |bounds, piece| {
                bounds.union(piece.bounds(upright))
            })
    }

    fn whole_extent(&self) -> Extent {
        self.extent(self.stroke.half_width)
    }

    fn extent(&self, margin: f64) -> Extent {
        let bounds = self.own_bounds().grown(margin);
        Extent {
            pose: Pose {
                position: self.pose.to_world(bounds.centre()),
                ..self.pose
            },
            half_size: bounds.size() / 2.0,
            is_round: matches!(
                self.shape,
                Shape::Disc { .. } | Shape::Ring { .. } | Shape::Ellipse { .. }
            ),
        }
    }

    /// It fits into the shape, and turns with it.
    fn label(&self) -> Label {
        /// The least half height of its room, so that it shows on a level line too, px.
        const LEAST_ROOM: f64 = 14.0;
        let inset = if self.shape.is_solid() {
            self.looks.outline_width.into()
        } else {
            self.stroke.half_width
        };
        let mut centre = Vec2::ZERO;
        let room = match self.shape {
            Shape::Disc { .. } | Shape::Ring { .. } => Room::Disc(self.form.radius - inset),
            Shape::Rect { .. } => Room::Rectangle(self.form.size / 2.0 - Vec2::splat(inset)),
            _ => {
                let bounds = self.own_bounds();
                centre = bounds.centre();
                Room::Rectangle((bounds.size() * 0.35).max(Vec2::splat(LEAST_ROOM)))
            }
        };
        Label {
            text: self.label.clone(),
            centre: self.pose.to_world(centre),
            turn: self.pose.turn,
            room,
        }
    }

    fn label_color(&self, background: Rgba) -> Rgba {
        if self.shape.is_solid() {
            return label_color(self.tint.color, self.looks.plain_outline(), background);
        }
        if !self.shape.encloses() {
            return label_color(background, Outline::default(), background);
        }
        label_color(
            self.looks.fill_color(),
            Outline {
                color: self.tint.color,
                width: 1.0,
            },
            background,
        )
    }
}
