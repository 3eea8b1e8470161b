//! How an obstacle moves and changes its size, where a steady spin does not say it all.

use std::ops::{Index, IndexMut};

use carom_base::geom::{Pose, Rect, Vec2, vec2};

use super::morph;
use crate::eval::Property;
use crate::time::{Ramp, Track};

/// A size this small is nothing, px.
const NOTHING: f64 = 1e-9;

/// A number of an obstacle that can change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parameter {
    X,
    Y,
    Angle,
    Spin,
    Radius,
    Gap,
    Width,
    Height,
    Sides,
}

impl Parameter {
    pub const ALL: [Parameter; 9] = [
        Parameter::X,
        Parameter::Y,
        Parameter::Angle,
        Parameter::Spin,
        Parameter::Radius,
        Parameter::Gap,
        Parameter::Width,
        Parameter::Height,
        Parameter::Sides,
    ];
    pub const SIZES: [Parameter; 5] = [
        Parameter::Radius,
        Parameter::Gap,
        Parameter::Width,
        Parameter::Height,
        Parameter::Sides,
    ];

    pub fn of(property: Property) -> Option<Parameter> {
        Some(match property {
            Property::X => Parameter::X,
            Property::Y => Parameter::Y,
            Property::Angle => Parameter::Angle,
            Property::Spin => Parameter::Spin,
            Property::Radius => Parameter::Radius,
            Property::Gap => Parameter::Gap,
            Property::Width => Parameter::Width,
            Property::Height => Parameter::Height,
            Property::Sides => Parameter::Sides,
            _ => return None,
        })
    }
}

/// The sizes of a shape at one time, or the rates at which they change. Each shape has only some.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Form {
    pub radius: f64,
    /// Degrees.
    pub gap: f64,
    pub size: Vec2,
    /// Of a regular polygon. It is not whole while the polygon morphs.
    pub sides: f64,
}

/// Bounds on an obstacle's motion from some time on, for as long as it `lasts`. Angles are radians.
#[derive(Clone, Copy, Debug, Default)]
pub struct MotionBounds {
    pub speed: f64,
    pub acceleration: f64,
    pub spin: f64,
    pub spin_change: f64,
    /// The speed and acceleration of its surface in its own frame.
    pub swell: f64,
    pub swell_change: f64,
    pub lasts: f64,
}

/// By [`Parameter`].
#[derive(Clone, Debug, Default)]
pub struct Trajectory([Track; 9]);

impl Index<Parameter> for Trajectory {
    type Output = Track;
    fn index(&self, parameter: Parameter) -> &Track {
        &self.0[parameter as usize]
    }
}

impl IndexMut<Parameter> for Trajectory {
    fn index_mut(&mut self, parameter: Parameter) -> &mut Track {
        &mut self.0[parameter as usize]
    }
}

impl Trajectory {
    /// The values are by [`Parameter`].
    pub fn fixed(values: [f64; 9]) -> Trajectory {
        Trajectory(values.map(Track::fixed))
    }

    pub fn value(&self, parameter: Parameter, time: f64) -> f64 {
        let value = self[parameter].at(time);
        match parameter {
            Parameter::X | Parameter::Y | Parameter::Spin => value,
            Parameter::Angle => value + self[Parameter::Spin].area(time),
            Parameter::Gap => value.clamp(0.0, 360.0),
            Parameter::Sides => morph::within_limits(value),
            Parameter::Radius | Parameter::Width | Parameter::Height => value.max(NOTHING),
        }
    }

    pub fn pose(&self, time: f64) -> Pose {
        let position = vec2(self[Parameter::X].at(time), self[Parameter::Y].at(time));
        Pose::new(position, self.value(Parameter::Angle, time))
    }

    pub fn velocity(&self, time: f64) -> Vec2 {
        vec2(
            self[Parameter::X].trend(time).rate,
            self[Parameter::Y].trend(time).rate,
        )
    }

    /// Degrees per unit of time.
    pub fn spin(&self, time: f64) -> f64 {
        self[Parameter::Spin].at(time) + self[Parameter::Angle].trend(time).rate
    }

    fn form_of(value: impl Fn(Parameter) -> f64) -> Form {
        Form {
            radius: value(Parameter::Radius),
            gap: value(Parameter::Gap),
            size: vec2(value(Parameter::Width), value(Parameter::Height)),
            sides: value(Parameter::Sides),
        }
    }

    pub fn form(&self, time: f64) -> Form {
        Trajectory::form_of(|parameter| self.value(parameter, time))
    }

    pub fn form_rates(&self, time: f64) -> Form {
        Trajectory::form_of(|parameter| self[parameter].trend(time).rate)
    }

