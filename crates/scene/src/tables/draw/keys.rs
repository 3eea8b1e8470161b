//! The keys of `[[draw]]`, and which of them each shape has.

use std::sync::Arc;

use carom_base::geom::{Contour, Rect};
use carom_media::font::{Align, Typeface};
use carom_model::{
    Bounds, Dimension, DrawLayer, DrawnShape, Group, Live, TableId, Units, Vary, round_step,
};

use crate::keys::shadow::{self, ShadowValue};
use crate::keys::{Blend, ColorValue, Context, FontNames, ImageValue, OutlineKeys, fonts, text};
use crate::keys::{has_keyword, shapes};
use crate::syntax::Node;
use crate::syntax::{LiveMath, LiveText, Pair, Size, keywords, table};
use carom_base::span::Span;

keywords!(
    enum DrawnKind {
        Disc = "disc",
        Ring = "ring",
        Polygon = "polygon",
        Star = "star",
        Line = "line",
        Rect = "rect",
        Ellipse = "ellipse",
        Path = "path",
        Text = "text",
        Arrow = "arrow",
        Grid = "grid",
        Track = "track",
        Field = "field",
        Forces = "forces",
        Axes = "axes",
    }
);
keywords!(
    enum Space {
        World = "world",
        Picture = "picture",
    }
);
keywords!(DrawLayer { Front = "front", Back = "back", Trail = "trail" });

/// For a key that is in pixels if the drawing lies in the picture.
fn in_world(dimension: Dimension) -> impl Fn(&Node, Dimension) -> Dimension {
    move |drawing, _| {
        if has_keyword(drawing, "space", "picture") {
            Dimension::NONE
        } else {
            dimension
        }
    }
}

fn scale_dimension(drawing: &Node, _: Dimension) -> Dimension {
    if has_keyword(drawing, "space", "picture") {
        Dimension::LENGTH_PER_FORCE.per_length()
    } else {
        Dimension::LENGTH_PER_FORCE
    }
}

/// The size of letters is style, and stays in pixels.
fn size_dimension(drawing: &Node, outer: Dimension) -> Dimension {
    let is_shape = |shape: &str| has_keyword(drawing, "shape", shape);
    if ["rect", "ellipse", "path"].into_iter().any(is_shape) {
        in_world(Dimension::LENGTH)(drawing, outer)
    } else {
        Dimension::NONE
    }
}

