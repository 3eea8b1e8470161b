//! Reads the tables of a scene in the order in which they depend on each other.

use carom_base::color::Rgba;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use carom_media::font::{Font, Typeface};
use carom_model::{
    Arena, Backdrop, Caption, Inspection, LoadReport, MAX_CHANGING_SIDES, Obstacle, Paint, Physics,
    Property, Rule, Scene, SceneStyle, Setting, SolverKind, SpeedLimits, TableId,
    TrackedQuantities,
};

use crate::assets::Assets;
use crate::checks::composed;
use crate::checks::wrapping;
use crate::checks::{outlook, whole_scene as checks};
use crate::compile::{Among, Scope, Symbols};
use crate::keys::units;
use crate::keys::{
    Context, MAX_PIECES, SceneParts, SolverNeeds, TextKeys, fonts, paint, read_table, repeated,
    table_node, table_scope, text,
};
use crate::syntax::{Node, Problems, Slot, Value};
use crate::tables::body::start as bodies;
use crate::tables::canvas::{backdrop, keys as canvas};
use crate::tables::draw::build as drawing;
use crate::tables::link::build as link;
use crate::tables::obstacle::build as obstacle;
use crate::tables::rule::trigger as rule;
use crate::tables::{
    ObstacleKeys, Obstacles, SceneKeys, WrittenRule, audio as backing, camera, chart, controls,
    force, mastering, speeds, test, time, walls,
};
use carom_base::span::Span;

