//! The sum of the pulls of many bodies on many: directly, or through a Barnes–Hut tree.

use std::ops::Range;

use carom_base::geom::{Rect, Vec2, Wrap};
use carom_model::{Facts, Group, Item};

use crate::state::State;

use rayon::prelude::*;

/// Up to this many attracting bodies are summed one by one.
const MAX_DIRECT: usize = 1000;
/// The most bodies in a leaf of the tree.
const LEAF: usize = 32;
/// A cell pulls as one body if its diagonal is less than this share of its distance.
const OPENING: f64 = 0.5;
/// From this many pairs on, the work is shared among threads.
const MANY_PAIRS: usize = 100_000;

/// A body, or a cell that stands for many.
#[derive(Clone, Copy)]
pub struct Mass {
    pub position: Vec2,
    pub mass: f64,
    pub radius: f64,
    /// `usize::MAX` for a cell.
    pub slot: usize,
}

/// The living members of `group`, where they are at `time`.
pub fn masses(state: &State, group: Group, time: f64) -> Vec<Mass> {
    let mass_of = |item: Item| {
        let Item::Body(slot) = item else { return None };
        let body = state.population.body(slot);
        Some(Mass {
            position: state
                .wrap()
                .on_canvas(state.solver.motion(slot, time).position),
            mass: body.mass,
            radius: body.radius,
            slot,
        })
    };
    state
        .members(group)
        .into_iter()
        .filter_map(mass_of)
        .collect()
}

/// The acceleration of `target`, where G is 1. Closer than touching, a pull keeps the size that it has there.
pub fn acceleration(target: &Mass, sources: &[Mass], softening: f64) -> Vec2 {
    let mut sum = Vec2::ZERO;
    for source in sources {
        let toward = source.position - target.position;
        let squared = toward.length_squared();
        let touching = source.radius + target.radius;
        if squared >= touching * touching {
            let softened = squared + softening * softening;
            sum += toward * (source.mass / (softened * softened.sqrt()));
        } else if squared > 0.0 {
            let softened = touching * touching + softening * softening;
            sum += toward * (source.mass * touching / (softened * (softened * squared).sqrt()));
        }
    }
    sum
}

/// The potential whose gradient is that acceleration.
pub fn potential(target: &Mass, sources: &[Mass], softening: f64) -> f64 {
    let of_one = |source: &Mass| {
        let distance = (source.position - target.position).length();
        let effective = distance.max(source.radius + target.radius);
        let softened = effective * effective + softening * softening;
        -source.mass / softened.sqrt() * (1.0 + effective * (effective - distance) / softened)
    };
    sources
        .iter()
        .filter(|source| source.slot != target.slot)
        .map(of_one)
        .sum()
}

/// For each target, in no set order: its slot, and what `sum` makes of the sources or of what stands for them. Where
/// the canvas wraps, each pulls by the shortest way.
pub fn for_each_target<T: Send>(
    targets: Vec<Mass>,
    sources: Vec<Mass>,
    wrap: Wrap,
    sum: impl Fn(&Mass, &[Mass]) -> T + Sync,
) -> Vec<(usize, T)> {
    let sum = |target: &Mass, sources: &[Mass]| {
        if !wrap.is_on() {
            return sum(target, sources);
        }
        let nearest = |source: &Mass| Mass {
            position: wrap.near(source.position, target.position),
            ..*source
        };
        sum(target, &sources.iter().map(nearest).collect::<Vec<_>>())
    };
    if sources.len() <= MAX_DIRECT {
        let of_target = |target: &Mass| (target.slot, sum(target, &sources));
        return if targets.len() * sources.len() < MANY_PAIRS {
            targets.iter().map(of_target).collect()
        } else {
            targets.par_iter().map(of_target).collect()
        };
    }
    let (targets, sources) = rayon::join(|| Tree::new(targets), || Tree::new(sources));
    let leaves = targets.cells.par_iter().filter(|cell| cell.is_leaf());
    let of_leaf = |leaf: &Cell| -> Vec<(usize, T)> {
        let seen = sources.seen_from(leaf.bounds, wrap);
        targets.bodies[leaf.bodies.clone()]
            .iter()
            .map(|target| (target.slot, sum(target, &seen)))
            .collect()
    };
    leaves.flat_map_iter(of_leaf).collect()
}

/// A k-d tree. Its shape and its sums depend on the bodies alone, and not on how they were sorted.
struct Tree {
    bodies: Vec<Mass>,
    /// Each is followed by those inside it.
    cells: Vec<Cell>,
}

struct Cell {
    bounds: Rect,
    bodies: Range<usize>,
    whole: Mass,
    /// The first cell that is not inside it.
    next: usize,
}

