//! The keys of `[[obstacle]]`, which of them each shape has, and the outlines of paths and letters.

use std::sync::Arc;

use carom_base::geom::{Contour, Rect, Vec2};
use carom_media::font::Typeface;
use carom_model::{Artwork, Bounds, Dimension, Shape, Units, Vary};

use crate::assets::Assets;
use crate::keys::shapes::{self, ShapeKeys};
use crate::keys::{Collisions, ColorValue, MAX_OBSTACLES, item_table};
use crate::syntax::{BirthText, Moving, OneOr, Pair, Problems, Size, keywords, table};
use carom_base::span::Span;

keywords!(
    enum ShapeKind {
        Disc = "disc",
        Ring = "ring",
        Polygon = "polygon",
        Star = "star",
        Line = "line",
        Rect = "rect",
        Ellipse = "ellipse",
        Path = "path",
        Text = "text",
    }
);

keywords!(
    enum ObstacleLayer {
        Front = "front",
        Back = "back",
    }
);

item_table!(ObstacleKeys, MAX_OBSTACLES, {
    /// One of the [shapes](scenes.md#obstacle). Default: required.
    shape: Option<ShapeKind>;
    /// A disc's radius; the distance to the middle of a ring's stroke, or to a polygon's corners.
    radius: Option<Moving>, of Dimension::SIZE, in Bounds::RADIUS;
    /// A number or [width, height]: of a rect or ellipse, or of the box that a path is fitted into. For text, its em.
    size: Option<Size<Moving>>, of Dimension::SIZE, in Bounds::LENGTH;
    /// The radius of a rect's corners.
    corner: Vary, of Dimension::LENGTH, in Bounds::NOT_NEGATIVE, = 0;
    /// Width of the stroke, in pixels.
    thickness: Vary, of Dimension::SIZE, in Bounds::LENGTH, = 4;
    /// Degrees of a ring left open, centred on `angle`.
    gap: Moving, of Dimension::ARC, in Bounds::real(0.0, 360.0), = 0;
    /// The number of a regular polygon's sides, or of a star's tips (5).
    sides: Option<Vary>, in Bounds::whole(3, 10_000);
    /// The distance to the corners between a star's tips. Default: 0.45 of `radius`.
    inner: Option<Vary>, of Dimension::SIZE, in Bounds::RADIUS;
    /// The corners of a polygon or line, relative to `position`.
    points: Option<Vec<[Vary; 2]>>, of Dimension::OFFSET;
    /// SVG path data.
    path: Option<BirthText>;
    /// An SVG file, whose shapes are the path.
    file: Option<BirthText>;
    /// The letters whose outlines are the obstacle.
    text: Option<BirthText>;
    /// A TTF or OTF file for `text`. Default: DejaVu Sans Bold, built in.
    font: Option<BirthText>;
    /// The centre. Default: the centre of the canvas, or `[0, 0]` where there are `points` or a path without a `size`.
    position: Option<Pair<Moving>>, of Dimension::POINT;
    /// Degrees, clockwise.
    angle: Moving, of Dimension::ANGLE, = 0;
    /// A colour, a list to pick from at random, keyframes, or a colour map by index, time or a formula.
    color: ColorValue, = "gray", as Looks;
    /// With "back" it is drawn under the bodies and their trails.
    layer: ObstacleLayer, = "front", as Looks;
    /// The colour inside a closed stroke.
    fill: ColorValue, = "transparent", as Looks;
    /// The smaller of this and the body's multiplies the speed across the contact.
    restitution: Vary, in Bounds::FRACTION, = 1;
    /// Multiplies the speed along the surface at each hit.
    slip: Vary, in Bounds::FRACTION, = 1;
    /// Coulomb friction, unless the body's is larger.
    friction: Vary, in Bounds::NOT_NEGATIVE, = 0;
    /// What friction holds with until a body slides, unless the body's is larger. Default: `friction`.
    static_friction: Option<Vary>, in Bounds::NOT_NEGATIVE;
    /// The speed at which its surface runs clockwise, while it stays put. It carries bodies along by friction.
    belt: Vary, of Dimension::SPEED, = 0;
    /// With "pass" it is drawn and fires rules, but deflects nothing.
    collisions: Collisions, = "bounce";
});

impl ObstacleKeys {
    /// Across with 0, and down with 1.
    pub fn side(&self, axis: usize) -> Option<&Moving> {
        Some(match self.size.as_ref()? {
            Size::Same(side) => side,
            Size::Both(sides) => &sides[axis],
        })
    }

    /// Whether its shape is written in the coordinates of the canvas.
    pub fn has_own_coordinates(&self) -> bool {
        self.points.is_some() || (*self.shape == Some(ShapeKind::Path) && self.size.is_none())
    }
}

/// The contours of a path or of letters, before they are given their size.
pub struct Drawing {
    contours: Vec<Contour>,
    bounds: Rect,
    /// Letters are placed by their line, and sized by their em.
    is_lettering: bool,
}

