//! The single numbers that a joint holds, each as a length in px, with their gradients.

use carom_base::geom::Vec2;
use carom_model::{LinkKind, Motion};

use super::link::{Link, Span};

/// An angle counts as the arc that it makes at this radius, px.
const LEVER: f64 = 50.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constraint {
    /// These five are held at 0: the excess of a rod, and how far the ends of a bearing have parted or turned.
    Length,
    X,
    Y,
    Across,
    Turn,
    /// A hinge's angle or a slider's travel, whose rate is held.
    Drive,
    /// These three must not fall below 0.
    AboveLow,
    BelowHigh,
    Slack,
}

impl Constraint {
    /// Whether its force counts toward `breaks`.
    pub fn can_break(self) -> bool {
        matches!(
            self,
            Constraint::Length
                | Constraint::X
                | Constraint::Y
                | Constraint::Across
                | Constraint::Slack
        )
    }
}

/// A constraint's value, and how that changes with the position and the angle of each end.
#[derive(Clone, Copy)]
pub struct Gradient {
    pub value: f64,
    pub forces: [Vec2; 2],
    pub torques: [f64; 2],
}

impl Gradient {
    /// For the part of a span along a `direction` that does not turn with the bodies.
    fn along(span: &Span, direction: Vec2, value: f64) -> Gradient {
        Gradient {
            value,
            forces: [-direction, direction],
            torques: [
                -span.arms[0].cross(direction),
                span.arms[1].cross(direction),
            ],
        }
    }

    /// What the motion of one end adds to the rate of the value.
    pub fn rate(&self, end: usize, motion: &Motion) -> f64 {
        self.forces[end].dot(motion.velocity) + self.torques[end] * motion.spin.to_radians()
    }
}

impl Link {
    /// Those that are held exactly. A rope's only counts while it is taut.
    pub fn equalities(&self) -> Vec<Constraint> {
        let mut held = match self.kind {
            LinkKind::Rope if self.reeving().is_some() => Vec::new(),
            LinkKind::Rod | LinkKind::Rope | LinkKind::Spring => vec![Constraint::Length],
            LinkKind::Hinge => vec![Constraint::X, Constraint::Y],
            LinkKind::Weld => vec![Constraint::X, Constraint::Y, Constraint::Turn],
            LinkKind::Slider => vec![Constraint::Across, Constraint::Turn],
        };
        held.extend(
            self.motor()
                .filter(|motor| motor.force.is_infinite())
                .map(|_| Constraint::Drive),
        );
        held
    }

    /// Those whose force has bounds.
    pub fn inequalities(&self) -> Vec<Constraint> {
        let motor = self
            .motor()
            .filter(|motor| motor.force.is_finite())
            .map(|_| Constraint::Drive);
        let limits = self
            .limits()
            .map(|_| [Constraint::AboveLow, Constraint::BelowHigh]);
        motor
            .into_iter()
            .chain(limits.into_iter().flatten())
            .chain(self.reeving().map(|_| Constraint::Slack))
            .collect()
    }

    /// The px of [`Constraint::Drive`] in a degree of a hinge, or a px of a slider.
    pub fn drive_unit(&self) -> f64 {
        if self.kind == LinkKind::Slider {
            1.0
        } else {
            LEVER.to_radians()
        }
    }

    /// In the unit of [`Constraint::Drive`], as the two below are. Without any they are infinite.
    pub fn drive_limits(&self) -> [f64; 2] {
        self.limits()
            .unwrap_or([f64::NEG_INFINITY, f64::INFINITY])
            .map(|limit| limit * self.drive_unit())
    }

    pub fn drive_speed(&self) -> f64 {
        self.motor()
            .map_or(0.0, |motor| motor.speed * self.drive_unit())
    }

    pub fn drive_force(&self) -> f64 {
        self.motor().map_or(0.0, |motor| {
            if self.kind == LinkKind::Slider {
                motor.force
            } else {
                motor.force / LEVER
            }
        })
    }

    /// `motions` are those of its ends.
    pub fn gradient(&self, constraint: Constraint, motions: &[Motion; 2]) -> Gradient {
        let span = self.span_of(motions);
        let mechanism = || {
            self.mechanism
                .as_deref()
                .expect("only a link with a mechanism has this constraint")
        };
        let sliding = |axis: Vec2| {
            let direction = axis.rotate(Vec2::from_degrees(motions[0].angle));
            let mut gradient = Gradient::along(&span, direction, span.vector.dot(direction));
            // The line turns with the first end.
            gradient.torques[0] -= span.vector.cross(direction);
            gradient
        };
        match constraint {
            Constraint::Length => Gradient::along(
                &span,
                span.vector.direction(),
                span.vector.length() - self.length,
            ),
            Constraint::X => Gradient::along(&span, Vec2::X, span.vector.x),
            Constraint::Y => Gradient::along(&span, Vec2::X.perp(), span.vector.y),
            Constraint::Across => sliding(mechanism().axis.perp()),
            Constraint::Drive if self.kind == LinkKind::Slider => sliding(mechanism().axis),
            Constraint::Turn | Constraint::Drive => {
                let turned = motions[1].angle - motions[0].angle - mechanism().first_angle;
                Gradient {
                    value: LEVER * turned.to_radians(),
                    forces: [Vec2::ZERO; 2],
                    torques: [-LEVER, LEVER],
                }
            }
            Constraint::AboveLow => {
                let drive = self.gradient(Constraint::Drive, motions);
                Gradient {
                    value: drive.value - self.drive_limits()[0],
                    ..drive
                }
            }
            Constraint::BelowHigh => {
                let Gradient {
                    value,
                    forces,
                    torques,
                } = self.gradient(Constraint::Drive, motions);
                Gradient {
                    value: self.drive_limits()[1] - value,
                    forces: forces.map(|force| -force),
                    torques: torques.map(|torque| -torque),
                }
            }
            Constraint::Slack => {
                let reeving = self
                    .reeving()
                    .expect("only a rope round pulleys has this constraint");
                let (taut, forces) = reeving.measure([span.start, span.start + span.vector]);
                Gradient {
                    value: self.length - taut,
                    forces,
                    torques: [0, 1].map(|end| span.arms[end].cross(forces[end])),
                }
            }
        }
    }
}