/// The picture's size is checked at `scale`. A scene `is_retimed` if `--set` may have changed its length, which the
/// file cannot be blamed for. What `symbols` gathers is left for the caller to add.
pub fn build(
    root: &Node,
    scale: Option<f64>,
    is_retimed: bool,
    may_be_empty: bool,
    symbols: &mut Symbols,
    assets: &mut Assets,
    problems: &mut Problems,
) -> Option<Scene> {
    let scope = Scope::of_scene(symbols, symbols.seed.named("scene"));
    let keys = SceneKeys::read(
        root,
        Slot {
            scope: Some(&scope),
            ..Slot::new("the scene")
        },
        problems,
    )?;
    let mut canvas = canvas::read(
        &keys.canvas,
        keys.camera.as_ref().map(|camera| &camera.size),
        scale,
        problems,
    );
    let camera = keys
        .camera
        .as_ref()
        .map(|keys| camera::read(keys, &canvas, problems));
    let (clock, pacing) = time::read(&keys.time, &symbols.units, problems);
    if let Some(keys) = &*keys.units {
        units::check(keys, &symbols.units, problems);
    }
    if let Some(controls) = &*keys.controls {
        controls::check(controls, symbols, problems);
    }
    symbols.gravity = keys.world.gravity();
    symbols.second = clock.second;
    let mut needs = SolverNeeds::default();
    let mut context = Context {
        symbols,
        canvas,
        clock,
        world: &keys.world,
        typeface: Arc::new(Typeface::of(Font::built_in())),
        walls: walls::read(&keys.walls, &mut needs, problems),
        wrap: walls::read_wrap(&keys.walls, canvas.size),
        enclosures: BTreeMap::new(),
        live_colored: BTreeSet::new(),
        needs,
        missing_characters: BTreeSet::new(),
        parts: SceneParts::default(),
        assets,
        problems,
    };
    context.typeface = fonts::read(&keys.canvas.font, &mut context);
    let (backdrop, background) = backdrop::read(&keys.canvas.background, &mut context);
    canvas.background = background;
    if canvas.bloom > 0.0
        && matches!(backdrop, Backdrop::Paint(Paint::Fixed(Rgba::WHITE)))
        && !may_be_empty
    {
        context.problems.no_effect(
            keys.canvas.bloom.span,
            "bloom",
            "nothing is brighter than white: give the canvas a dark `background`",
        );
    }
    let border = keys.canvas.border.as_ref().map(|border| {
        (
            f64::from(*border.width as f32),
            paint::read_part(&border.color, &mut context),
        )
    });
    let mut obstacles = read_obstacles(root, &mut context).made;
    let arena = Arena::new(
        canvas.size,
        context.walls,
        context.wrap,
        std::mem::take(&mut obstacles.items),
    );
    let is_size_known = !context
        .problems
        .any_unreadable(&[keys.canvas.width.span, keys.canvas.height.span]);
    let bodies = bodies::read(root, &arena, &obstacles, is_size_known, &mut context);
    let mut counts_by_file = BTreeMap::new();
    let numbered_rules = repeated(root, "rule").iter().enumerate();
    let rules: Vec<WrittenRule> = numbered_rules
        .filter_map(|(index, node)| {
            let count = counts_by_file.entry(node.span().source).or_insert(0);
            *count += 1;
            rule::read(node, index, *count - 1, &arena.obstacles, &mut context)
        })
        .collect();
    checks::warn_of_idle_rules(&rules, &arena, &mut context);
    checks::check_targets(&rules, &mut context);
    let drawings: Vec<_> = repeated(root, "draw")
        .iter()
        .enumerate()
        .filter_map(|(index, node)| drawing::read(node, index, &rules, &mut context))
        .collect();
    let charts: Vec<_> = repeated(root, "chart")
        .iter()
        .enumerate()
        .filter_map(|(index, node)| chart::read(node, index, &mut context))
        .collect();
    let arena = with_trajectories(arena, &rules, symbols, context.problems);
    let rules: Vec<Rule> = rules.into_iter().map(|written| written.rule).collect();
    let links = link::read_all(
        repeated(root, "link"),
        &rules,
        &arena.obstacles,
        &mut context,
    );
    checks::check_linked_parts(root, &links, &bodies, &mut context);
    let forces: Vec<_> = repeated(root, "force")
        .iter()
        .enumerate()
        .filter_map(|(index, node)| force::read(node, index, &mut context))
        .collect();
    checks::warn_of_empty_fields(root, &drawings, &forces, &mut context);
    let captions = read_captions(root, &mut context);
    let backings = repeated(root, "audio")
        .iter()
        .filter_map(|node| backing::read(node, &mut context))
        .collect();
    checks::check_rules(root, &rules, &bodies, &mut context);

    let problems = context.problems;
    let is_empty = bodies.at_start.is_empty()
        && bodies.emitters.is_empty()
        && arena.obstacles.is_empty()
        && captions.is_empty()
        && drawings.is_empty()
        && charts.is_empty();
    let acts_unaided = rules.iter().any(|rule| {
        rule.is_for_scene() && (rule.spawn().is_some() || !rule.item_actions.is_empty())
    });
    let is_plain = matches!(backdrop, Backdrop::Paint(Paint::Fixed(_)));
    if is_empty && !may_be_empty && is_plain && !acts_unaided && problems.errors == 0 {
        problems.reject(
            Span::NONE,
            "the scene has nothing to draw",
            "add a `[[ball]]` table, or start with `carom new`",
        );
    }
    let written_length = (!is_retimed).then_some(clock.frames);
    let SceneParts {
        paints,
        labels,
        looks,
        joinings,
        mut ignores,
    } = context.parts;
    for (one, other) in ignores.clone().pairs() {
        for one in symbols.unions.members(one) {
            symbols
                .unions
                .members(other)
                .into_iter()
                .for_each(|other| ignores.add(one, other));
        }
    }
    let mut scene = Scene {
        name: String::new(),
        seed: *keys.seed,
        canvas,
        units: symbols.units.clone(),
        clock,
        arena: Arc::new(arena),
        pacing,
        max_bodies: *keys.world.max_bodies as usize,
        body_tables: bodies.tables,
        obstacle_counts: symbols.obstacle_counts.clone(),
        unions: symbols.unions.clone(),
        bodies: bodies.at_start,
        emitters: bodies.emitters,
        joinings,
        vars: Vec::new(),
        body_vars: bodies.vars,
        obstacle_vars: obstacles.vars,
        texts: Default::default(),
        tracked: TrackedQuantities::default(),
        rules,
        backings,
        mastering: mastering::read(&keys.sound),
        physics: Physics {
            has_welds: context.needs.has_welds,
            solver: SolverKind::Exact,
            precision: *keys.world.precision as u32,
            mass_law: keys.world.mass_law(&symbols.units),
            speeds: SpeedLimits::NONE,
            gravity: symbols.gravity,
            ignores,
            links,
            forces,
        },
        style: SceneStyle {
            camera,
            least_width: if symbols.units.are_written { 1.0 } else { 0.0 },
            backdrop,
            border,
            typeface: context.typeface,
            drawings,
            charts,
            looks,
            paints,
            labels,
            captions,
        },
        inspection: Inspection {
            queries: Vec::new(),
            test: test::read(&keys.test, written_length, problems),
            naming: Default::default(),
        },
        ends_at: None,
        shots: Vec::new(),
        report: LoadReport::default(),
    };
    (scene.physics.solver, scene.report.solver_reason) =
        context.needs.choose(*keys.world.solver, &scene, problems);
    scene.physics.speeds = speeds::limits(&scene, &keys.world);
    speeds::warn(&scene, &keys.world, problems);
    outlook::warn_of_mass_ratio(
        &scene,
        |table| table_node(root, TableId::Bodies(table)),
        problems,
    );
    // A style that is included may be meant for scenes with sound too, and a film's sound is that of its shots.
    let is_own = |span: Span| span.source == root.span().source && !may_be_empty;
    if is_own(keys.sound.reverb.span) && !scene.plays() {
        problems.no_effect(keys.sound.reverb.span, "reverb", "no rule has `play`");
    }
    if is_own(keys.sound.loudness.span) && !scene.has_sound() {
        problems.no_effect(
            keys.sound.loudness.span,
            "loudness",
            "the scene has no sound",
        );
    }
    wrapping::check(&scene, root, problems);
    composed::warn_if_out_of_time(&scene, root, context.symbols, problems);
    outlook::warn_of_slowness(&scene, &keys.world, &context.needs, problems);
    Some(scene)
}

