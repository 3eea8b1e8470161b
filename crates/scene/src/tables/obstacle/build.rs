//! Makes the obstacles of an `[[obstacle]]` table.

use std::borrow::Cow;
use std::collections::BTreeMap;

use carom_base::geom::{Vec2, vec2};
use carom_base::random::ItemSeed;
use carom_model::{
    Clock, Coloring, Curve, Dimension, ItemVar, Joining, KeyResolver, Keyframes, Layout, Obstacle,
    Outline, Parameter, Property, Recipe, Repeat, Shape, Surface, TableId, Track, Units,
};

use super::keys::{Drawing, ObstacleKeys, ObstacleLayer, ShapeKind, check_shape};
use crate::compile::PairKind;
use crate::compile::{Scope, StartItems, StartWorld};
use crate::keys::turning::{self, Turning};
use crate::keys::{
    Collisions, Context, MAX_OBSTACLES, MAX_PIECES, Sources, layout, looks, paint, vars,
};
use crate::syntax::{BirthText, Moving, Node, Problems, Size};
use carom_base::span::Span;

const MAX_KNOTS: usize = 5_000_000;

/// The obstacles of the tables so far.
#[derive(Default)]
pub struct Obstacles {
    pub made: StartItems<Obstacle>,
    /// These two are held against their limits.
    pieces: u64,
    knots: usize,
}

struct ObstacleRecipe<'a> {
    keys: &'a ObstacleKeys,
    table: usize,
    count: u64,
    coloring: Coloring,
    vars: Vec<ItemVar>,
    layout: Option<Layout>,
    /// Where the first goes if there is no `position`.
    origin: Vec2,
    clock: Clock,
    units: &'a Units,
}

/// Adds those of table number `table`, which is `node`; `None` if it is wrong.
pub fn read(
    keys: &ObstacleKeys,
    table: usize,
    node: &Node,
    scope: &Scope,
    obstacles: &mut Obstacles,
    context: &mut Context,
) -> Option<()> {
    let mut keys = Cow::Borrowed(keys);
    if let Some(turning) = Turning::of(keys.span, scope) {
        let keys = keys.to_mut();
        turning.moving_angle(&mut keys.angle.value);
        if let Some(position) = &mut keys.position.value {
            turning.moving_position(&mut position.0, keys.position.span, context.problems);
        }
    }
    let keys = &*keys;
    let id = TableId::Obstacles(table);
    let count = context.symbols.count(id);
    let is_only_joined = count == 0 && !keys.shape.is_written() && context.symbols.is_mixed(id);
    let kind = if is_only_joined {
        None
    } else {
        check_shape(keys, context.problems)
    };
    let coloring = paint::read_own(&keys.color, id, context);
    let fill = keys
        .fill
        .is_written()
        .then(|| paint::read_part(&keys.fill, context));
    let own_looks = looks::read(
        keys.look_keys(),
        fill,
        kind.is_none_or(|kind| kind == ShapeKind::Disc),
        id,
        context,
    );
    let written_vars = vars::read_item_vars(node, count, scope, context.problems);
    let vars = vars::ordered(
        &written_vars,
        |property| sources(keys, &coloring, property),
        context.symbols,
        context.problems,
    )?;
    if context.symbols.joined.contains(&id) {
        let joining = Joining {
            seed: scope.seed,
            count,
            coloring: coloring.clone(),
            opacity: keys.opacity.value.clone(),
            vars: vars.clone(),
        };
        context.parts.joinings.insert(id, joining);
    }
    let kind = kind?;
    if obstacles.made.items.len() as u64 + count > MAX_OBSTACLES {
        return too_many(keys, context.problems);
    }
    check_surface(keys, count, context);
    let mut recipe = ObstacleRecipe {
        keys,
        table,
        count,
        coloring,
        vars,
        layout: None,
        origin: Vec2::ZERO,
        clock: context.clock,
        units: &context.symbols.units,
    };
    recipe.add_layout(scope, context);
    looks::read_image(keys.image_keys(), &recipe, scope, context);
    let mut drawings = BTreeMap::new();
    let mut has_warned = false;
    for index in 0..count {
        let number = obstacles.made.items.len();
        let world =
            StartWorld::new(context.symbols).with_obstacles(&obstacles.made, &obstacles.made.items);
        let resolver = KeyResolver::new(&recipe, ItemSeed::new(scope.seed, index), number, &world);
        let vars = resolver.vars();
        let drawing = recipe.drawing(&resolver, &mut drawings, context)?;
        let obstacle = recipe.obstacle(kind, drawing, &own_looks, &resolver, context.problems);
        if let Some(fault) = resolver.take_fault() {
            return context
                .problems
                .fault(&fault, &format!(" for item {index}"));
        }
        drop(resolver);
        let obstacle = obstacle?;
        if !has_warned && obstacle.trajectory.is_none() && has_closed_gap(&obstacle.shape) {
            has_warned = true;
            context.problems.warn(
                keys.gap.span,
                "the ring's round ends close its gap",
                "widen `gap`, or lower `thickness`",
            );
        }
        let curves = obstacle
            .trajectory
            .iter()
            .flat_map(|trajectory| Parameter::ALL.map(|parameter| trajectory[parameter].curve()));
        obstacles.knots += curves.flatten().map(Curve::knot_count).sum::<usize>();
        if obstacles.knots > MAX_KNOTS {
            return context.problems.error(keys.span, "too many obstacles follow formulas of `time`", format!("the limit is {MAX_KNOTS} smooth pieces in all: use fewer, or keyframes that repeat"));
        }
        obstacles.pieces += obstacle.pieces.len() as u64;
        if obstacles.pieces > MAX_PIECES {
            return too_many(keys, context.problems);
        }
        obstacles
            .made
            .push(obstacle, &vars, table, number, keys.name.is_some());
    }
    Some(())
}

