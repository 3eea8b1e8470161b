//! Reads all tables of bodies, and makes those that are there at time 0.

use std::collections::BTreeMap;

use carom_model::{
    Arena, Body, BodyTable, Emitter, Group, Ignores, Obstacle, TableId, Template, VarRows,
};

use super::build::{self as body, BodySpans, WrittenBodies};
use super::keys::BodyKeys;
use super::parts;
use super::placement::Placer;
use crate::compile::StartItems;
use crate::keys::{
    Context, MAX_BODIES, body_place, lookup, read_table, repeated, table_node, table_scope,
};
use crate::syntax::{Node, Problems};
use crate::tables::link::hinged_tables;
use carom_base::span::Span;

/// Of the bodies that are born later, this many stand for all.
const FEW: u64 = 16;

#[derive(Default)]
pub struct Bodies {
    pub tables: Vec<BodyTable>,
    /// By table, for those that have a name.
    pub spans: BTreeMap<usize, BodySpans>,
    pub at_start: Vec<Body>,
    pub vars: VarRows,
    pub emitters: Vec<Emitter>,
    /// The first `max_radius` that is written.
    pub max_radius_span: Span,
}

/// Bodies are not placed if the size of the canvas is in doubt: that would only add false errors.
pub fn read(
    root: &Node,
    arena: &Arena,
    obstacles: &StartItems<Obstacle>,
    is_size_known: bool,
    context: &mut Context,
) -> Bodies {
    let total = count_bodies(root, context).filter(|_| is_size_known);
    let ignores = read_ignores(root, context);
    let mut placer = Placer::new(
        arena,
        obstacles,
        context.symbols,
        &ignores,
        hinged_tables(repeated(root, "link"), context.symbols),
        total.unwrap_or(0),
    );
    let mut bodies = Bodies::default();
    // Tables whose keys read bodies that have no place yet, each with the id of its first body.
    let mut waiting: Vec<(WrittenBodies, usize)> = Vec::new();
    let mut next_id = 0;
    for table in 0..context.symbols.body_counts.len() {
        let id = TableId::Bodies(table);
        let Some((keys, node)) =
            read_table::<BodyKeys>(root, id, context.symbols, context.problems)
        else {
            bodies.tables.push(BodyTable::default());
            continue;
        };
        let (kind, _) = body_place(root, table);
        let errors = context.problems.errors;
        let written = body::read(
            &keys,
            kind,
            table,
            node,
            &table_scope(root, id, context.symbols).1,
            context,
        );
        let count = written.template.count;
        body::note_needs(&written.template, written.spans, count, &mut context.needs);
        bodies.max_radius_span = bodies.max_radius_span.or(keys.max_radius.span);
        let geometry = [
            keys.radius.span,
            keys.size.span,
            keys.position.span,
            keys.layout.span,
            keys.spacing.span,
        ];
        if let Some(&ownership) = context.symbols.ownerships.get(&table) {
            if !written.template.passes && context.problems.errors == errors {
                let reach = parts::reach(&written.template, &placer.world());
                let known = placer.part_reaches.entry(ownership.table).or_default();
                *known = known.max(reach);
            }
            bodies.tables.push(BodyTable {
                count: count as u32,
                ownership: Some(ownership),
                template: Some(Box::new(written.template)),
                ..BodyTable::default()
            });
            continue;
        }
        // A part whose `owner` will not do has no place either.
        let has_shape =
            (kind != "body" || context.problems.errors == errors) && !keys.owner.is_written();
        if total.is_some() && has_shape && !context.problems.any_unreadable(&geometry) {
            let is_ready =
                |read: usize| read < table && placer.has_placed(read) && !is_among(&waiting, read);
            if can_be_made(&written, is_ready) {
                placer.add(&written, next_id, context.problems);
            } else {
                waiting.push((written.clone(), next_id));
            }
        }
        next_id += written.at_start() as usize;
        if written.is_named {
            bodies.spans.insert(table, written.spans);
        }
        let is_needed_later = written.is_named || keys.start.is_written() || keys.rate.is_written();
        bodies.tables.push(BodyTable {
            count: count as u32,
            template: is_needed_later.then(|| Box::new(written.template)),
            ..BodyTable::default()
        });
    }
    placer.place_others(context.problems);
    add_waiting(waiting, &mut placer, context.problems);
    for ownership in context.symbols.ownerships.values() {
        let owners = &mut bodies.tables[ownership.table];
        (owners.has_parts, owners.part_reach) =
            (true, placer.part_reaches.get(&ownership.table).copied());
    }
    add_samples(root, &mut bodies.tables, &placer, context);
    (bodies.at_start, bodies.vars, bodies.emitters) = placer.finish();
    context.parts.ignores = ignores;
    bodies
}

