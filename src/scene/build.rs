//! Reads the tables of a scene in the order in which they depend on each other.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::assets::Assets;
use super::body::{self, BodyKeys, BodyKind, BodySpans};
use super::context::Context;
use super::limits::MAX_BODIES;
use super::names::{Named, Names};
use super::obstacle::{self, ObstacleKeys};
use super::placement::Placer;
use super::root::SceneKeys;
use super::rule::{self, RuleKeys};
use super::solver::Needs;
use super::syntax::{Node, Problems, Slot, Span, Value, number};
use super::text::{self, TextKeys};
use super::{canvas, outlook, speeds, test, time, walls};
use crate::model::{
    Arena, Body, BodyAction, BodyTable, Caption, Emitter, Obstacle, Partner, Rule, Scene, Seed,
    SpeedLimits, TableId, Trigger,
};

/// The picture's size is checked at `scale`. A scene `is_retimed` if `--set` may have changed its length, which the
/// file cannot be blamed for.
pub fn build(
    root: &Node,
    scale: Option<f64>,
    is_retimed: bool,
    assets: &mut Assets,
    problems: &mut Problems,
) -> Option<Scene> {
    let keys = SceneKeys::read(root, Slot::new("the scene"), problems)?;
    let mut needs = Needs::default();
    let mut context = Context {
        seed: Seed::new(*keys.seed),
        canvas: canvas::read(&keys.canvas, scale, problems),
        clock: time::read(&keys.time, problems),
        world: &keys.world,
        walls: walls::read(&keys.walls, &mut needs, problems),
        names: Names::default(),
        needs,
        missing_characters: BTreeSet::new(),
        paints: Vec::new(),
        labels: Vec::new(),
        sounds: Vec::new(),
        assets,
        problems,
    };
    let obstacles = read_obstacles(root, &mut context);
    let arena = Arena::new(context.canvas.size, context.walls, obstacles);
    let is_size_known = !context
        .problems
        .any_unreadable(&[keys.canvas.width.span, keys.canvas.height.span]);
    let bodies = read_bodies(root, &arena, is_size_known, &mut context);
    let rules = read_rules(root, &arena, &bodies, &mut context);
    let captions = read_captions(root, &mut context);
    warn_of_keys_left_behind(root, &rules, &bodies, context.problems);
    note_spawned(&rules, &bodies, &mut context);
    warn_of_unused_limits(&rules, &bodies, &mut context);

    let problems = context.problems;
    let is_empty = bodies.at_start.is_empty()
        && bodies.emitters.is_empty()
        && arena.obstacles.is_empty()
        && captions.is_empty();
    if is_empty && problems.errors == 0 {
        let hint = "add a `[[ball]]` table, or start with `carom new`";
        problems.reject(Span::NONE, "the scene has nothing to draw", hint);
    }
    let (solver, solver_reason) = context.needs.choose(*keys.world.solver, problems);
    let written_length = (!is_retimed).then_some(context.clock.frames);
    let mut scene = Scene {
        name: String::new(),
        seed: *keys.seed,
        canvas: context.canvas,
        clock: context.clock,
        arena,
        solver,
        solver_reason,
        precision: *keys.world.precision as u32,
        mass_law: *keys.world.mass,
        speeds: SpeedLimits::NONE,
        max_bodies: *keys.world.max_bodies as usize,
        body_tables: bodies.tables,
        obstacle_tables: repeated(root, "obstacle").len(),
        bodies: bodies.at_start,
        emitters: bodies.emitters,
        rules,
        sounds: context.sounds,
        paints: context.paints,
        labels: context.labels,
        captions,
        kept_frames: test::kept_frames(&keys.test, written_length, problems),
        fingerprint: 0,
        warnings: Vec::new(),
        assets: Vec::new(),
    };
    scene.speeds = speeds::limits(&scene, &keys.world);
    speeds::warn(&scene, &keys.world, problems);

    outlook::warn_of_mass_ratio(&scene, |table| body_table_node(root, table), problems);
    outlook::warn_of_slowness(&scene, &keys.world, &context.needs, problems);
    Some(scene)
}

/// The `[[key]]` tables.
fn repeated<'a, 'text>(root: &'a Node<'text>, key: &str) -> &'a [Node<'text>] {
    match root
        .get_ref()
        .get(key)
        .and_then(|node| node.get_ref().as_array())
    {
        Some(tables) => tables,
        None => &[],
    }
}

