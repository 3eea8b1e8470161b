//! What only some links have: a weld's or a slider's frame, limits, a motor, pulleys, and an end that moves.

use std::sync::Arc;

use carom_base::geom::{Vec2, vec2};
use carom_model::{Motion, Property, Track};

use super::reeving::Reeving;
use crate::scenery::Scenery;

/// Angles are degrees. An angle or a travel is that of the second end, from the first.
#[derive(Clone, Debug, Default)]
pub struct Mechanism {
    /// The angle when the link began.
    pub first_angle: f64,
    /// A slider's direction, in the frame of the first end.
    pub axis: Vec2,
    /// How far the first end of a weld or a slider has been moved in its frame, to begin on the second.
    pub shift: Vec2,
    pub limits: Option<[f64; 2]>,
    pub motor: Option<Motor>,
    pub reeving: Option<Reeving>,
    /// What moves the end that is on no body, and its motion at the instant that is in hand.
    pub anchor: Option<Anchor>,
    pub ground: Motion,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motor {
    pub speed: f64,
    /// The most torque or force, which may be infinite.
    pub force: f64,
}

#[derive(Clone, Debug)]
pub enum Anchor {
    /// Its x and its y.
    Point(Arc<[Track; 2]>),
    Obstacle(usize),
}

impl Anchor {
    pub fn motion(&self, scenery: &Scenery, time: f64) -> Motion {
        match self {
            Anchor::Point(tracks) => {
                let [x, y] = &**tracks;
                Motion {
                    position: vec2(x.at(time), y.at(time)),
                    velocity: vec2(x.trend(time).rate, y.trend(time).rate),
                    ..Motion::default()
                }
            }
            Anchor::Obstacle(index) => {
                let value =
                    |property: Property| scenery.obstacle(*index).property(property, *index, time);
                Motion {
                    position: vec2(value(Property::X), value(Property::Y)),
                    velocity: vec2(value(Property::Vx), value(Property::Vy)),
                    angle: value(Property::Angle),
                    spin: value(Property::Spin),
                }
            }
        }
    }
}

impl Mechanism {
    /// With the two ends exchanged.
    pub fn reversed(&self) -> Mechanism {
        Mechanism {
            first_angle: -self.first_angle,
            axis: self.axis.unrotate(Vec2::from_degrees(self.first_angle)),
            limits: self.limits.map(|[low, high]| [-high, -low]),
            motor: self.motor.map(|motor| Motor {
                speed: -motor.speed,
                ..motor
            }),
            reeving: self.reeving.as_ref().map(Reeving::reversed),
            ..self.clone()
        }
    }
}
