//! A contact that closes fast. It is settled at once, between the two alone, so it cannot add energy.

use carom_base::geom::{Vec2, vec2};
use carom_model::Touch;

use crate::grains::storage::Rows;
use crate::grains::tuning::{Pace, SUBSTEPS};
use crate::solver::{Contact, ContactKind, ContactTarget};

/// A grain is about to meet something.
pub struct Meeting {
    pub place: usize,
    /// The place of the other grain; `None` for a wall or an obstacle.
    pub partner: Option<usize>,
    /// What hits name the other by.
    pub other: ContactTarget,
    /// From the other toward the grain.
    pub normal: [f32; 2],
    pub gap: f32,
    /// The velocity of a wall or an obstacle, where it is met.
    pub surface_velocity: [f32; 2],
    pub restitution: f32,
    pub friction: f32,
}

/// Where the hits of a step go, if anything watches them.
#[derive(Clone, Default)]
pub struct Hits {
    pub are_watched: bool,
    pub contacts: Vec<Contact>,
}

impl Meeting {
    /// Returns the impulse along the normal, which is 0 if they no longer close.
    pub fn bounce(&self, rows: &mut Rows, pace: &Pace, substep: usize, hits: &mut Hits) -> f32 {
        let [nx, ny] = self.normal;
        let [surface_x, surface_y] = self.surface_velocity;
        let own = rows.velocities[self.place];
        let (other, other_rim_mass) = match self.partner {
            Some(partner) => (rows.velocities[partner], rows.shifts[partner][3]),
            None => ([surface_x, surface_y, 0.0, 0.0], 0.0),
        };
        let relative = [own[0] - other[0], own[1] - other[1]];
        let closing = -(relative[0] * nx + relative[1] * ny);
        let inverse_mass = own[3] + other[3];
        if closing <= pace.resting_speed || inverse_mass == 0.0 {
            return 0.0;
        }
        let delay = (self.gap / closing).clamp(0.0, pace.substep);
        if hits.are_watched {
            let share = (substep as f64 + f64::from(delay / pace.substep)) / SUBSTEPS as f64;
            let time = pace.start + pace.step * share.min(0.999);
            hits.contacts.push(self.hit(rows, time, delay, closing));
        }
        let push = (1.0 + self.restitution) * closing / inverse_mass;
        let sliding = relative[1] * nx - relative[0] * ny - own[2] - other[2];
        let sticking = -sliding / (inverse_mass + rows.shifts[self.place][3] + other_rim_mass);
        let grip = sticking.clamp(-self.friction * push, self.friction * push);
        let impulse = [nx * push - ny * grip, ny * push + nx * grip];
        strike(rows, self.place, impulse, grip, delay);
        if let Some(partner) = self.partner {
            strike(rows, partner, [-impulse[0], -impulse[1]], grip, delay);
        }
        push
    }

    fn hit(&self, rows: &Rows, time: f64, delay: f32, closing: f32) -> Contact {
        let velocity = |place: usize| {
            let [x, y, ..] = rows.velocities[place];
            vec2(x.into(), y.into())
        };
        let grain = &rows.grains[self.place];
        let normal = vec2(self.normal[0].into(), self.normal[1].into());
        let centre = rows.position(self.place) + velocity(self.place) * f64::from(delay);
        let touch = Touch {
            point: centre - normal * f64::from(grain.radius),
            normal,
            before: [
                velocity(self.place),
                self.partner.map_or(Vec2::ZERO, velocity),
            ],
        };
        let own = grain.slot as usize;
        let (slot, other, touch) = match self.other {
            ContactTarget::Body(lower) if lower < own => {
                (lower, ContactTarget::Body(own), touch.reversed())
            }
            other => (own, other, touch),
        };
        Contact {
            time,
            kind: ContactKind::Hit,
            slot,
            other,
            speed: closing.into(),
            touch,
        }
    }
}

/// Changes a grain's velocity now, and moves it back so that its path is that of a blow `delay` from now.
fn strike(rows: &mut Rows, place: usize, impulse: [f32; 2], grip: f32, delay: f32) {
    let inverse_mass = rows.velocities[place][3];
    let shift = &mut rows.shifts[place];
    let change = [
        impulse[0] * inverse_mass,
        impulse[1] * inverse_mass,
        -grip * shift[3],
    ];
    shift[0] -= change[0] * delay;
    shift[1] -= change[1] * delay;
    // The free velocity changes too, or the next substep would repeat the blow.
    for (k, change) in change.into_iter().enumerate() {
        rows.velocities[place][k] += change;
        rows.free[place][k] += change;
    }
}
