//! `[[ball]]` and `[[block]]`.

use super::context::Context;
use super::layout::{self, item_table};
use super::limits::MAX_BODIES;
use super::paint::{self, ColorValue, Painted};
use super::solver::Needs;
use super::syntax::{Bounds, OneOr, Problems, Span, table};
use super::text;
use super::world::Collisions;
use crate::color::Rgba;
use crate::model::{BodySize, Clock, StartVelocity, Template, Vary};

item_table!(BodyKeys, MAX_BODIES, {
    /// Pixels.
    radius: Vary, in Bounds::RADIUS, = 20;
    /// A number or [width, height], in pixels.
    size: OneOr<Vary, [Vary; 2]>, in Bounds::LENGTH, = 40;
    /// The centre, [x, y]; by default anywhere free.
    position: Option<[Vary; 2]>;
    /// [x, y] per unit of time; or give `speed`.
    velocity: [Vary; 2], = [0, 0];
    /// Pixels per unit of time, toward `direction`.
    speed: Option<Vary>, in Bounds::NOT_NEGATIVE;
    /// Degrees clockwise from +x; random by default.
    direction: Option<Vary>;
    /// Added to gravity.
    acceleration: [Vary; 2], = [0, 0];
    /// By default as `world.mass` says.
    mass: Option<Vary>, in Bounds::real(1e-15, 1e15);
    /// By default `world.restitution`.
    restitution: Option<Vary>, in Bounds::FRACTION;
    /// A pair passes if either body says "pass". By default `world.collisions`.
    collisions: Option<Collisions>;
    /// A colour, a list to pick from at random, or a table for a colour map or picture.
    color: ColorValue, = "royalblue";
    /// A line inside the edge.
    outline: Option<OutlineKeys>;
    /// With false, the body leaves no trail.
    trail: bool, = true;
    /// `grow` stops here.
    max_radius: Option<Vary>, in Bounds::RADIUS;
    /// Name of a ring or polygon that random positions must lie in.
    inside: Option<String>;
    /// When the first body is due.
    start: f64, in Bounds::NOT_NEGATIVE, = 0;
    /// Bodies per unit of time; by default all come at once.
    rate: Option<f64>, in Bounds::POSITIVE;
    /// Time from birth to removal; by default for ever.
    lifetime: Option<Vary>, in Bounds::POSITIVE;
    /// Coulomb friction. By default `world.friction`.
    friction: Option<Vary>, in Bounds::NOT_NEGATIVE;
    /// Drag k slows a free body as e^(−kt). By default `world.drag`.
    drag: Option<Vary>, in Bounds::NOT_NEGATIVE;
    /// Text at the centre; {id} is the body's id and {n} its place in its table, from 1.
    label: Option<String>;
});