impl Drawing {
    /// `source` is the path data, the file's name or the letters, and `font` is empty for the built-in one.
    pub fn read(
        keys: &ObstacleKeys,
        source: &str,
        font: &str,
        units: &Units,
        assets: &mut Assets,
        problems: &mut Problems,
    ) -> Option<Drawing> {
        let mut contours = if keys.file.is_some() {
            assets.drawing(source, keys.file.span, problems)?.to_vec()
        } else if keys.path.is_some() {
            shapes::path(
                source,
                keys.path.span,
                keys.size.is_none().then_some(units),
                problems,
            )?
        } else {
            let font = shapes::typeface(font, keys.font.span, assets, problems)?;
            letters(source, &font, keys.text.span, problems)?
        };
        contours.sort_by_key(|contour| !contour.is_closed);
        let bounds = Rect::of(
            contours
                .iter()
                .flat_map(|contour| contour.points.iter().copied()),
        );
        Some(Drawing {
            contours,
            bounds,
            is_lettering: keys.text.is_some(),
        })
    }

    /// What `size` multiplies it by.
    pub fn scale(&self, size: Vec2) -> f64 {
        let own = self.bounds.size();
        if self.is_lettering {
            size.y
        } else {
            (size.x / own.x).min(size.y / own.y)
        }
    }

    /// With no `scale` it keeps its own coordinates.
    pub fn shape(&self, scale: Option<f64>, thickness: f64) -> Shape {
        let centre = if self.is_lettering || scale.is_none() {
            Vec2::ZERO
        } else {
            self.bounds.centre()
        };
        let scale = scale.unwrap_or(1.0);
        let placed = |contour: &Contour| Contour {
            points: contour
                .points
                .iter()
                .map(|&point| (point - centre) * scale)
                .collect(),
            is_closed: contour.is_closed,
        };
        let contours: Arc<[Contour]> = self.contours.iter().map(placed).collect();
        Shape::Outline {
            contours,
            size: self.bounds.size() * scale,
            thickness,
        }
    }
}

/// In ems, about the middle of all its lines.
fn letters(
    text: &str,
    font: &Typeface,
    span: Span,
    problems: &mut Problems,
) -> Option<Vec<Contour>> {
    shapes::warn_of_boxes(text, font, span, problems);
    let outlines = Artwork::of_text(text, font).contours;
    let contours: Vec<Contour> = outlines
        .into_iter()
        .filter(|points| points.len() > 2)
        .map(|points| Contour {
            points,
            is_closed: true,
        })
        .collect();
    if contours.is_empty() {
        return problems.error(
            span,
            "this text has no letters",
            "an obstacle needs something to hit",
        );
    }
    Some(contours)
}

/// The table's shape, if it has the keys that the shape needs and no others.
pub fn check_shape(keys: &ObstacleKeys, problems: &mut Problems) -> Option<ShapeKind> {
    let Some(shape) = *keys.shape else {
        let hint = "add `shape = \"disc\"`, \"ring\", \"polygon\", \"star\", \"line\", \"rect\", \"ellipse\", \"path\" or \"text\"";
        return problems.missing(
            keys.shape.span,
            keys.span,
            "an obstacle needs a `shape`",
            hint,
        );
    };
    let (what, required, optional, least_points): (_, &[_], &[_], _) = match shape {
        ShapeKind::Disc => ("a disc", &["radius"], &[], 0),
        ShapeKind::Ring => ("a ring", &["radius"], &["thickness", "gap", "fill"], 0),
        ShapeKind::Polygon if keys.points.is_written() => (
            "a polygon with `points`",
            &["points"],
            &["thickness", "fill"],
            3,
        ),
        ShapeKind::Polygon => (
            "a polygon without `points`",
            &["sides", "radius"],
            &["thickness", "fill"],
            0,
        ),
        ShapeKind::Star => (
            "a star",
            &["radius"],
            &["sides", "inner", "thickness", "fill"],
            0,
        ),
        ShapeKind::Line => ("a line", &["points"], &["thickness"], 2),
        ShapeKind::Rect => ("a rect", &["size"], &["corner"], 0),
        ShapeKind::Ellipse => ("an ellipse", &["size"], &["thickness", "fill"], 0),
        ShapeKind::Path if keys.file.is_written() => (
            "a path from a `file`",
            &["file"],
            &["size", "thickness", "fill"],
            0,
        ),
        ShapeKind::Path => (
            "a path without a `file`",
            &["path"],
            &["size", "thickness", "fill"],
            0,
        ),
        ShapeKind::Text => ("text", &["text", "size"], &["font", "thickness", "fill"], 0),
    };
    let errors = problems.errors;
    let written = [
        ("radius", keys.radius.span, keys.radius.is_some()),
        ("sides", keys.sides.span, keys.sides.is_some()),
        ("inner", keys.inner.span, true),
        ("points", keys.points.span, keys.points.is_some()),
        ("thickness", keys.thickness.span, true),
        ("gap", keys.gap.span, true),
        ("size", keys.size.span, keys.size.is_some()),
        ("corner", keys.corner.span, true),
        ("path", keys.path.span, keys.path.is_some()),
        ("file", keys.file.span, keys.file.is_some()),
        ("text", keys.text.span, keys.text.is_some()),
        ("font", keys.font.span, true),
        ("fill", keys.fill.span, true),
    ];
    let is_complete = ShapeKeys {
        what,
        required,
        optional,
    }
    .check(keys.shape.span, &written, problems);
    if keys
        .points
        .as_ref()
        .is_some_and(|points| points.len() < least_points)
    {
        problems.reject(
            keys.points.span,
            format!("{what} needs at least {least_points} points"),
            "add more `[x, y]` pairs",
        );
    }
    if shape == ShapeKind::Text && matches!(*keys.size, Some(Size::Both(_))) {
        problems.reject(
            keys.size.span,
            "the `size` of text is one number",
            "write the font's em",
        );
    }
    (is_complete && problems.errors == errors).then_some(shape)
}
