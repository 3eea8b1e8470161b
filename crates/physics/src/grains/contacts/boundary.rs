//! One grain against one wall or one piece of an obstacle. It is solved as a pair is, with a partner that cannot give.

use carom_model::Arena;

use super::bounce::Meeting;
use super::surfaces::Placed;
use crate::grains::storage::{Row, Rows};
use crate::grains::tuning::{DEEPEST_IN_BOUNDARY, Pace, Softness};

/// What a contact gave its grain in the last substep: x, y, and the part of those that turned it.
pub type Impulse = [f32; 3];

#[derive(Clone, Copy, Default)]
pub struct Boundary {
    pub place: usize,
    /// The surface's index among the placed surfaces.
    pub surface: usize,
    pub friction: f32,
    /// The speed at which a change of size brings the surface nearer.
    pub swelling: f64,
    pub impulse: Impulse,
    /// Along the normal, over the step so far.
    pub total_impulse: f32,
    /// At the start of the step, and now.
    pub first_gap: f32,
    pub gap: f32,
    pub normal: [f32; 2],
    pub surface_velocity: [f32; 2],
    pub is_bouncing: bool,
}

impl Boundary {
    /// Finds where the surface is now, and whether the grain is about to bounce off it.
    #[inline]
    pub fn measure(&mut self, rows: &Rows, placed: &Placed, arena: &Arena, pace: &Pace) {
        let centre = rows.position(self.place);
        let gap = placed.gap(arena, centre);
        let foot = centre - gap.normal * gap.distance;
        let velocity = placed.velocity_at(foot) + gap.normal * self.swelling;
        self.gap = gap.distance as f32 - rows.shifts[self.place][2];
        self.normal = [gap.normal.x as f32, gap.normal.y as f32];
        self.surface_velocity = [velocity.x as f32, velocity.y as f32];
        let closing = -self.speeds(&rows.velocities[self.place]).0;
        self.is_bouncing = self.impulse == [0.0; 3]
            && closing > pace.resting_speed
            && self.gap < (closing + pace.resting_speed) * pace.substep;
    }

    #[inline]
    pub fn is_deep(&self, radius: f32) -> bool {
        self.gap < -DEEPEST_IN_BOUNDARY / 2.0 * radius
    }

    /// Moves the grain back to the greatest depth allowed. Speeds alone do not keep it there on a tight curve, or when it
    /// has used up its leeway.
    #[inline]
    pub fn limit_depth(&self, rows: &mut Rows) {
        let shift = &mut rows.shifts[self.place];
        let excess = -self.gap - DEEPEST_IN_BOUNDARY * shift[2];
        if excess > 0.0 {
            shift[0] += self.normal[0] * excess;
            shift[1] += self.normal[1] * excess;
        }
    }

    /// How fast the grain parts from the surface, and how fast its rim slides along it.
    #[inline]
    fn speeds(&self, velocity: &Row) -> (f32, f32) {
        let [nx, ny] = self.normal;
        let x = velocity[0] - self.surface_velocity[0];
        let y = velocity[1] - self.surface_velocity[1];
        (x * nx + y * ny, y * nx - x * ny - velocity[2])
    }

    pub fn meeting(&self, rows: &Rows, placed: &Placed) -> Meeting {
        let restitution = placed.surface.restitution as f32;
        Meeting {
            place: self.place,
            partner: None,
            other: placed.other,
            normal: self.normal,
            gap: self.gap,
            surface_velocity: self.surface_velocity,
            restitution: restitution.min(rows.grains[self.place].restitution),
            friction: self.friction,
        }
    }

    /// Returns the impulse along the normal.
    #[inline]
    pub fn solve(&mut self, rows: &mut Rows, softness: Softness, pace: &Pace) -> f32 {
        let velocity = &mut rows.velocities[self.place];
        let [_, _, radius, inverse_rim_mass] = rows.shifts[self.place];
        let inverse_mass = velocity[3];
        let [nx, ny] = self.normal;
        let [old_x, old_y, old_grip] = self.impulse;
        let (parting, sliding) = self.speeds(velocity);
        let old_push = old_x * nx + old_y * ny;
        let stopping = |room: f32| old_push - (parting + room / pace.substep) / inverse_mass;
        let wanted = if self.gap > 0.0 {
            stopping(self.gap)
        } else {
            let deepest = DEEPEST_IN_BOUNDARY * radius;
            let rigid = (parting + self.gap.max(-deepest) * softness.push_rate) / inverse_mass;
            let soft = old_push - rigid * softness.mass_scale - old_push * softness.impulse_scale;
            let hard = stopping((self.gap + deepest).max(0.0));
            if soft > hard { soft } else { hard }
        };
        if wanted <= 0.0 && self.impulse == [0.0; 3] {
            return 0.0;
        }
        let push = if wanted > 0.0 { wanted } else { 0.0 };
        let old_effect = (old_y * nx - old_x * ny) * inverse_mass + old_grip * inverse_rim_mass;
        let sticking = (old_effect - sliding) / (inverse_mass + inverse_rim_mass);
        let grip = sticking.clamp(-self.friction * push, self.friction * push);
        self.impulse = [nx * push - ny * grip, ny * push + nx * grip, grip];
        let change = [
            self.impulse[0] - old_x,
            self.impulse[1] - old_y,
            grip - old_grip,
        ];
        apply(velocity, change, inverse_rim_mass);
        push
    }

    /// Takes the last impulse off the free velocity, so that it is applied again.
    pub fn repeat_impulse(&self, rows: &mut Rows) {
        let undone = self.impulse.map(|part| -part);
        apply(
            &mut rows.free[self.place],
            undone,
            rows.shifts[self.place][3],
        );
    }
}

#[inline]
fn apply(velocity: &mut Row, [x, y, grip]: Impulse, inverse_rim_mass: f32) {
    velocity[0] += x * velocity[3];
    velocity[1] += y * velocity[3];
    velocity[2] -= grip * inverse_rim_mass;
}
