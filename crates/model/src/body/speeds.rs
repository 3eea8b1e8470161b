//! Bounds on the speed of bodies, in px per unit of time.

use carom_base::geom::Vec2;

#[derive(Clone, Copy, Debug)]
pub struct SpeedLimits {
    pub max: f64,
    /// What a field takes no body past: `max` if the scene writes that, and otherwise infinite.
    pub in_field: f64,
    /// Whether `max` holds for every contact, and not only for those with a moving obstacle. It does where rules feed
    /// energy in, since collisions would pass that on without bound. Other scenes keep their momentum exactly.
    pub caps_collisions: bool,
    /// A body faster than this keeps its energy when it gains mass, and not its velocity. Otherwise each light body
    /// that is kicked by a heavy one and then grows would multiply the energy of the scene.
    pub runaway: f64,
}

impl SpeedLimits {
    pub const NONE: SpeedLimits = SpeedLimits {
        max: f64::INFINITY,
        in_field: f64::INFINITY,
        caps_collisions: false,
        runaway: f64::INFINITY,
    };

    /// `velocity`, but no faster than `max` or than the body was `before`.
    pub fn hold(&self, velocity: Vec2, before: Vec2) -> Vec2 {
        velocity.capped(self.max.max(before.length()))
    }
}