fn too_many<T>(keys: &ObstacleKeys, problems: &mut Problems) -> Option<T> {
    let hint = format!("the limit is {MAX_OBSTACLES} obstacles, with {MAX_PIECES} sides in all");
    problems.error(
        keys.count.span.or(keys.span),
        "the scene has too many obstacles",
        hint,
    )
}

/// The key that gives a parameter, and where it is written.
fn key_of(keys: &ObstacleKeys, parameter: Parameter) -> Option<(&Moving, Span)> {
    Some(match parameter {
        Parameter::X => (&keys.position.as_ref()?.0[0], keys.position.span),
        Parameter::Y => (&keys.position.as_ref()?.0[1], keys.position.span),
        Parameter::Angle => (&keys.angle, keys.angle.span),
        Parameter::Radius => (keys.radius.as_ref()?, keys.radius.span),
        Parameter::Gap => (&keys.gap, keys.gap.span),
        Parameter::Width => (keys.side(0)?, keys.size.span),
        Parameter::Height => (keys.side(1)?, keys.size.span),
        Parameter::Spin | Parameter::Sides => return None,
    })
}

fn sources<'a>(keys: &'a ObstacleKeys, coloring: &'a Coloring, property: Property) -> Sources<'a> {
    match (
        property,
        Parameter::of(property).and_then(|parameter| key_of(keys, parameter)),
    ) {
        (_, Some((value, _))) => (value.formulas(), Vec::new()),
        (Property::Sides, _) => (
            keys.sides
                .as_ref()
                .map_or(Vec::new(), |sides| sides.formulas()),
            Vec::new(),
        ),
        (Property::Spin, _) => (keys.spin.formulas(), Vec::new()),
        (Property::Color, _) => (coloring.formula().into_iter().collect(), Vec::new()),
        (Property::Width | Property::Height, _) => (Vec::new(), vec![Property::Radius]),
        _ => Sources::default(),
    }
}

impl Recipe for ObstacleRecipe<'_> {
    fn table(&self) -> TableId {
        TableId::Obstacles(self.table)
    }

    fn vars(&self) -> &[ItemVar] {
        &self.vars
    }

    fn property(&self, property: Property, resolver: &KeyResolver) -> f64 {
        match (property, Parameter::of(property)) {
            (Property::Width | Property::Height, _) if self.keys.size.is_none() => {
                2.0 * resolver.own(Property::Radius)
            }
            (_, Some(parameter)) => self.track(parameter, resolver).at(0.0),
            (Property::Color, _) => self
                .coloring
                .pick(resolver.item, self.count, |formula| {
                    resolver.formula(formula, 0)
                })
                .to_number(),
            _ => 0.0,
        }
    }
}