    /// The least and the greatest of each size.
    pub fn extreme_forms(&self) -> [Form; 2] {
        [
            Trajectory::form_of(|parameter| self[parameter].range().0.max(NOTHING)),
            Trajectory::form_of(|parameter| self[parameter].range().1.max(NOTHING)),
        ]
    }

    /// Holds every position that it takes.
    pub fn positions(&self) -> Rect {
        let (left, right) = self[Parameter::X].range();
        let (top, bottom) = self[Parameter::Y].range();
        Rect {
            min: vec2(left, top),
            max: vec2(right, bottom),
        }
    }

    pub fn turns(&self) -> bool {
        !self[Parameter::Angle].is_fixed() || self[Parameter::Spin].range() != (0.0, 0.0)
    }

    pub fn changes_size(&self) -> bool {
        Parameter::SIZES.iter().any(|&size| !self[size].is_fixed())
    }

    pub fn motion_bounds(&self, time: f64) -> MotionBounds {
        let trends = self.0.each_ref().map(|track| track.trend(time));
        let [x, y, angle, spin, radius, gap, width, height, sides] = trends;
        let lasts = trends
            .iter()
            .map(|trend| trend.lasts)
            .fold(f64::INFINITY, f64::min);
        let reach = |parameter: Parameter, top_rate: f64| {
            self[parameter].at(time).abs()
                + if top_rate > 0.0 {
                    top_rate * lasts
                } else {
                    0.0
                }
        };
        // A ring's ends each move by half of its gap, round a radius that may be changing too.
        let largest_radius = if gap.top_rate > 0.0 {
            reach(Parameter::Radius, radius.top_rate)
        } else {
            0.0
        };
        let opening = gap.top_rate.to_radians() / 2.0;
        let end_acceleration = 2.0 * radius.top_rate * opening
            + largest_radius * (opening * opening + gap.top_bend.to_radians() / 2.0);
        let mut bounds = MotionBounds {
            speed: vec2(x.top_rate, y.top_rate).length(),
            acceleration: vec2(x.top_bend, y.top_bend).length(),
            spin: (reach(Parameter::Spin, spin.top_rate) + angle.top_rate).to_radians(),
            spin_change: (spin.top_rate + angle.top_bend).to_radians(),
            swell: radius.top_rate
                + largest_radius * opening
                + vec2(width.top_rate, height.top_rate).length() / 2.0,
            swell_change: radius.top_bend
                + end_acceleration
                + vec2(width.top_bend, height.top_bend).length() / 2.0,
            lasts,
        };
        if sides.top_rate > 0.0 {
            let largest_radius = reach(Parameter::Radius, radius.top_rate);
            let corners = morph::corner_bounds(&self[Parameter::Sides], time, lasts);
            bounds.spin += corners.spin;
            bounds.swell += largest_radius * corners.spin;
            bounds.swell_change += 2.0 * radius.top_rate * corners.spin
                + largest_radius * (corners.spin * corners.spin + corners.spin_change);
            bounds.lasts = corners.lasts;
        }
        bounds
    }

    /// Changes a parameter by the ramp's amount; or with `is_absolute`, to it. Nothing before `now` is asked again.
    /// Changes that overlap go no faster together than `top_rate`.
    pub fn change(
        &mut self,
        parameter: Parameter,
        mut ramp: Ramp,
        is_absolute: bool,
        now: f64,
        top_rate: f64,
    ) {
        if is_absolute {
            if parameter == Parameter::Sides {
                ramp.amount = morph::within_limits(ramp.amount.round());
            }
            self[parameter].halt(ramp.start);
            ramp.amount -= if parameter == Parameter::Angle {
                self.value(parameter, ramp.end)
            } else {
                self[parameter].at(ramp.end)
            };
        } else if parameter == Parameter::Sides {
            let track = &self[parameter];
            let last = track.at(ramp.end.max(track.last_ramp_end()));
            ramp.amount = morph::within_limits((last + ramp.amount).round()) - last;
        } else if parameter == Parameter::Gap {
            // A gap that is shut cannot be shut further, to be owed later.
            let track = &self[parameter];
            ramp.amount = ramp
                .amount
                .max(-track.at(ramp.end.max(track.last_ramp_end())).max(0.0));
        }
        self[parameter].add_or_queue(ramp, now, top_rate);
    }

    /// When, after `time`, it has shrunk to nothing.
    pub fn vanishing_time(&self, time: f64) -> Option<f64> {
        let lengths = [Parameter::Radius, Parameter::Width, Parameter::Height];
        let shrunk = lengths.map(|length| self[length].onset(time, |value| value <= NOTHING));
        let gap = &self[Parameter::Gap];
        let opened = gap
            .onset(time, |value| value >= 360.0 - NOTHING)
            .filter(|_| !gap.repeats());
        shrunk
            .into_iter()
            .chain([opened])
            .flatten()
            .min_by(f64::total_cmp)
    }
}