fn read_keys<T: Value>(node: &Node, heading: &str, problems: &mut Problems) -> Option<T> {
    let slot = Slot {
        count: written_count(node),
        ..Slot::new(heading)
    };
    T::read(node, slot, problems)
}

/// A table's `count`, which its other values are checked against; 1 if it is missing or wrong.
fn written_count(node: &Node) -> u64 {
    let count = node
        .get_ref()
        .get("count")
        .and_then(|count| number(count.get_ref()));
    count
        .filter(|count| (0.0..=MAX_BODIES as f64).contains(count))
        .map_or(1, |count| count as u64)
}

fn read_obstacles(root: &Node, context: &mut Context) -> Vec<Obstacle> {
    let mut all = Vec::new();
    let mut totals = obstacle::Totals::default();
    for (table, node) in repeated(root, "obstacle").iter().enumerate() {
        let Some(keys) = read_keys::<ObstacleKeys>(node, "[[obstacle]]", context.problems) else {
            continue;
        };
        let made = obstacle::read(&keys, table, &mut totals, context).unwrap_or_default();
        let named = Named {
            table: TableId::Obstacles(table),
            enclosures: enclosures(&made, all.len()),
        };
        context.names.declare(&keys.name, named, context.problems);
        all.extend(made);
    }
    all
}

/// What `inside` means for a table whose obstacles are numbered from `first`: the smallest of a nest, or else any.
fn enclosures(obstacles: &[Obstacle], first: usize) -> Option<Range<usize>> {
    if !obstacles.iter().all(|obstacle| obstacle.shape.encloses()) {
        return None;
    }
    let is_nest = obstacles
        .iter()
        .all(|obstacle| obstacle.position == obstacles[0].position);
    let smallest = (first..)
        .zip(obstacles)
        .min_by(|a, b| a.1.extent().total_cmp(&b.1.extent()));
    match smallest {
        Some((index, _)) if is_nest => Some(index..index + 1),
        _ => Some(first..first + obstacles.len()),
    }
}

struct Bodies {
    tables: Vec<BodyTable>,
    /// By table, for those that have a name.
    spans: BTreeMap<usize, BodySpans>,
    at_start: Vec<Body>,
    emitters: Vec<Emitter>,
    /// The first `max_radius` that is written.
    max_radius_span: Span,
}

/// Bodies are not placed if the size of the canvas is in doubt: that would only add false errors.
fn read_bodies(root: &Node, arena: &Arena, is_size_known: bool, context: &mut Context) -> Bodies {
    let total = count_bodies(root, context.problems).filter(|_| is_size_known);
    let mut placer = Placer::new(arena, total.unwrap_or(0));
    let mut tables = Vec::new();
    let mut spans = BTreeMap::new();
    let mut max_radius_span = Span::NONE;
    for kind in [BodyKind::Ball, BodyKind::Block] {
        let heading = format!("[[{}]]", kind.word());
        for (index, node) in repeated(root, kind.word()).iter().enumerate() {
            let Some(keys) = read_keys::<BodyKeys>(node, &heading, context.problems) else {
                continue;
            };
            let table = tables.len();
            let named = Named {
                table: TableId::Bodies(table),
                enclosures: None,
            };
            context.names.declare(&keys.name, named, context.problems);
            max_radius_span = max_radius_span.or(keys.max_radius.span);
            let written = body::read(&keys, kind, index, table, context);
            let count = written.template.count;
            body::note_needs(&written.template, written.spans, count, &mut context.needs);
            let geometry = [
                keys.radius.span,
                keys.size.span,
                keys.position.span,
                keys.layout.span,
                keys.spacing.span,
            ];
            if total.is_some() && !context.problems.any_unreadable(&geometry) {
                placer.add(&written, context.problems);
            }
            if keys.name.is_some() {
                spans.insert(table, written.spans);
            }
            let is_needed_later =
                keys.name.is_some() || keys.start.is_written() || keys.rate.is_written();
            tables.push(BodyTable {
                count: count as u32,
                template: is_needed_later.then(|| Box::new(written.template)),
            });
        }
    }
    let (at_start, emitters) = placer.finish(context.problems);
    Bodies {
        tables,
        spans,
        at_start,
        emitters,
        max_radius_span,
    }
}