table! {
    OutlineKeys {
        /// Any CSS colour.
        color: Rgba, = "black";
        /// Pixels.
        width: Vary, in Bounds::NOT_NEGATIVE, = 1;
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum BodyKind {
    Ball,
    Block,
}

impl BodyKind {
    pub fn word(self) -> &'static str {
        match self {
            BodyKind::Ball => "ball",
            BodyKind::Block => "block",
        }
    }
}

/// A table's template, and where to point when something is wrong with its bodies.
#[derive(Clone)]
pub struct WrittenBodies {
    pub template: Template,
    /// When the first body is due.
    pub start: f64,
    /// Bodies per unit of time; `None` if all come at once.
    pub rate: Option<f64>,
    pub spans: BodySpans,
}

/// Each falls back on a more general place where its key is not written.
#[derive(Clone, Copy)]
pub struct BodySpans {
    pub table: Span,
    pub count: Span,
    pub size: Span,
    pub position: Span,
    pub friction: Span,
    pub drag: Span,
}

/// `index` counts the tables of the same kind; `table` counts balls and blocks together.
pub fn read(
    keys: &BodyKeys,
    kind: BodyKind,
    index: usize,
    table: usize,
    context: &mut Context,
) -> WrittenBodies {
    check_keys(keys, kind, context.clock, context.problems);
    let world = context.world;
    let count = *keys.count as u64;
    let size = match (kind, keys.size.value.clone()) {
        (BodyKind::Ball, _) => BodySize::Ball {
            radius: keys.radius.value.clone(),
        },
        (BodyKind::Block, OneOr::One(side)) => BodySize::Square { side },
        (BodyKind::Block, OneOr::Many(sides)) => BodySize::Rectangle { sides },
    };
    let layout = layout::read(
        keys.layout_keys(),
        count,
        size.largest(count),
        context.problems,
    );
    let mut position = keys.position.value.clone();
    if let (Some(layout), None) = (layout, &position) {
        let first = layout.centred(count, context.canvas.size / 2.0);
        position = Some([Vary::Fixed(first.x), Vary::Fixed(first.y)]);
    }
    let or_fixed =
        |value: &Option<Vary>, default: f64| value.clone().unwrap_or(Vary::Fixed(default));
    let outline = keys.outline.as_ref();
    let template = Template {
        table: table as u32,
        seed: context.table_seed(&keys.name, kind.word(), index),
        count,
        size,
        position,
        layout,
        inside: context
            .names
            .enclosures(&keys.inside, context.problems)
            .unwrap_or_default(),
        velocity: read_velocity(keys),
        angle: keys.angle.value.clone(),
        spin: keys.spin.value.clone(),
        gravity: world.gravity(),
        acceleration: keys.acceleration.value.clone(),
        mass: keys.mass.value.clone(),
        mass_law: *world.mass,
        restitution: or_fixed(&keys.restitution, *world.restitution),
        friction: or_fixed(&keys.friction, *world.friction),
        drag: or_fixed(&keys.drag, *world.drag),
        passes: keys.collisions.unwrap_or(*world.collisions) == Collisions::Pass,
        max_radius: or_fixed(&keys.max_radius, Bounds::RADIUS.max),
        lifetime: or_fixed(&keys.lifetime, f64::INFINITY),
        coloring: paint::read(&keys.color, Painted::Body, context),
        outline_color: outline.map_or(Rgba::default(), |outline| *outline.color),
        outline_width: outline.map_or(Vary::Fixed(0.0), |outline| outline.width.value.clone()),
        glow: keys.glow.value.clone(),
        label: text::read_label(&keys.label, context),
        trail: *keys.trail,
    };
    if !template.has_random_position() {
        context.problems.no_effect(
            keys.inside.span,
            "inside",
            "it only limits random positions",
        );
    }
    let spans = BodySpans {
        table: keys.span,
        count: keys.count.span.or(keys.position.span).or(keys.span),
        size: keys.radius.span.or(keys.size.span).or(keys.span),
        position: keys.position.span.or(keys.span),
        friction: keys.friction.span.or(world.friction.span),
        drag: keys.drag.span.or(world.drag.span),
    };
    WrittenBodies {
        template,
        start: *keys.start,
        rate: *keys.rate,
        spans,
    }
}

fn read_velocity(keys: &BodyKeys) -> StartVelocity {
    let Some(speed) = keys.speed.value.clone() else {
        return StartVelocity::Components(keys.velocity.value.clone());
    };
    let any_direction = Vary::Between {
        min: 0.0,
        max: 360.0,
    };
    let direction = keys.direction.value.clone().unwrap_or(any_direction);
    StartVelocity::Polar { speed, direction }
}

fn check_keys(keys: &BodyKeys, kind: BodyKind, clock: Clock, problems: &mut Problems) {
    if kind == BodyKind::Block && keys.radius.is_written() {
        problems.reject(
            keys.radius.span,
            "`radius` does not apply to a block",
            "a block has a `size`",
        );
    } else if kind == BodyKind::Ball && keys.size.is_written() {
        problems.reject(
            keys.size.span,
            "`size` does not apply to a ball",
            "a ball has a `radius`",
        );
    }
    if keys.speed.is_written() && keys.velocity.is_written() {
        problems.reject(
            keys.speed.span,
            "`speed` and `velocity` cannot both be given",
            "remove one of them",
        );
    } else if !keys.speed.is_written() {
        problems.no_effect(keys.direction.span, "direction", "it needs a `speed`");
    }
    if *keys.count == 0.0 {
        const BECAUSE: &str = "with `count = 0` the table emits nothing";
        problems.no_effect(keys.start.span, "start", BECAUSE);
        problems.no_effect(keys.rate.span, "rate", BECAUSE);
    } else if *keys.start > clock.time((clock.frames - 1).into()) {
        problems.warn(
            keys.start.span,
            "`start` is after the last frame",
            "these bodies are never seen",
        );
    }
    let least_radius = keys.radius.range(*keys.count as u64).0;
    let is_too_low = |max_radius: &Vary| max_radius.range(1).1 <= least_radius;
    if kind == BodyKind::Ball && keys.max_radius.as_ref().is_some_and(is_too_low) {
        problems.warn(
            keys.max_radius.span,
            "`max_radius` leaves no room to grow",
            "raise it above `radius`",
        );
    }
}

/// Notes what up to `count` bodies of a template ask of the solver.
pub fn note_needs(template: &Template, spans: BodySpans, count: u64, needs: &mut Needs) {
    if count == 0 {
        return;
    }
    needs.block.note(template.is_block(), spans.table);
    needs
        .friction
        .note(template.friction.departs_from(0.0, count), spans.friction);
    needs
        .drag
        .note(template.drag.departs_from(0.0, count), spans.drag);
    if !template.passes {
        let [x, y] = &template.acceleration;
        needs.accelerates |= x.departs_from(-template.gravity.x, template.count);
        needs.accelerates |= y.departs_from(-template.gravity.y, template.count);
        needs.loses_energy |= template.restitution.departs_from(1.0, count);
        needs.bouncing += count;
    }
}
