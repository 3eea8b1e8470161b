//! Balls and blocks, and the template from which a table makes them.

use std::ops::Range;

use super::layout::Layout;
use super::paint::{Coloring, Outline, Paint};
use super::random::{ItemSeed, Seed};
use super::table::TableId;
use super::vary::Vary;
use crate::color::Rgba;
use crate::geom::Vec2;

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

#[derive(Clone, Copy, Debug)]
pub struct Body {
    /// At birth; from then on the solver has it.
    pub start: Motion,
    /// Gravity included.
    pub acceleration: Vec2,
    /// For a block, that of the ball of equal area.
    pub radius: f64,
    /// `None` for a ball.
    pub half_size: Option<Vec2>,
    pub mass: f64,
    pub mass_follows_size: bool,
    pub restitution: f64,
    pub friction: f64,
    pub drag: f64,
    pub passes: bool,
    pub max_radius: f64,
    pub lifetime: f64,
    pub paint: Paint,
    /// Of width 0 where there is none.
    pub outline: Outline,
    pub glow: f32,
    /// Index into the scene's labels.
    pub label: Option<u32>,
    pub trail: bool,
    /// The table that it is a member of now.
    pub table: u32,
    /// Its place in the table that made it, from 0.
    pub index: u32,
}

impl Body {
    pub fn table_id(&self) -> TableId {
        TableId::Bodies(self.table as usize)
    }

    /// The moment of inertia about its centre.
    pub fn inertia(&self) -> f64 {
        self.mass * self.gyration_squared()
    }

    fn gyration_squared(&self) -> f64 {
        match self.half_size {
            Some(half) => half.length_squared() / 3.0,
            None => self.radius * self.radius / 2.0,
        }
    }

    /// Of both its travel and its turning.
    pub fn kinetic_energy(&self, motion: &Motion) -> f64 {
        let spin = motion.spin.to_radians();
        self.mass * (motion.velocity.length_squared() + self.gyration_squared() * spin * spin) / 2.0
    }

    /// What it has after a fall across the whole canvas.
    pub fn natural_speed(&self, canvas: Vec2) -> f64 {
        let fall = self.acceleration.abs().dot(canvas);
        (self.start.velocity.length_squared() + 2.0 * fall).sqrt()
    }

    /// A block keeps its proportions.
    pub fn resize(&mut self, radius: f64, law: MassLaw) {
        self.half_size = self.half_size.map(|half| half * (radius / self.radius));
        self.radius = radius;
        if self.mass_follows_size {
            self.mass = law.mass(radius);
        }
    }

    /// That of its acceleration, and zero at the bottom left corner of a canvas.
    pub fn potential_energy(&self, motion: &Motion, canvas: Vec2) -> f64 {
        let corner = Vec2 { x: 0.0, ..canvas };
        self.mass * self.acceleration.dot(corner - motion.position)
    }
}

/// How a body's default mass follows from its radius.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MassLaw {
    Area,
    Volume,
    Equal,
}

impl MassLaw {
    fn mass(self, radius: f64) -> f64 {
        let relative = radius / 20.0;
        match self {
            MassLaw::Area => relative * relative,
            MassLaw::Volume => relative * relative * relative,
            MassLaw::Equal => 1.0,
        }
    }
}

#[derive(Clone, Debug)]
pub enum BodySize {
    Ball { radius: Vary },
    Square { side: Vary },
    Rectangle { sides: [Vary; 2] },
}

impl BodySize {
    /// The greatest width or height among `count` bodies.
    pub fn largest(&self, count: u64) -> f64 {
        let largest = |value: &Vary| value.range(count).1;
        match self {
            BodySize::Ball { radius } => 2.0 * largest(radius),
            BodySize::Square { side } => largest(side),
            BodySize::Rectangle {
                sides: [width, height],
            } => largest(width).max(largest(height)),
        }
    }
}

#[derive(Clone, Debug)]
pub enum StartVelocity {
    Components([Vary; 2]),
    /// `direction` is in degrees.
    Polar {
        speed: Vary,
        direction: Vary,
    },
}

/// Makes the bodies of one table. Its fields are those of [`Body`], before they are drawn for one item.
#[derive(Clone, Debug)]
pub struct Template {
    pub table: u32,
    pub seed: Seed,
    pub count: u64,
    pub size: BodySize,
    /// `None` for anywhere free.
    pub position: Option<[Vary; 2]>,
    pub layout: Option<Layout>,
    /// The obstacles that random positions lie in, one or another.
    pub inside: Range<usize>,
    pub velocity: StartVelocity,
    pub angle: Vary,
    pub spin: Vary,
    pub gravity: Vec2,
    pub acceleration: [Vary; 2],
    /// `None` if it follows `mass_law`.
    pub mass: Option<Vary>,
    pub mass_law: MassLaw,
    pub restitution: Vary,
    pub friction: Vary,
    pub drag: Vary,
    pub passes: bool,
    pub max_radius: Vary,
    pub lifetime: Vary,
    pub coloring: Coloring,
    pub outline_color: Rgba,
    pub outline_width: Vary,
    pub glow: Vary,
    pub label: Option<u32>,
    pub trail: bool,
}

impl Template {
    pub fn item(&self, index: u64) -> ItemSeed {
        ItemSeed::new(self.seed, index)
    }

    pub fn is_block(&self) -> bool {
        !matches!(self.size, BodySize::Ball { .. })
    }

    /// Body number `index`, not yet given a position.
    pub fn body(&self, index: u64) -> Body {
        let item = self.item(index);
        let block = |half: Vec2| {
            let equal_area = (4.0 * half.x * half.y / std::f64::consts::PI).sqrt();
            (equal_area, Some(half))
        };
        let (radius, half_size) = match &self.size {
            BodySize::Ball { radius } => (item.get("radius", radius), None),
            BodySize::Square { side } => block(Vec2::splat(item.get("size", side) / 2.0)),
            BodySize::Rectangle { sides } => block(item.pair("size", sides) / 2.0),
        };
        let velocity = match &self.velocity {
            StartVelocity::Components(pair) => item.pair("velocity", pair),
            StartVelocity::Polar { speed, direction } => {
                Vec2::from_degrees(item.get("direction", direction)) * item.get("speed", speed)
            }
        };
        let mass = match &self.mass {
            Some(mass) => item.get("mass", mass),
            None => self.mass_law.mass(radius),
        };
        Body {
            start: Motion {
                position: Vec2::ZERO,
                velocity,
                angle: item.get("angle", &self.angle),
                spin: item.get("spin", &self.spin),
            },
            acceleration: self.gravity + item.pair("acceleration", &self.acceleration),
            radius,
            half_size,
            mass,
            mass_follows_size: self.mass.is_none(),
            restitution: item.get("restitution", &self.restitution),
            friction: item.get("friction", &self.friction),
            drag: item.get("drag", &self.drag),
            passes: self.passes,
            max_radius: item.get("max_radius", &self.max_radius),
            lifetime: item.get("lifetime", &self.lifetime),
            paint: self.coloring.pick(item, self.count),
            outline: Outline {
                color: self.outline_color,
                width: item.get("outline", &self.outline_width) as f32,
            },
            glow: item.get("glow", &self.glow) as f32,
            label: self.label,
            trail: self.trail,
            table: self.table,
            index: index as u32,
        }
    }
}
