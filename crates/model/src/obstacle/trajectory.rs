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
pub enum Dimension {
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

impl Dimension {
    pub const ALL: [Dimension; 9] = [
        Dimension::X,
        Dimension::Y,
        Dimension::Angle,
        Dimension::Spin,
        Dimension::Radius,
        Dimension::Gap,
        Dimension::Width,
        Dimension::Height,
        Dimension::Sides,
    ];
    pub const SIZES: [Dimension; 5] = [
        Dimension::Radius,
        Dimension::Gap,
        Dimension::Width,
        Dimension::Height,
        Dimension::Sides,
    ];

    pub fn of(property: Property) -> Option<Dimension> {
        Some(match property {
            Property::X => Dimension::X,
            Property::Y => Dimension::Y,
            Property::Angle => Dimension::Angle,
            Property::Spin => Dimension::Spin,
            Property::Radius => Dimension::Radius,
            Property::Gap => Dimension::Gap,
            Property::Width => Dimension::Width,
            Property::Height => Dimension::Height,
            Property::Sides => Dimension::Sides,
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

/// By [`Dimension`].
#[derive(Clone, Debug, Default)]
pub struct Trajectory([Track; 9]);

impl Index<Dimension> for Trajectory {
    type Output = Track;
    fn index(&self, dimension: Dimension) -> &Track {
        &self.0[dimension as usize]
    }
}

impl IndexMut<Dimension> for Trajectory {
    fn index_mut(&mut self, dimension: Dimension) -> &mut Track {
        &mut self.0[dimension as usize]
    }
}

impl Trajectory {
    /// The values are by [`Dimension`].
    pub fn fixed(values: [f64; 9]) -> Trajectory {
        Trajectory(values.map(Track::fixed))
    }

    pub fn value(&self, dimension: Dimension, time: f64) -> f64 {
        let value = self[dimension].at(time);
        match dimension {
            Dimension::X | Dimension::Y | Dimension::Spin => value,
            Dimension::Angle => value + self[Dimension::Spin].area(time),
            Dimension::Gap => value.clamp(0.0, 360.0),
            Dimension::Sides => morph::within_limits(value),
            Dimension::Radius | Dimension::Width | Dimension::Height => value.max(NOTHING),
        }
    }

    pub fn pose(&self, time: f64) -> Pose {
        let position = vec2(self[Dimension::X].at(time), self[Dimension::Y].at(time));
        Pose::new(position, self.value(Dimension::Angle, time))
    }

    pub fn velocity(&self, time: f64) -> Vec2 {
        vec2(
            self[Dimension::X].trend(time).rate,
            self[Dimension::Y].trend(time).rate,
        )
    }

    /// Degrees per unit of time.
    pub fn spin(&self, time: f64) -> f64 {
        self[Dimension::Spin].at(time) + self[Dimension::Angle].trend(time).rate
    }

    fn form_of(value: impl Fn(Dimension) -> f64) -> Form {
        Form {
            radius: value(Dimension::Radius),
            gap: value(Dimension::Gap),
            size: vec2(value(Dimension::Width), value(Dimension::Height)),
            sides: value(Dimension::Sides),
        }
    }

    pub fn form(&self, time: f64) -> Form {
        Trajectory::form_of(|dimension| self.value(dimension, time))
    }

    pub fn form_rates(&self, time: f64) -> Form {
        Trajectory::form_of(|dimension| self[dimension].trend(time).rate)
    }

    /// The least and the greatest of each size.
    pub fn extreme_forms(&self) -> [Form; 2] {
        [
            Trajectory::form_of(|dimension| self[dimension].range().0.max(NOTHING)),
            Trajectory::form_of(|dimension| self[dimension].range().1.max(NOTHING)),
        ]
    }

    /// Holds every position that it takes.
    pub fn positions(&self) -> Rect {
        let (left, right) = self[Dimension::X].range();
        let (top, bottom) = self[Dimension::Y].range();
        Rect {
            min: vec2(left, top),
            max: vec2(right, bottom),
        }
    }

    pub fn turns(&self) -> bool {
        !self[Dimension::Angle].is_fixed() || self[Dimension::Spin].range() != (0.0, 0.0)
    }

    pub fn changes_size(&self) -> bool {
        Dimension::SIZES.iter().any(|&size| !self[size].is_fixed())
    }

    pub fn motion_bounds(&self, time: f64) -> MotionBounds {
        let trends = self.0.each_ref().map(|track| track.trend(time));
        let [x, y, angle, spin, radius, gap, width, height, sides] = trends;
        let lasts = trends
            .iter()
            .map(|trend| trend.lasts)
            .fold(f64::INFINITY, f64::min);
        let reach = |dimension: Dimension, top_rate: f64| {
            self[dimension].at(time).abs()
                + if top_rate > 0.0 {
                    top_rate * lasts
                } else {
                    0.0
                }
        };
        // A ring's ends each move by half of its gap, round a radius that may be changing too.
        let largest_radius = if gap.top_rate > 0.0 {
            reach(Dimension::Radius, radius.top_rate)
        } else {
            0.0
        };
        let opening = gap.top_rate.to_radians() / 2.0;
        let end_acceleration = 2.0 * radius.top_rate * opening
            + largest_radius * (opening * opening + gap.top_bend.to_radians() / 2.0);
        let mut bounds = MotionBounds {
            speed: vec2(x.top_rate, y.top_rate).length(),
            acceleration: vec2(x.top_bend, y.top_bend).length(),
            spin: (reach(Dimension::Spin, spin.top_rate) + angle.top_rate).to_radians(),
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
            let largest_radius = reach(Dimension::Radius, radius.top_rate);
            let corners = morph::corner_bounds(&self[Dimension::Sides], time, lasts);
            bounds.spin += corners.spin;
            bounds.swell += largest_radius * corners.spin;
            bounds.swell_change += 2.0 * radius.top_rate * corners.spin
                + largest_radius * (corners.spin * corners.spin + corners.spin_change);
            bounds.lasts = corners.lasts;
        }
        bounds
    }

    /// Changes a dimension by the ramp's amount; or with `is_absolute`, to it. Nothing before `now` is asked again.
    /// Changes that overlap go no faster together than `top_rate`.
    pub fn change(
        &mut self,
        dimension: Dimension,
        mut ramp: Ramp,
        is_absolute: bool,
        now: f64,
        top_rate: f64,
    ) {
        if is_absolute {
            if dimension == Dimension::Sides {
                ramp.amount = morph::within_limits(ramp.amount.round());
            }
            self[dimension].halt(ramp.start);
            ramp.amount -= if dimension == Dimension::Angle {
                self.value(dimension, ramp.end)
            } else {
                self[dimension].at(ramp.end)
            };
        } else if dimension == Dimension::Sides {
            let track = &self[dimension];
            let last = track.at(ramp.end.max(track.last_ramp_end()));
            ramp.amount = morph::within_limits((last + ramp.amount).round()) - last;
        } else if dimension == Dimension::Gap {
            // A gap that is shut cannot be shut further, to be owed later.
            let track = &self[dimension];
            ramp.amount = ramp
                .amount
                .max(-track.at(ramp.end.max(track.last_ramp_end())).max(0.0));
        }
        self[dimension].add_or_queue(ramp, now, top_rate);
    }

    /// When, after `time`, it has shrunk to nothing.
    pub fn vanishing_time(&self, time: f64) -> Option<f64> {
        let lengths = [Dimension::Radius, Dimension::Width, Dimension::Height];
        let shrunk = lengths.map(|length| self[length].onset(time, |value| value <= NOTHING));
        let gap = &self[Dimension::Gap];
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