table! {
    DrawKeys {
        /// What a rule's `draw`, and `--set`, call it.
        name: Option<String>;
        /// One of the [shapes](drawings.md#shapes). Default: required.
        shape: Option<DrawnKind>;
        /// A table's name, or `"bodies"`. There is a drawing for each living item, and bare names such as `vx` are that
        /// item's.
        r#for: Option<String>;
        /// Makes several, told apart by `i`, which is then the drawing's own. For a drawing that a rule leaves, omit it or
        /// write 0.
        count: f64, in Bounds::whole(0, 100_000), = 1;
        /// With `"picture"`, it stays put while the [camera](camera.md) moves.
        space: Space, = "world";
        /// `"front"` is over obstacles and under text, and `"back"` is under the trails. With `"trail"` it leaves one.
        layer: DrawLayer, = "front";
        /// How long a drawing that a rule has left stays. Default: for ever.
        lifetime: Option<Live>, in Bounds::POSITIVE;
        /// An absolute place, so 40 px above the item is `["x", "y - 40"]`. Without an item it is the centre of the canvas,
        /// or `[0, 0]` where there are `points`, which are relative to it. Default: its item's centre.
        position: Option<Pair<Live>>, of in_world(Dimension::POINT);
        /// Degrees about `position`, clockwise. Write `angle = "angle"` to turn with the item.
        angle: Live, of Dimension::ANGLE, = 0;
        /// Degrees per unit of time, clockwise.
        spin: Live, of Dimension::SPIN, = 0;
        /// A disc's radius; the distance to the middle of a ring's stroke, or to a polygon's corners.
        radius: Option<Live>, of in_world(Dimension::LENGTH), in Bounds::NOT_NEGATIVE;
        /// A number or [width, height]. For text, an arrow's label or a grid's numbers, the em.
        size: Option<Size<Live>>, of size_dimension, in Bounds::NOT_NEGATIVE;
        /// The radius of a rect's corners.
        corner: Live, of in_world(Dimension::LENGTH), in Bounds::NOT_NEGATIVE, = 0;
        /// The width of the stroke. Default: 4, for a track 2 and for a grid 1.
        thickness: Option<Live>, in Bounds::NOT_NEGATIVE;
        /// Degrees of a ring left open, centred on `angle`.
        gap: Live, of Dimension::ARC, in Bounds::real(0.0, 360.0), = 0;
        /// The number of a regular polygon's sides, or of a star's tips (5).
        sides: Option<Live>, in Bounds::real(3.0, 10_000.0);
        /// The distance to the corners between a star's tips. Default: 0.45 of `radius`.
    inner: Option<Live>, of in_world(Dimension::LENGTH), in Bounds::NOT_NEGATIVE;
    /// The corners of a polygon, line or arrow, relative to `position`.
        points: Option<Vec<[Live; 2]>>, of in_world(Dimension::OFFSET);
        /// SVG path data.
        path: Option<String>;
        /// An SVG file, whose shapes are the path.
        file: Option<String>;
        /// The words, with formulas in braces.
        text: Option<LiveText>;
        /// In place of `text`: [mathematics](looks.md#mathematics) in LaTeX.
        math: Option<LiveMath>;
        /// `"inter"`, a TTF or OTF file, or a list of them. Default: `canvas.font`.
        font: FontNames;
        /// A variable font's weight: 400 is regular, and 700 bold. Default: the font's own.
        weight: Option<f64>, in fonts::WEIGHTS;
        /// Which part of each line of text is at `position`.
        align: Align, = "center";
        /// The distance between the lines of a grid, or the arrows of a field: a number or `[across, down]`.
        spacing: Size<Live>, of in_world(Dimension::LENGTH), in Bounds::POSITIVE, = 50;
        /// A grid gets numbers, in units of this many pixels, from `position` and with y up.
        numbers: Option<Live>, of in_world(Dimension::LENGTH), in Bounds::POSITIVE;
        /// A field is drawn as field lines, and not as arrows.
        lines: bool, = false;
        /// The length of a force's arrow for one unit of force. Default: fits the clip.
        scale: Option<Live>, of scale_dimension, in Bounds::POSITIVE;
        /// The time that a track goes back. Default: to its item's birth.
        length: Option<Live>, of Dimension::TIME, in Bounds::NOT_NEGATIVE;
        /// Any [colour](looks.md#colours). Default: its item's, or gray.
        color: ColorValue, = "gray";
        /// The colour inside a closed stroke.
        fill: ColorValue, = "transparent";
        /// From 0, unseen, to 1.
        opacity: Live, in Bounds::FRACTION, = 1;
        /// Width of a soft halo, in pixels.
        glow: Live, in Bounds::NOT_NEGATIVE, = 0;
        /// A [shadow](looks.md#shadows): its blur in pixels, or `{ blur, offset, color }`.
        shadow: ShadowValue, in shadow::BLURS;
        /// From 0 to 1: [lights a ball or a disc as a sphere](looks.md#shine-and-squash).
        shine: f64, in Bounds::FRACTION, = 0;
        /// A line inside the edge, or round letters.
        outline: Option<OutlineKeys>;
        /// Text at its centre, or beyond an arrow's tip.
        label: Option<LiveText>;
        /// With "add", its light adds to what is under it.
        blend: Blend, = "normal";
        /// A picture that covers it.
        image: Option<ImageValue>;
        /// The picture does not turn with it.
        upright: bool, = false;
    }
}

/// `None` if it lacks a key that it needs.
/// `group` is what `for` names.
pub fn read(keys: &DrawKeys, group: Option<Group>, context: &mut Context) -> Option<DrawnShape> {
    let kind = check_keys(keys, context)?;
    let radius = keys.radius.value.clone();
    let points = keys.points.value.clone();
    let size = keys.size.value.clone().map(|size| match size {
        Size::Same(side) => [side.clone(), side],
        Size::Both(sides) => sides,
    });
    let em = size.clone().map(|[_, height]| height);
    Some(match kind {
        DrawnKind::Disc => DrawnShape::Disc { radius: radius? },
        DrawnKind::Ring => DrawnShape::Ring {
            radius: radius?,
            gap: keys.gap.value.clone(),
        },
        DrawnKind::Polygon if keys.points.is_written() => DrawnShape::Polygon { points: points? },
        DrawnKind::Polygon => DrawnShape::RegularPolygon {
            sides: keys.sides.value.clone()?,
            radius: radius?,
        },
        DrawnKind::Star => DrawnShape::Star {
            sides: keys
                .sides
                .value
                .clone()
                .unwrap_or(Live::AtBirth(Vary::Fixed(5.0))),
            radius: radius?,
            inner: keys.inner.value.clone(),
        },
        DrawnKind::Line => DrawnShape::Line { points: points? },
        DrawnKind::Arrow => DrawnShape::Arrow {
            points: points?,
            size: em,
        },
        DrawnKind::Rect => DrawnShape::Rect {
            size: size?,
            corner: keys.corner.value.clone(),
        },
        DrawnKind::Ellipse => DrawnShape::Ellipse { size: size? },
        DrawnKind::Path => read_path(keys, size, context)?,
        DrawnKind::Track => DrawnShape::Track {
            length: keys.length.value.clone(),
        },
        DrawnKind::Text => {
            let typeface = typeface(keys, context);
            DrawnShape::Text {
                text: text::read_words(&keys.text, &keys.math, &typeface, context)?,
                is_math: keys.math.is_written(),
                size: em.unwrap_or(Live::AtBirth(Vary::Fixed(24.0))),
                align: *keys.align,
                typeface,
            }
        }
        DrawnKind::Field => DrawnShape::Field {
            table: probed_table(keys, group, context)?,
            spacing: spacing(keys),
            has_lines: *keys.lines,
        },
        DrawnKind::Forces => {
            context.symbols.gathered.borrow_mut().tracked.forces = true;
            DrawnShape::Forces {
                scale: keys.scale.value.clone(),
                size: em.unwrap_or(Live::AtBirth(Vary::Fixed(16.0))),
                typeface: typeface(keys, context),
            }
        }
        DrawnKind::Axes => DrawnShape::Axes {
            size: em.unwrap_or(Live::AtBirth(Vary::Fixed(14.0))),
            typeface: typeface(keys, context),
        },
        DrawnKind::Grid => DrawnShape::Grid {
            spacing: grid_spacing(keys, &context.symbols.units),
            numbers: keys.numbers.value.clone(),
            size: em,
            typeface: typeface(keys, context),
        },
    })
}

