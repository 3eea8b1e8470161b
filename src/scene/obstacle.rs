//! `[[obstacle]]`.

use super::context::Context;
use super::layout::{self, item_table};
use super::limits::{MAX_OBSTACLES, MAX_PIECES};
use super::paint::{self, ColorValue, Painted};
use super::syntax::{Bounds, OneOr, Problems, Span, keywords, table};
use super::world::Collisions;
use crate::geom::Vec2;
use crate::model::{ItemSeed, Obstacle, Shape, Surface, Vary};

keywords!(
    enum ShapeKind {
        Disc = "disc",
        Ring = "ring",
        Polygon = "polygon",
        Line = "line",
    }
);

item_table!(ObstacleKeys, MAX_OBSTACLES, {
    /// Required.
    shape: Option<ShapeKind>;
    /// Of a disc; to the middle of a ring's stroke; to a polygon's corners.
    radius: Option<Vary>, in Bounds::RADIUS;
    /// Width of the stroke, in pixels.
    thickness: Vary, in Bounds::LENGTH, = 4;
    /// Degrees of a ring left open, centred on `angle`.
    gap: Vary, in Bounds::real(0.0, 360.0), = 0;
    /// Of a regular polygon.
    sides: Option<Vary>, in Bounds::whole(3, 10_000);
    /// The corners of a polygon or line, relative to `position`.
    points: Option<Vec<[Vary; 2]>>;
    /// By default the centre of the canvas, or [0, 0] where there are `points`.
    position: Option<[Vary; 2]>;
    /// A colour, a list to pick from at random, or a colour map by index or time.
    color: ColorValue, = "gray";
    /// The smaller of this and the body's multiplies the speed across the contact.
    restitution: Vary, in Bounds::FRACTION, = 1;
    /// Multiplies the speed along the surface at each bounce (exact solver only).
    slip: Vary, in Bounds::FRACTION, = 1;
    /// Coulomb friction (rigid solver only).
    friction: Vary, in Bounds::NOT_NEGATIVE, = 0;
    /// With "pass" it is drawn and fires rules, but deflects nothing.
    collisions: Collisions, = "bounce";
});

/// What the tables so far make, to hold against the limits.
#[derive(Default)]
pub struct Totals {
    obstacles: u64,
    pieces: u64,
}

/// The obstacles of table number `table`; `None` if it is wrong.
pub fn read(
    keys: &ObstacleKeys,
    table: usize,
    totals: &mut Totals,
    context: &mut Context,
) -> Option<Vec<Obstacle>> {
    let count = *keys.count as u64;
    let kind = check_shape(keys, context.problems);
    let coloring = paint::read(&keys.color, Painted::Obstacle, context);
    let kind = kind?;
    check_limits(keys, totals, context.problems)?;
    check_surface(keys, context);

    let diameter = keys
        .radius
        .as_ref()
        .map_or(40.0, |radius| 2.0 * radius.range(count).1);
    let layout = layout::read(keys.layout_keys(), count, diameter, context.problems);
    let centre = context.canvas.size / 2.0;
    let origin = match layout {
        _ if keys.points.is_some() => Vec2::ZERO,
        Some(layout) => layout.centred(count, centre),
        None => centre,
    };
    let seed = context.table_seed(&keys.name, "obstacle", table);
    let mut obstacles = Vec::new();
    for index in 0..count {
        let item = ItemSeed::new(seed, index);
        let shape = read_shape(keys, kind, item);
        let position = keys
            .position
            .as_ref()
            .map_or(origin, |position| item.pair("position", position));
        obstacles.push(Obstacle {
            table,
            pieces: shape.pieces().into(),
            half_width: shape.half_width(),
            shape,
            position: position + layout.map_or(Vec2::ZERO, |layout| layout.offset(index)),
            angle: item.get("angle", &keys.angle),
            spin: item.get("spin", &keys.spin),
            surface: Surface {
                restitution: item.get("restitution", &keys.restitution),
                slip: item.get("slip", &keys.slip),
                friction: item.get("friction", &keys.friction),
            },
            passes: *keys.collisions == Collisions::Pass,
            paint: coloring.pick(item, count),
            glow: item.get("glow", &keys.glow),
        });
    }
    if obstacles
        .iter()
        .any(|obstacle| has_closed_gap(&obstacle.shape))
    {
        let hint = "widen `gap`, or lower `thickness`";
        context
            .problems
            .warn(keys.gap.span, "the ring's round ends close its gap", hint);
    }
    Some(obstacles)
}