/// `None` if there are too many.
fn count_bodies(root: &Node, problems: &mut Problems) -> Option<usize> {
    let mut total = 0;
    for node in repeated(root, "ball").iter().chain(repeated(root, "block")) {
        total += written_count(node);
        if total > MAX_BODIES {
            let span = node.get_ref().get("count").unwrap_or(node).span().into();
            return problems.error(
                span,
                "the scene has too many bodies",
                format!("the limit is {MAX_BODIES} in all"),
            );
        }
    }
    Some(total as usize)
}

fn read_rules(root: &Node, arena: &Arena, bodies: &Bodies, context: &mut Context) -> Vec<Rule> {
    let mut rules = Vec::new();
    let mut spans = Vec::new();
    for (index, node) in repeated(root, "rule").iter().enumerate() {
        let Some(keys) = read_keys::<RuleKeys>(node, "[[rule]]", context.problems) else {
            continue;
        };
        rules.push(rule::read(&keys, index, context));
        spans.push(keys.with.span);
    }
    let written: u64 = bodies
        .tables
        .iter()
        .map(|table| u64::from(table.count))
        .sum();
    let has_one_body = written == 1 && rules.iter().all(|rule| rule.spawn().is_none());
    for (rule, span) in rules.iter().zip(spans) {
        let (Trigger::Hit(partner) | Trigger::Exit(partner)) = rule.trigger;
        let because = match partner {
            Partner::AnyObstacle if arena.obstacles.is_empty() => "the scene has no obstacle",
            Partner::AnyBody | Partner::Table(TableId::Bodies(_)) if has_one_body => {
                "the scene has only one body"
            }
            _ => continue,
        };
        context
            .problems
            .warn(span, "this rule can never fire", because);
    }
    rules
}

fn read_captions(root: &Node, context: &mut Context) -> Vec<Caption> {
    let mut captions = Vec::new();
    for node in repeated(root, "text") {
        let Some(keys) = read_keys::<TextKeys>(node, "[[text]]", context.problems) else {
            continue;
        };
        captions.extend(text::read_caption(&keys, context));
    }
    captions
}

/// A table that is spawned from may fill the scene.
fn note_spawned(rules: &[Rule], bodies: &Bodies, context: &mut Context) {
    let spawned: BTreeSet<usize> = rules
        .iter()
        .filter_map(Rule::spawn)
        .map(|spawn| spawn.table)
        .collect();
    for table in spawned {
        let Some(template) = &bodies.tables[table].template else {
            continue;
        };
        body::note_needs(
            template,
            bodies.spans[&table],
            *context.world.max_bodies as u64,
            &mut context.needs,
        );
    }
}

fn warn_of_unused_limits(rules: &[Rule], bodies: &Bodies, context: &mut Context) {
    let world = context.world;
    let problems = &mut *context.problems;
    if rules.iter().all(|rule| rule.spawn().is_none()) {
        problems.no_effect(
            world.max_bodies.span,
            "max_bodies",
            "it only limits `spawn`, which no rule uses",
        );
    }
    if rules.iter().all(|rule| rule.growth().is_none()) {
        problems.no_effect(
            bodies.max_radius_span,
            "max_radius",
            "it only limits `grow`, which no rule uses",
        );
    }
}

/// A body that joins a table takes only its colour.
fn warn_of_keys_left_behind(root: &Node, rules: &[Rule], bodies: &Bodies, problems: &mut Problems) {
    let joined = |action: &BodyAction| match action {
        BodyAction::Become(table) => Some(*table),
        _ => None,
    };
    let joined: BTreeSet<usize> = rules
        .iter()
        .flat_map(Rule::body_actions)
        .filter_map(joined)
        .collect();
    for table in joined {
        let is_spawned = rules
            .iter()
            .filter_map(Rule::spawn)
            .any(|spawn| spawn.table == table);
        if is_spawned || bodies.tables[table].count > 0 {
            continue;
        }
        let Some(node) = body_table_node(root, table) else {
            continue;
        };
        for key in ["label", "outline", "glow", "trail", "lifetime"] {
            let span = node
                .get_ref()
                .get(key)
                .map_or(Span::NONE, |value| value.span().into());
            problems.no_effect(
                span,
                key,
                "bodies only `become` this table, and take nothing from it but its colour",
            );
        }
    }
}

fn body_table_node<'a, 'text>(root: &'a Node<'text>, table: usize) -> Option<&'a Node<'text>> {
    repeated(root, "ball")
        .iter()
        .chain(repeated(root, "block"))
        .nth(table)
}
