//! The grains cut into strips, with all their pairs. A new layout takes over the impulses of the one before.

use carom_base::geom::{GOLDEN_ANGLE, Vec2};
use carom_base::simd::vectorized;
use carom_model::Ignores;

use super::contacts::{Entry, Impulse, Pairs};
use super::passing::Passing;
use super::storage::{Columns, Grain, LEAST_SHARE};
use super::strip::Strip;
use crate::solver::{ContactTarget, MAX_OVERLAPS};

use rayon::prelude::*;

/// A strip is at least this many columns wide on average, so that few pairs lie across two.
const LEAST_COLUMNS: usize = 8;
const MOST_STRIPS: usize = 64;
/// The budget for pairs grows by this much with each grain.
const PAIRS_PER_GRAIN: usize = 40;

#[derive(Clone, Default)]
pub struct Layout {
    pub strips: Vec<Strip>,
    /// The pairs across two strips, which one thread solves while the others wait.
    pub seam: Pairs,
}

/// What a new layout is made from.
pub struct Plan<'a> {
    pub grains: &'a [Grain],
    pub columns: &'a Columns,
    pub ignores: &'a Ignores,
    pub passing: &'a Passing,
    pub earlier: &'a Layout,
}

/// The grain at this place has more on top of it than there is memory for.
pub struct Crowded(pub usize);

impl Layout {
    pub fn rebuild(&mut self, plan: &Plan) -> Result<(), Crowded> {
        self.cut(plan);
        let most = MAX_OVERLAPS / self.strips.len();
        let fill =
            |strip: &mut Strip| plan.fill(strip, most + PAIRS_PER_GRAIN * strip.places.len());
        let crossings: Vec<_> = self.strips.par_iter_mut().map(fill).collect();
        self.seam.clear(if self.strips.len() > 1 {
            plan.grains.len()
        } else {
            0
        });
        for (strip, crossings) in self.strips.iter_mut().zip(crossings) {
            for (index, entry) in crossings? {
                strip.seats[index] = self.seam.add(&entry);
            }
        }
        Ok(())
    }

    /// Into a power of two of strips, with about as many grains in each. Grains that pass go in the last.
    fn cut(&mut self, plan: &Plan) {
        let columns = &plan.columns.list;
        let solid = columns.last().map_or(0, |column| column.places.end);
        let most = (solid / LEAST_SHARE).min(columns.len() / LEAST_COLUMNS);
        let count = 1 << most.clamp(1, MOST_STRIPS).ilog2();
        self.strips.resize_with(count, Strip::default);
        let first_column = |strip: usize| {
            let wanted = solid * strip / count;
            columns
                .partition_point(|column| column.places.start.midpoint(column.places.end) < wanted)
        };
        let first_place = |column: usize| {
            columns
                .get(column)
                .map_or(solid, |column| column.places.start)
        };
        for (index, strip) in self.strips.iter_mut().enumerate() {
            strip.columns = first_column(index)..first_column(index + 1);
            strip.places = first_place(strip.columns.start)..first_place(strip.columns.end);
        }
        self.strips[count - 1].places.end = plan.grains.len();
    }

    /// What the grain at `first` got from the one at `second`.
    #[inline(always)]
    fn impulse(&self, first: u32, second: u32) -> Impulse {
        let lower = first.min(second) as usize;
        let higher = first.max(second);
        let index = self
            .strips
            .partition_point(|strip| strip.places.end <= lower);
        let Some(strip) = self.strips.get(index) else {
            return [0.0; 4];
        };
        let own = lower - strip.places.start;
        let mut listed = strip.starts[own] as usize..strip.starts[own + 1] as usize;
        let Some(pair) = listed.find(|&pair| strip.found[pair][1] == higher) else {
            return [0.0; 4];
        };
        let is_within = (higher as usize) < strip.places.end;
        let pairs = if is_within { &strip.pairs } else { &self.seam };
        let [x, y, grip, resistance] = pairs.impulse(strip.seats[pair]);
        let sign = if first < second { 1.0 } else { -1.0 };
        [sign * x, sign * y, grip, sign * resistance]
    }
}

impl Plan<'_> {
    /// Returns the pairs that cross into a later strip, each with its index among those found.
    fn fill(&self, strip: &mut Strip, most: usize) -> Result<Vec<(usize, Entry)>, Crowded> {
        let found = &mut strip.found;
        found.clear();
        for column in strip.columns.clone() {
            vectorized!(simd => self.columns.find_pairs(simd, column, found, most));
            if found.len() > most {
                return Err(Crowded(found[most][0] as usize));
            }
        }

        strip.pairs.clear(strip.places.len());
        strip.seats.clear();
        strip.starts.clear();
        strip.starts.resize(strip.places.len() + 1, 0);
        let start = strip.places.start as u32;
        let mut crossings = Vec::new();
        for (index, places) in found.iter_mut().enumerate() {
            strip.starts[(places[0] - start) as usize + 1] += 1;
            if !self.can_touch(*places) {
                // It stays listed, with a partner that no search asks for.
                places[1] = u32::MAX;
                strip.seats.push(0);
                continue;
            }
            let mut entry = self.entry(*places);
            if (places[1] as usize) < strip.places.end {
                entry.places = places.map(|place| place - start);
                strip.seats.push(strip.pairs.add(&entry));
            } else {
                crossings.push((index, entry));
                strip.seats.push(0);
            }
        }
        let mut sum = 0;
        for count in &mut strip.starts {
            sum += *count;
            *count = sum;
        }
        Ok(crossings)
    }

    #[inline(always)]
    fn can_touch(&self, [first, second]: [u32; 2]) -> bool {
        let first = &self.grains[first as usize];
        let second = &self.grains[second as usize];
        let is_ignored = self.ignores.has(first.table_id(), second.table_id())
            || self.passing.has(first.id, ContactTarget::Body(second.id));
        !is_ignored && first.inverse_mass + second.inverse_mass > 0.0
    }

    #[inline(always)]
    fn entry(&self, places: [u32; 2]) -> Entry {
        let [first, second] = places.map(|place| &self.grains[place as usize]);
        let mut offset = first.anchor - second.anchor;
        if offset == Vec2::ZERO {
            offset = nudge(first) - nudge(second);
        }
        let [one, other] = places.map(|place| self.columns.earlier_place(place as usize));
        Entry {
            places,
            offset: [offset.x as f32, offset.y as f32],
            friction: first.friction.max(second.friction),
            impulse: self.earlier.impulse(one, other),
        }
    }
}

/// Grains on the very same spot have no direction to part in, so each is taken to be a little off it.
#[cold]
fn nudge(grain: &Grain) -> Vec2 {
    let distance = 0.001 * f64::from(grain.radius) * (1.0 + (grain.id % 64) as f64).sqrt();
    Vec2::from_degrees(GOLDEN_ANGLE * grain.id as f64) * distance
}
