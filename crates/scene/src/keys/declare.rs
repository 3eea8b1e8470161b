//! The first pass over a scene: its names, vars, data and counts, which any formula may read.

use std::sync::Arc;

use super::units;
use carom_base::span::Span;
use carom_media::decode::Sheet;

use carom_base::random::Seed;
use carom_model::{Bounds, Dimension, Ownership, TableId};

use super::limits::MAX_BODIES;
use super::names::{check_table_name, table_or_item};
use super::{shapes, vars};
use crate::assets::Assets;
use crate::compile::answers::ShotAnswers;
use crate::compile::{Among, Scope, Symbols, is_built_in};
use crate::syntax::{Node, Problems, Slot, Value, number};

const CLOCKS: [&str; 4] = ["start", "clip", "birth", "hit"];

/// The `[[key]]` tables.
pub fn repeated<'a, 'text>(root: &'a Node<'text>, key: &str) -> &'a [Node<'text>] {
    match root
        .get_ref()
        .get(key)
        .and_then(|node| node.get_ref().as_array())
    {
        Some(tables) => tables,
        None => &[],
    }
}

/// The headings of tables of bodies, in the order in which they are numbered.
pub const BODY_KINDS: [&str; 3] = ["ball", "block", "body"];

/// The kind of a table of bodies, and its place among those of that kind.
pub fn body_place(root: &Node, mut table: usize) -> (&'static str, usize) {
    for kind in &BODY_KINDS[..2] {
        match table.checked_sub(repeated(root, kind).len()) {
            Some(rest) => table = rest,
            None => return (kind, table),
        }
    }
    (BODY_KINDS[2], table)
}

pub fn table_node<'a, 'text>(root: &'a Node<'text>, table: TableId) -> Option<&'a Node<'text>> {
    let (kind, index) = match table {
        TableId::Bodies(table) => body_place(root, table),
        TableId::Obstacles(table) => ("obstacle", table),
    };
    repeated(root, kind).get(index)
}

pub fn text_of<'a>(table: &'a Node, key: &str) -> Option<&'a str> {
    table.get_ref().get(key)?.get_ref().as_str()
}

/// Whether `table` has `key` with this keyword.
pub fn has_keyword(table: &Node, key: &str, word: &str) -> bool {
    text_of(table, key).is_some_and(|written| written.trim().eq_ignore_ascii_case(word))
}

/// Declares the scene's own names and vars, which its `[[use]]` tables can read. `mass_scale` is the engine's mass for one
/// of the scene's units.
pub fn declare_own(
    root: &Node,
    mass_scale: f64,
    shots: ShotAnswers,
    problems: &mut Problems,
) -> Symbols {
    let seed = root
        .get_ref()
        .get("seed")
        .and_then(|seed| i64::read(seed, Slot::new("seed"), &mut Problems::default()));
    let mut symbols = Symbols::new(Seed::new(seed.unwrap_or(0)));
    symbols.shots = shots;
    symbols.units.mass = mass_scale;
    symbols.units.uses_radians = units::uses_radians(root);
    // With parts the tables are numbered anew, and their problems are reported then.
    match repeated(root, "use") {
        [] => declare_names(root, &mut symbols, problems),
        _ => declare_names(root, &mut symbols, &mut Problems::default()),
    }
    vars::declare_scene_vars(root, &mut symbols, problems);
    symbols.view = Some(read_view(root, &symbols).unwrap_or(symbols.canvas));
    symbols
}

/// The tables of obstacles, and then those of bodies.
pub fn item_tables<'a, 'text>(root: &'a Node<'text>) -> Vec<(TableId, &'a Node<'text>)> {
    let bodies = BODY_KINDS.iter().flat_map(|kind| repeated(root, kind));
    let mut tables: Vec<(TableId, &Node)> = (0..)
        .map(TableId::Obstacles)
        .zip(repeated(root, "obstacle"))
        .collect();
    tables.extend((0..).map(TableId::Bodies).zip(bodies));
    tables
}