fn typeface(keys: &DrawKeys, context: &mut Context) -> Arc<Typeface> {
    let fonts = fonts::read(&keys.font, context);
    fonts::styled(fonts, &keys.weight, false, context)
}

fn spacing(keys: &DrawKeys) -> [Live; 2] {
    match keys.spacing.value.clone() {
        Size::Same(side) => [side.clone(), side],
        Size::Both(sides) => sides,
    }
}

/// By default the lines of a grid are a round number of units apart.
fn grid_spacing(keys: &DrawKeys, units: &Units) -> [Live; 2] {
    /// In pixels, the default is then 50.
    const LEAST: f64 = 30.0;
    if keys.spacing.is_written() || *keys.space == Space::Picture {
        return spacing(keys);
    }
    let step = round_step(LEAST / units.pixels) * units.pixels;
    [step; 2].map(|step| Live::AtBirth(Vary::Fixed(step)))
}

/// The table of the body that a field is drawn for.
fn probed_table(keys: &DrawKeys, group: Option<Group>, context: &mut Context) -> Option<usize> {
    for (key, span) in [
        ("angle", keys.angle.span),
        ("spin", keys.spin.span),
        ("space", keys.space.span),
        ("count", keys.count.span),
    ] {
        if span != Span::NONE {
            context.problems.reject(
                span,
                format!("`{key}` does not apply to a field"),
                "there is one, and it lies in the world",
            );
        }
    }
    match group {
        Some(Some(TableId::Bodies(table))) => Some(table),
        None if keys.r#for.is_written() => None,
        _ => context.problems.error(
            keys.r#for.span.or(keys.shape.span),
            "a field needs `for`, with the name of a table of bodies",
            "it shows what the forces would do to one more of those; a table with `count = 0` will do",
        ),
    }
}

fn read_path(
    keys: &DrawKeys,
    size: Option<[Live; 2]>,
    context: &mut Context,
) -> Option<DrawnShape> {
    let mut contours: Vec<Contour> = match &*keys.file {
        Some(file) => context
            .assets
            .drawing(file, keys.file.span, context.problems)?
            .to_vec(),
        None => {
            let is_in_units = size.is_none() && *keys.space == Space::World;
            let units = is_in_units.then_some(&context.symbols.units);
            shapes::path(keys.path.as_ref()?, keys.path.span, units, context.problems)?
        }
    };
    contours.sort_by_key(|contour| !contour.is_closed);
    let bounds = Rect::of(
        contours
            .iter()
            .flat_map(|contour| contour.points.iter().copied()),
    );
    if size.is_some() {
        contours
            .iter_mut()
            .flat_map(|contour| &mut contour.points)
            .for_each(|point| *point -= bounds.centre());
    }
    Some(DrawnShape::Path {
        contours: contours.into(),
        own_size: bounds.size(),
        size,
    })
}

