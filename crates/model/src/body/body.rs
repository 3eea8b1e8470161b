//! One body.

use std::borrow::Cow;

use carom_base::geom::{Vec2, Wrap};

use super::shape::BodyShape;
use crate::eval::Property;
use crate::style::{Outline, Paint};
use crate::table::TableId;

#[derive(Clone, Copy, Debug, Default)]
pub struct Motion {
    pub position: Vec2,
    /// px per unit of time.
    pub velocity: Vec2,
    /// Degrees.
    pub angle: f64,
    /// Degrees per unit of time.
    pub spin: f64,
}

impl Motion {
    #[inline]
    pub fn shifted(self, shift: Vec2) -> Motion {
        Motion {
            position: self.position + shift,
            ..self
        }
    }

    /// At the same place, as near as can be to `centre`.
    pub fn near(self, centre: Vec2, wrap: Wrap) -> Motion {
        Motion {
            position: wrap.near(self.position, centre),
            ..self
        }
    }
}

/// How a part is fixed to its owner.
#[derive(Clone, Copy, Debug)]
pub struct Mount {
    /// The owner's id.
    pub owner: usize,
    /// From the owner's centre of mass to the part's, in the owner's frame.
    pub offset: Vec2,
    /// Degrees.
    pub angle: f64,
}

