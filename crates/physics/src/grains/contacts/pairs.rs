//! The pairs of grains that may touch, dealt into batches.

use fearless_simd::Simd;

use super::batch::{Batch, Entry, Impulse};
use super::bounce::{Hits, Meeting};
use crate::grains::storage::{LANES, Rows, true_lanes};
use crate::grains::tuning::Pace;
use crate::solver::ContactTarget;

/// A pair takes the lowest of this many colours that neither grain has. Past that, it takes one above both of theirs.
const REUSED_COLORS: u32 = 32;
const NONE: u32 = u32::MAX;
/// So many batches fit the nearest cache.
const GROUP: usize = 8;

/// No two pairs of a colour share a grain, and a batch is of one colour. Batches are solved in the order in which
/// they were begun, which keeps to the grains' order, and so to the processor's cache.
#[derive(Clone, Default)]
pub struct Pairs {
    /// The batches past `used` are left from earlier steps, to be filled again.
    batches: Vec<Batch>,
    used: usize,
    /// By place: a bit for each reused colour that the grain has, and how many colours above those it has reached.
    colors: Vec<(u32, u32)>,
    /// By colour: the batch that is being filled.
    open: Vec<u32>,
    /// The seats of those that are to bounce.
    bouncing: Vec<u32>,
}

impl Pairs {
    /// Empties it, for pairs among so many grains.
    pub fn clear(&mut self, grains: usize) {
        self.used = 0;
        self.colors.clear();
        self.colors.resize(grains, (0, 0));
        self.open.clear();
        self.open.resize(REUSED_COLORS as usize, NONE);
    }

    /// Returns its seat: its batch × [`LANES`] + its lane.
    #[inline(always)]
    pub fn add(&mut self, entry: &Entry) -> u32 {
        let color = self.choose_color(entry.places);
        let index = self.open[color] as usize;
        if let Some(batch) = self.batches.get_mut(index) {
            let seat = index * LANES + batch.count;
            batch.add(entry);
            if batch.count == LANES {
                self.open[color] = NONE;
            }
            return seat as u32;
        }
        let index = self.used;
        self.used += 1;
        if index == self.batches.len() {
            self.batches.push(Batch::default());
        }
        self.batches[index].start(entry);
        self.open[color] = index as u32;
        (index * LANES) as u32
    }

    #[inline(always)]
    fn choose_color(&mut self, places: [u32; 2]) -> usize {
        let [first, second] = places.map(|place| place as usize);
        let color = (self.colors[first].0 | self.colors[second].0).trailing_ones();
        if color < REUSED_COLORS {
            self.colors[first].0 |= 1 << color;
            self.colors[second].0 |= 1 << color;
            return color as usize;
        }
        let above = self.colors[first].1.max(self.colors[second].1);
        self.colors[first].1 = above + 1;
        self.colors[second].1 = above + 1;
        let color = (REUSED_COLORS + above) as usize;
        self.open.resize(self.open.len().max(color + 1), NONE);
        color
    }

    #[inline(always)]
    pub fn impulse(&self, seat: u32) -> Impulse {
        self.batches[seat as usize / LANES].impulse(seat as usize % LANES)
    }

    #[inline(always)]
    pub fn prepare<S: Simd>(&mut self, simd: S, rows: &mut Rows, pace: &Pace) {
        self.bouncing.clear();
        for (index, batch) in self.batches[..self.used].iter_mut().enumerate() {
            let bouncing = batch.prepare(simd, rows.velocities, rows.free, rows.shifts, pace);
            for lane in true_lanes(bouncing, batch.count) {
                self.bouncing.push((index * LANES + lane) as u32);
            }
        }
    }

    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, rows: &mut Rows, pace: &Pace) {
        for batch in &mut self.batches[..self.used] {
            batch.push(simd, rows.velocities, pace);
        }
    }

    #[inline(always)]
    pub fn relax<S: Simd>(&mut self, simd: S, rows: &mut Rows, pace: &Pace) {
        // Measuring waits on no other batch, so the processor can overlap a few at a time.
        for (group, batches) in self.batches[..self.used].chunks_mut(GROUP).enumerate() {
            for batch in batches.iter_mut() {
                batch.measure_again(simd, rows.shifts);
            }
            for (batch, index) in batches.iter_mut().zip(group * GROUP..) {
                let bouncing = batch.relax(simd, rows.velocities, pace);
                for lane in true_lanes(bouncing, batch.count) {
                    self.bouncing.push((index * LANES + lane) as u32);
                }
            }
        }
    }

    /// Each pair's places, its impulse and its normal.
    pub fn impulses(&self) -> impl Iterator<Item = ([u32; 2], Impulse, [f32; 2])> {
        self.batches[..self.used].iter().flat_map(|batch| {
            (0..batch.count).map(|lane| {
                let normal = [batch.normal[0][lane], batch.normal[1][lane]];
                (
                    [batch.first[lane], batch.second[lane]],
                    batch.impulse(lane),
                    normal,
                )
            })
        })
    }

    pub fn crushed(&self) -> Option<u32> {
        self.batches[..self.used].iter().find_map(Batch::crushed)
    }

    pub fn bounce(&mut self, rows: &mut Rows, pace: &Pace, substep: usize, hits: &mut Hits) {
        for seat in self.bouncing.drain(..) {
            let batch = &mut self.batches[seat as usize / LANES];
            let lane = seat as usize % LANES;
            let first = batch.first[lane] as usize;
            let second = batch.second[lane] as usize;
            let meeting = Meeting {
                place: first,
                partner: Some(second),
                other: ContactTarget::Body(rows.grains[second].slot as usize),
                normal: [batch.normal[0][lane], batch.normal[1][lane]],
                gap: batch.gap[lane],
                surface_velocity: [0.0; 2],
                restitution: rows.grains[first]
                    .restitution
                    .min(rows.grains[second].restitution),
                friction: batch.friction[lane],
            };
            if meeting.bounce(rows, pace, substep, hits) > 0.0 {
                batch.close_gap(lane);
            }
        }
    }
}