fn check_keys(keys: &DrawKeys, context: &mut Context) -> Option<DrawnKind> {
    let problems = &mut *context.problems;
    let Some(kind) = *keys.shape else {
        return problems.missing(
            keys.shape.span,
            keys.span,
            "a drawing needs a `shape`",
            "add one, such as `shape = \"arrow\"`",
        );
    };
    let (what, required, optional): (_, &[_], &[_]) = match kind {
        DrawnKind::Disc => ("a disc", &["radius"], &["label", "image", "shine"]),
        DrawnKind::Ring => (
            "a ring",
            &["radius"],
            &["thickness", "gap", "fill", "label", "image"],
        ),
        DrawnKind::Polygon if keys.points.is_written() => (
            "a polygon with `points`",
            &["points"],
            &["thickness", "fill", "label", "image"],
        ),
        DrawnKind::Polygon => (
            "a polygon without `points`",
            &["sides", "radius"],
            &["thickness", "fill", "label", "image"],
        ),
        DrawnKind::Star => (
            "a star",
            &["radius"],
            &["sides", "inner", "thickness", "fill", "label", "image"],
        ),
        DrawnKind::Line => ("a line", &["points"], &["thickness", "label", "image"]),
        DrawnKind::Arrow => ("an arrow", &["points"], &["thickness", "label", "size"]),
        DrawnKind::Rect => ("a rect", &["size"], &["corner", "label", "image"]),
        DrawnKind::Ellipse => (
            "an ellipse",
            &["size"],
            &["thickness", "fill", "label", "image"],
        ),
        DrawnKind::Path if keys.file.is_written() => (
            "a path from a `file`",
            &["file"],
            &["size", "thickness", "fill", "label", "image"],
        ),
        DrawnKind::Path => (
            "a path without a `file`",
            &["path"],
            &["size", "thickness", "fill", "label", "image"],
        ),
        DrawnKind::Text if keys.math.is_written() => (
            "mathematics",
            &["math"],
            &["size", "font", "weight", "align", "image"],
        ),
        DrawnKind::Text => (
            "text",
            &["text"],
            &["size", "font", "weight", "align", "image"],
        ),
        DrawnKind::Grid => (
            "a grid",
            &[],
            &["spacing", "numbers", "thickness", "size", "font", "weight"],
        ),
        DrawnKind::Field => ("a field", &[], &["spacing", "lines", "thickness"]),
        DrawnKind::Forces => (
            "a diagram of forces",
            &[],
            &["scale", "thickness", "size", "font", "weight"],
        ),
        DrawnKind::Axes => (
            "a pair of axes",
            &[],
            &["thickness", "size", "font", "weight"],
        ),
        DrawnKind::Track => ("a track", &[], &["length", "thickness"]),
    };
    let written = [
        ("radius", keys.radius.span),
        ("size", keys.size.span),
        ("corner", keys.corner.span),
        ("thickness", keys.thickness.span),
        ("gap", keys.gap.span),
        ("sides", keys.sides.span),
        ("inner", keys.inner.span),
        ("points", keys.points.span),
        ("path", keys.path.span),
        ("file", keys.file.span),
        ("text", keys.text.span),
        ("math", keys.math.span),
        ("font", keys.font.span),
        ("weight", keys.weight.span),
        ("align", keys.align.span),
        ("spacing", keys.spacing.span),
        ("numbers", keys.numbers.span),
        ("lines", keys.lines.span),
        ("scale", keys.scale.span),
        ("length", keys.length.span),
        ("fill", keys.fill.span),
        ("label", keys.label.span),
        ("image", keys.image.span),
        ("shine", keys.shine.span),
    ];
    for (key, span) in written {
        if required.contains(&key) {
            problems.missing::<()>(
                span,
                keys.shape.span,
                &format!("{what} needs `{key}`"),
                &format!("add `{key}` to this table"),
            );
        } else if span != Span::NONE && !optional.contains(&key) {
            problems.reject(
                span,
                format!("`{key}` does not apply to {what}"),
                format!("its keys are: {}", [required, optional].concat().join(", ")),
            );
        }
    }
    let least = if kind == DrawnKind::Polygon { 3 } else { 2 };
    if keys
        .points
        .as_ref()
        .is_some_and(|points| points.len() < least)
    {
        return problems.error(
            keys.points.span,
            format!("{what} needs at least {least} points"),
            "add more `[x, y]` pairs",
        );
    }
    if kind == DrawnKind::Track {
        problems.missing::<()>(
            keys.r#for.span,
            keys.shape.span,
            "a track needs `for`",
            "name the table whose items it follows",
        );
        problems.no_effect(
            keys.position.span,
            "position",
            "a track lies where its item has been",
        );
    }
    if kind == DrawnKind::Axes && *keys.space == Space::Picture {
        problems.reject(
            keys.space.span,
            "axes measure the world",
            "remove `space`: they stay in sight under a camera",
        );
    }
    if matches!(
        kind,
        DrawnKind::Track | DrawnKind::Grid | DrawnKind::Forces | DrawnKind::Axes
    ) {
        problems.no_effect(keys.angle.span, "angle", &format!("{what} does not turn"));
        problems.no_effect(keys.spin.span, "spin", &format!("{what} does not turn"));
    }
    Some(kind)
}
