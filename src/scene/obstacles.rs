//! Expands an `[[obstacle]]` table.

use super::arena::{Obstacle, Surface};
use super::build::Builder;
use super::layout::{Layout, LayoutKeys};
use super::source::{Problems, Span};
use super::tables::{Collisions, MAX_OBSTACLES, ObstacleTable, ShapeKind};
use super::vary::Item;
use crate::geom::{Piece, Vec2, vec2};

const MAX_PIECES: u64 = 2_000_000;

/// Returns the obstacles of table number `index`; none if it is wrong.
pub fn expand(table: &ObstacleTable, index: usize, builder: &mut Builder) -> Option<Vec<Obstacle>> {
    let count = *table.count as u64;
    let shape = check_shape(table, &mut builder.problems);
    let coloring = builder.coloring(&table.color, true);
    let shape = shape?;
    let problems = &mut builder.problems;
    let corners = table
        .sides
        .as_ref()
        .map(|sides| sides.range(count).1 as u64);
    builder.obstacle_count += count;
    builder.piece_count += count
        * corners
            .or(table.points.as_ref().map(|points| points.len() as u64))
            .unwrap_or(3);
    if builder.obstacle_count > MAX_OBSTACLES || builder.piece_count > MAX_PIECES {
        let hint =
            format!("the limit is {MAX_OBSTACLES} obstacles, with {MAX_PIECES} sides in all");
        return problems.error(
            table.count.span.or(table.span),
            "the scene has too many obstacles",
            hint,
        );
    }
    if table.collisions.value == Collisions::Pass {
        for (span, key) in [
            (table.restitution.span, "restitution"),
            (table.slip.span, "slip"),
            (table.friction.span, "friction"),
        ] {
            problems.idle(span, key, "the obstacle lets bodies pass");
        }
    } else if count > 0 {
        let needs = &mut builder.needs;
        needs
            .friction
            .note(table.friction.departs_from(0.0, count), table.friction.span);
        needs
            .slip
            .note(table.slip.departs_from(1.0, count), table.slip.span);
        needs.loses_energy |= table.restitution.departs_from(1.0, count);
    }

    let keys = LayoutKeys {
        kind: &table.layout,
        spacing: &table.spacing,
        columns: &table.columns,
        angle: &table.layout_angle,
    };
    let diameter = table
        .radius
        .as_ref()
        .map_or(40.0, |radius| 2.0 * radius.range(count).1);
    let layout = Layout::read(keys, count, diameter, problems);
    let centre = builder.canvas.size / 2.0;
    let origin = match layout {
        _ if table.points.is_some() => Vec2::ZERO,
        Some(layout) => layout.centred(count, centre),
        None => centre,
    };
    let dice = builder.dice_for(&table.name, "obstacle", index);
    let make = |n| {
        let item = Item::new(dice, n);
        let radius = table
            .radius
            .as_ref()
            .map_or(0.0, |radius| item.get("radius", radius));
        let position = table
            .position
            .as_ref()
            .map_or(origin, |position| item.pair("position", position));
        Obstacle {
            table: index,
            position: position + layout.map_or(Vec2::ZERO, |layout| layout.offset(n)),
            angle: item.get("angle", &table.angle),
            spin: item.get("spin", &table.spin),
            pieces: pieces(table, shape, radius, item),
            half_width: if shape == ShapeKind::Disc {
                radius
            } else {
                item.get("thickness", &table.thickness) / 2.0
            },
            encloses: matches!(shape, ShapeKind::Ring | ShapeKind::Polygon),
            surface: Surface {
                restitution: item.get("restitution", &table.restitution),
                slip: item.get("slip", &table.slip),
                friction: item.get("friction", &table.friction),
            },
            passes: table.collisions.value == Collisions::Pass,
            paint: coloring.pick(item, count),
            glow: item.get("glow", &table.glow),
        }
    };
    let all: Vec<Obstacle> = (0..count).map(make).collect();
    let is_shut = |ring: &Obstacle| matches!(ring.pieces[..], [Piece::Arc { radius, tip }, _, _] if tip.x > 0.0 && radius * tip.y <= ring.half_width);
    if all.iter().any(is_shut) {
        builder.problems.warn(
            table.gap.span,
            "the ring's round ends close its gap",
            "widen `gap`, or lower `thickness`",
        );
    }
    Some(all)
}