impl ObstacleRecipe<'_> {
    /// Without a `spacing`, the largest items touch.
    fn add_layout(&mut self, scope: &Scope, context: &mut Context) {
        let keys = self.keys;
        let size = match &*keys.radius {
            Some(Moving::Fixed(radius)) if radius.formulas().is_empty() => {
                Vec2::splat(2.0 * radius.range(self.count).1)
            }
            _ if keys.layout.is_none()
                || keys.spacing.is_written()
                || (keys.radius.is_none() && keys.size.is_none()) =>
            {
                Vec2::splat(40.0)
            }
            _ => {
                let world = StartWorld::new(context.symbols);
                let size_of = |index: u64| {
                    let resolver =
                        KeyResolver::new(self, ItemSeed::new(scope.seed, index), 0, &world);
                    resolver.vars();
                    vec2(
                        resolver.own(Property::Width),
                        resolver.own(Property::Height),
                    )
                };
                (0..self.count).map(size_of).fold(Vec2::ZERO, Vec2::max)
            }
        };
        self.layout = layout::read(keys.layout_keys(), self.count, size.x, context.problems);
        if let Some(layout) = self
            .layout
            .as_mut()
            .filter(|_| keys.size.is_some() && !keys.spacing.is_written())
        {
            layout.spacing = size;
        }
        let frame = context.symbols.frame_at(keys.span);
        let origin = match self.layout {
            _ if keys.has_own_coordinates() && keys.file.is_some() => {
                frame.centre - frame.size / 2.0
            }
            _ if keys.has_own_coordinates() => frame.origin,
            Some(layout) => layout.centred(self.count, frame.centre),
            None => frame.centre,
        };
        self.origin = frame.turn(origin, PairKind::Point);
        turning::layout(&mut self.layout, frame);
    }

    fn track(&self, parameter: Parameter, resolver: &KeyResolver) -> Track {
        let offset = self
            .layout
            .map_or(Vec2::ZERO, |layout| layout.offset(resolver.item.index));
        let is_square = matches!(*self.keys.size, Some(Size::Same(_)));
        let (key, axis, offset, default) = match parameter {
            Parameter::X => ("position", 0, offset.x, self.origin.x),
            Parameter::Y => ("position", 1, offset.y, self.origin.y),
            Parameter::Spin => return Track::fixed(resolver.get("spin", &self.keys.spin)),
            Parameter::Sides => {
                return Track::fixed(
                    self.keys
                        .sides
                        .as_ref()
                        .map_or(0.0, |sides| resolver.get("sides", sides)),
                );
            }
            Parameter::Angle => ("angle", 0, 0.0, 0.0),
            Parameter::Radius => ("radius", 0, 0.0, 0.0),
            Parameter::Gap => ("gap", 0, 0.0, 0.0),
            Parameter::Width => ("size", 0, 0.0, 0.0),
            Parameter::Height => ("size", usize::from(!is_square), 0.0, 0.0),
        };
        match key_of(self.keys, parameter) {
            None => Track::fixed(default + offset),
            Some((Moving::Fixed(value), _)) => {
                Track::fixed(resolver.get_along(key, value, axis) + offset)
            }
            Some((Moving::Keyed(written), _)) => {
                let mut keyframes = written.map(|formula| resolver.formula(formula, 0));
                keyframes.keys.iter_mut().for_each(|key| key.1 += offset);
                Track::keyed(keyframes)
            }
        }
    }

    /// As [`ObstacleRecipe::track`], which gives a formula of `time` only its value now.
    fn whole_track(
        &self,
        parameter: Parameter,
        resolver: &KeyResolver,
        problems: &mut Problems,
    ) -> Option<Track> {
        let track = self.track(parameter, resolver);
        match key_of(self.keys, parameter) {
            Some((Moving::Fixed(value), span)) if value.reads_time() => {
                let value_at = |time: f64| {
                    resolver.at_time(time, |later| self.track(parameter, later).at(0.0))
                };
                match Curve::following(value_at, 0.0..self.clock.end, self.clock.second) {
                    Ok(curve) => Some(Track::following(curve)),
                    Err(error) => {
                        if let Some(fault) = resolver.take_fault() {
                            return problems.fault(&fault, " as time goes on");
                        }
                        let (what, hint) = error.describe(self.units);
                        problems.error(span, format!("this formula {what}"), hint)
                    }
                }
            }
            Some((Moving::Keyed(_), span)) => {
                check_smooth(track.keyframes()?, parameter, span, self.units, problems)
                    .map(|()| track)
            }
            _ => Some(track),
        }
    }

    /// `Some(None)` for a shape that has none. `known` has those of the items before.
    fn drawing<'d>(
        &self,
        resolver: &KeyResolver,
        known: &'d mut BTreeMap<[String; 2], Drawing>,
        context: &mut Context,
    ) -> Option<Option<&'d Drawing>> {
        let keys = self.keys;
        let Some(source) = keys
            .file
            .as_ref()
            .or(keys.path.as_ref())
            .or(keys.text.as_ref())
        else {
            return Some(None);
        };
        let texts = [Some(source), keys.font.as_ref()]
            .map(|key| key.map_or(String::new(), |BirthText(text)| resolver.text(text)));
        if !known.contains_key(&texts) {
            known.insert(
                texts.clone(),
                Drawing::read(
                    keys,
                    &texts[0],
                    &texts[1],
                    &context.symbols.units,
                    context.assets,
                    context.problems,
                )?,
            );
        }
        Some(known.get(&texts))
    }

    fn obstacle(
        &self,
        kind: ShapeKind,
        drawing: Option<&Drawing>,
        looks: &looks::OwnLooks,
        resolver: &KeyResolver,
        problems: &mut Problems,
    ) -> Option<Obstacle> {
        let keys = self.keys;
        let mut tracks = Parameter::ALL.map(|_| Track::default());
        for (parameter, track) in Parameter::ALL.into_iter().zip(&mut tracks) {
            *track = self.whole_track(parameter, resolver, problems)?;
        }
        let [x, y, angle, spin, ..] = tracks.each_ref().map(|track| track.at(0.0));
        let shape = self.shape(kind, drawing, &mut tracks, resolver);
        let mut form = shape.form();
        if keys.sides.is_some() || kind == ShapeKind::Star {
            form.radius = largest(&tracks[Parameter::Radius as usize]);
        }
        if kind == ShapeKind::Polygon {
            form.sides = tracks[Parameter::Sides as usize].at(0.0);
        }
        let mut obstacle = Obstacle {
            table: self.table,
            origin: self.table,
            index: resolver.item.index as u32,
            pieces: shape.pieces().into(),
            closed_pieces: shape.closed_pieces(),
            form,
            morphs: false,
            half_width: shape.half_width(),
            shape,
            position: vec2(x, y),
            angle,
            spin,
            trajectory: None,
            changed_at: 0.0,
            vanishes_at: None,
            surface: Surface {
                restitution: resolver.get("restitution", &keys.restitution),
                slip: resolver.get("slip", &keys.slip),
                friction: resolver.get("friction", &keys.friction),
                static_friction: keys
                    .static_friction
                    .as_ref()
                    .map_or(0.0, |value| resolver.get("static_friction", value)),
            },
            belt: resolver.get("belt", &keys.belt),
            passes: *keys.collisions == Collisions::Pass,
            is_behind: *keys.layer == ObstacleLayer::Back,
            paint: self.coloring.pick(resolver.item, self.count, |formula| {
                resolver.formula(formula, 0)
            }),
            glow: keys.glow.at_birth("glow", resolver, 0.0),
            opacity: keys.opacity.at_birth("opacity", resolver, 1.0) as f32,
            outline: Outline {
                color: looks.outline_color,
                width: looks.outline_width.at_birth("outline", resolver, 0.0) as f32,
            },
            label: looks.label,
        };
        for (parameter, track) in Parameter::ALL.into_iter().zip(tracks) {
            if !track.is_fixed() && obstacle.has(parameter) {
                obstacle.trajectory_mut()[parameter] = track;
            }
        }
        Some(obstacle)
    }

    /// One whose size has keyframes is made at its largest. A drawing's `size` becomes the track of its radius.
    fn shape(
        &self,
        kind: ShapeKind,
        drawing: Option<&Drawing>,
        tracks: &mut [Track; 9],
        resolver: &KeyResolver,
    ) -> Shape {
        let keys = self.keys;
        let thickness = resolver.get("thickness", &keys.thickness);
        let [.., radius_track, gap, width, height, _] = tracks;
        let radius = largest(radius_track);
        let size = vec2(largest(width), largest(height));
        let numbered_points = keys.points.iter().flatten().zip(1..);
        let points = numbered_points
            .map(|(pair, number)| resolver.redrawn_pair(number, "points", pair))
            .collect();
        match (kind, &*keys.sides, drawing) {
            (.., Some(drawing)) => {
                let scale = keys.size.is_some().then(|| drawing.scale(size));
                let shape = drawing.shape(scale, thickness);
                if let Some((mut keyframes, scale)) =
                    width.keyframes().or(height.keyframes()).cloned().zip(scale)
                {
                    let full_radius = shape.form().radius;
                    for (time, value) in &mut keyframes.keys {
                        *value = full_radius
                            * drawing.scale(vec2(width.at(*time), height.at(*time)))
                            / scale;
                    }
                    *radius_track = Track::keyed(keyframes);
                } else if let Some(scale) =
                    scale.filter(|_| !width.is_fixed() || !height.is_fixed())
                {
                    let full_radius = shape.form().radius;
                    let radius_at = |time: f64| {
                        full_radius * drawing.scale(vec2(width.at(time), height.at(time))) / scale
                    };
                    *radius_track =
                        Curve::following(radius_at, 0.0..self.clock.end, self.clock.second)
                            .map_or(Track::fixed(full_radius), Track::following);
                }
                shape
            }
            (ShapeKind::Disc, ..) => Shape::Disc { radius },
            (ShapeKind::Ring, ..) => Shape::Ring {
                radius,
                thickness,
                gap: gap.at(0.0),
            },
            (ShapeKind::Polygon, Some(sides), _) => {
                Shape::regular_polygon(resolver.get("sides", sides), radius, thickness)
            }
            (ShapeKind::Polygon, None, _) => Shape::Polygon {
                corners: points,
                thickness,
            },
            (ShapeKind::Star, sides, _) => {
                let inner = keys
                    .inner
                    .as_ref()
                    .map(|inner| resolver.get("inner", inner));
                Shape::star(
                    sides
                        .as_ref()
                        .map_or(5.0, |sides| resolver.get("sides", sides)),
                    radius,
                    inner,
                    thickness,
                )
            }
            (ShapeKind::Rect, ..) => Shape::Rect {
                size,
                corner: resolver.get("corner", &keys.corner),
            },
            (ShapeKind::Ellipse, ..) => Shape::Ellipse { size, thickness },
            (ShapeKind::Line | ShapeKind::Path | ShapeKind::Text, ..) => {
                Shape::Line { points, thickness }
            }
        }
    }
}