fn read_shape(keys: &ObstacleKeys, kind: ShapeKind, item: ItemSeed) -> Shape {
    let radius = keys
        .radius
        .as_ref()
        .map_or(0.0, |radius| item.get("radius", radius));
    let thickness = item.get("thickness", &keys.thickness);
    let numbered_points = keys.points.iter().flatten().zip(1..);
    let points = numbered_points
        .map(|(pair, number)| item.redrawn(number).pair("points", pair))
        .collect();
    match (kind, &*keys.sides) {
        (ShapeKind::Disc, _) => Shape::Disc { radius },
        (ShapeKind::Ring, _) => Shape::Ring {
            radius,
            thickness,
            gap: item.get("gap", &keys.gap),
        },
        (ShapeKind::Polygon, Some(sides)) => {
            Shape::regular_polygon(item.get("sides", sides), radius, thickness)
        }
        (ShapeKind::Polygon, None) => Shape::Polygon {
            corners: points,
            thickness,
        },
        (ShapeKind::Line, _) => Shape::Line { points, thickness },
    }
}

fn has_closed_gap(shape: &Shape) -> bool {
    let Shape::Ring {
        radius,
        thickness,
        gap,
    } = *shape
    else {
        return false;
    };
    let tip = Vec2::from_degrees(gap / 2.0);
    gap > 0.0 && tip.x > 0.0 && radius * tip.y <= thickness / 2.0
}

fn check_limits(keys: &ObstacleKeys, totals: &mut Totals, problems: &mut Problems) -> Option<()> {
    let count = *keys.count as u64;
    let pieces = match (&*keys.sides, &*keys.points) {
        (Some(sides), _) => sides.range(count).1 as u64,
        (None, Some(points)) => points.len() as u64,
        (None, None) => 3,
    };
    totals.obstacles += count;
    totals.pieces += count * pieces;
    if totals.obstacles > MAX_OBSTACLES || totals.pieces > MAX_PIECES {
        let hint =
            format!("the limit is {MAX_OBSTACLES} obstacles, with {MAX_PIECES} sides in all");
        return problems.error(
            keys.count.span.or(keys.span),
            "the scene has too many obstacles",
            hint,
        );
    }
    Some(())
}

fn check_surface(keys: &ObstacleKeys, context: &mut Context) {
    let count = *keys.count as u64;
    if *keys.collisions == Collisions::Pass {
        for (key, name) in [
            (&keys.restitution, "restitution"),
            (&keys.slip, "slip"),
            (&keys.friction, "friction"),
        ] {
            context
                .problems
                .no_effect(key.span, name, "the obstacle lets bodies pass");
        }
    } else if count > 0 {
        let needs = &mut context.needs;
        needs
            .friction
            .note(keys.friction.departs_from(0.0, count), keys.friction.span);
        needs
            .slip
            .note(keys.slip.departs_from(1.0, count), keys.slip.span);
        needs.loses_energy |= keys.restitution.departs_from(1.0, count);
    }
}

/// The table's shape, if it has the keys that the shape needs and no others.
fn check_shape(keys: &ObstacleKeys, problems: &mut Problems) -> Option<ShapeKind> {
    let Some(shape) = *keys.shape else {
        let hint = "add `shape = \"disc\"`, \"ring\", \"polygon\" or \"line\"";
        return problems.missing(
            keys.shape.span,
            keys.span,
            "an obstacle needs a `shape`",
            hint,
        );
    };
    let (what, required, optional, least_points): (_, &[_], &[_], _) = match shape {
        ShapeKind::Disc => ("a disc", &["radius"], &[], 0),
        ShapeKind::Ring => ("a ring", &["radius"], &["thickness", "gap"], 0),
        ShapeKind::Polygon if keys.points.is_written() => {
            ("a polygon with `points`", &["points"], &["thickness"], 3)
        }
        ShapeKind::Polygon => (
            "a polygon without `points`",
            &["sides", "radius"],
            &["thickness"],
            0,
        ),
        ShapeKind::Line => ("a line", &["points"], &["thickness"], 2),
    };
    let errors = problems.errors;
    let written = [
        ("radius", keys.radius.span, keys.radius.is_some()),
        ("sides", keys.sides.span, keys.sides.is_some()),
        ("points", keys.points.span, keys.points.is_some()),
        ("thickness", keys.thickness.span, true),
        ("gap", keys.gap.span, true),
    ];
    let mut is_complete = true;
    for (key, span, is_read) in written {
        if required.contains(&key) {
            is_complete &= is_read;
            if span == Span::NONE {
                problems.reject(
                    keys.shape.span,
                    format!("{what} needs `{key}`"),
                    format!("add `{key}` to this table"),
                );
            }
        } else if span != Span::NONE && !optional.contains(&key) {
            let hint = format!("its keys are: {}", [required, optional].concat().join(", "));
            problems.reject(span, format!("`{key}` does not apply to {what}"), hint);
        }
    }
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
    (is_complete && problems.errors == errors).then_some(shape)
}
