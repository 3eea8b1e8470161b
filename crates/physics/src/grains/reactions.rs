//! The forces on the grains, from the impulses of the last substep.

use carom_base::geom::{Vec2, vec2};

use super::layout::Layout;
use crate::solver::Reactions;

/// By place, for the grains that `layout` has.
pub fn of_all(layout: &Layout, substep: f64) -> Vec<Reactions> {
    let count = layout.strips.last().map_or(0, |strip| strip.places.end);
    let mut all = vec![Reactions::default(); count];
    let vector = |[x, y]: [f32; 2]| vec2(x.into(), y.into());
    let mut add = |place: usize, impulse: Vec2, normal: Vec2| {
        let force = impulse / substep;
        all[place].normal += normal * force.dot(normal);
        all[place].friction += normal.perp() * force.dot(normal.perp());
    };
    let in_strips = layout
        .strips
        .iter()
        .map(|strip| (strip.places.start, &strip.pairs));
    for (start, pairs) in in_strips.chain([(0, &layout.seam)]) {
        for ([first, second], [x, y, ..], normal) in pairs.impulses() {
            add(start + first as usize, vector([x, y]), vector(normal));
            add(start + second as usize, -vector([x, y]), vector(normal));
        }
    }
    for strip in &layout.strips {
        for (contact, _) in strip.boundaries.contacts() {
            let [x, y, _] = contact.impulse;
            add(
                strip.places.start + contact.place,
                vector([x, y]),
                vector(contact.normal),
            );
        }
    }
    all
}