/// Never 0, so that a shape of this size can be scaled.
fn largest(track: &Track) -> f64 {
    let keyed = track
        .keyframes()
        .map(|keyframes| keyframes.keys.iter().map(|key| key.1).fold(0.05, f64::max));
    // Not the top of a curve, which depends on the scene's length.
    keyed.unwrap_or(track.at(0.0))
}

/// A surface that jumped would pass through bodies.
fn check_smooth(
    keyframes: &Keyframes<f64>,
    parameter: Parameter,
    span: Span,
    units: &Units,
    problems: &mut Problems,
) -> Option<()> {
    /// A shorter round would take a run longer to follow than it takes to play.
    const SHORTEST_ROUND: f64 = 1e-3;
    /// A whole turn in radians is not quite one after conversion.
    const ROUNDING: f64 = 1e-12;
    let keys = &keyframes.keys;
    if keys
        .windows(2)
        .any(|pair| pair[1].0 < pair[0].0 || (pair[1].0 == pair[0].0 && pair[1].1 != pair[0].1))
    {
        return problems.error(
            span,
            "an obstacle cannot jump",
            "give each keyframe a later time than the one before",
        );
    }
    let (first, last) = (keys[0], keys[keys.len() - 1]);
    let jump = if parameter == Parameter::Angle {
        (last.1 - first.1) / 360.0 - ((last.1 - first.1) / 360.0).round()
    } else {
        last.1 - first.1
    };
    if keyframes.repeat == Repeat::Loop && jump.abs() > ROUNDING {
        return problems.error(
            span,
            "an obstacle cannot jump, as this loop would make it",
            "end on the first value, or write `repeat = \"mirror\"`",
        );
    }
    if keyframes.repeat != Repeat::None && last.0 > first.0 && last.0 - first.0 < SHORTEST_ROUND {
        return problems.error(
            span,
            "these keyframes repeat too fast",
            format!(
                "a round must take at least {}",
                units.conversion(Dimension::TIME).spell(SHORTEST_ROUND)
            ),
        );
    }
    Some(())
}

