//! The flights of the ball and the platforms between them, in pixels and seconds.

use carom_base::geom::Vec2;

pub const BALL_RADIUS: f64 = 28.0;
pub const THICKNESS: f64 = 24.0;

/// When the ball is to bounce.
#[derive(Clone, Copy)]
pub struct Beat {
    pub time: f64,
    /// The pitch of the highest note, as MIDI numbers them.
    pub pitch: i32,
}

/// A parabola.
#[derive(Clone, Copy)]
pub struct Flight {
    pub start: f64,
    pub end: f64,
    /// At the start.
    pub position: Vec2,
    pub velocity: Vec2,
    pub gravity: f64,
}

impl Flight {
    /// Over a long rest gravity is weaker, so that the ball floats, and lands at a speed that the eye can follow.
    pub fn new(start: f64, end: f64, position: Vec2, velocity: Vec2) -> Flight {
        const GRAVITY: f64 = 2200.0;
        /// The most by which a flight changes the velocity, px/s.
        const MAX_CHANGE: f64 = 1600.0;
        let gravity = GRAVITY.min(MAX_CHANGE / (end - start));
        Flight {
            start,
            end,
            position,
            velocity,
            gravity,
        }
    }

    pub fn position_at(&self, time: f64) -> Vec2 {
        self.position + (self.velocity + self.velocity_at(time)) * ((time - self.start) / 2.0)
    }

    pub fn velocity_at(&self, time: f64) -> Vec2 {
        Vec2 {
            y: self.velocity.y + self.gravity * (time - self.start),
            ..self.velocity
        }
    }

    pub fn last_position(&self) -> Vec2 {
        self.position_at(self.end)
    }

    pub fn last_velocity(&self) -> Vec2 {
        self.velocity_at(self.end)
    }

    /// Times and positions along it, at most `spacing` px apart.
    pub fn samples(self, spacing: f64) -> impl Iterator<Item = (f64, Vec2)> {
        let top_speed = self.velocity.length().max(self.last_velocity().length());
        let duration = self.end - self.start;
        let count = (top_speed * duration / spacing).ceil();
        (0..=count as u32).map(move |index| {
            let time = self.start + duration * f64::from(index) / count;
            (time, self.position_at(time))
        })
    }
}

/// A bar with round ends, which the ball strikes in the middle.
#[derive(Clone, Copy)]
pub struct Platform {
    pub beat: Beat,
    pub centre: Vec2,
    /// Toward the ball.
    pub normal: Vec2,
    /// With its round ends.
    pub length: f64,
    pub restitution: f64,
}

impl Platform {
    /// From the centre of one round end to that of the other.
    pub fn axis(&self) -> [Vec2; 2] {
        let half = self.normal.perp() * ((self.length - THICKNESS) / 2.0);
        [self.centre - half, self.centre + half]
    }

    /// From `point` to its surface.
    pub fn distance(&self, point: Vec2) -> f64 {
        let offset = point - self.centre;
        let beyond = (offset.cross(self.normal).abs() - (self.length - THICKNESS) / 2.0).max(0.0);
        Vec2 {
            x: beyond,
            y: offset.dot(self.normal),
        }
        .length()
            - THICKNESS / 2.0
    }
}

/// A platform, and the flight that leaves it.
#[derive(Clone, Copy)]
pub struct Bounce {
    pub platform: Platform,
    pub flight: Flight,
}

pub struct Course {
    /// To the first platform.
    pub lead_in: Flight,
    pub bounces: Vec<Bounce>,
}
