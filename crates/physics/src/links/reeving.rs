//! The way of a rope round pulleys that stay where they are.

use carom_base::geom::{Disc, Vec2};

/// A rope has come off a pulley once the arc that it lies on is this much less than none, px.
const LIFTED: f64 = 0.5;

#[derive(Clone, Debug)]
pub struct Reeving {
    /// One or more, in order.
    wraps: Vec<Wrap>,
}

#[derive(Clone, Copy, Debug)]
struct Wrap {
    centre: Vec2,
    /// Positive where the rope goes round clockwise, and 0 for a point.
    radius: f64,
    /// The rope's direction halfway round, at first. Angles are measured from it, so that none comes near a full turn.
    heading: Vec2,
}

impl Wrap {
    fn point(centre: Vec2) -> Wrap {
        Wrap {
            centre,
            radius: 0.0,
            heading: Vec2::X,
        }
    }

    /// The direction and the length of the straight stretch from this to `next`.
    fn tangent(&self, next: &Wrap) -> (Vec2, f64) {
        let (between, step) = (next.centre - self.centre, next.radius - self.radius);
        let length = (between.length_squared() - step * step).max(0.0).sqrt();
        (
            (between * length - between.perp() * step).direction(),
            length,
        )
    }

    /// Where a rope in this `direction` touches it.
    fn touching(&self, direction: Vec2) -> Vec2 {
        self.centre - direction.perp() * self.radius
    }

    /// The angle through which a rope turns on it, radians.
    fn turn(&self, arriving: Vec2, leaving: Vec2) -> f64 {
        angle_between(arriving, self.heading) + angle_between(self.heading, leaving)
    }
}

fn angle_between(from: Vec2, to: Vec2) -> f64 {
    libm::atan2(from.cross(to), from.dot(to))
}

impl Reeving {
    /// The rope passes each pulley on the side away from the line between its neighbours.
    pub fn new(ends: [Vec2; 2], pulleys: &[Disc]) -> Reeving {
        let centres: Vec<Vec2> = [ends[0]]
            .into_iter()
            .chain(pulleys.iter().map(|pulley| pulley.centre))
            .chain([ends[1]])
            .collect();
        let wrap = |(pulley, around): (&Disc, &[Vec2])| {
            let is_clockwise = (around[2] - around[0]).cross(around[1] - around[0]) <= 0.0;
            Wrap {
                radius: if is_clockwise {
                    pulley.radius
                } else {
                    -pulley.radius
                },
                ..Wrap::point(pulley.centre)
            }
        };
        let mut reeving = Reeving {
            wraps: pulleys.iter().zip(centres.windows(3)).map(wrap).collect(),
        };
        let stretches = reeving.stretches(ends);
        for (wrap, around) in reeving.wraps.iter_mut().zip(stretches.windows(2)) {
            let sense = 1f64.copysign(wrap.radius);
            let turn =
                (sense * angle_between(around[0].0, around[1].0)).rem_euclid(std::f64::consts::TAU);
            wrap.heading = around[0]
                .0
                .rotate(Vec2::from_degrees((sense * turn / 2.0).to_degrees()));
        }
        reeving
    }

    pub fn reversed(&self) -> Reeving {
        Reeving {
            wraps: self
                .wraps
                .iter()
                .rev()
                .map(|wrap| Wrap {
                    radius: -wrap.radius,
                    heading: -wrap.heading,
                    ..*wrap
                })
                .collect(),
        }
    }

    /// The direction and the length of each straight stretch.
    fn stretches(&self, ends: [Vec2; 2]) -> Vec<(Vec2, f64)> {
        let [first, last] = ends.map(Wrap::point);
        let starts = [&first].into_iter().chain(&self.wraps);
        starts
            .zip(self.wraps.iter().chain([&last]))
            .map(|(from, to)| from.tangent(to))
            .collect()
    }

    /// The length of the rope when it is taut, and the direction in which it then pulls each end.
    pub fn measure(&self, ends: [Vec2; 2]) -> (f64, [Vec2; 2]) {
        let stretches = self.stretches(ends);
        let arcs = self
            .wraps
            .iter()
            .zip(stretches.windows(2))
            .map(|(wrap, around)| wrap.radius * wrap.turn(around[0].0, around[1].0));
        let length = stretches.iter().map(|stretch| stretch.1).chain(arcs).sum();
        (length, [stretches[0].0, -stretches[self.wraps.len()].0])
    }

    /// The place of a pulley that the rope no longer presses on, as when a weight has been pulled over it.
    pub fn slipped(&self, ends: [Vec2; 2]) -> Option<usize> {
        let stretches = self.stretches(ends);
        let mut wraps = self.wraps.iter().zip(stretches.windows(2));
        wraps.position(|(wrap, around)| wrap.radius * wrap.turn(around[0].0, around[1].0) < -LIFTED)
    }

    /// `None` if that was its only pulley.
    pub fn without(&self, place: usize) -> Option<Reeving> {
        let mut wraps = self.wraps.clone();
        wraps.remove(place);
        (!wraps.is_empty()).then_some(Reeving { wraps })
    }

    /// Points along the taut rope, from one end to the other.
    pub fn points(&self, ends: [Vec2; 2]) -> Vec<Vec2> {
        let mut points = vec![ends[0]];
        for (wrap, around) in self.wraps.iter().zip(self.stretches(ends).windows(2)) {
            let turn = wrap.turn(around[0].0, around[1].0).to_degrees();
            let chords = (turn.abs() / 6.0).ceil().max(1.0);
            points.extend((0..=chords as u32).map(|step| {
                wrap.touching(
                    around[0]
                        .0
                        .rotate(Vec2::from_degrees(turn * f64::from(step) / chords)),
                )
            }));
        }
        points.push(ends[1]);
        points
    }
}
