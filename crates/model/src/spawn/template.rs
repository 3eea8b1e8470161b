//! The template from which a table makes its bodies.

use std::ops::Range;

use carom_base::color::Rgba;
use carom_base::geom::Vec2;
use carom_base::random::{ItemSeed, Seed};

use super::layout::Layout;
use super::outline::{OutlineTemplate, Sides};
use crate::body::BodyShape;
use crate::body::{Body, MassLaw, Motion};
use crate::bounds::Bounds;
use crate::eval::{Facts, Formula, ItemVar, KeyResolver, Property, Recipe, Vary};
use crate::style::{Coloring, Live, Outline, Paint};
use crate::table::TableId;

#[derive(Clone)]
pub enum BodySize {
    Ball { radius: Vary },
    Block { size: Sides },
    Compound(Box<OutlineTemplate>),
}

impl BodySize {
    /// The key `radius`, if the shape has one.
    pub fn radius(&self) -> Option<&Vary> {
        match self {
            BodySize::Ball { radius } => Some(radius),
            BodySize::Block { .. } => None,
            BodySize::Compound(outline) => outline.radius(),
        }
    }

    /// The key `size`, if that is the shape's very width and height.
    pub fn sides(&self) -> Option<&Sides> {
        match self {
            BodySize::Ball { .. } => None,
            BodySize::Block { size } => Some(size),
            BodySize::Compound(outline) => outline.size(),
        }
    }

    pub fn formulas(&self) -> Vec<&Formula> {
        match self {
            BodySize::Ball { radius } => radius.formulas(),
            BodySize::Block {
                size: Sides::Same(side),
            } => side.formulas(),
            BodySize::Block {
                size: Sides::Both(sides),
            } => sides.iter().flat_map(Vary::formulas).collect(),
            BodySize::Compound(outline) => outline.formulas(),
        }
    }