impl Mount {
    /// The part's motion, from its owner's.
    pub fn motion(&self, owner: &Motion) -> Motion {
        let arm = self.offset.rotate(Vec2::from_degrees(owner.angle));
        Motion {
            position: owner.position + arm,
            velocity: owner.velocity + arm.perp() * owner.spin.to_radians(),
            angle: owner.angle + self.angle,
            spin: owner.spin,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Body {
    /// At birth; from then on the solver has it.
    pub start: Motion,
    /// Gravity included.
    pub acceleration: Vec2,
    /// For a shape that is written without one, that of the ball of equal area.
    pub radius: f64,
    /// How many times its written size a ball is, if that is too small to collide at. Otherwise it is 1.
    pub enlargement: f64,
    pub shape: BodyShape,
    pub mass: f64,
    pub mass_follows_size: bool,
    pub restitution: f64,
    pub friction: f64,
    /// It counts only where it is above `friction`.
    pub static_friction: f64,
    /// k in I = k·m·r², unless it is that of a uniform plate.
    pub inertia_factor: Option<f64>,
    pub drag: f64,
    pub passes: bool,
    pub is_fixed: bool,
    pub rotates: bool,
    /// For a part. One that passes is fixed and has no mass, since only its owner moves it.
    pub mount: Option<Box<Mount>>,
    pub max_radius: f64,
    pub lifetime: f64,
    pub paint: Paint,
    /// A body without an outline has one of width 0.
    pub outline: Outline,
    pub glow: f32,
    pub opacity: f32,
    /// Index into the scene's labels.
    pub label: Option<u32>,
    pub trail: bool,
    /// A shard shows a picture of what it broke from: that table, and the place among its pictures.
    pub picture: Option<Box<(TableId, usize)>>,
    /// The table that it is a member of now.
    pub table: u32,
    /// The table that made it, and its place in that, from 0.
    pub origin: u32,
    pub index: u32,
}

impl Body {
    /// How far a body may reach from its centre, so that two can touch in only one place.
    pub fn most_reach(wrap: Wrap) -> f64 {
        wrap.shortest_period() / 4.0
    }

    /// The radius at which it stops growing.
    pub fn largest_radius(&self, wrap: Wrap) -> f64 {
        self.max_radius
            .min(Body::most_reach(wrap) * self.radius / self.reach())
    }

    pub fn table_id(&self) -> TableId {
        TableId::Bodies(self.table as usize)
    }

    /// For finding a spot: a ball that holds it and its solid parts, which reach so far from its origin.
    pub fn with_room_for_parts(&self, reach: Option<f64>) -> Cow<'_, Body> {
        let Some(reach) = reach else {
            return Cow::Borrowed(self);
        };
        Cow::Owned(Body {
            radius: self
                .shape
                .reach(self.radius)
                .max(reach + self.shape.origin().length()),
            shape: BodyShape::Ball,
            ..self.clone()
        })
    }

    /// As formulas read it. Its id, history and vars, and a live colour, are kept elsewhere.
    #[inline]
    pub fn property(&self, property: Property, motion: impl Fn() -> Motion, datum: Vec2) -> f64 {
        let size = || self.shape.half_size(self.radius) * 2.0 / self.enlargement;
        match property {
            Property::X => motion().position.x,
            Property::Y => motion().position.y,
            Property::Vx => motion().velocity.x,
            Property::Vy => motion().velocity.y,
            Property::Speed => motion().velocity.length(),
            Property::Travel(part) => part.of(motion().position - self.start.position),
            Property::Angle => motion().angle,
            Property::Spin => motion().spin,
            Property::Radius => self.radius / self.enlargement,
            Property::Mass => self.mass,
            Property::Friction => self.friction,
            Property::Restitution => self.restitution,
            Property::Drag => self.drag,
            Property::Width => size().x,
            Property::Height => size().y,
            Property::Color => self.paint.to_number(),
            Property::Index => self.index.into(),
            Property::Number => f64::from(self.index) + 1.0,
            Property::Kinetic => self.kinetic_energy(&motion()),
            Property::Potential => self.potential_energy(&motion(), datum),
            Property::Origin => TableId::Bodies(self.origin as usize).to_number(),
            _ => 0.0,
        }
    }

    /// Sets its mass, its material, or a part of `motion` other than its position. A body at rest is given a speed along +x.
    pub fn set(&mut self, motion: &mut Motion, property: Property, value: f64) {
        match property {
            Property::Vx => motion.velocity.x = value,
            Property::Vy => motion.velocity.y = value,
            Property::Speed => motion.velocity = motion.velocity.direction() * value,
            Property::Angle => motion.angle = value,
            Property::Spin => motion.spin = value,
            Property::Friction => self.friction = value,
            Property::Restitution => self.restitution = value,
            Property::Drag => self.drag = value,
            Property::Mass => {
                self.mass = value;
                self.mass_follows_size = false;
            }
            _ => {}
        }
    }

    /// Takes away the motion that `fixed` or `rotates` rules out.
    pub fn restrain(&mut self, motion: &mut Motion) {
        if self.is_fixed {
            self.acceleration = Vec2::ZERO;
            motion.velocity = Vec2::ZERO;
        }
        if !self.rotates {
            motion.spin = 0.0;
        }
    }

    pub fn inverse_mass(&self) -> f64 {
        if self.is_fixed { 0.0 } else { 1.0 / self.mass }
    }

    pub fn inverse_inertia(&self) -> f64 {
        if self.rotates {
            1.0 / self.inertia()
        } else {
            0.0
        }
    }

    /// The moment of inertia about its centre.
    pub fn inertia(&self) -> f64 {
        self.mass * self.gyration_squared()
    }

    fn gyration_squared(&self) -> f64 {
        self.inertia_factor.map_or_else(
            || self.shape.gyration_squared(self.radius),
            |factor| factor * self.radius * self.radius,
        )
    }

    /// The energy of both the body's travel and its turning.
    pub fn kinetic_energy(&self, motion: &Motion) -> f64 {
        let spin = motion.spin.to_radians();
        self.mass * (motion.velocity.length_squared() + self.gyration_squared() * spin * spin) / 2.0
    }

    /// What it has after a fall across the whole canvas.
    pub fn natural_speed(&self, canvas: Vec2) -> f64 {
        let fall = self.acceleration.abs().dot(canvas);
        (self.start.velocity.length_squared() + 2.0 * fall).sqrt()
    }

    /// It keeps its proportions.
    pub fn resize(&mut self, radius: f64, law: MassLaw) {
        self.shape = self.shape.scaled(radius / self.radius);
        self.radius = radius;
        self.enlargement = 1.0;
        if self.mass_follows_size {
            self.mass = law.mass(self.shape.equal_radius(radius));
        }
    }

    /// The energy that the body has from its acceleration. It is zero at the point `datum`.
    pub fn potential_energy(&self, motion: &Motion, datum: Vec2) -> f64 {
        self.mass * self.acceleration.dot(datum - motion.position)
    }
}

/// How a body's default mass follows from its radius.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MassLaw {
    pub basis: MassBasis,
    /// The mass of a ball whose radius is 20 px.
    pub unit: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MassBasis {
    Area,
    Volume,
    Equal,
}

impl MassLaw {
    pub fn mass(self, radius: f64) -> f64 {
        let relative = radius / 20.0;
        self.unit
            * match self.basis {
                MassBasis::Area => relative * relative,
                MassBasis::Volume => relative * relative * relative,
                MassBasis::Equal => 1.0,
            }
    }
}
