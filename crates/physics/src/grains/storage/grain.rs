//! One ball, as the solver keeps it between steps.

use carom_base::geom::Vec2;
use carom_model::{Body, Motion, TableId};

/// Inverse masses are kept to this range, so that their sums and products fit an `f32`.
const INVERSE_MASSES: (f64, f64) = (1e-15, 1e15);

#[derive(Clone, Copy, Default)]
pub struct Grain {
    /// At the start and at the end of the last step.
    pub before: Motion,
    pub after: Motion,
    /// Where it was when pairs were last looked for. Within a step, places are small offsets from here.
    pub anchor: Vec2,
    pub acceleration: Vec2,
    pub id: usize,
    pub slot: u32,
    pub table: u32,
    pub radius: f32,
    pub inverse_mass: f32,
    /// How much an impulse along its rim changes the rim's speed: r² / I.
    pub inverse_rim_mass: f32,
    pub restitution: f32,
    pub friction: f32,
    pub drag: f32,
    pub passes: bool,
    pub is_removed: bool,
}

impl Grain {
    pub fn new(id: usize, slot: usize, body: &Body) -> Grain {
        let mut grain = Grain {
            before: body.start,
            after: body.start,
            id,
            slot: slot as u32,
            ..Grain::default()
        };
        grain.take_properties(body);
        grain
    }

    pub fn take_properties(&mut self, body: &Body) {
        let (least, greatest) = INVERSE_MASSES;
        let inverse_mass = (1.0 / body.mass).clamp(least, greatest) as f32;
        self.acceleration = body.acceleration;
        self.table = body.table;
        self.radius = body.radius as f32;
        self.inverse_mass = if body.is_fixed { 0.0 } else { inverse_mass };
        self.inverse_rim_mass = if body.rotates {
            2.0 * inverse_mass
        } else {
            0.0
        };
        self.restitution = body.restitution as f32;
        self.friction = body.friction as f32;
        self.drag = body.drag as f32;
        self.passes = body.passes;
    }

    pub fn table_id(&self) -> TableId {
        TableId::Bodies(self.table as usize)
    }

    pub fn is_fixed(&self) -> bool {
        self.inverse_mass == 0.0
    }

    /// How far it goes in the next `step`, if it meets nothing.
    pub fn travel(&self, step: f64) -> Vec2 {
        (self.after.velocity + self.acceleration * step) * step
    }
}