fn has_closed_gap(shape: &Shape) -> bool {
    let Shape::Ring {
        radius,
        thickness,
        gap,
    } = *shape
    else {
        return false;
    };
    let tip = Vec2::from_degrees(gap / 2.0);
    gap > 0.0 && tip.x > 0.0 && radius * tip.y <= thickness / 2.0
}

fn check_surface(keys: &ObstacleKeys, count: u64, context: &mut Context) {
    if *keys.collisions == Collisions::Pass {
        for (key, name) in [
            (&keys.restitution, "restitution"),
            (&keys.slip, "slip"),
            (&keys.friction, "friction"),
            (&keys.belt, "belt"),
        ] {
            context
                .problems
                .no_effect(key.span, name, "the obstacle lets bodies pass");
        }
    } else if count > 0 {
        let needs = &mut context.needs;
        needs
            .friction
            .note(keys.friction.departs_from(0.0, count), keys.friction.span);
        needs
            .static_friction
            .note(keys.static_friction.is_some(), keys.static_friction.span);
        needs
            .belt
            .note(keys.belt.departs_from(0.0, count), keys.belt.span);
        needs.loses_energy |= keys.slip.departs_from(1.0, count);
        needs.loses_energy |= keys.restitution.departs_from(1.0, count);
    }
}