fn is_among(tables: &[(WrittenBodies, usize)], table: usize) -> bool {
    tables
        .iter()
        .any(|(written, _)| written.template.table as usize == table)
}

/// A table at written positions may read its own earlier bodies.
fn can_be_made(written: &WrittenBodies, is_ready: impl Fn(usize) -> bool) -> bool {
    let template = &written.template;
    let is_known = |group: &Group| match *group {
        Some(TableId::Bodies(table)) if table == template.table as usize => {
            !template.has_random_position()
        }
        Some(TableId::Bodies(table)) => is_ready(table),
        Some(TableId::Obstacles(_)) => true,
        None => is_ready(usize::MAX),
    };
    written.at_start() == 0 || written.reads.groups.iter().all(is_known)
}

fn add_waiting(
    mut waiting: Vec<(WrittenBodies, usize)>,
    placer: &mut Placer,
    problems: &mut Problems,
) {
    while let Some(next) = waiting
        .iter()
        .position(|(written, _)| can_be_made(written, |table| !is_among(&waiting, table)))
    {
        let (written, first_id) = waiting.remove(next);
        placer.add(&written, first_id, problems);
        placer.place_others(problems);
    }
    if let Some((written, _)) = waiting.first() {
        let hint = "two tables cannot read each other at time 0, and one with random positions cannot read itself";
        problems.reject(
            written.spans.table,
            "this table reads bodies that depend on it",
            hint,
        );
    }
}

/// Gives each table that keeps its template a few of its bodies, to judge the scene by.
fn add_samples(root: &Node, tables: &mut [BodyTable], placer: &Placer, context: &Context) {
    let source_of = |rule: &Node| {
        context
            .symbols
            .seen_from(rule.span())
            .tables
            .get(
                rule.get_ref()
                    .get("spawn")?
                    .get_ref()
                    .get("from")?
                    .get_ref()
                    .as_str()?,
            )
            .copied()
    };
    let spawned: std::collections::BTreeSet<TableId> = repeated(root, "rule")
        .iter()
        .filter_map(source_of)
        .collect();
    let world = placer.world();
    let sample = |template: &Template, index: u64| {
        let resolver = template.resolver(index, 0, &world);
        resolver.vars();
        Some(template.body(&resolver)).filter(|_| resolver.take_fault().is_none())
    };
    for table in tables.iter_mut() {
        table.first = table
            .template
            .as_ref()
            .and_then(|template| sample(template, 0))
            .map(Box::new);
    }
    let emitted = placer.emitters().iter().map(|emitter| {
        (
            emitter.table,
            emitter.first..context.symbols.body_counts[emitter.table].min(FEW),
        )
    });
    let spawned = spawned.into_iter().filter_map(|table| match table {
        TableId::Bodies(index) => Some((
            index,
            context.symbols.count(table)..context.symbols.count(table) + FEW,
        )),
        TableId::Obstacles(_) => None,
    });
    for (table, indexes) in emitted.chain(spawned) {
        let BodyTable {
            template, later, ..
        } = &mut tables[table];
        later.extend(indexes.filter_map(|index| sample(template.as_ref()?, index)));
    }
}

/// `None` if there are too many.
fn count_bodies(root: &Node, context: &mut Context) -> Option<usize> {
    let mut total = 0;
    for (table, count) in context.symbols.body_counts.iter().enumerate() {
        total += count;
        if total > MAX_BODIES {
            let node = table_node(root, TableId::Bodies(table))?;
            let span = node.get_ref().get("count").unwrap_or(node).span();
            return context.problems.error(
                span,
                "the scene has too many bodies",
                format!("the limit is {MAX_BODIES} in all"),
            );
        }
    }
    Some(total as usize)
}

/// Reads `ignores` from all tables at once, since each holds both ways.
fn read_ignores(root: &Node, context: &mut Context) -> Ignores {
    let mut ignores = Ignores::default();
    for table in (0..context.symbols.body_counts.len()).map(TableId::Bodies) {
        let Some(key) = table_node(root, table).and_then(|node| node.get_ref().get("ignores"))
        else {
            continue;
        };
        for node in key
            .get_ref()
            .as_array()
            .unwrap_or(std::slice::from_ref(key))
        {
            let other = node
                .get_ref()
                .as_str()
                .and_then(|name| lookup(name, node.span(), &[], context.symbols, context.problems));
            other
                .into_iter()
                .for_each(|other| ignores.add(table, other));
        }
    }
    ignores
}
