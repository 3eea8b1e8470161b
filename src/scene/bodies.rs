//! A `[[ball]]` or `[[block]]` table, as a recipe for its nth body.

use std::ops::Range;

use super::Outline;
use super::arena::Arena;
use super::build::Builder;
use super::layout::{Layout, LayoutKeys};
use super::paint::{Coloring, Paint};
use super::source::Span;
use super::tables::{BodyTable, Collisions, MassLaw, Side};
use super::value::OneOr;
use super::vary::{Dice, Item, Vary};
use crate::geom::{Gap, TOUCHING, Vec2, vec2};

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
    /// Index into the scene's groups.
    pub group: u32,
    /// Its place in the table that made it, from 0.
    pub n: u32,
}

impl Body {
    /// The radius of the smallest disc that holds it at any angle.
    pub fn reach(&self) -> f64 {
        self.half_size.map_or(self.radius, Vec2::length)
    }

    /// The radius of the largest disc that it holds.
    pub fn core(&self) -> f64 {
        self.half_size
            .map_or(self.radius, |half| half.x.min(half.y))
    }

    /// How far it reaches from its centre along a unit vector, when turned by `angle`.
    pub fn extent(&self, direction: Vec2, angle: f64) -> f64 {
        self.half_size.map_or(self.radius, |half| {
            direction
                .unrotate(Vec2::from_degrees(angle))
                .abs()
                .dot(half)
        })
    }

    /// From `point` to its surface.
    pub fn gap(&self, motion: &Motion, point: Vec2) -> Gap {
        match self.half_size {
            Some(half) => Gap::to_block(
                point - motion.position,
                half,
                Vec2::from_degrees(motion.angle),
            ),
            None => Gap::to_point(point - motion.position).less(self.radius),
        }
    }

    /// Between its surface and that of `other`, with the normal toward this body. For two blocks that are apart, it is
    /// the widest gap along a side of either, which may be less than their distance.
    pub fn clearance(&self, motion: &Motion, other: &Body, other_motion: &Motion) -> Gap {
        if self.half_size.is_none() {
            return other.gap(other_motion, motion.position).less(self.radius);
        } else if other.half_size.is_none() {
            let gap = other.clearance(other_motion, self, motion);
            return Gap {
                normal: -gap.normal,
                ..gap
            };
        }
        let offset = motion.position - other_motion.position;
        let along = |angle: f64| {
            let axis = Vec2::from_degrees(angle);
            let distance = offset.dot(axis).abs()
                - self.extent(axis, motion.angle)
                - other.extent(axis, other_motion.angle);
            Gap {
                distance,
                normal: axis * offset.dot(axis).signum(),
            }
        };
        let [first, rest @ ..] = [
            motion.angle,
            motion.angle + 90.0,
            other_motion.angle,
            other_motion.angle + 90.0,
        ]
        .map(along);
        rest.into_iter().fold(first, |widest, gap| {
            if gap.distance > widest.distance {
                gap
            } else {
                widest
            }
        })
    }

    /// Of both its travel and its turning.
    pub fn kinetic_energy(&self, motion: &Motion) -> f64 {
        let gyration_squared = self
            .half_size
            .map_or(self.radius * self.radius / 2.0, |half| {
                half.length_squared() / 3.0
            });
        let spin = motion.spin.to_radians();
        self.mass * (motion.velocity.length_squared() + gyration_squared * spin * spin) / 2.0
    }

