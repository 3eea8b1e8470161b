//! What can be checked only once all tables are read.

use std::collections::BTreeSet;

use carom_model::{
    Arena, Drawing, DrawnShape, Force, ItemAction, LinkTable, Partner, Rule, Setting, TableId,
    Target,
};

use crate::keys::{Context, repeated, table_node};
use crate::syntax::Node;
use crate::tables::body::build as body;
use crate::tables::{Bodies, WrittenRule};
use carom_base::span::Span;

pub fn check_rules(root: &Node, rules: &[Rule], bodies: &Bodies, context: &mut Context) {
    warn_of_keys_left_behind(root, rules, context);
    note_spawned(rules, bodies, context);
    if let Some(belt) = context
        .needs
        .belt
        .span()
        .filter(|_| context.needs.friction.span().is_none())
    {
        context.problems.no_effect(
            belt,
            "belt",
            "nothing has `friction`, by which a belt carries bodies",
        );
    }
    warn_of_unused_limits(rules, bodies, context);
    check_color_reads(rules, context);
    warn_of_early_reads(rules, bodies, context);
    context.needs.accelerates |= rules
        .iter()
        .any(|rule| rule.assigns(Setting::GravityX) || rule.assigns(Setting::GravityY));
}

pub fn warn_of_empty_fields(
    root: &Node,
    drawings: &[Drawing],
    forces: &[Force],
    context: &mut Context,
) {
    // After an error, some drawings or forces are missing.
    if context.problems.errors > 0 {
        return;
    }
    for (drawing, node) in drawings.iter().zip(repeated(root, "draw")) {
        if let DrawnShape::Field { table, .. } = drawing.shape
            && !forces
                .iter()
                .any(|force| force.moves(TableId::Bodies(table)))
        {
            let place = node
                .get_ref()
                .get("for")
                .map_or(node.span(), |name| name.span());
            let hint = "a field shows the [[force]]s whose `body` or `toward` takes in this table, and not gravity";
            context.problems.warn(
                place,
                "no force acts on this table, so its field is empty",
                hint,
            );
        }
    }
}

pub fn warn_of_idle_rules(rules: &[WrittenRule], arena: &Arena, context: &mut Context) {
    let has_one_body = context.symbols.all_bodies == 1
        && rules
            .iter()
            .all(|written| written.rule.born_tables().next().is_none());
    for WrittenRule {
        rule, with_span, ..
    } in rules
    {
        let because = match rule.trigger.partner() {
            Some(Partner::AnyObstacle) if arena.obstacles.is_empty() => "the scene has no obstacle",
            Some(Partner::AnyBody | Partner::Table(TableId::Bodies(_))) if has_one_body => {
                "the scene has only one body"
            }
            _ => continue,
        };
        context
            .problems
            .warn(*with_span, "this rule can never fire", because);
    }
}

pub fn check_targets(rules: &[WrittenRule], context: &mut Context) {
    for written in rules {
        let Target::Table(table, Some(index)) = written.rule.target else {
            continue;
        };
        let adds_to_it = |other: &WrittenRule| {
            other
                .rule
                .born_tables()
                .any(|born| TableId::Bodies(born) == table)
                || other.rule.joined_table() == Some(table)
        };
        let count = context.symbols.count(table);
        if u64::from(index) >= count && !rules.iter().any(adds_to_it) {
            context.problems.reject(
                written.target_span,
                format!("this table has no item {index}"),
                format!("it has {count}, which are numbered from 0"),
            );
        }
    }
}

/// A table that is spawned from may fill the scene.
fn note_spawned(rules: &[Rule], bodies: &Bodies, context: &mut Context) {
    let spawned: BTreeSet<usize> = rules.iter().flat_map(Rule::born_tables).collect();
    for table in spawned {
        let Some((template, &spans)) = bodies.tables[table]
            .template
            .as_ref()
            .zip(bodies.spans.get(&table))
        else {
            continue;
        };
        body::note_needs(
            template,
            spans,
            *context.world.max_bodies as u64,
            &mut context.needs,
        );
    }
}

fn warn_of_unused_limits(rules: &[Rule], bodies: &Bodies, context: &mut Context) {
    let world = context.world;
    let problems = &mut *context.problems;
    if rules.iter().all(|rule| rule.born_tables().next().is_none()) {
        problems.no_effect(
            world.max_bodies.span,
            "max_bodies",
            "it only limits `spawn`, which no rule uses",
        );
    }
    if rules.iter().all(|rule| !rule.resizes()) {
        problems.no_effect(
            bodies.max_radius_span,
            "max_radius",
            "it only limits `grow`, which no rule uses",
        );
    }
}