/// The table's shape, if it has the keys that the shape needs and no others.
fn check_shape(table: &ObstacleTable, problems: &mut Problems) -> Option<ShapeKind> {
    let Some(shape) = *table.shape else {
        let hint = "add `shape = \"disc\"`, \"ring\", \"polygon\" or \"line\"";
        return problems.missing(
            table.shape.span,
            table.span,
            "an obstacle needs a `shape`",
            hint,
        );
    };
    let (what, required, optional, least_points): (_, &[_], &[_], _) = match shape {
        ShapeKind::Disc => ("a disc", &["radius"], &[], 0),
        ShapeKind::Ring => ("a ring", &["radius"], &["thickness", "gap"], 0),
        ShapeKind::Polygon if table.points.is_written() => {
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
    let keys = [
        ("radius", table.radius.span, table.radius.is_some()),
        ("sides", table.sides.span, table.sides.is_some()),
        ("points", table.points.span, table.points.is_some()),
        ("thickness", table.thickness.span, true),
        ("gap", table.gap.span, true),
    ];
    let mut is_complete = true;
    for (key, span, is_read) in keys {
        if required.contains(&key) {
            is_complete &= is_read;
            if span == Span::NONE {
                problems.reject(
                    table.shape.span,
                    format!("{what} needs `{key}`"),
                    format!("add `{key}` to this table"),
                );
            }
        } else if span != Span::NONE && !optional.contains(&key) {
            let hint = format!("its keys are: {}", [required, optional].concat().join(", "));
            problems.reject(span, format!("`{key}` does not apply to {what}"), hint);
        }
    }
    if table
        .points
        .as_ref()
        .is_some_and(|points| points.len() < least_points)
    {
        problems.reject(
            table.points.span,
            format!("{what} needs at least {least_points} points"),
            "add more `[x, y]` pairs",
        );
    }
    (is_complete && problems.errors == errors).then_some(shape)
}

fn pieces(table: &ObstacleTable, shape: ShapeKind, radius: f64, item: Item) -> Vec<Piece> {
    let point = |at: Vec2| Piece::Segment(at, at);
    let mut corners: Vec<Vec2> = match (shape, &*table.points, &*table.sides) {
        (ShapeKind::Ring, ..) => {
            let tip = Vec2::from_degrees(item.get("gap", &table.gap) / 2.0);
            let tips = [tip, vec2(tip.x, -tip.y)].map(|tip| point(tip * radius));
            return [Piece::Arc { radius, tip }]
                .into_iter()
                .chain(tips.into_iter().filter(|_| tip != Vec2::X))
                .collect();
        }
        (_, Some(points), _) => points
            .iter()
            .zip(1..)
            .map(|(pair, n)| item.redrawn(n).pair("points", pair))
            .collect(),
        (_, _, Some(sides)) => {
            let sides = item.get("sides", sides);
            (0..sides as u32)
                .map(|n| Vec2::from_degrees(360.0 * f64::from(n) / sides) * radius)
                .collect()
        }
        _ => return vec![point(Vec2::ZERO)],
    };
    if shape == ShapeKind::Polygon {
        corners.push(corners[0]);
    }
    // Segments in a straight line become one, which leaves no joint to catch on.
    let mut pieces = vec![point(corners[0])];
    for next in corners {
        let Some(Piece::Segment(start, end)) = pieces.last_mut() else {
            continue;
        };
        let along = *end - *start;
        let onward = next - *end;
        if along.dot(onward) >= 0.0
            && along.cross(onward).abs() <= 1e-12 * along.length() * onward.length()
        {
            *end = next;
        } else {
            let joint = *end;
            pieces.push(Piece::Segment(joint, next));
        }
    }
    pieces
}