    /// The greatest width or height among `count` bodies; `None` if that takes making them.
    pub fn largest(&self, count: u64) -> Option<f64> {
        let largest = |value: &Vary| value.range(count).1;
        match self {
            _ if !self.formulas().is_empty() => None,
            BodySize::Ball { radius } => Some(2.0 * largest(radius)),
            BodySize::Block { size } => Some(largest(size.key(0)).max(largest(size.key(1)))),
            BodySize::Compound(_) => None,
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
#[derive(Clone)]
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
    pub static_friction: Vary,
    pub inertia_factor: Option<Vary>,
    pub drag: Vary,
    pub passes: bool,
    pub is_fixed: bool,
    pub rotates: bool,
    pub max_radius: Vary,
    pub lifetime: Vary,
    pub coloring: Coloring,
    /// Whether `color` or `image` is written, which a shard then shows in place of what it broke from.
    pub is_painted: bool,
    pub outline_color: Rgba,
    pub outline_width: Live,
    pub glow: Live,
    pub opacity: Live,
    pub vars: Vec<ItemVar>,
    /// Whether a formula among its keys reads the body's own `x` or `y`.
    pub reads_position: bool,
    pub label: Option<u32>,
    pub trail: bool,
}

impl Template {
    pub fn item(&self, index: u64) -> ItemSeed {
        ItemSeed::new(self.seed, index)
    }

    /// Body number `index`, whose keys are still to be worked out.
    pub fn resolver<'a>(&'a self, index: u64, id: usize, world: &'a dyn Facts) -> KeyResolver<'a> {
        KeyResolver::new(self, self.item(index), id, world)
    }

    /// The radius and the shape.
    fn dimensions(&self, resolver: &KeyResolver) -> (f64, BodyShape) {
        match &self.size {
            BodySize::Ball { radius } => (resolver.get("radius", radius), BodyShape::Ball),
            BodySize::Block { size } => {
                let half = size.get(resolver) / 2.0;
                let equal_area = (4.0 * half.x * half.y / std::f64::consts::PI).sqrt();
                (equal_area, BodyShape::Block { half_size: half })
            }
            BodySize::Compound(outline) => match outline.compound(resolver) {
                Ok(compound) => {
                    let shape = BodyShape::Compound {
                        compound,
                        scale: 1.0,
                    };
                    let written = outline
                        .radius()
                        .map(|radius| resolver.get("radius", radius));
                    (written.unwrap_or(shape.equal_radius(0.0)), shape)
                }
                Err(error) => {
                    resolver.outline_error.set(Some(error));
                    (1.0, BodyShape::Ball)
                }
            },
        }
    }

    /// From the table's `position` to the centre of mass of one body.
    pub(super) fn offset(&self, resolver: &KeyResolver) -> Vec2 {
        let in_layout = self
            .layout
            .map_or(Vec2::ZERO, |layout| layout.offset(resolver.item.index));
        let BodySize::Compound(outline) = &self.size else {
            return in_layout;
        };
        let turn = Vec2::from_degrees(resolver.own(Property::Angle));
        in_layout + outline.place(resolver) - self.dimensions(resolver).1.origin().rotate(turn)
    }

    fn start_velocity(&self, resolver: &KeyResolver) -> Vec2 {
        match &self.velocity {
            StartVelocity::Components(pair) => resolver.pair("velocity", pair),
            StartVelocity::Polar { speed, direction } => {
                Vec2::from_degrees(resolver.get("direction", direction))
                    * resolver.get("speed", speed)
            }
        }
    }

    pub fn paint(&self, resolver: &KeyResolver) -> Paint {
        self.coloring.pick(resolver.item, self.count, |formula| {
            resolver.formula(formula, 0)
        })
    }

    /// The body, not yet given a position.
    pub fn body(&self, resolver: &KeyResolver) -> Body {
        let (radius, shape) = self.dimensions(resolver);
        let mass = match &self.mass {
            Some(mass) => resolver.get("mass", mass),
            None => self.mass_law.mass(shape.equal_radius(radius)),
        };
        let least_radius = if shape.is_round() {
            Bounds::RADIUS.min
        } else {
            0.0
        };
        let mut body = Body {
            start: Motion {
                position: Vec2::ZERO,
                velocity: self.start_velocity(resolver),
                angle: resolver.get("angle", &self.angle),
                spin: resolver.get("spin", &self.spin),
            },
            acceleration: self.gravity + resolver.pair("acceleration", &self.acceleration),
            radius: radius.max(least_radius),
            enlargement: (least_radius / radius).max(1.0),
            shape,
            mass,
            mass_follows_size: self.mass.is_none(),
            restitution: resolver.get("restitution", &self.restitution),
            friction: resolver.get("friction", &self.friction),
            static_friction: resolver.get("static_friction", &self.static_friction),
            inertia_factor: self
                .inertia_factor
                .as_ref()
                .map(|factor| resolver.get("inertia", factor)),
            drag: resolver.get("drag", &self.drag),
            passes: self.passes,
            is_fixed: self.is_fixed,
            rotates: self.rotates,
            mount: None,
            max_radius: resolver.get("max_radius", &self.max_radius),
            lifetime: resolver.get("lifetime", &self.lifetime),
            paint: self.paint(resolver),
            outline: Outline {
                color: self.outline_color,
                width: self.outline_width.at_birth("outline", resolver, 0.0) as f32,
            },
            glow: self.glow.at_birth("glow", resolver, 0.0) as f32,
            opacity: self.opacity.at_birth("opacity", resolver, 1.0) as f32,
            label: self.label,
            trail: self.trail,
            picture: None,
            table: self.table,
            origin: self.table,
            index: resolver.item.index as u32,
        };
        let mut start = body.start;
        body.restrain(&mut start);
        Body { start, ..body }
    }

    /// `placed` with its keys worked out again by a fresh `newborn`, now that its position is known. The size and angle
    /// for which room was found stay.
    pub fn body_at(&self, placed: &Body, resolver: &KeyResolver) -> Body {
        resolver.preset(Property::X, placed.start.position.x);
        resolver.preset(Property::Y, placed.start.position.y);
        resolver.vars();
        let body = self.body(resolver);
        let start = Motion {
            position: placed.start.position,
            angle: placed.start.angle,
            ..body.start
        };
        Body {
            start,
            radius: placed.radius,
            enlargement: placed.enlargement,
            shape: placed.shape.clone(),
            ..body
        }
    }
}

impl Recipe for Template {
    fn table(&self) -> TableId {
        TableId::Bodies(self.table as usize)
    }

    fn vars(&self) -> &[ItemVar] {
        &self.vars
    }

    fn property(&self, property: Property, resolver: &KeyResolver) -> f64 {
        let offset = || self.offset(resolver);
        let written = |axis: usize| {
            self.position
                .as_ref()
                .map_or(0.0, |pair| resolver.redrawn_part(0, "position", pair, axis))
        };
        match (property, &self.velocity, &self.size) {
            (Property::X, ..) => written(0) + offset().x,
            (Property::Y, ..) => written(1) + offset().y,
            (Property::Vx, StartVelocity::Components(pair), _) => {
                resolver.part("velocity", pair, 0)
            }
            (Property::Vy, StartVelocity::Components(pair), _) => {
                resolver.part("velocity", pair, 1)
            }
            (Property::Vx, ..) => self.start_velocity(resolver).x,
            (Property::Vy, ..) => self.start_velocity(resolver).y,
            (Property::Speed, StartVelocity::Polar { speed, .. }, _) => {
                resolver.get("speed", speed)
            }
            (Property::Speed, ..) => self.start_velocity(resolver).length(),
            (Property::Radius, _, size) => size.radius().map_or_else(
                || self.dimensions(resolver).0,
                |radius| resolver.get("radius", radius),
            ),
            (Property::Width | Property::Height, _, BodySize::Ball { .. }) => {
                2.0 * resolver.own(Property::Radius)
            }
            (Property::Width | Property::Height, _, size) => {
                let axis = usize::from(property == Property::Height);
                size.sides()
                    .map(|sides| sides.along(axis, resolver))
                    .unwrap_or_else(|| {
                        let (radius, shape) = self.dimensions(resolver);
                        2.0 * [shape.half_size(radius).x, shape.half_size(radius).y][axis]
                    })
            }
            (Property::Mass, ..) => match &self.mass {
                Some(mass) => resolver.get("mass", mass),
                None if self.size.radius().is_some()
                    && matches!(self.size, BodySize::Compound(_)) =>
                {
                    self.mass_law
                        .mass(self.dimensions(resolver).1.equal_radius(0.0))
                }
                None => self.mass_law.mass(resolver.own(Property::Radius)),
            },
            (Property::Angle, ..) => resolver.get("angle", &self.angle),
            (Property::Spin, ..) => resolver.get("spin", &self.spin),
            (Property::Color, ..) => self.paint(resolver).to_number(),
            _ => 0.0,
        }
    }
}