    /// A block keeps its proportions.
    pub fn resize(&mut self, radius: f64, law: MassLaw) {
        self.half_size = self.half_size.map(|half| half * (radius / self.radius));
        self.radius = radius;
        if self.mass_follows_size {
            self.mass = law.mass(radius);
        }
    }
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
pub struct Template {
    pub(super) table: BodyTable,
    pub coloring: Coloring,
    dice: Dice,
    group: u32,
    is_block: bool,
    gravity: Vec2,
    mass_law: MassLaw,
    label: Option<u32>,
    layout: Option<Layout>,
    /// The obstacles that random positions lie in, one or another.
    inside: Range<usize>,
}

impl Template {
    /// `index` counts the tables of the same kind; `group` counts balls and blocks together.
    pub(super) fn new(
        mut table: BodyTable,
        is_block: bool,
        index: usize,
        group: usize,
        builder: &mut Builder,
    ) -> Template {
        let count = *table.count as u64;
        check_keys(&table, is_block, builder);
        let world = &builder.world;
        table
            .restitution
            .value
            .get_or_insert(Vary::Fixed(*world.restitution));
        table.collisions.value.get_or_insert(*world.collisions);
        for (key, default) in [
            (&mut table.friction, &world.friction),
            (&mut table.drag, &world.drag),
        ] {
            key.value.get_or_insert(Vary::Fixed(**default));
            key.span = key.span.or(default.span);
        }
        let largest = |value: &Vary| value.range(count).1;
        let diameter = match &*table.size {
            _ if !is_block => 2.0 * largest(&table.radius),
            OneOr::One(side) => largest(side),
            OneOr::Many([width, height]) => largest(width).max(largest(height)),
        };
        let keys = LayoutKeys {
            kind: &table.layout,
            spacing: &table.spacing,
            columns: &table.columns,
            angle: &table.layout_angle,
        };
        let layout = Layout::read(keys, count, diameter, &mut builder.problems);
        if let (Some(layout), None) = (layout, &*table.position) {
            let first = layout.centred(count, builder.canvas.size / 2.0);
            table.position.value = Some([Vary::Fixed(first.x), Vary::Fixed(first.y)]);
        }
        let template = Template {
            coloring: builder.coloring(&table.color, false),
            dice: builder.dice_for(&table.name, if is_block { "block" } else { "ball" }, index),
            group: group as u32,
            is_block,
            gravity: builder.gravity(),
            mass_law: *builder.world.mass,
            label: builder.label(&table.label),
            layout,
            inside: builder.enclosure(&table.inside),
            table,
        };
        if !template.is_random() {
            builder.problems.idle(
                template.table.inside.span,
                "inside",
                "it only limits random positions",
            );
        }
        template
    }

    pub fn count(&self) -> u64 {
        *self.table.count as u64
    }

    pub fn item(&self, n: u64) -> Item {
        Item::new(self.dice, n)
    }

    /// Whether a position that is taken can be drawn again.
    pub fn is_random(&self) -> bool {
        self.table
            .position
            .as_ref()
            .is_none_or(|pair| pair.iter().any(Vary::is_random))
    }

    pub(super) fn is_block(&self) -> bool {
        self.is_block
    }

    pub(super) fn passes(&self) -> bool {
        *self.table.collisions == Some(Collisions::Pass)
    }

    pub(super) fn accelerates(&self) -> bool {
        let [x, y] = &*self.table.acceleration;
        x.departs_from(-self.gravity.x, self.count())
            || y.departs_from(-self.gravity.y, self.count())
    }

    /// Where to point when the body cannot be placed.
    pub(super) fn position_span(&self) -> Span {
        self.table.position.span.or(self.table.span)
    }

    /// Body `n`, not yet given a position.
    pub fn body(&self, n: u64) -> Body {
        let table = &self.table;
        let item = self.item(n);
        let optional = |key, value: &Option<Vary>| value.as_ref().map(|value| item.get(key, value));
        let half_size = self.is_block.then(|| match &*table.size {
            OneOr::One(side) => Vec2::splat(item.get("size", side) / 2.0),
            OneOr::Many(pair) => item.pair("size", pair) / 2.0,
        });
        let equal_area = |half: Vec2| (4.0 * half.x * half.y / std::f64::consts::PI).sqrt();
        let radius = half_size.map_or_else(|| item.get("radius", &table.radius), equal_area);
        let velocity = match optional("speed", &table.speed) {
            Some(speed) => {
                let anywhere = Vary::Between {
                    min: 0.0,
                    max: 360.0,
                };
                Vec2::from_degrees(
                    item.get("direction", table.direction.as_ref().unwrap_or(&anywhere)),
                ) * speed
            }
            None => item.pair("velocity", &table.velocity),
        };
        let angle = item.get("angle", &table.angle);
        let spin = item.get("spin", &table.spin);
        Body {
            start: Motion {
                position: Vec2::ZERO,
                velocity,
                angle,
                spin,
            },
            acceleration: self.gravity + item.pair("acceleration", &table.acceleration),
            radius,
            half_size,
            mass: optional("mass", &table.mass).unwrap_or(self.mass_law.mass(radius)),
            mass_follows_size: table.mass.is_none(),
            restitution: optional("restitution", &table.restitution).unwrap_or(1.0),
            friction: optional("friction", &table.friction).unwrap_or(0.0),
            drag: optional("drag", &table.drag).unwrap_or(0.0),
            passes: self.passes(),
            max_radius: optional("max_radius", &table.max_radius).unwrap_or(1e9),
            lifetime: optional("lifetime", &table.lifetime).unwrap_or(f64::INFINITY),
            paint: self.coloring.pick(item, self.count()),
            outline: match &*table.outline {
                Some(outline) => Outline {
                    color: *outline.color,
                    width: item.get("outline", &outline.width) as f32,
                },
                None => Outline {
                    color: Default::default(),
                    width: 0.0,
                },
            },
            glow: item.get("glow", &table.glow) as f32,
            label: self.label,
            trail: *table.trail,
            group: self.group,
            n: n as u32,
        }
    }

