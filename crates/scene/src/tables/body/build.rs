//! Makes the template of a table of bodies.

use std::borrow::Cow;
use std::ops::Range;

use carom_base::geom::Vec2;
use carom_model::{
    BodySize, Bounds, Clock, Formula, ItemVar, Joining, Live, Property, Reads, StartVelocity,
    TableId, Template, Vary,
};

use super::keys::{BodyKeys, BodyShapeKind};
use super::{parts, shape};
use crate::compile::{PairKind, PartFrame};
use crate::compile::{Scope, StartWorld};
use crate::keys::turning::{self, Turning};
use crate::keys::{Collisions, Context, SolverNeeds, Sources, layout, looks, names, paint, vars};
use crate::syntax::Pair;
use crate::syntax::{Key, Node, Problems};
use carom_base::span::Span;

/// A table's template, and where to point when something is wrong with its bodies.
#[derive(Clone)]
pub struct WrittenBodies {
    pub template: Template,
    /// When the first body is due.
    pub start: f64,
    /// Bodies per unit of time; `None` if all come at once.
    pub rate: Option<f64>,
    pub spans: BodySpans,
    pub is_named: bool,
    /// What its keys read at a birth.
    pub reads: Reads,
}

/// Each falls back on a more general place where its key is not written.
#[derive(Clone, Copy)]
pub struct BodySpans {
    pub table: Span,
    pub count: Span,
    pub size: Span,
    pub outline: Span,
    pub position: Span,
    pub friction: Span,
    pub static_friction: Span,
    pub inertia: Span,
    pub drag: Span,
}

/// `kind` is its heading, `node` is the table, and `scope` that of its keys.
pub fn read(
    keys: &BodyKeys,
    kind: &str,
    table: usize,
    node: &Node,
    scope: &Scope,
    context: &mut Context,
) -> WrittenBodies {
    let keys = &*in_part(keys, scope);
    let id = TableId::Bodies(table);
    let count = context.symbols.count(id);
    let kind = shape::check(keys, kind, context.problems).unwrap_or(BodyShapeKind::Disc);
    check_keys(keys, kind, count, context.clock, context.problems);

    let mut template = read_template(keys, kind, table, scope, context);
    if keys.owner.is_written() {
        parts::check_keys(keys, template.passes, context.problems);
        context.needs.part.note(true, keys.owner.span);
        context.needs.has_welds |= !template.passes;
    }
    let vars = vars::read_item_vars(node, count, scope, context.problems);
    order_vars(&mut template, &vars, kind, scope, context);
    if let Some(color) = looks::read_image(keys.image_keys(), &template, scope, context) {
        template.coloring = paint::from_formula(color, false, context);
    }
    if let Some(size) = shape::read_drawn(keys, kind, node, &template, scope, context) {
        template.size = size;
        order_vars(&mut template, &vars, kind, scope, context);
    }
    let reads = Reads::of_terms(
        birth_formulas(&template)
            .into_iter()
            .map(|formula| &formula.term),
    );
    template.reads_position = reads.own.contains(&Property::X) || reads.own.contains(&Property::Y);
    let is_born_at_start = keys.name.is_none()
        && keys.owner.is_none()
        && !keys.start.is_written()
        && !keys.rate.is_written();
    let reads_time = |formula: &&Formula| formula.reads.time;
    if let Some(formula) = birth_formulas(&template)
        .into_iter()
        .find(reads_time)
        .filter(|_| is_born_at_start)
    {
        let hint = "a body's keys are worked out at its birth; a rule with `on = \"time\"` can `set` them later";
        context
            .problems
            .warn(formula.source.place, "`time` is always 0 here", hint);
    }
    add_layout(keys, &mut template, context);
    if !template.has_random_position() {
        context.problems.no_effect(
            keys.inside.span,
            "inside",
            "it only limits random positions",
        );
    }
    if context.symbols.joined.contains(&id) {
        let Template {
            seed,
            coloring,
            opacity,
            vars,
            ..
        } = template.clone();
        context.parts.joinings.insert(
            id,
            Joining {
                seed,
                count,
                coloring,
                opacity,
                vars,
            },
        );
    }
    let world = context.world;
    let spans = BodySpans {
        table: keys.span,
        count: keys.count.span.or(keys.position.span).or(keys.span),
        size: keys.radius.span.or(keys.size.span).or(keys.span),
        outline: keys
            .points
            .span
            .or(keys.path.span)
            .or(keys.file.span)
            .or(keys.text.span)
            .or(keys.shape.span),
        position: keys.position.span.or(keys.span),
        friction: keys.friction.span.or(world.friction.span),
        static_friction: keys.static_friction.span.or(world.static_friction.span),
        inertia: keys.inertia.span,
        drag: keys.drag.span.or(world.drag.span),
    };
    WrittenBodies {
        template,
        start: *keys.start,
        rate: *keys.rate,
        spans,
        is_named: keys.name.is_some(),
        reads,
    }
}