fn read_obstacles(root: &Node, context: &mut Context) -> Obstacles {
    let mut all = Obstacles::default();
    for table in 0..context.symbols.obstacle_counts.len() {
        let id = TableId::Obstacles(table);
        let Some((keys, node)) =
            read_table::<ObstacleKeys>(root, id, context.symbols, context.problems)
        else {
            continue;
        };
        let first = all.made.items.len();
        obstacle::read(
            &keys,
            table,
            node,
            &table_scope(root, id, context.symbols).1,
            &mut all,
            context,
        );
        if let Some(enclosures) =
            enclosures(&all.made.items[first..], first).filter(|_| keys.name.is_some())
        {
            context.enclosures.insert(id, enclosures);
        }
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
        .min_by(|a, b| a.1.extent(0.0).total_cmp(&b.1.extent(0.0)));
    match smallest {
        Some((index, _)) if is_nest => Some(index..index + 1),
        _ => Some(first..first + obstacles.len()),
    }
}

/// Gives a trajectory to each obstacle that a rule may move, resize or morph.
fn with_trajectories(
    mut arena: Arena,
    rules: &[WrittenRule],
    symbols: &Symbols,
    problems: &mut Problems,
) -> Arena {
    let moving: Vec<&WrittenRule> = rules
        .iter()
        .filter(|written| written.moves != Among::Nothing)
        .collect();
    if moving.is_empty() {
        return arena;
    }
    let mut pieces = arena.pieces.len();
    for obstacle in &mut arena.obstacles {
        let table = obstacle.table_id();
        for written in moving
            .iter()
            .filter(|written| written.moves.may_come_from(table, symbols))
        {
            obstacle.trajectory_mut();
            if !obstacle.morphs && written.rule.assigns(Setting::Own(Property::Sides)) {
                pieces -= obstacle.pieces.len();
                obstacle.allow_morphing();
                pieces += obstacle.pieces.len();
            }
            if obstacle.morphs && pieces as u64 > MAX_PIECES {
                let hint = format!(
                    "each counts as {MAX_CHANGING_SIDES} sides, and the limit is {MAX_PIECES} in all"
                );
                problems.reject(
                    written.target_span,
                    "this rule can change the `sides` of too many polygons",
                    hint,
                );
                return arena;
            }
        }
    }
    Arena::new(arena.size, arena.walls, arena.wrap, arena.obstacles)
}

fn read_captions(root: &Node, context: &mut Context) -> Vec<Caption> {
    let mut captions = Vec::new();
    for (node, index) in repeated(root, "text").iter().zip(0..) {
        let scope = Scope::of_scene(
            context.symbols,
            context.symbols.seed.named("text").nth(index),
        );
        let Some(keys) = TextKeys::read(
            node,
            Slot {
                scope: Some(&scope),
                ..Slot::new("[[text]]")
            },
            context.problems,
        ) else {
            continue;
        };
        captions.extend(text::read_caption(&keys, context));
    }
    captions
}
