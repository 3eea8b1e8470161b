//! Links as they look.

use carom_base::geom::{Disc, Rect, Vec2, vec2};
use carom_base::random::ItemSeed;
use carom_model::{Item, LinkKind, Subject};
use carom_physics::Link;

use super::drawing::Viewpoint;
use super::marks::{Blend, Figure, Mark, Pen, Space};

/// The straight pieces in a sagging rope.
const ROPE_PIECES: u32 = 24;

/// The links that lie under the bodies; and the hinges, which lie over them.
pub fn marks(viewpoint: Viewpoint) -> [Vec<Mark>; 2] {
    let mut layers = [Vec::new(), Vec::new()];
    for link in viewpoint.state.links() {
        layers[usize::from(link.kind == LinkKind::Hinge)].extend(mark(link, viewpoint));
    }
    layers
}

fn mark(
    link: &Link,
    Viewpoint {
        state,
        appearance,
        world,
        ..
    }: Viewpoint,
) -> Option<Mark> {
    let written = &state.scene.physics.links[link.table?];
    let subject = Subject::of(
        link.ends[written.own_end]
            .slot
            .map_or(Item::None, Item::Body),
    );
    let seed = ItemSeed::new(written.seed, link.index.into());
    let thickness = appearance
        .live("thickness", &written.thickness, seed, subject)
        .filter(|&thickness| thickness > 0.0)?;
    let color = appearance.color(
        appearance.pick(&written.coloring, seed, written.count, subject)?,
        subject,
    )?;
    let [from, to] = state.link_ends(link);
    let points = match link.kind {
        LinkKind::Rod | LinkKind::Hinge | LinkKind::Weld | LinkKind::Slider => vec![from, to],
        LinkKind::Rope => link.reeving().map_or_else(
            || rope(from, to, link.length, state.down()),
            |reeving| reeving.points([from, to]),
        ),
        LinkKind::Spring if written.is_straight => vec![from, to],
        LinkKind::Spring => coil(from, to, link.length, thickness),
    };
    let lines = points.windows(2).map(|pair| [pair[0], pair[1]]).collect();
    let lines = state.wrap().lines(lines, thickness / 2.0);
    if !Rect::of(lines.iter().flatten().copied())
        .grown(2.0 * thickness)
        .meets(world.visible())
    {
        return None;
    }
    let figure = match link.kind {
        LinkKind::Hinge => Figure::Disc(Disc {
            centre: state.wrap().on_canvas(from),
            radius: 1.5 * thickness,
        }),
        _ => Figure::Lines(lines, thickness / 2.0),
    };
    let pen = Pen {
        space: Space::Canvas,
        owner: None,
        blend: Blend::Over,
        opacity: 1.0,
    };
    Some(pen.mark(0, figure, color))
}

/// A parabola that is about as long as the rope. It sags toward `down`; or to one side, if the ends lie that way.
fn rope(from: Vec2, to: Vec2, length: f64, down: Vec2) -> Vec<Vec2> {
    let along = (to - from).direction();
    let across = along.perp() * 1f64.copysign(along.perp().dot(down));
    let down = across + along * (along.dot(down) * across.dot(down));
    let point = |sag: f64, piece: u32| {
        let share = f64::from(piece) / f64::from(ROPE_PIECES);
        from + (to - from) * share + down * (4.0 * sag * share * (1.0 - share))
    };
    let chord = (to - from).length();
    if length - chord < 0.01 {
        return vec![from, to];
    }
    let mut too_little = 0.0;
    let mut too_much = length;
    for _ in 0..16 {
        let sag = (too_little + too_much) / 2.0;
        let drawn: f64 = (0..ROPE_PIECES)
            .map(|piece| (point(sag, piece + 1) - point(sag, piece)).length())
            .sum();
        if drawn < length {
            too_little = sag
        } else {
            too_much = sag
        }
    }
    (0..=ROPE_PIECES)
        .map(|piece| point(too_little, piece))
        .collect()
}

/// A zigzag between two straight leads. Its turns depend on the length at rest, so they open as it stretches.
fn coil(from: Vec2, to: Vec2, rest_length: f64, thickness: f64) -> Vec<Vec2> {
    let half_width = 4.0 + 2.0 * thickness;
    let corners = 2 * (rest_length / (2.0 * half_width)).clamp(4.0, 40.0) as u32;
    let across = (to - from).direction().perp() * half_width;
    let point = |place: Vec2| from + (to - from) * place.x + across * place.y;
    let mut points = vec![from, point(vec2(0.1, 0.0))];
    for corner in 0..corners {
        let along = 0.1 + 0.8 * (f64::from(corner) + 0.5) / f64::from(corners);
        points.push(point(vec2(along, if corner % 2 == 0 { 1.0 } else { -1.0 })));
    }
    points.extend([point(vec2(0.9, 0.0)), to]);
    points
}
