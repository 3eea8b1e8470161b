//! The grains' motion during a step, in `f32`, and the parts of a substep that concern one grain at a time.

use carom_base::geom::{Vec2, vec2};

use super::grain::Grain;
use super::lanes::Row;
use crate::grains::tuning::Pace;

use fearless_simd::{f32x4, prelude::*};

/// Slower than this, a grain has stopped. Drag would otherwise take it into subnormal numbers, which are slow.
const STOPPED: f64 = 1e-12;

/// By place.
#[derive(Clone, Default)]
pub struct Table {
    velocities: Vec<Row>,
    free: Vec<Row>,
    shifts: Vec<Row>,
    flights: Vec<Flight>,
}

/// A range of the table, and its grains.
pub struct Rows<'a> {
    pub grains: &'a mut [Grain],
    /// x, y, the speed of the rim, and the inverse mass.
    pub velocities: &'a mut [Row],
    /// The velocities without the contacts' impulses of this substep.
    pub free: &'a mut [Row],
    /// x and y from the anchor, the radius, and the inverse mass of the rim.
    pub shifts: &'a mut [Row],
    pub flights: &'a mut [Flight],
}

/// What a substep does to a grain that touches nothing.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Flight {
    /// The grain's velocity is multiplied by this, and then `gain` is added.
    kept: Row,
    gain: Row,
    /// The grain's velocity at the start of the substep.
    start: Row,
    /// The grain's shift at the start of the step.
    origin: [f32; 2],
    /// It may go this far from there, squared, without meeting a wall or an obstacle that was not looked for.
    pub leeway_squared: f32,
}

impl Table {
    pub fn rows<'a>(&'a mut self, grains: &'a mut [Grain]) -> Rows<'a> {
        self.velocities.resize(grains.len(), Row::default());
        self.free.resize(grains.len(), Row::default());
        self.shifts.resize(grains.len(), Row::default());
        self.flights.resize(grains.len(), Flight::default());
        Rows {
            grains,
            velocities: &mut self.velocities,
            free: &mut self.free,
            shifts: &mut self.shifts,
            flights: &mut self.flights,
        }
    }
}

impl<'a> Rows<'a> {
    /// Borrows these rows for a shorter time.
    pub fn reborrow(&mut self) -> Rows<'_> {
        Rows {
            grains: self.grains,
            velocities: self.velocities,
            free: self.free,
            shifts: self.shifts,
            flights: self.flights,
        }
    }

    pub fn split_at(self, place: usize) -> (Rows<'a>, Rows<'a>) {
        let grains = self.grains.split_at_mut(place);
        let velocities = self.velocities.split_at_mut(place);
        let free = self.free.split_at_mut(place);
        let shifts = self.shifts.split_at_mut(place);
        let flights = self.flights.split_at_mut(place);
        let first = Rows {
            grains: grains.0,
            velocities: velocities.0,
            free: free.0,
            shifts: shifts.0,
            flights: flights.0,
        };
        let second = Rows {
            grains: grains.1,
            velocities: velocities.1,
            free: free.1,
            shifts: shifts.1,
            flights: flights.1,
        };
        (first, second)
    }

    #[inline(always)]
    pub fn position(&self, place: usize) -> Vec2 {
        let [x, y, ..] = self.shifts[place];
        self.grains[place].anchor + vec2(x.into(), y.into())
    }

    /// At the start of a step.
    pub fn load(&mut self, pace: &Pace) {
        for (place, grain) in self.grains.iter().enumerate() {
            let shift = grain.after.position - grain.anchor;
            let origin = [shift.x as f32, shift.y as f32];
            let velocity = velocity_row(grain);
            self.velocities[place] = velocity;
            self.free[place] = velocity;
            self.shifts[place] = [origin[0], origin[1], grain.radius, grain.inverse_rim_mass];
            // With drag k, v′ = v e^(−k h) + a (1 − e^(−k h)) / k.
            let (kept, duration) = if grain.drag > 0.0 {
                let lost = -libm::expm1f(-grain.drag * pace.substep);
                (1.0 - lost, lost / grain.drag)
            } else {
                (1.0, pace.substep)
            };
            let gain = grain.acceleration * f64::from(duration);
            self.flights[place] = Flight {
                kept: [kept, kept, kept, 1.0],
                gain: [gain.x as f32, gain.y as f32, 0.0, 0.0],
                start: velocity,
                origin,
                leeway_squared: f32::INFINITY,
            };
        }
    }

    /// Begins a substep: applies acceleration and drag, and once more the contacts' impulses of the substep before.
    /// Their sum is what parts the velocity from the free one, so no contact has to be visited for it.
    #[inline(always)]
    pub fn accelerate<S: Simd>(&mut self, simd: S) {
        let rows = self.velocities.iter_mut().zip(self.free.iter_mut());
        for ((velocity, free), flight) in rows.zip(self.flights.iter_mut()) {
            let start = load(simd, velocity);
            let pushed = start - load(simd, free);
            let flown = start * load(simd, &flight.kept) + load(simd, &flight.gain);
            (flown + pushed).store_array(velocity);
            flown.store_array(free);
            start.store_array(&mut flight.start);
        }
    }

    #[inline(always)]
    pub fn travel<S: Simd>(&mut self, simd: S, substep: f32) {
        let duration = load(simd, &[substep, substep, 0.0, 0.0]);
        let rows = self.velocities.iter().zip(self.free.iter());
        let moved = self.shifts.iter_mut().zip(self.flights.iter());
        for ((velocity, free), (shift, flight)) in rows.zip(moved) {
            // In free flight the mean velocity gives the true parabola. In contact it would undo the solver's work.
            let velocity = load(simd, velocity);
            let mean = (velocity + load(simd, &flight.start)) * 0.5;
            let is_free = velocity.simd_eq(load(simd, free));
            let next = load(simd, shift) + is_free.select(mean, velocity) * duration;
            let x = next[0] - flight.origin[0];
            let y = next[1] - flight.origin[1];
            if x * x + y * y <= flight.leeway_squared {
                next.store_array(shift);
            }
        }
    }

    /// At the end of a step. Only the changes are added, so that a steady motion is not rounded to `f32`.
    pub fn store(&mut self, pace: &Pace) {
        for (place, grain) in self.grains.iter_mut().enumerate() {
            let first = velocity_row(grain);
            let change = |k: usize| f64::from(self.velocities[place][k]) - f64::from(first[k]);
            let origin = self.flights[place].origin;
            let gone = |k: usize| f64::from(self.shifts[place][k]) - f64::from(origin[k]);
            let unless_stopped = |speed: f64| if speed.abs() < STOPPED { 0.0 } else { speed };
            let before = grain.after;
            grain.before = before;
            let after = &mut grain.after;
            after.position += vec2(gone(0), gone(1));
            after.velocity.x = unless_stopped(before.velocity.x + change(0));
            after.velocity.y = unless_stopped(before.velocity.y + change(1));
            let spin_change = change(2).to_degrees() / f64::from(grain.radius);
            after.spin = unless_stopped(before.spin + spin_change);
            after.angle += (before.spin + after.spin) / 2.0 * pace.step;
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, row: &Row) -> f32x4<S> {
    f32x4::load_array_ref(simd, row)
}

fn velocity_row(grain: &Grain) -> Row {
    let velocity = grain.after.velocity;
    let rim = grain.after.spin.to_radians() as f32 * grain.radius;
    [
        velocity.x as f32,
        velocity.y as f32,
        rim,
        grain.inverse_mass,
    ]
}