/// The keys as they are for the scene, if the table is in a used part.
fn in_part<'k>(keys: &'k BodyKeys, scope: &Scope) -> Cow<'k, BodyKeys> {
    if scope.symbols.parts.at(keys.span) == 0 || keys.owner.is_written() {
        return Cow::Borrowed(keys);
    }
    let mut keys = keys.clone();
    let PartFrame { centre, size, .. } = scope.symbols.frame_at(keys.span);
    if keys.position.is_none() && keys.layout.is_none() && keys.inside.is_none() && !*keys.split {
        let across = |centre: f64, size: f64| Vary::Between {
            min: centre - size / 2.0,
            max: centre + size / 2.0,
        };
        keys.position.value = Some(Pair([across(centre.x, size.x), across(centre.y, size.y)]));
    }
    if let Some(turning) = Turning::of(keys.span, scope) {
        if let Some(Pair(position)) = &mut keys.position.value {
            turning.pair("position", position, PairKind::Point);
        }
        if let Some(direction) = &mut keys.direction.value {
            turning.angle("direction", direction);
        }
        turning.pair("velocity", &mut keys.velocity.value.0, PairKind::Vector);
        turning.pair(
            "acceleration",
            &mut keys.acceleration.value.0,
            PairKind::Vector,
        );
        turning.angle("angle", &mut keys.angle.value);
    }
    Cow::Owned(keys)
}

fn order_vars(
    template: &mut Template,
    vars: &[ItemVar],
    kind: BodyShapeKind,
    scope: &Scope,
    context: &mut Context,
) {
    // A scene may have a million tables of plain numbers, which have no order to find.
    if vars.is_empty() && birth_formulas(template).is_empty() {
        return;
    }
    let ordered = vars::ordered(
        vars,
        |property| sources(template, property),
        context.symbols,
        context.problems,
    );
    if ordered.is_none() {
        // Working it out would never end.
        *template = read_template(
            &BodyKeys::default(),
            kind,
            template.table as usize,
            scope,
            context,
        );
    }
    template.vars = ordered.unwrap_or_default();
}

/// Without its vars and its layout.
fn read_template(
    keys: &BodyKeys,
    kind: BodyShapeKind,
    table: usize,
    scope: &Scope,
    context: &mut Context,
) -> Template {
    let id = TableId::Bodies(table);
    let world = context.world;
    let size = shape::read_plain(keys, kind);
    let is_ball = matches!(size, BodySize::Ball { .. }) && *keys.shape == BodyShapeKind::Disc;
    let centre = centre(keys, context);
    // A layout that has no position is centred once the size of its items is known.
    let origin = keys.layout.map(|_| [Vary::Fixed(0.0), Vary::Fixed(0.0)]);
    let origin =
        origin
            .or((*keys.split || keys.owner.is_written())
                .then(|| [centre.x, centre.y].map(Vary::Fixed)));
    let or_fixed =
        |value: &Option<Vary>, default: f64| value.clone().unwrap_or(Vary::Fixed(default));
    let looks = looks::read(keys.look_keys(), None, is_ball, id, context);
    if *keys.squash > 0.0 {
        context.parts.looks.entry(id).or_default().squash = *keys.squash;
    }
    Template {
        table: table as u32,
        seed: scope.seed,
        count: context.symbols.count(id),
        size,
        position: keys.position.value.clone().map(|pair| pair.0).or(origin),
        layout: None,
        inside: read_inside(&keys.inside, context).unwrap_or_default(),
        velocity: read_velocity(keys),
        angle: keys.angle.value.clone(),
        spin: keys.spin.value.clone(),
        gravity: world.gravity(),
        acceleration: keys.acceleration.0.clone(),
        mass: keys.mass.value.clone(),
        mass_law: world.mass_law(&context.symbols.units),
        restitution: or_fixed(&keys.restitution, *world.restitution),
        friction: or_fixed(&keys.friction, *world.friction),
        static_friction: or_fixed(&keys.static_friction, world.static_friction.unwrap_or(0.0)),
        inertia_factor: keys.inertia.as_ref().map(|inertia| inertia.0.clone()),
        drag: or_fixed(&keys.drag, *world.drag),
        passes: keys.collisions.unwrap_or(*world.collisions) == Collisions::Pass,
        is_fixed: *keys.fixed,
        rotates: *keys.rotates && !*keys.fixed,
        max_radius: or_fixed(&keys.max_radius, Bounds::RADIUS.max),
        lifetime: or_fixed(&keys.lifetime, f64::INFINITY),
        coloring: paint::read_own(&keys.color, id, context),
        is_painted: keys.color.is_written() || keys.image.is_written(),
        outline_color: looks.outline_color,
        outline_width: looks.outline_width,
        glow: keys.glow.value.clone(),
        opacity: keys.opacity.value.clone(),
        label: looks.label,
        trail: *keys.trail,
        vars: Vec::new(),
        reads_position: false,
    }
}