/// Those of tables, links, rules and drawings. It forgets any that it has declared before.
pub fn declare_names(root: &Node, symbols: &mut Symbols, problems: &mut Problems) {
    let names = &mut symbols.names;
    (names.tables, names.links, names.rules, names.drawings) = Default::default();
    symbols.table_names.clear();
    let mut shared = Vec::new();
    for (table, node) in item_tables(root) {
        if let Some(name) = node.get_ref().get("name")
            && let Some(text) = name.get_ref().as_str()
            && check_table_name(text, name.span(), symbols, problems).is_some()
        {
            symbols
                .names
                .tables
                .declare(&symbols.parts, name.span(), text, table);
            symbols.table_names.insert(
                table,
                format!("{}{text}", symbols.part_at(name.span()).prefix),
            );
            let outer = symbols
                .parts
                .outer_names(symbols.parts.at(name.span()), text);
            let is_union = symbols
                .seen_from(name.span())
                .uses
                .has_own(text.split('.').next().unwrap_or_default());
            shared.extend(
                outer
                    .into_iter()
                    .filter(|_| !is_union)
                    .filter_map(|outer| Some((outer.shared_at?, outer.path, table))),
            );
        }
    }
    for (place, path, table) in shared {
        if let Some(&union) = symbols.seen_from(place).tables.get(&path) {
            symbols.unions.add(union, table);
        }
    }
    declare_links(root, symbols, problems);
    declare_rules(root, symbols, problems);
    declare_drawings(root, symbols, problems);
}

/// Given the name of a table and its sheet, it returns the rows that make items.
pub type KeepRows<'a> = &'a mut dyn FnMut(&str, Arc<Sheet>, &mut Problems) -> Arc<Sheet>;

/// Declares what rules change, and the data, the counts and the vars of tables. `root` has the tables of its parts by now.
pub fn declare_contents(
    root: &Node,
    keep_rows: KeepRows,
    symbols: &mut Symbols,
    assets: &mut Assets,
    problems: &mut Problems,
) {
    let tables = item_tables(root);
    for rule in repeated(root, "rule") {
        for settings in ["set", "add"]
            .into_iter()
            .filter_map(|key| rule.get_ref().get(key))
        {
            note_assigned(settings, "", symbols);
        }
        let joined = text_of(rule, "become")
            .and_then(|name| symbols.seen_from(rule.span()).tables.get(name).copied());
        symbols.joined.extend(joined);
    }
    for &(table, node) in &tables {
        let rows = read_data(table, node, keep_rows, symbols, assets, problems);
        // The problems of a split text are reported with the table's other keys.
        let letters = shapes::split_letters(node, symbols, assets, &mut Problems::default());
        let count = read_count(root, table, rows, symbols, problems);
        let count = count
            .or(letters.map(|letters| letters.len() as u64))
            .or(rows)
            .unwrap_or(1);
        if table.is_bodies() {
            symbols.body_counts.push(count)
        } else {
            symbols.obstacle_counts.push(count)
        }
    }
    declare_parts(root, symbols, problems);
    let counts = symbols.body_counts.iter().enumerate();
    symbols.all_bodies = counts
        .filter(|(table, _)| !symbols.ownerships.contains_key(table))
        .map(|(_, count)| count)
        .sum();
    vars::declare_item_vars(&tables, symbols, problems);
}

/// TOML reads `set.finish.winner` as a table in a table, and `above` is then `finish.`.
fn note_assigned(settings: &Node, above: &str, symbols: &mut Symbols) {
    for (key, value) in settings.get_ref().as_table().into_iter().flatten() {
        let name = format!("{above}{}", key.get_ref());
        if let Some(&var) = symbols.seen_from(key.span()).vars.get(&name) {
            symbols.scene_vars[var as usize].is_assigned = true;
            symbols.scene_vars[var as usize].is_used.set(true);
        }
        note_assigned(value, &format!("{name}."), symbols);
        symbols.assigned.insert(name);
    }
}

