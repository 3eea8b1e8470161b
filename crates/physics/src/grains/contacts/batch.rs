//! Up to sixteen pairs, no two of which share a grain, solved at once.
//!
//! The normal points from the second grain to the first, and the tangent is a quarter turn on from it. On discs an
//! impulse along one changes no speed along the other, so both are found together.

use fearless_simd::{f32x16, mask32x16, prelude::*};

use crate::grains::storage::{LANES, Row, gather, greater, lesser, scatter};
use crate::grains::tuning::{DEEPEST_PUSH, Pace, ROLLING_RESISTANCE, Softness};

type Lanes = [f32; LANES];

/// What a contact gave the first grain in the last substep: x, y, the part of those that turned it, and the resistance
/// to rolling.
pub type Impulse = [f32; 4];

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Batch {
    pub first: [u32; LANES],
    pub second: [u32; LANES],
    /// From the second's anchor to the first's.
    offset: [Lanes; 2],
    pub friction: Lanes,
    impulse: [Lanes; 4],
    /// The sum of the radii.
    touching: Lanes,
    inverse_rim_masses: [Lanes; 2],
    normal_mass: Lanes,
    tangent_mass: Lanes,
    /// The second's share of `touching`. The two roll on each other at this share of the first's rim speed, less the
    /// other share of the second's.
    rolling_share: Lanes,
    rolling_mass: Lanes,
    pub normal: [Lanes; 2],
    pub gap: Lanes,
    /// The lanes in use. The rest repeat the first, and so write what it writes.
    pub count: usize,
}

/// A pair as it goes into a batch.
#[derive(Clone, Copy)]
pub struct Entry {
    pub places: [u32; 2],
    pub offset: [f32; 2],
    pub friction: f32,
    pub impulse: Impulse,
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x16<S> {
    f32x16::load_array_ref(simd, lanes)
}

impl Batch {
    #[inline(always)]
    pub fn start(&mut self, entry: &Entry) {
        self.first = [entry.places[0]; LANES];
        self.second = [entry.places[1]; LANES];
        self.offset = [[entry.offset[0]; LANES], [entry.offset[1]; LANES]];
        self.friction = [entry.friction; LANES];
        for (lanes, value) in self.impulse.iter_mut().zip(entry.impulse) {
            *lanes = [value; LANES];
        }
        self.count = 1;
    }

    #[inline(always)]
    pub fn add(&mut self, entry: &Entry) {
        let lane = self.count % LANES;
        self.first[lane] = entry.places[0];
        self.second[lane] = entry.places[1];
        self.offset[0][lane] = entry.offset[0];
        self.offset[1][lane] = entry.offset[1];
        self.friction[lane] = entry.friction;
        for (lanes, value) in self.impulse.iter_mut().zip(entry.impulse) {
            lanes[lane] = value;
        }
        self.count += 1;
    }

    #[inline(always)]
    pub fn impulse(&self, lane: usize) -> Impulse {
        [
            self.impulse[0][lane],
            self.impulse[1][lane],
            self.impulse[2][lane],
            self.impulse[3][lane],
        ]
    }

    /// The first place of a pair that overlaps by half the sum of its radii.
    pub fn crushed(&self) -> Option<u32> {
        (0..self.count)
            .find(|&lane| self.gap[lane] < -self.touching[lane] / 2.0)
            .map(|lane| self.first[lane])
    }

    /// After a bounce, which has moved the two as if they touched.
    pub fn close_gap(&mut self, lane: usize) {
        let gap = self.gap[lane];
        if gap > 0.0 {
            self.gap[lane] = 0.0;
        }
        let first = self.gap[0];
        self.gap[self.count..].fill(first);
    }