/// Of the canvas; or for a part, of its owner.
fn centre(keys: &BodyKeys, context: &Context) -> Vec2 {
    if keys.owner.is_written() {
        Vec2::ZERO
    } else {
        context.symbols.frame_at(keys.span).centre
    }
}

fn add_layout(keys: &BodyKeys, template: &mut Template, context: &mut Context) {
    let count = template.count;
    let mut diameter = template.size.largest(count).unwrap_or(0.0);
    if keys.layout.is_some() && !keys.spacing.is_written() && diameter == 0.0 {
        let world = StartWorld::new(context.symbols);
        let width_of = |index: u64| {
            let resolver = template.resolver(index, index as usize, &world);
            resolver.vars();
            resolver
                .own(Property::Width)
                .max(resolver.own(Property::Height))
        };
        diameter = (0..count.max(1)).map(width_of).fold(0.0, f64::max);
    }
    template.layout = layout::read(keys.layout_keys(), count, diameter, context.problems);
    // The parts of a body lie in its own frame.
    let frame = context.symbols.frame_at(if keys.owner.is_written() {
        Span::NONE
    } else {
        keys.span
    });
    if let (Some(layout), None) = (template.layout, &*keys.position) {
        let first = frame.turn(
            layout.centred(count, centre(keys, context)),
            PairKind::Point,
        );
        template.position = Some([Vary::Fixed(first.x), Vary::Fixed(first.y)]);
    }
    turning::layout(&mut template.layout, frame);
}

/// The obstacles that `inside` names.
fn read_inside(key: &Key<Option<String>>, context: &mut Context) -> Option<Range<usize>> {
    let table = names::table(key, context.symbols, context.problems)?;
    let message = format!("nothing can be inside `{}`", key.as_ref()?);
    let enclosures = context.enclosures.get(&table).cloned();
    enclosures.or_else(|| {
        context.problems.error(
            key.span,
            message,
            "name a ring, polygon or other closed obstacle; a body is filled by dropping things into it",
        )
    })
}

/// As [`Template`] works each property out.
fn sources(template: &Template, property: Property) -> Sources<'_> {
    let mut others = Vec::new();
    let axis = usize::from(matches!(
        property,
        Property::Y | Property::Vy | Property::Height
    ));
    let values: Vec<&Vary> = match (property, &template.velocity, &template.size) {
        (Property::X | Property::Y, ..) => {
            // Room is found for a body of known size.
            others.extend(
                [Property::Radius, Property::Angle]
                    .iter()
                    .filter(|_| template.has_random_position()),
            );
            // The centre of mass of a compound lies off its `position`.
            if matches!(template.size, BodySize::Compound(_)) && template.position.is_some() {
                others.extend([Property::Width, Property::Angle]);
            }
            template.position.iter().map(|pair| &pair[axis]).collect()
        }
        (Property::Vx | Property::Vy, StartVelocity::Components(pair), _) => vec![&pair[axis]],
        (Property::Speed, StartVelocity::Components(pair), _) => pair.iter().collect(),
        (Property::Vx | Property::Vy, StartVelocity::Polar { speed, direction }, _) => {
            vec![speed, direction]
        }
        (Property::Speed, StartVelocity::Polar { speed, .. }, _) => vec![speed],
        (Property::Radius | Property::Width | Property::Height, _, size) => {
            let own_key = if property == Property::Radius {
                size.radius()
            } else {
                size.sides().map(|sides| sides.key(axis))
            };
            return (
                own_key.map_or_else(|| size.formulas(), Vary::formulas),
                others,
            );
        }
        (Property::Mass, ..) => {
            if template.mass.is_none() {
                return (template.size.formulas(), others);
            }
            template.mass.iter().collect()
        }
        (Property::Angle, ..) => vec![&template.angle],
        (Property::Spin, ..) => vec![&template.spin],
        (Property::Color, ..) => {
            return (template.coloring.formula().into_iter().collect(), others);
        }
        _ => Vec::new(),
    };
    (
        values.into_iter().flat_map(Vary::formulas).collect(),
        others,
    )
}