fn declare_rules(root: &Node, symbols: &mut Symbols, problems: &mut Problems) {
    for (index, rule) in repeated(root, "rule").iter().enumerate() {
        let Some((name, node)) = text_of(rule, "name").zip(rule.get_ref().get("name")) else {
            continue;
        };
        if CLOCKS.contains(&name.to_ascii_lowercase().as_str()) {
            problems.reject(
                node.span(),
                format!("a rule cannot be named \"{name}\""),
                format!("`clock` reserves these words: {}", CLOCKS.join(", ")),
            );
        } else if name.is_empty() {
            problems.reject(
                node.span(),
                "`name` is empty",
                "write a name, or remove the key",
            );
        } else if !symbols
            .names
            .rules
            .declare(&symbols.parts, node.span(), name, index)
        {
            problems.reject(
                node.span(),
                format!("two rules are named `{name}`"),
                "give each its own name",
            );
        }
    }
}

/// The number of rows, if the table has `data` that can be read.
fn read_data(
    table: TableId,
    node: &Node,
    keep_rows: KeepRows,
    symbols: &mut Symbols,
    assets: &mut Assets,
    problems: &mut Problems,
) -> Option<u64> {
    let (name, span) = shapes::table_text(node, "data", symbols, problems)?;
    let sheet = assets.sheet(&name, span, problems)?;
    let sheet = match symbols.table_names.get(&table) {
        Some(name) => keep_rows(name, sheet, problems),
        None => sheet,
    };
    let rows = sheet.rows as u64;
    symbols.contents.entry(table).or_default().sheet = Some(sheet);
    Some(rows)
}

/// `None` if it is not written. 1 if it is wrong, which is reported with the table's other keys.
fn read_count(
    root: &Node,
    table: TableId,
    rows: Option<u64>,
    symbols: &Symbols,
    problems: &mut Problems,
) -> Option<u64> {
    let node = table_node(root, table)?.get_ref().get("count")?;
    let bounds = Bounds::whole(0, MAX_BODIES);
    let count = number(node.get_ref())
        .filter(|&count| bounds.holds(count))
        .or_else(|| {
            let (heading, scope) = table_scope(root, table, symbols);
            f64::read(
                node,
                Slot {
                    table: heading,
                    bounds,
                    scope: Some(&scope),
                    ..Slot::new("count")
                },
                &mut Problems::default(),
            )
        });
    let count = count.unwrap_or(1.0) as u64;
    if let Some(rows) = rows.filter(|&rows| count > rows) {
        problems.reject(
            node.span(),
            format!("`count` is {count}, but the data has only {rows} rows"),
            "lower it, or remove it to get an item for each row",
        );
    }
    Some(count)
}

/// A table's heading, and the scope of its keys. Its random values come from its `stream`, or else its name, or else
/// its kind and its place among those of that kind.
pub fn table_scope<'a>(
    root: &Node,
    table: TableId,
    symbols: &'a Symbols,
) -> (&'static str, Scope<'a>) {
    let (kind, index) = match table {
        TableId::Bodies(table) => body_place(root, table),
        TableId::Obstacles(table) => ("obstacle", table),
    };
    let heading = match kind {
        "ball" => "[[ball]]",
        "block" => "[[block]]",
        "body" => "[[body]]",
        _ => "[[obstacle]]",
    };
    let written = |key: &str| table_node(root, table).and_then(|node| text_of(node, key));
    let place = written("stream").and_then(|stream| {
        let (kind, index) = stream.split_once('.')?;
        Some((kind, index.parse().ok()?))
            .filter(|_| BODY_KINDS.contains(&kind) || kind == "obstacle")
    });
    let part = symbols.part_at(table_node(root, table).map_or(Span::NONE, Node::span));
    let seed = match (place, written("stream").or(written("name"))) {
        (Some((kind, index)), _) => part.seed.named(kind).nth(index),
        (None, Some(name)) => part.seed.named("name").named(name),
        (None, None) => part
            .seed
            .named(kind)
            .nth((index - part.firsts.get(kind).unwrap_or(&0)) as u64),
    };
    (
        heading,
        Scope {
            symbols,
            seed,
            own: Among::Table(table),
            rule: None,
            is_over_table: false,
            drawn: None,
            row: None,
        },
    )
}