    /// Begins a step, and takes the last impulses off the `free` velocities so that they are applied again.
    /// Returns the lanes that are to bounce.
    #[inline(always)]
    pub fn prepare<S: Simd>(
        &mut self,
        simd: S,
        velocities: &[Row],
        free: &mut [Row],
        shifts: &[Row],
        pace: &Pace,
    ) -> mask32x16<S> {
        let first_shift = gather(simd, shifts, &self.first);
        let second_shift = gather(simd, shifts, &self.second);
        let first = gather(simd, velocities, &self.first);
        let second = gather(simd, velocities, &self.second);
        let one = f32x16::splat(simd, 1.0);
        let inverse_mass = first[3] + second[3];
        self.touching = (first_shift[2] + second_shift[2]).to_array();
        self.inverse_rim_masses = [first_shift[3].to_array(), second_shift[3].to_array()];
        self.normal_mass = (one / inverse_mass).to_array();
        self.tangent_mass = (one / (inverse_mass + first_shift[3] + second_shift[3])).to_array();
        let share = second_shift[2] / load(simd, &self.touching);
        let inverse_rolling_mass =
            share * share * first_shift[3] + (one - share) * (one - share) * second_shift[3];
        self.rolling_share = share.to_array();
        // It is 0 if neither can turn.
        self.rolling_mass =
            (one / greater(inverse_rolling_mass, f32x16::splat(simd, 1e-30))).to_array();
        self.measure(simd, &first_shift, &second_shift);
        let undone = [
            -load(simd, &self.impulse[0]),
            -load(simd, &self.impulse[1]),
            -load(simd, &self.impulse[2]),
            -load(simd, &self.impulse[3]),
        ];
        let first_free = gather(simd, free, &self.first);
        let second_free = gather(simd, free, &self.second);
        self.apply(simd, undone, [first_free, second_free], free);
        self.bouncing(simd, &first, &second, pace)
    }

    /// Before the grains move: pushes overlaps apart.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, velocities: &mut [Row], pace: &Pace) {
        let first = gather(simd, velocities, &self.first);
        let second = gather(simd, velocities, &self.second);
        // A grain that has just bounced may be about to hit another. Stopping it here would make that hit a dead one.
        let skipped = if pace.is_bouncy {
            self.bouncing(simd, &first, &second, pace)
        } else {
            mask32x16::splat(simd, false)
        };
        let change = self.solve(simd, [first, second], skipped, pace.pair, pace);
        self.apply(simd, change, [first, second], velocities);
    }

    /// After they have moved.
    #[inline(always)]
    pub fn measure_again<S: Simd>(&mut self, simd: S, shifts: &[Row]) {
        let first = gather(simd, shifts, &self.first);
        let second = gather(simd, shifts, &self.second);
        self.measure(simd, &first, &second);
    }