/// An item that joins a table takes only its colour, its opacity and its vars.
fn warn_of_keys_left_behind(root: &Node, rules: &[Rule], context: &mut Context) {
    let joined: BTreeSet<TableId> = rules.iter().filter_map(Rule::joined_table).collect();
    for table in joined {
        let is_spawned = rules
            .iter()
            .flat_map(Rule::born_tables)
            .any(|born| TableId::Bodies(born) == table);
        let Some(node) =
            table_node(root, table).filter(|_| !is_spawned && context.symbols.count(table) == 0)
        else {
            continue;
        };
        for key in [
            "label", "outline", "glow", "shadow", "shine", "squash", "fill", "image", "blend",
            "trail", "lifetime",
        ] {
            let span = node
                .get_ref()
                .get(key)
                .map_or(Span::NONE, |value| value.span());
            context.problems.no_effect(span, key, "items only `become` this table, and take nothing from it but its colour, opacity and vars");
        }
    }
}

/// A key that is worked out before any rule fires does not follow a var that a rule changes. That is as meant if a rule also sets
/// what the key gives.
fn warn_of_early_reads(rules: &[Rule], bodies: &Bodies, context: &mut Context) {
    let emitted = bodies.emitters.iter().map(|emitter| emitter.table);
    let spawned = rules.iter().flat_map(Rule::born_tables);
    let mut born_later: BTreeSet<TableId> = emitted.chain(spawned).map(TableId::Bodies).collect();
    born_later.extend(&context.symbols.joined);
    let is_set = |key: &str| {
        let names: &[&str] = match key {
            "position" => &["x", "y"],
            "velocity" | "direction" | "speed" => &["vx", "vy", "speed"],
            _ => &[key],
        };
        names.iter().any(|&name| {
            context.symbols.assigned.contains(name)
                && context
                    .symbols
                    .scene_vars
                    .iter()
                    .all(|var| var.name != name)
                && !context.symbols.item_vars.contains_key(name)
        })
    };
    let mut warned = BTreeSet::new();
    for read in &context.symbols.gathered.borrow().early_reads {
        let is_followed = read
            .births_of
            .is_some_and(|table| born_later.contains(&table));
        if is_followed || is_set(&read.key) || !warned.insert(read.place.start()) {
            continue;
        }
        let when = if read.births_of.is_some() {
            "at birth"
        } else {
            "on loading"
        };
        context.problems.warn(
            read.place,
            format!("`{}` is read only {when}, so it does not follow `{}` when a rule changes that", read.key, read.var),
            "have the rule `set` the value itself, if it can; for a starting value, read a var that no rule changes",
        );
    }
}

/// A live colour may depend on the frame, which the motion must not.
fn check_color_reads(rules: &[Rule], context: &mut Context) {
    let can_be_copied = !context.parts.paints.is_empty();
    let spreads = rules
        .iter()
        .flat_map(|rule| &rule.item_actions)
        .any(|action| match action {
            ItemAction::Color(coloring) => coloring.is_live(),
            ItemAction::TakeColor(_) => can_be_copied && !context.live_colored.is_empty(),
            _ => false,
        });
    for (place, table) in &context.symbols.gathered.borrow().color_reads {
        if spreads
            || table.map_or(!context.live_colored.is_empty(), |table| {
                context.live_colored.contains(&table)
            })
        {
            let hint = "a live colour only changes how things look: read the value that it follows, or keep a var";
            context
                .problems
                .reject(*place, "this formula cannot read a live colour", hint);
        }
    }
}

/// A part that passes has no mass to be pulled.
pub fn check_linked_parts(
    root: &Node,
    links: &[LinkTable],
    bodies: &Bodies,
    context: &mut Context,
) {
    for (link, node) in links.iter().zip(repeated(root, "link")) {
        let mut tables = link
            .ends
            .iter()
            .filter_map(|end| bodies.tables.get(end.table()? as usize));
        if tables.any(|table| {
            table.ownership.is_some()
                && table
                    .template
                    .as_ref()
                    .is_some_and(|template| template.passes)
        }) {
            context.problems.reject(
                node.span(),
                "a part that passes cannot be linked",
                "link its owner, with `from_at` or `to_at`",
            );
        }
    }
}
