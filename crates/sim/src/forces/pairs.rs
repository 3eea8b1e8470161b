//! Forces between pairs of bodies, by a formula of their distance.

use carom_base::error::Result;
use carom_base::geom::{Rect, Vec2};
use carom_model::{Evaluator, Force, Group, Item, PairForce, Subject, TriggerContext};

use super::attraction::{Mass, masses};
use crate::state::State;

/// Gauss and Legendre's rule of six points on (−1, 1): the positive half of the points, each with its weight.
const GAUSS: [(f64, f64); 3] = [
    (0.238_619_186_083_196_9, 0.467_913_934_572_691),
    (0.661_209_386_466_264_5, 0.360_761_573_048_138_6),
    (0.932_469_514_203_152, 0.171_324_492_379_170_4),
];
/// A potential is integrated in stretches whose ends are at most this ratio apart, so that a steep power is smooth in each.
const STRETCH_RATIO: f64 = 1.5;
/// Closer than this share of the range, a potential stays as it is there.
const NEAREST_SHARE: f64 = 1e-6;

/// Two bodies within range of each other.
struct Pair {
    slots: [usize; 2],
    /// From the second to the first.
    offset: Vec2,
}

/// Visits each pair once, in an order that depends on the bodies alone. The first of a pair is of `group`.
fn for_each_pair(
    state: &State,
    group: Group,
    keys: &PairForce,
    time: f64,
    mut visit: impl FnMut(Pair) -> Result<()>,
) -> Result<()> {
    let is_in = |group: Group, slot: usize| {
        group.is_none_or(|table| table == state.population.body(slot).table_id())
    };
    // Across a seam, partners are copies a lap away. With a range of half a lap or more, each two are a pair, by the
    // shortest way.
    let wrap = state.wrap();
    let has_copies = keys.range < wrap.shortest_period() / 2.0;
    // In a grid of cells as wide as the range, a body's partners are in the nine about it.
    let cell_side = if has_copies {
        keys.range
    } else {
        f64::INFINITY
    };
    let cell_of = |body: &Mass| {
        [body.position.y, body.position.x].map(|along| (along / cell_side).floor() as i64)
    };
    let in_cells = |group: Group, reach: f64| {
        let mut placed = Vec::new();
        for body in masses(state, group, time) {
            for laps in wrap.laps_onto_canvas(Rect::around(body.position, reach)) {
                let copy = Mass {
                    position: body.position + wrap.shift(laps),
                    ..body
                };
                placed.extend((reach > 0.0 || laps == [0; 2]).then(|| (cell_of(&copy), copy)));
            }
        }
        placed.sort_by_key(|placed| placed.0);
        placed
    };
    let others = in_cells(keys.others, if has_copies { keys.range } else { 0.0 });
    let firsts = if group == keys.others && !wrap.is_on() {
        others.clone()
    } else {
        in_cells(group, 0.0)
    };
    // By the row above, its own and the row below: where the search has got to. The cells only ever move on.
    let mut starts = [0; 3];
    for ([row, column], first) in &firsts {
        for (start, step) in starts.iter_mut().zip(-1..) {
            let [low, high] =
                [-1, 1].map(|side| [row.saturating_add(step), column.saturating_add(side)]);
            *start += others[*start..]
                .iter()
                .take_while(|other| other.0 < low)
                .count();
            for (_, second) in others[*start..].iter().take_while(|other| other.0 <= high) {
                let offset = first.position - second.position;
                let offset = if has_copies {
                    offset
                } else {
                    wrap.shortest(offset)
                };
                let is_repeat = || {
                    second.slot <= first.slot
                        && is_in(group, second.slot)
                        && is_in(keys.others, first.slot)
                };
                if offset.length_squared() < keys.range * keys.range && !is_repeat() {
                    visit(Pair {
                        slots: [first.slot, second.slot],
                        offset,
                    })?;
                }
            }
        }
    }
    Ok(())
}

/// The force between a pair, if it were `distance` apart.
fn strength(
    evaluator: &Evaluator<State>,
    keys: &PairForce,
    pair: &Pair,
    distance: f64,
) -> Result<f64> {
    let state = evaluator.facts;
    let [body, other] = pair.slots.map(Item::Body);
    let subject = Subject {
        item: body,
        trigger: Some(&TriggerContext {
            body,
            other,
            ..TriggerContext::default()
        }),
        draw: state.mechanics.kicks,
        overrides: &[],
        then: &[distance],
    };
    let value = evaluator.checked(&keys.law, subject);
    value.map_err(|fault| state.failure(&fault, state.id_of(body)))
}

/// Gives `push` each body's slot with a force on it, once for each of its pairs.
pub fn push_apart(state: &State, force: &Force, mut push: impl FnMut(usize, Vec2)) -> Result<()> {
    let Some(keys) = &force.pair else {
        return Ok(());
    };
    let evaluator = Evaluator::new(state);
    for_each_pair(state, force.group, keys, state.time, |pair| {
        let force =
            pair.offset.direction() * strength(&evaluator, keys, &pair, pair.offset.length())?;
        push(pair.slots[0], force);
        push(pair.slots[1], -force);
        Ok(())
    })
}

/// Adds to `energies`, by slot, the work that each pair's force would do on the way out to its range.
pub fn add_potentials(state: &State, force: &Force, energies: &mut [f64]) {
    let Some(keys) = force.pair.as_ref().filter(|keys| keys.range.is_finite()) else {
        return;
    };
    let evaluator = Evaluator::new(state);
    let add = |pair: Pair| {
        let mut energy = 0.0;
        let mut near = pair.offset.length().max(NEAREST_SHARE * keys.range);
        while near < keys.range {
            let far = (STRETCH_RATIO * near).min(keys.range);
            let (middle, half) = ((near + far) / 2.0, (far - near) / 2.0);
            for (point, weight) in GAUSS {
                for distance in [middle - point * half, middle + point * half] {
                    // A law that is not finite somewhere on the way has no potential. It stops the run only if a pair gets there.
                    energy += weight
                        * half
                        * strength(&evaluator, keys, &pair, distance).unwrap_or(f64::NAN);
                }
            }
            near = far;
        }
        let movable = || {
            pair.slots
                .into_iter()
                .filter(|&slot| !state.population.body(slot).is_fixed)
        };
        let share = energy / movable().count() as f64;
        movable().for_each(|slot| energies[slot] += share);
        Ok(())
    };
    for_each_pair(state, force.group, keys, state.reading_time(), add)
        .expect("adding a potential cannot fail");
}
