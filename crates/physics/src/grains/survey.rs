//! What the next step has to know of all the grains together.

use super::storage::Grain;
use super::tuning::SKIN;

#[derive(Clone, Copy)]
pub struct Survey {
    pub top_speed_squared: f64,
    /// The greatest speed of a rim about its centre.
    pub top_rim_speed: f64,
    pub top_acceleration_squared: f64,
    /// The square of the least acceleration, among the grains that have any.
    pub least_acceleration_squared: f64,
    /// The sum of the radii of the solid grains, and their number.
    pub radii: f64,
    pub solid: usize,
    /// One has left, or is about to leave, the skin within which its pairs were looked for.
    pub has_strayed: bool,
    /// One is moving with neither acceleration nor drag to stop it, however slowly.
    pub is_drifting: bool,
}

impl Survey {
    pub fn of(grains: &[Grain], step: f64) -> Survey {
        let mut survey = Survey {
            top_speed_squared: 0.0,
            top_rim_speed: 0.0,
            top_acceleration_squared: 0.0,
            least_acceleration_squared: f64::INFINITY,
            radii: 0.0,
            solid: 0,
            has_strayed: false,
            is_drifting: false,
        };
        for grain in grains {
            survey.add(grain, step);
        }
        survey
    }

    #[inline]
    fn add(&mut self, grain: &Grain, step: f64) {
        let radius = f64::from(grain.radius);
        let speed_squared = grain.after.velocity.length_squared();
        let rim_speed = grain.after.spin.to_radians().abs() * radius;
        let acceleration_squared = grain.acceleration.length_squared();
        self.top_speed_squared = self.top_speed_squared.max(speed_squared);
        self.top_rim_speed = self.top_rim_speed.max(rim_speed);
        self.top_acceleration_squared = self.top_acceleration_squared.max(acceleration_squared);
        if acceleration_squared > 0.0 {
            self.least_acceleration_squared =
                self.least_acceleration_squared.min(acceleration_squared);
        }
        self.is_drifting |=
            acceleration_squared == 0.0 && grain.drag == 0.0 && speed_squared + rim_speed > 0.0;
        let next = grain.after.position + grain.travel(step);
        self.has_strayed |= (next - grain.anchor).length_squared() > SKIN * SKIN * radius * radius;
        if !grain.passes {
            self.radii += radius;
            self.solid += 1;
        }
    }

    pub fn union(self, other: Survey) -> Survey {
        Survey {
            top_speed_squared: self.top_speed_squared.max(other.top_speed_squared),
            top_rim_speed: self.top_rim_speed.max(other.top_rim_speed),
            top_acceleration_squared: self
                .top_acceleration_squared
                .max(other.top_acceleration_squared),
            least_acceleration_squared: self
                .least_acceleration_squared
                .min(other.least_acceleration_squared),
            radii: self.radii + other.radii,
            solid: self.solid + other.solid,
            has_strayed: self.has_strayed | other.has_strayed,
            is_drifting: self.is_drifting | other.is_drifting,
        }
    }

    pub fn mean_radius(&self) -> f64 {
        if self.solid == 0 {
            return 1.0;
        }
        self.radii / self.solid as f64
    }
}