    /// After that: takes away the speed that pushing gave. Returns the lanes that are to bounce.
    #[inline(always)]
    pub fn relax<S: Simd>(&mut self, simd: S, velocities: &mut [Row], pace: &Pace) -> mask32x16<S> {
        let first = gather(simd, velocities, &self.first);
        let second = gather(simd, velocities, &self.second);
        let bouncing = self.bouncing(simd, &first, &second, pace);
        let change = self.solve(simd, [first, second], bouncing, Softness::RIGID, pace);
        self.apply(simd, change, [first, second], velocities);
        bouncing
    }

    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, first: &[f32x16<S>; 4], second: &[f32x16<S>; 4]) {
        let x = load(simd, &self.offset[0]) + (first[0] - second[0]);
        let y = load(simd, &self.offset[1]) + (first[1] - second[1]);
        let distance = (x * x + y * y).sqrt();
        let scale = f32x16::splat(simd, 1.0) / greater(distance, f32x16::splat(simd, 1e-12));
        self.normal = [(x * scale).to_array(), (y * scale).to_array()];
        self.gap = (distance - load(simd, &self.touching)).to_array();
    }

    /// The pairs that carry no load, close fast, and will touch within a substep.
    #[inline(always)]
    fn bouncing<S: Simd>(
        &self,
        simd: S,
        first: &[f32x16<S>; 4],
        second: &[f32x16<S>; 4],
        pace: &Pace,
    ) -> mask32x16<S> {
        let closing = (second[0] - first[0]) * load(simd, &self.normal[0])
            + (second[1] - first[1]) * load(simd, &self.normal[1]);
        let is_unloaded =
            load(simd, &self.impulse[0]).simd_eq(0.0) & load(simd, &self.impulse[1]).simd_eq(0.0);
        let reach = (closing + pace.resting_speed) * pace.substep;
        is_unloaded & closing.simd_gt(pace.resting_speed) & load(simd, &self.gap).simd_lt(reach)
    }

    /// Finds the new impulse of each lane that is not `skipped`, and returns how that has changed.
    #[inline(always)]
    fn solve<S: Simd>(
        &mut self,
        simd: S,
        [first, second]: [[f32x16<S>; 4]; 2],
        skipped: mask32x16<S>,
        softness: Softness,
        pace: &Pace,
    ) -> [f32x16<S>; 4] {
        let zero = f32x16::splat(simd, 0.0);
        let nx = load(simd, &self.normal[0]);
        let ny = load(simd, &self.normal[1]);
        let old_x = load(simd, &self.impulse[0]);
        let old_y = load(simd, &self.impulse[1]);
        let old_grip = load(simd, &self.impulse[2]);
        let relative_x = first[0] - second[0];
        let relative_y = first[1] - second[1];

        // Grains that are apart may close by their gap.
        let gap = load(simd, &self.gap);
        let is_apart = gap.simd_gt(zero);
        let depth = greater(gap, load(simd, &self.touching) * -DEEPEST_PUSH);
        let bias = is_apart.select(gap * (1.0 / pace.substep), depth * softness.push_rate);
        let parting = relative_x * nx + relative_y * ny;
        let rigid = (parting + bias) * load(simd, &self.normal_mass);
        let old_push = old_x * nx + old_y * ny;
        let soft = rigid * softness.mass_scale + old_push * softness.impulse_scale;
        let push = greater(old_push - is_apart.select(rigid, soft), zero);
        let push = skipped.select(zero, push);

        // The normal has turned since the old impulse was found, so its two parts are taken off apart.
        let sliding = relative_y * nx - relative_x * ny - first[2] - second[2];
        let inverse_rim_mass =
            load(simd, &self.inverse_rim_masses[0]) + load(simd, &self.inverse_rim_masses[1]);
        let old_effect =
            (old_y * nx - old_x * ny) * (first[3] + second[3]) + old_grip * inverse_rim_mass;
        let sticking = (old_effect - sliding) * load(simd, &self.tangent_mass);
        let limit = push * load(simd, &self.friction);
        let grip = greater(lesser(sticking, limit), -limit);

        let x = nx * push - ny * grip;
        let y = ny * push + nx * grip;
        let old_resistance = load(simd, &self.impulse[3]);
        let resistance = self.resist_rolling(
            [first[2], second[2]],
            grip - old_grip,
            limit * ROLLING_RESISTANCE,
        );
        self.impulse = [
            x.to_array(),
            y.to_array(),
            grip.to_array(),
            resistance.to_array(),
        ];
        [
            x - old_x,
            y - old_y,
            grip - old_grip,
            resistance - old_resistance,
        ]
    }

    /// The impulse, up to `limit`, that keeps the two from rolling on each other once their grip has changed.
    #[inline(always)]
    fn resist_rolling<S: Simd>(
        &self,
        rims: [f32x16<S>; 2],
        grip_change: f32x16<S>,
        limit: f32x16<S>,
    ) -> f32x16<S> {
        let simd = limit.simd;
        let first = rims[0] - grip_change * load(simd, &self.inverse_rim_masses[0]);
        let second = rims[1] - grip_change * load(simd, &self.inverse_rim_masses[1]);
        let rolling = (first + second) * load(simd, &self.rolling_share) - second;
        let stopping = load(simd, &self.impulse[3]) - rolling * load(simd, &self.rolling_mass);
        greater(lesser(stopping, limit), -limit)
    }

    #[inline(always)]
    fn apply<S: Simd>(
        &self,
        simd: S,
        [x, y, grip, resistance]: [f32x16<S>; 4],
        [mut first, mut second]: [[f32x16<S>; 4]; 2],
        rows: &mut [Row],
    ) {
        let share = resistance * load(simd, &self.rolling_share);
        first[0] += x * first[3];
        first[1] += y * first[3];
        first[2] -= (grip - share) * load(simd, &self.inverse_rim_masses[0]);
        second[0] -= x * second[3];
        second[1] -= y * second[3];
        second[2] -= (grip + resistance - share) * load(simd, &self.inverse_rim_masses[1]);
        scatter(first, rows, &self.first);
        scatter(second, rows, &self.second);
    }
}