/// The keys of a table of items, and its node.
pub fn read_table<'a, 'text, T: Value>(
    root: &'a Node<'text>,
    table: TableId,
    symbols: &Symbols,
    problems: &mut Problems,
) -> Option<(T, &'a Node<'text>)> {
    let node = table_node(root, table)?;
    let (heading, scope) = table_scope(root, table, symbols);
    let slot = Slot {
        count: symbols.count(table),
        scope: Some(&scope),
        ..Slot::new(heading)
    };
    Some((T::read(node, slot, problems)?, node))
}

/// Reads `camera.size`. Its problems are reported later, with the rest of `[camera]`.
fn read_view(root: &Node, symbols: &Symbols) -> Option<carom_base::geom::Vec2> {
    let scope = Scope::of_scene(symbols, symbols.seed.named("scene"));
    let slot = Slot {
        table: "camera",
        bounds: Bounds::COUNTING,
        scope: Some(&scope),
        ..Slot::new("size")
    };
    <[f64; 2]>::read(
        root.get_ref().get("camera")?.get_ref().get("size")?,
        slot,
        &mut Problems::default(),
    )
    .map(Into::into)
}

fn declare_drawings(root: &Node, symbols: &mut Symbols, problems: &mut Problems) {
    for (index, drawing) in repeated(root, "draw").iter().enumerate() {
        if let Some((name, node)) = text_of(drawing, "name").zip(drawing.get_ref().get("name"))
            && !symbols
                .names
                .drawings
                .declare(&symbols.parts, node.span(), name, index)
        {
            problems.reject(
                node.span(),
                format!("two drawings are named `{name}`"),
                "give each its own name",
            );
        }
    }
}

/// The dimension of how far a link moves.
pub fn stroke(link: &Node, _: Dimension) -> Dimension {
    if has_keyword(link, "kind", "hinge") {
        Dimension::ANGLE
    } else {
        Dimension::LENGTH
    }
}

fn declare_links(root: &Node, symbols: &mut Symbols, problems: &mut Problems) {
    symbols.strokes.clear();
    for (index, link) in repeated(root, "link").iter().enumerate() {
        symbols.strokes.push(stroke(link, Dimension::NONE));
        let Some((name, node)) = text_of(link, "name").zip(link.get_ref().get("name")) else {
            continue;
        };
        if is_built_in(name)
            || symbols.seen_from(node.span()).tables.has(name)
            || !symbols
                .names
                .links
                .declare(&symbols.parts, node.span(), name, index)
        {
            problems.reject(
                node.span(),
                format!("the name `{name}` is taken"),
                "give the link a name that no table, link or built-in value has",
            );
        }
    }
}

/// A table of parts that has no count of its own has one part for each owner.
fn declare_parts(root: &Node, symbols: &mut Symbols, problems: &mut Problems) {
    for table in 0..symbols.body_counts.len() {
        let Some(node) = table_node(root, TableId::Bodies(table)) else {
            continue;
        };
        let Some((name, key)) = text_of(node, "owner").zip(node.get_ref().get("owner")) else {
            continue;
        };
        let Some((owners, only)) = table_or_item(
            name,
            "owner",
            key.span(),
            &[],
            Scope::of_scene(symbols, symbols.seed),
            problems,
        ) else {
            continue;
        };
        let is_part =
            table_node(root, owners).is_some_and(|owners| owners.get_ref().get("owner").is_some());
        let (TableId::Bodies(owners), false) = (owners, is_part) else {
            problems.reject(
                key.span(),
                format!("`{name}` cannot own parts"),
                "an owner is a body that is no part itself",
            );
            continue;
        };
        let (owner_count, count) = (symbols.body_counts[owners], symbols.body_counts[table]);
        let is_paired = only.is_none() && owner_count > 1;
        if is_paired
            && ["count", "data", "split"]
                .iter()
                .all(|key| node.get_ref().get(key).is_none())
        {
            symbols.body_counts[table] = owner_count;
        } else if is_paired && count != owner_count {
            let message = format!(
                "{count} parts and {owner_count} owners are paired by `i`, so some are left over"
            );
            problems.warn(key.span(), message, "for two parts on each owner, write two tables; `\"NAME[0]\"` gives them all to one");
        }
        symbols.ownerships.insert(
            table,
            Ownership {
                table: owners,
                only,
            },
        );
    }
}