impl Cell {
    fn is_leaf(&self) -> bool {
        self.bodies.len() <= LEAF
    }
}

/// One at their centre of mass, with their mean radius.
fn combined(parts: &[Mass]) -> Mass {
    let mut sum = Mass {
        position: Vec2::ZERO,
        mass: 0.0,
        radius: 0.0,
        slot: usize::MAX,
    };
    for part in parts {
        sum.position += part.position * part.mass;
        sum.radius += part.radius * part.mass;
        sum.mass += part.mass;
    }
    Mass {
        position: sum.position / sum.mass,
        radius: sum.radius / sum.mass,
        ..sum
    }
}

impl Tree {
    fn new(bodies: Vec<Mass>) -> Tree {
        let all = 0..bodies.len();
        let mut tree = Tree {
            bodies,
            cells: Vec::new(),
        };
        if !all.is_empty() {
            tree.add_cell(all);
        }
        tree
    }

    /// Returns what stands for its bodies.
    fn add_cell(&mut self, range: Range<usize>) -> Mass {
        let bodies = &mut self.bodies[range.clone()];
        let bounds = Rect::of(bodies.iter().map(|body| body.position));
        let index = self.cells.len();
        self.cells.push(Cell {
            bounds,
            bodies: range.clone(),
            whole: bodies[0],
            next: 0,
        });
        let whole = if range.len() <= LEAF {
            bodies.sort_unstable_by_key(|body| body.slot);
            combined(bodies)
        } else {
            let size = bounds.max - bounds.min;
            let along = |body: &Mass| {
                if size.x >= size.y {
                    body.position.x
                } else {
                    body.position.y
                }
            };
            let half = range.len() / 2;
            bodies.select_nth_unstable_by(half, |a, b| {
                along(a).total_cmp(&along(b)).then(a.slot.cmp(&b.slot))
            });
            let middle = range.start + half;
            combined(&[
                self.add_cell(range.start..middle),
                self.add_cell(middle..range.end),
            ])
        };
        self.cells[index].whole = whole;
        self.cells[index].next = self.cells.len();
        whole
    }

    /// The bodies near an area, and the cells that stand for the rest.
    fn seen_from(&self, area: Rect, wrap: Wrap) -> Vec<Mass> {
        let mut seen = Vec::with_capacity(512);
        let mut index = 0;
        while let Some(cell) = self.cells.get(index) {
            let centre = wrap.near(cell.whole.position, area.centre());
            // The bodies of a cell that lies half a lap away pull in opposite directions.
            let is_divided = wrap.is_on() && {
                let [least, most] = [cell.bounds.min - area.max, cell.bounds.max - area.min];
                wrap.shortening(least) != wrap.shortening(most)
            };
            let distance_squared = (centre.max(area.min).min(area.max) - centre).length_squared();
            if !is_divided
                && (cell.bounds.max - cell.bounds.min).length_squared()
                    < OPENING * OPENING * distance_squared
            {
                seen.push(cell.whole);
                index = cell.next;
                continue;
            }
            if cell.is_leaf() {
                seen.extend_from_slice(&self.bodies[cell.bodies.clone()]);
            }
            index += 1;
        }
        seen
    }
}

#[cfg(test)]
mod tests {
    use carom_base::random::Seed;

    use super::*;

    /// The RMS error of the tree, over the RMS of the direct sum. The bodies thin out from the centre.
    fn error(count: usize, softening: f64) -> f64 {
        let body = |slot: usize| {
            let draw = |key: &str| Seed::new(1).named(key).nth(slot as u64).fraction();
            let position = Vec2::from_degrees(360.0 * draw("angle")) * (500.0 * draw("distance"));
            Mass {
                position,
                mass: 0.1 + draw("mass"),
                radius: 1.0,
                slot,
            }
        };
        let bodies: Vec<Mass> = (0..count).map(body).collect();
        let found = for_each_target(
            bodies.clone(),
            bodies.clone(),
            Wrap::default(),
            |target, sources| acceleration(target, sources, softening),
        );
        assert_eq!(found.len(), count);
        let mut errors = 0.0;
        let mut sizes = 0.0;
        for (slot, by_tree) in found.into_iter().step_by(7) {
            let direct = acceleration(&bodies[slot], &bodies, softening);
            errors += (by_tree - direct).length_squared();
            sizes += direct.length_squared();
        }
        (errors / sizes).sqrt()
    }

    #[test]
    fn the_tree_is_within_a_hundredth_of_the_direct_sum() {
        for (count, softening) in [(2000, 0.0), (2000, 30.0), (20_000, 0.0), (20_000, 30.0)] {
            let error = error(count, softening);
            println!("{count} bodies, softening {softening}: {error}");
            assert!(error > 0.0 && error < 0.01, "{count} bodies: {error}");
        }
    }
}