    /// The position as written; where it is random, draw number `attempt`.
    pub(super) fn written_position(&self, n: u64, attempt: u64) -> Option<Vec2> {
        let offset = self.layout.map_or(Vec2::ZERO, |layout| layout.offset(n));
        Some(
            self.item(n)
                .redrawn(attempt)
                .pair("position", self.table.position.as_ref()?)
                + offset,
        )
    }

    /// A place for `body` that is within the solid walls, and within `inside`; `None` if this draw is not.
    pub fn propose(&self, body: &Body, attempt: u64, arena: &Arena, time: f64) -> Option<Vec2> {
        let n = u64::from(body.n);
        if !self.is_random() {
            return Some(arena.moved_inside(body, self.written_position(n, 0)?));
        }
        let dice = self.item(n).redrawn(attempt).dice.named("anywhere");
        let chosen = self.inside.start + dice.nth(2).below(self.inside.len() as u64) as usize;
        let enclosure = arena
            .obstacles
            .get(chosen)
            .filter(|_| !self.inside.is_empty());
        let position = self.written_position(n, attempt).unwrap_or_else(|| {
            let (centre, half) = match enclosure {
                Some(obstacle) => (
                    obstacle.position,
                    Vec2::splat(obstacle.extent() - obstacle.half_width),
                ),
                None => (arena.size / 2.0, arena.size / 2.0),
            };
            let extent = |axis| body.extent(axis, body.start.angle);
            let room = (half - vec2(extent(Vec2::X), extent(Vec2::X.perp()))).max(Vec2::ZERO);
            let across = |axis: u64| 2.0 * dice.nth(axis).fraction() - 1.0;
            centre + vec2(room.x * across(0), room.y * across(1))
        });
        let is_enclosed =
            enclosure.is_none_or(|obstacle| obstacle.contains(position, body.reach(), time));
        (is_enclosed
            && arena
                .solid_sides()
                .all(|side| arena.wall_gap(side, body, position) >= -TOUCHING))
        .then_some(position)
    }
}

impl Arena {
    /// Between a newborn body and an edge of the canvas.
    pub(super) fn wall_gap(&self, side: Side, body: &Body, position: Vec2) -> f64 {
        self.depth(side, position) - body.extent(side.inward(), body.start.angle)
    }

    pub(super) fn moved_inside(&self, body: &Body, position: Vec2) -> Vec2 {
        self.solid_sides().fold(position, |at, side| {
            at - side.inward() * self.wall_gap(side, body, at).min(0.0)
        })
    }
}

fn check_keys(table: &BodyTable, is_block: bool, builder: &mut Builder) {
    let problems = &mut builder.problems;
    if is_block && table.radius.is_written() {
        problems.reject(
            table.radius.span,
            "`radius` does not apply to a block",
            "a block has a `size`",
        );
    } else if !is_block && table.size.is_written() {
        problems.reject(
            table.size.span,
            "`size` does not apply to a ball",
            "a ball has a `radius`",
        );
    }
    if table.speed.is_written() && table.velocity.is_written() {
        problems.reject(
            table.speed.span,
            "`speed` and `velocity` cannot both be given",
            "remove one of them",
        );
    } else if !table.speed.is_written() {
        problems.idle(table.direction.span, "direction", "it needs a `speed`");
    }
    if *table.count == 0.0 {
        for (span, key) in [(table.start.span, "start"), (table.rate.span, "rate")] {
            problems.idle(span, key, "with `count = 0` the table emits nothing");
        }
    }
    if *table.count > 0.0 && *table.start >= builder.clock.time(builder.clock.frames.into()) {
        problems.warn(
            table.start.span,
            "`start` is after the last frame",
            "these bodies are never seen",
        );
    }
    if table.max_radius.as_ref().is_some_and(|most| {
        !is_block && most.range(1).1 <= table.radius.range(*table.count as u64).0
    }) {
        problems.warn(
            table.max_radius.span,
            "`max_radius` leaves no room to grow",
            "raise it above `radius`",
        );
    }
    builder.max_radius_span = builder.max_radius_span.or(table.max_radius.span);
}