fn birth_formulas(template: &Template) -> Vec<&Formula> {
    let velocity = match &template.velocity {
        StartVelocity::Components([across, down]) => [across, down],
        StartVelocity::Polar { speed, direction } => [speed, direction],
    };
    let Template {
        restitution,
        friction,
        drag,
        max_radius,
        lifetime,
        angle,
        spin,
        ..
    } = template;
    let looks = [&template.glow, &template.opacity, &template.outline_width];
    let values = [
        restitution,
        friction,
        drag,
        max_radius,
        lifetime,
        angle,
        spin,
    ]
    .into_iter()
    .chain(&template.acceleration)
    .chain(template.position.iter().flatten())
    .chain(velocity)
    .chain(&template.mass)
    .chain([&template.static_friction])
    .chain(&template.inertia_factor)
    .chain(template.vars.iter().map(|var| &var.value))
    .chain(looks.into_iter().filter_map(Live::birth_value));
    let mut formulas = template.size.formulas();
    values
        .filter(|value| !matches!(value, Vary::Fixed(_)))
        .for_each(|value| formulas.extend(value.formulas()));
    formulas.extend(template.coloring.formula());
    formulas
}

fn read_velocity(keys: &BodyKeys) -> StartVelocity {
    let Some(speed) = keys.speed.value.clone() else {
        return StartVelocity::Components(keys.velocity.0.clone());
    };
    let any_direction = Vary::Between {
        min: 0.0,
        max: 360.0,
    };
    let direction = keys.direction.value.clone().unwrap_or(any_direction);
    StartVelocity::Polar { speed, direction }
}

fn check_keys(
    keys: &BodyKeys,
    kind: BodyShapeKind,
    count: u64,
    clock: Clock,
    problems: &mut Problems,
) {
    if keys.speed.is_written() && keys.velocity.is_written() {
        problems.reject(
            keys.speed.span,
            "`speed` and `velocity` cannot both be given",
            "remove one of them",
        );
    } else if !keys.speed.is_written() {
        problems.no_effect(keys.direction.span, "direction", "it needs a `speed`");
    }
    if *keys.fixed {
        const BECAUSE: &str = "the body is `fixed`";
        problems.no_effect(keys.velocity.span, "velocity", BECAUSE);
        problems.no_effect(keys.speed.span, "speed", BECAUSE);
        problems.no_effect(keys.acceleration.span, "acceleration", BECAUSE);
        problems.no_effect(keys.spin.span, "spin", BECAUSE);
    } else if !*keys.rotates {
        problems.no_effect(keys.spin.span, "spin", "the body has `rotates = false`");
    }
    if count == 0 {
        const BECAUSE: &str = "with `count = 0` the table emits nothing";
        problems.no_effect(keys.start.span, "start", BECAUSE);
        problems.no_effect(keys.rate.span, "rate", BECAUSE);
    } else if *keys.start > clock.last {
        problems.warn(
            keys.start.span,
            "`start` is after the last frame",
            "these bodies are never seen",
        );
    }
    if kind == BodyShapeKind::Image && *keys.upright {
        problems.reject(
            keys.upright.span,
            "the picture of this body is its shape, and turns with it",
            "write `rotates = false` to keep both upright",
        );
    }
    let least_radius = keys.radius.range(count).0;
    let is_too_low = |max_radius: &Vary| max_radius.range(1).1 <= least_radius;
    if kind == BodyShapeKind::Disc && keys.max_radius.as_ref().is_some_and(is_too_low) {
        problems.warn(
            keys.max_radius.span,
            "`max_radius` leaves no room to grow",
            "raise it above `radius`",
        );
    }
}

/// Notes what up to `count` bodies of a template ask of the solver.
pub fn note_needs(template: &Template, spans: BodySpans, count: u64, needs: &mut SolverNeeds) {
    if count == 0 {
        return;
    }
    needs
        .block
        .note(matches!(template.size, BodySize::Block { .. }), spans.table);
    needs
        .compound
        .note(matches!(template.size, BodySize::Compound(_)), spans.table);
    needs
        .friction
        .note(template.friction.departs_from(0.0, count), spans.friction);
    needs
        .drag
        .note(template.drag.departs_from(0.0, count), spans.drag);
    needs.static_friction.note(
        template.static_friction.departs_from(0.0, count),
        spans.static_friction,
    );
    needs
        .inertia
        .note(template.inertia_factor.is_some(), spans.inertia);
    if !template.passes && !template.is_fixed {
        let [x, y] = &template.acceleration;
        needs.accelerates |= x.departs_from(-template.gravity.x, template.count);
        needs.accelerates |= y.departs_from(-template.gravity.y, template.count);
        needs.loses_energy |= template.restitution.departs_from(1.0, count);
        needs.bouncing += count;
    }
}

impl WrittenBodies {
    pub fn is_emitter(&self) -> bool {
        self.template.count > 0 && (self.start > 0.0 || self.rate.is_some())
    }

    /// How many of its bodies are due at time 0.
    pub fn at_start(&self) -> u64 {
        if self.is_emitter() {
            u64::from(self.start == 0.0)
        } else {
            self.template.count
        }
    }
}
